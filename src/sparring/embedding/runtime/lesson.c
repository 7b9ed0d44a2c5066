/* ---- Learning: from a match to decisions ---- */

enum { LONGEST_MATCH = 1 << 21 };

/* Fills in each row's situation, and the decisions. */
static void watch_match(const sparring_ghost *ghost, const sparring_match *match,
                        sparring_state *state, int32_t *situations, samples *decisions) {
    sparring_reset(ghost, state, 0);
    for (int32_t row = 0; row < match->length; row++) {
        const int32_t span = see(ghost, state, match->frames + row), first = row + 1 - span;
        memcpy(situations + row * COUNT(SLOTS), SITUATION, (size_t)COUNT(SLOTS) * 4);
        if (span && first > 0 && first >= SETTING(FIRST_FRAME) &&
            match->frames[first - 1].own[0] != MISSING) {
            decisions->rows[decisions->count] = first;
            decisions->labels[decisions->count++] = MOVE(state->scanners[0][SHOWING], CHOICE);
        }
    }
}

static int learn_moves(writer *out, const sparring_ghost *ghost, const sparring_match *match) {
    sparring_state *state = (sparring_state *)scratch(out, 1, sizeof *state);
    int32_t *situations = (int32_t *)scratch(out, (int64_t)match->length * COUNT(SLOTS), 4);
    int64_t *keys, *games = (int64_t *)new_section(out, GAMES, COUNT(GAMES) + 4);
    samples decisions;
    decisions.count = 0;
    decisions.rows = (int32_t *)scratch(out, match->length, 4);
    decisions.labels = (int32_t *)scratch(out, match->length, 4);
    REQUIRE(state && situations && games && decisions.rows && decisions.labels);
    watch_match(ghost, match, state, situations, &decisions);
    REQUIRE(keys = (int64_t *)scratch(out, decisions.count, 8));
    games = (int64_t *)memcpy(games, I64(GAMES), (size_t)COUNT(GAMES) * 8) + COUNT(GAMES);
    memcpy(games, &match->id, 8);
    games[1] = match->port, games[2] = match->length, games[3] = decisions.count;
    for (int32_t at = 0; at < decisions.count; at++)
        keys[at] = situation_id(ghost, situations + (decisions.rows[at] - 1) * COUNT(SLOTS)) *
                       SETTING(CHOICES) +
                   decisions.labels[at];
    return count_keys(out, ghost, CASES_KEYS, keys, decisions.count) &&
           write_habits(out, ghost, &decisions, situations);
}

int sparring_learn_axes(const sparring_ghost *ghost, const sparring_match *match,
                        const int32_t *axes, const char *owner, void *buffer, size_t size,
                        size_t *written) {
    writer out;
    *written = 0;
    if ((uintptr_t)buffer % 8) return SPARRING_MISALIGNED;
    if (size < BODY_AT + TRAILER || !within(match->length, 0, LONGEST_MATCH) ||
        !within(match->port, 1, 255))
        return SPARRING_NO_ROOM;
    for (int32_t at = 0; at < COUNT(GAMES); at += 4)
        if ((uint64_t)I64(GAMES)[at] == match->id && I64(GAMES)[at + 1] == match->port)
            return SPARRING_ALREADY_LEARNED;
    memset(&out, 0, sizeof out);
    out.start = (unsigned char *)buffer, out.front = BODY_AT,
    out.back = (size < 1u << 30 ? size : 1u << 30) / 8 * 8 - TRAILER;
    out.ghost.bytes = out.start;
    if (!keep_sections(&out, ghost, 0, NAMES + !owner) ||
        (owner && !write_section(&out, NAMES, owner, (int64_t)strlen(owner))) ||
        !learn_moves(&out, ghost, match) || !keep_sections(&out, ghost, TAKES, 1) ||
        !keep_sections(&out, ghost, FACTORS_SCORES + 1, SAMPLE_CLIPS - FACTORS_SCORES - 1) ||
        !learn_sample(&out, ghost, match, axes))
        return SPARRING_NO_ROOM;
    *written = finish_file(&out);
    return SPARRING_OK;
}

int sparring_learn(const sparring_ghost *ghost, const sparring_match *match, const char *owner,
                   void *buffer, size_t size, size_t *written) {
    return sparring_learn_axes(ghost, match, NULL, owner, buffer, size, written);
}

/* Every frame is counted as a decision in a cell of its own, which no real match comes near. */
size_t sparring_learn_size(const sparring_ghost *ghost, int32_t length) {
    const int64_t frames = held(length, 0, LONGEST_MATCH) + 1;
    int64_t bytes = ((const uint32_t *)(const void *)ghost->bytes)[5] + 2 * sizeof(sparring_state) +
                    BODY_AT + (1 << 16);
    bytes += 8 * COUNT(CASES_KEYS) + frames * (4 * COUNT(SLOTS) + 80);
    if (SETTING(HAS_BASE)) {
        const int64_t labels = SETTING(CHOICES), contexts = COUNT(PRIORS),
                      cells = COUNT(EXPECTED_KEYS) + frames;
        bytes += frames * (68 + 8 * labels + contexts * (8 + 4 * labels)) +
                 8 * COUNT(OBSERVED_KEYS);
        bytes += cells * (20 + 20 * labels + 8 * contexts);
    }
    if (HEAD_COUNT)
        bytes +=
            frames * (4 * (INPUT_COUNT + HEAD_COUNT) + case_width(ghost) + 10) + 64 * MAX_CLIPS;
    return (size_t)least(bytes, 1 << 30);
}
