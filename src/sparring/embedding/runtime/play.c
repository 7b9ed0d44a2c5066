/* ---- Play: from a frame to the whole controller ---- */

static void mirror(const sparring_ghost *ghost, int32_t *classes) {
    for (int head = 0; head < HEAD_COUNT; head++)
        classes[head] = I32(HEADS_MIRRORED)[HEAD(head, FIRST) + classes[head]];
}

static void release(const sparring_ghost *ghost, int32_t *classes) {
    for (int head = 0; head < HEAD_COUNT; head++) classes[head] = HEAD(head, REST);
}

/* Takes a frame as the policy sees it, and gives its situation. */
static const int32_t *see_for_policy(const sparring_ghost *ghost, sparring_state *state,
                                     const sparring_frame *frame, int32_t reaction) {
    const view seen = view_of(ghost, state, POLICY_STEPS, GIVEN_FIELDS + HEAD_COUNT);
    memcpy(seen.own + GIVEN_FIELDS, state->classes, (size_t)HEAD_COUNT * sizeof(int32_t));
    take_frame(ghost, state, &seen, frame, FACT(DELAY) + SLOWEST + 1, FACT(DELAY) + reaction);
    return seen.situation;
}

/* The buttons that go down as a head changes its class. */
static int32_t pressed_by(const sparring_ghost *ghost, int head, int32_t before, int32_t now) {
    const int32_t *bits = I32(HEADS_BITS) + HEAD(head, FIRST);
    return bits[now] & ~bits[before];
}

static int is_in_force(const int32_t *mask, const int32_t *situation, int32_t pressed) {
    return situation[mask[MASK_FEATURE]] > 0 &&
           (!mask[MASK_PRESSING] || mask[MASK_PRESSING] & pressed);
}

/* Each mask that rules a class out lowers its logit, so masks that conflict still leave one. */
static void apply_masks(const sparring_ghost *ghost, const int32_t *situation, int head,
                        int32_t pressed, int32_t holding, int32_t *logits) {
    const int32_t size = HEAD(head, SIZE);
    for (const int32_t *mask = I32(HEADS_MASKS); mask < I32(HEADS_MASKS) + COUNT(HEADS_MASKS);
         mask += MASK_COLUMNS) {
        if (mask[MASK_HEAD] != head || !is_in_force(mask, situation, pressed)) continue;
        for (int32_t choice = 0; choice <= size; choice++)
            if (!I8(HEADS_ALLOWED)[mask[MASK_ALLOWED_AT] + (choice < size ? choice : holding)])
                logits[choice] -= MASKED;
    }
}

/* Runs the network up to RECALL without the inputs that are sights. */
static void run_blind(const sparring_ghost *ghost, const int16_t *rows, machine *on) {
    int16_t hidden[MAX_FEATURES];
    memcpy(hidden, rows, (size_t)INPUT_COUNT * sizeof *rows);
    for (int at = 0; at < COUNT(POLICY_SIGHTS); at++)
        hidden[I32(POLICY_SIGHTS)[at]] = (int16_t)unknown_row(ghost, I32(POLICY_SIGHTS)[at]);
    run_to_recall(ghost, hidden, on);
}

static void choose_classes(const sparring_ghost *ghost, sparring_state *state,
                           const int32_t *situation, const int16_t *rows, const int32_t *bonus) {
    const int32_t sharpness = (int32_t)held(situation[CONTROL_SHARPNESS], 0, 64);
    const int32_t impatience = (int32_t)held(situation[CONTROL_IMPATIENCE], 0, 256);
    const int32_t trust = (int32_t)held(situation[CONTROL_TRUST_CASES], 0, 64);
    const int32_t *step, *end = I32(POLICY_OPERATIONS) + COUNT(POLICY_OPERATIONS);
    int32_t found = NO_CASE, pressed = 0, guidance = (int32_t)least(POLICY(GUIDANCE), MOST_GUIDANCE);
    machine seen, blind;
    step = run_to_recall(ghost, rows, &seen);
    if (trust && !impatience)
        found = recall(ghost, state, rows, seen.units, step[COLUMN_WIDTH], trust, bonus);
    /* A motion that was broken off would give neither the case's move nor the policy's. */
    if (trust > 1 && state->following != NO_CASE && found == state->following + 1) guidance = 0;
    if (guidance) run_blind(ghost, rows, &blind);
    for (step += COLUMN_COUNT; step < end; step += COLUMN_COUNT) {
        const int32_t head = step[COLUMN_HEAD], size = step[COLUMN_WIDTH] - 1;
        int32_t *logits = seen.sums[step[COLUMN_SLOT]], *guided = blind.sums[step[COLUMN_SLOT]];
        int32_t holding, choice = -1;
        if (step[COLUMN_CODE] != OPERATION_DRAW) {
            calculate(ghost, step, rows, &seen);
            if (guidance) calculate(ghost, step, rows, &blind);
            continue;
        }
        holding = state->classes[head];
        guide(ghost, logits, guided, size, guidance);
        if (head == HEAD_COUNT - 1) guided[size] -= impatience * (BIT / 8); /* the stick */
        apply_masks(ghost, situation, head, pressed, holding, guided);
        logits[holding] = logits[size] - MASKED, guided[holding] = guided[size] - MASKED;
        if (found != NO_CASE) {
            int32_t proposed = I16(SAMPLE_LABELS)[found * HEAD_COUNT + head] >> 1;
            if (proposed == holding) proposed = size;
            choice = keep_or_draw(ghost, state, proposed, logits, guided, size);
            if (choice != proposed) found = NO_CASE;
        }
        if (choice < 0) choice = draw_class(ghost, state, guided, size, sharpness);
        seen.chosen[head] = blind.chosen[head] = choice;
        if (choice == size) continue;
        pressed |= pressed_by(ghost, head, holding, choice);
        state->classes[head] = choice;
    }
    state->following = found;
}

static void act_by_policy(const sparring_ghost *ghost, sparring_state *state, int32_t *adaptation,
                          const sparring_frame *frame) {
    handicap now = {0, 0, 0};
    int32_t bonus[OPTIONS];
    int16_t rows[MAX_FEATURES];
    const int32_t *situation;
    if (adaptation && !state->has_begun) begin_match(adaptation);
    if (adaptation) now = handicap_of(adaptation);
    if (FACT(NEVER_COUNTERS)) now.counter = 0;
    state->has_begun = 1;
    situation = see_for_policy(ghost, state, frame, now.reaction);
    find_rows(ghost, situation, rows);
    if (adaptation && (now.counter || KNOB(EVEN))) keep_record(ghost, adaptation, rows, frame);
    if (situation[CONTROL_ACTIVE] <= 0) {
        state->following = NO_CASE;
        release(ghost, state->classes);
    } else if (!now.slips || random_bits(state) % 100 >= now.slips) {
        memset(bonus, 0, sizeof bonus);
        if (now.counter) lean(ghost, adaptation, rows, now.counter, bonus);
        if (situation[CONTROL_SIDE] == -1) mirror(ghost, state->classes);
        choose_classes(ghost, state, situation, rows, bonus);
        if (situation[CONTROL_SIDE] == -1) mirror(ghost, state->classes);
    }
}

void sparring_reset(const sparring_ghost *ghost, sparring_state *state, uint64_t seed) {
    memset(state, 0, sizeof *state);
    state->random = seed;
    state->following = NO_CASE;
    release(ghost, state->classes);
    for (int word = 0; word < SPARRING_STATE_WORDS; word++) state->memory[word] = MISSING;
    for (int side = 0; side < 2; side++) {
        int32_t *scanner = state->scanners[side];
        scanner[SHOWING] = MOVE_COUNT - 1;
        scanner[DECISION] = scanner[SCANNED_STATE] = scanner[SCANNED_CHARACTER] = MISSING;
    }
}

uint32_t sparring_play(const sparring_ghost *ghost, sparring_state *state,
                       sparring_adaptation *adaptation, const sparring_frame *frame,
                       int32_t *axes) {
    uint32_t bits = 0;
    if (axes) memset(axes, 0, SPARRING_MAX_AXES * sizeof *axes);
    if (ghost->model != BY_POLICY) {
        if (SETTING(HAS_PLAY)) act_by_recipes(ghost, state, frame);
        return move_hands(state);
    }
    act_by_policy(ghost, state, adaptation ? adaptation->words : NULL, frame);
    for (int head = 0; head < HEAD_COUNT; head++) {
        const int32_t at = HEAD(head, FIRST) + state->classes[head];
        bits |= (uint32_t)I32(HEADS_BITS)[at];
        for (int axis = 0; axes && axis < FACT(AXES); axis++)
            axes[axis] += I32(POLICY_POSITIONS)[at * FACT(AXES) + axis];
    }
    return bits;
}

uint32_t sparring_act(const sparring_ghost *ghost, sparring_state *state,
                      const sparring_frame *frame) {
    return sparring_play(ghost, state, NULL, frame, NULL);
}
