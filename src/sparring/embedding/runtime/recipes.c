/* ---- Play by recipes, for a classic ghost and for one that has no inputs to play from ---- */

enum { RETRY = 6 };

static int is_busy(const sparring_state *state) { return state->played < state->queued; }

/* With nothing to play, the buttons rise and the stick stays where it is. */
static uint32_t move_hands(sparring_state *state) {
    state->pad = is_busy(state) ? state->queue[state->played++] : state->pad & STICK;
    return (uint32_t)state->pad;
}

static int32_t turned(int32_t bits, int32_t facing) {
    return facing >= 0 ? bits
                       : (bits & ~3) | (bits & SPARRING_LEFT) << 1 | (bits & SPARRING_RIGHT) >> 1;
}

static int32_t facing_of(const sparring_ghost *ghost, const sparring_state *state) {
    int32_t facing = SETTING(FACING) ? REGISTERS[SETTING(FACING)] : 1;
    return facing < 0 && facing != MISSING ? -1 : 1;
}

static void act_by_recipes(const sparring_ghost *ghost, sparring_state *state,
                           const sparring_frame *frame) {
    see(ghost, state, frame);
    if (ghost->pace && state->scanners[0][DECISIONS] != state->decisions)
        state->wait = (int32_t)(next_random(state) % (uint64_t)ghost->pace);
    state->wait -= state->wait > 0, state->decisions = state->scanners[0][DECISIONS];
    if (SITUATION[SETTING(ACTIVE)] <= 0) {
        state->pad = state->queued = state->played = 0;
    } else if (!is_busy(state) && !state->wait) {
        int choice = draw_choice(ghost, state), move = 0;
        state->wait = ghost->pace ? RETRY : 0;
        if (choice < 0) return;
        while (MOVE(move, CHOICE) != choice) move++;
        state->queued = state->played = 0;
        for (; state->queued < MOVE(move, RECIPE_LENGTH); state->queued++)
            state->queue[state->queued] = turned(
                I32(RECIPES)[MOVE(move, RECIPE_START) + state->queued], facing_of(ghost, state));
    }
}
