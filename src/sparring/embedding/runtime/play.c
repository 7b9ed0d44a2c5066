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

/* Takes a case's input, unless a mask rules it out. */
static int follow(const sparring_ghost *ghost, sparring_state *state, const int32_t *situation,
                  int32_t frame) {
    const int16_t *labels = I16(SAMPLE_LABELS) + frame * HEAD_COUNT;
    int32_t pressed = 0;
    for (int head = 0; head < HEAD_COUNT; head++)
        pressed |= pressed_by(ghost, head, state->classes[head], labels[head] >> 1);
    for (const int32_t *mask = I32(HEADS_MASKS); mask < I32(HEADS_MASKS) + COUNT(HEADS_MASKS);
         mask += MASK_COLUMNS)
        if (is_in_force(mask, situation, pressed) &&
            !I8(HEADS_ALLOWED)[mask[MASK_ALLOWED_AT] + (labels[mask[MASK_HEAD]] >> 1)])
            return 0;
    for (int head = 0; head < HEAD_COUNT; head++) state->classes[head] = labels[head] >> 1;
    return 1;
}

static void choose_classes(const sparring_ghost *ghost, sparring_state *state,
                           const int32_t *situation, const int16_t *rows, const int32_t *bonus) {
    const int32_t sharpness =
        POLICY(SHARPNESS) + (int32_t)held(situation[CONTROL_SHARPNESS], 0, 64);
    const int32_t impatience = (int32_t)held(situation[CONTROL_IMPATIENCE], 0, 256);
    const int32_t trust = (int32_t)held(situation[CONTROL_TRUST_CASES], 0, 64);
    const int32_t *step, *end = I32(POLICY_OPERATIONS) + COUNT(POLICY_OPERATIONS);
    int32_t pressed = 0;
    machine on;
    step = run_to_recall(ghost, rows, &on);
    state->following = trust && !impatience
                           ? recall(ghost, state, rows, on.units, step[COLUMN_WIDTH], trust, bonus)
                           : NO_CASE;
    if (state->following != NO_CASE && follow(ghost, state, situation, state->following)) return;
    state->following = NO_CASE;
    for (step += COLUMN_COUNT; step < end; step += COLUMN_COUNT) {
        const int32_t head = step[COLUMN_HEAD], size = step[COLUMN_WIDTH] - 1;
        if (step[COLUMN_CODE] != OPERATION_DRAW) {
            calculate(ghost, step, rows, &on);
            continue;
        }
        if (head == HEAD_COUNT - 1)
            on.sums[step[COLUMN_SLOT]][size] -= impatience * (BIT / 8); /* the stick */
        apply_masks(ghost, situation, head, pressed, state->classes[head],
                    on.sums[step[COLUMN_SLOT]]);
        on.chosen[head] = draw_class(ghost, state, on.sums[step[COLUMN_SLOT]], size,
                                     state->classes[head], sharpness);
        if (on.chosen[head] == size) continue;
        pressed |= pressed_by(ghost, head, state->classes[head], on.chosen[head]);
        state->classes[head] = on.chosen[head];
    }
}

static void act_by_policy(const sparring_ghost *ghost, sparring_state *state, int32_t *adaptation,
                          const sparring_frame *frame) {
    handicap now = {0, 0, 0};
    int32_t bonus[OPTIONS];
    int16_t rows[MAX_FEATURES];
    const int32_t *situation;
    if (adaptation && !state->has_begun) begin_match(adaptation);
    if (adaptation) now = handicap_of(adaptation);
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
