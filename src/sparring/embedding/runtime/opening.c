/* ---- Opening: no later code checks an index ---- */

#define REQUIRE(condition) do { if (!(condition)) return 0; } while (0)

static int within(int64_t value, int64_t low, int64_t high) { return low <= value && value <= high; }

static int all_within(const sparring_ghost *ghost, int section, int64_t low, int64_t high) {
    for (int32_t at = 0; at < COUNT(section); at++)
        REQUIRE(within(element_size(section) == 8 ? I64(section)[at] : I32(section)[at], low, high));
    return 1;
}

/* Offsets that begin at 0, never fall by less than `gap`, and end at `total`. */
static int are_starts(const sparring_ghost *ghost, int section, int32_t total, int gap) {
    const int32_t *starts = I32(section);
    REQUIRE(COUNT(section) > 0 && starts[0] == 0 && starts[COUNT(section) - 1] == total);
    for (int32_t at = 1; at < COUNT(section); at++) REQUIRE(starts[at] >= (int64_t)starts[at - 1] + gap);
    return 1;
}

static int are_keys(const sparring_ghost *ghost, int section, int64_t limit) {
    for (int32_t at = 1; at < COUNT(section); at++) REQUIRE(I64(section)[at - 1] < I64(section)[at]);
    return all_within(ghost, section, 0, limit - 1);
}

static int64_t total_of(const sparring_ghost *ghost, int section) {
    int64_t total = 0;
    for (int32_t at = 0; at < COUNT(section); at++) total += I32(section)[at];
    return total;
}

static int is_tally(const sparring_ghost *ghost, int keys, int64_t limit) {
    return are_keys(ghost, keys, limit) && COUNT(keys) == COUNT(keys + 1) &&
           all_within(ghost, keys + 1, 1, INT32_MAX) && total_of(ghost, keys + 1) <= MAX_DECISIONS;
}

static int check_settings(const sparring_ghost *ghost) {
    REQUIRE(COUNT(SETTINGS) == SETTING_COUNT && within(COUNT(SLOTS), 1, MAX_FEATURES));
    REQUIRE(within(SETTING(HAS_PLAY), 0, 1) && within(SETTING(FIELDS), 2 + 2 * SETTING(HAS_PLAY), SPARRING_MAX_FIELDS));
    REQUIRE(within(SETTING(CHOICES), 1, SPARRING_MAX_MOVES) && within(SETTING(INTENTS), FUMBLE + 1, MAX_LABELS));
    REQUIRE(within(SETTING(TOPIC_COUNT), 0, 1) || (SETTING(TOPIC_COUNT) == TOPICS && SETTING(HAS_PLAY)));
    REQUIRE(within(SETTING(DELAY), 0, 60) && within(SETTING(SHORT_STICK), 0, 12) && within(SETTING(BUTTON_COUNT), 0, 16));
    REQUIRE(within(SETTING(ACTIVE), 0, COUNT(SLOTS) - 1) && within(SETTING(FACING), 0, SETTING(FIELDS)));
    REQUIRE(COUNT(POWERS) == BIT && all_within(ghost, POWERS, 1 << 23, 1 << 24));
    return COUNT(LOGARITHMS) == 1024 && all_within(ghost, LOGARITHMS, 0, BIT);
}

static int check_moves(const sparring_ghost *ghost) {
    int choices = 0;
    REQUIRE(COUNT(MOVES) % MOVE_WIDTH == 0 && within(MOVE_COUNT, 2, SPARRING_MAX_MOVES));
    REQUIRE(COUNT(BECOMES) == MOVE_COUNT * MOVE_COUNT && COUNT(STATES) % 4 == 0);
    for (int32_t at = 3; at < COUNT(STATES); at += 4) REQUIRE(within(I32(STATES)[at], 0, MOVE_COUNT - 1));
    for (int move = 0; move < MOVE_COUNT; move++) {
        REQUIRE(MOVE(move, CHOICE) == -1 || MOVE(move, CHOICE) == choices++);
        REQUIRE(within(MOVE(move, INTENT), -1, SETTING(INTENTS) - 1) && within(MOVE(move, RECIPE_LENGTH), 0, LONGEST_RECIPE));
        REQUIRE(within(MOVE(move, RECIPE_START), 0, COUNT(RECIPES) - MOVE(move, RECIPE_LENGTH)));
    }
    return choices == SETTING(CHOICES) && all_within(ghost, RECIPES, 0, (FIRST_BUTTON << 16) - 1);
}

static int check_program(const sparring_ghost *ghost) {
    int bits = 0;
    REQUIRE(COUNT(STEPS) % 3 == 0 && COUNT(STEPS) <= 3 * 2048 && are_starts(ghost, TABLE_STARTS, COUNT(ENTRIES), 0));
    for (int step = 0; step < COUNT(STEPS) / 3; step++) {
        const int32_t *code = I32(STEPS) + 3 * step, newest = first_register(ghost) + step - 1;
        int is_tabled = code[0] == OP_LOOK_UP || code[0] == OP_BAND;
        REQUIRE(within(code[0], 0, OP_COUNT - 1));
        REQUIRE(code[0] == OP_CONSTANT || (within(code[1], 0, newest) && within(code[2], 0, is_tabled ? COUNT(TABLE_STARTS) - 2 : newest)));
    }
    for (int table = 1; table < COUNT(TABLE_STARTS); table++) REQUIRE(I32(TABLE_STARTS)[table] - I32(TABLE_STARTS)[table - 1] <= 4096);
    REQUIRE(all_within(ghost, SLOTS, 0, register_count(ghost) - 1) && COUNT(CLASSIC) % 3 == 0);
    for (const int32_t *field = I32(CLASSIC); field < I32(CLASSIC) + COUNT(CLASSIC); field += 3)
        REQUIRE(within(field[0], 0, COUNT(SLOTS) - 1) && field[1] > 0 && within(field[2], 1, 32) && (bits += field[2]) <= 32);
    return COUNT(TAKE_FEATURES) <= 8 && all_within(ghost, TAKE_FEATURES, 0, COUNT(SLOTS) - 1);
}

static int check_takes(const sparring_ghost *ghost, int section) {
    int32_t label = 0;
    REQUIRE(COUNT(section) % TAKE_WIDTH == 0 && COUNT(section) / TAKE_WIDTH <= 48 * SETTING(INTENTS));
    for (const int32_t *take = I32(section); take < I32(section) + COUNT(section); take += TAKE_WIDTH) {
        REQUIRE(within(take[LABEL], label, SETTING(INTENTS) - 1) && within(take[LENGTH], 1, LONGEST_TAKE));
        REQUIRE(within(take[BUTTONS], 0, (FIRST_BUTTON << SETTING(BUTTON_COUNT)) - 1) && within(take[HOLD], 0, LONGEST_HOLD));
        for (int column = FROM_STICK; column < CONTEXT; column++) REQUIRE(within(take[column], 0, STICK));
        label = take[LABEL];
    }
    return 1;
}

static int check_network(const sparring_ghost *ghost, int topic) {
    const int32_t *widths = I32(BASE(WIDTHS)), inputs = COUNT(BASE(BAND_FEATURES));
    int64_t weights = 0, units = 0;
    REQUIRE(within(COUNT(BASE(WIDTHS)), 3, 9) && widths[0] > 0 && widths[COUNT(BASE(WIDTHS)) - 1] == label_count(ghost, topic));
    for (int layer = 1; layer < COUNT(BASE(WIDTHS)); layer++) {
        REQUIRE(within(widths[layer], 1, MAX_WIDTH));
        weights += (int64_t)widths[layer - 1] * widths[layer], units += widths[layer];
    }
    REQUIRE(COUNT(BASE(WEIGHTS)) == weights && COUNT(BASE(BIASES)) == units && COUNT(BASE(SCALES)) == units);
    REQUIRE(all_within(ghost, BASE(BIASES), -(1 << 29), 1 << 29));
    REQUIRE(inputs <= MAX_FEATURES && all_within(ghost, BASE(BAND_FEATURES), 0, COUNT(SLOTS) - 1));
    REQUIRE(COUNT(BASE(BAND_STARTS)) == inputs + 1 && are_starts(ghost, BASE(BAND_STARTS), COUNT(BASE(BAND_ROWS)), 1));
    return COUNT(BASE(BAND_LOWEST)) == COUNT(BASE(BAND_ROWS)) && all_within(ghost, BASE(BAND_ROWS), 0, widths[0] - 1);
}

static int check_habits(const sparring_ghost *ghost, int topic) {
    const int32_t *features = I32(BASE(HABIT_FEATURES)), digits = COUNT(BASE(HABIT_FEATURES)) / 2;
    const int32_t contexts = COUNT(BASE(PRIORS)), labels = label_count(ghost, topic);
    int64_t cells = 1;
    REQUIRE(COUNT(BASE(HABIT_FEATURES)) % 2 == 0 && digits <= 53 && within(contexts, 1, MAX_CONTEXTS));
    for (int digit = 0; digit < digits; digit++) {
        REQUIRE(within(features[2 * digit], 0, COUNT(SLOTS) - 1) && within(features[2 * digit + 1], 1, 4096));
        REQUIRE(cells <= ((int64_t)1 << 53) / (features[2 * digit + 1] + 1));
        cells *= features[2 * digit + 1] + 1;
    }
    REQUIRE(COUNT(BASE(STRIDES)) == contexts * digits && all_within(ghost, BASE(PRIORS), 1, INT32_MAX));
    for (int at = 0; at < contexts * digits; at++) REQUIRE(within(I64(BASE(STRIDES))[at], 0, cells / (features[2 * (at % digits) + 1] + 1)));
    REQUIRE(is_tally(ghost, HABIT(OBSERVED_KEYS), cells * labels) && are_keys(ghost, HABIT(EXPECTED_KEYS), cells));
    REQUIRE(COUNT(HABIT(EXPECTED_COUNTS)) == (int64_t)COUNT(HABIT(EXPECTED_KEYS)) * labels);
    REQUIRE(all_within(ghost, HABIT(EXPECTED_COUNTS), 0, MAX_DECISIONS << 16));
    for (int32_t at = 0; at < COUNT(HABIT(OBSERVED_KEYS)); at++) {
        int64_t cell = I64(HABIT(OBSERVED_KEYS))[at] / labels;
        int32_t place = rank_of(I64(HABIT(EXPECTED_KEYS)), COUNT(HABIT(EXPECTED_KEYS)), cell);
        REQUIRE(place < COUNT(HABIT(EXPECTED_KEYS)) && I64(HABIT(EXPECTED_KEYS))[place] == cell);
    }
    REQUIRE(COUNT(HABIT(FACTOR_STARTS)) == contexts + 1 && are_starts(ghost, HABIT(FACTOR_STARTS), COUNT(HABIT(FACTOR_KEYS)), 0));
    REQUIRE(COUNT(HABIT(FACTOR_SCORES)) == (int64_t)COUNT(HABIT(FACTOR_KEYS)) * labels);
    return all_within(ghost, HABIT(FACTOR_SCORES), -64 * BIT, 64 * BIT);
}

static int check_ghost(const sparring_ghost *ghost) {
    REQUIRE(check_settings(ghost) && check_moves(ghost) && check_program(ghost));
    REQUIRE(check_takes(ghost, BASE_TAKES) && check_takes(ghost, TAKES));
    REQUIRE(is_tally(ghost, CASE_KEYS, (int64_t)SETTING(CHOICES) << 32) && COUNT(GAMES) % 4 == 0);
    for (int32_t at = 0; at < COUNT(GAMES); at++) REQUIRE(at % 4 == 0 || within(I64(GAMES)[at], 0, INT32_MAX));
    for (int topic = 0; topic < SETTING(TOPIC_COUNT); topic++) REQUIRE(check_network(ghost, topic) && check_habits(ghost, topic));
    return 1;
}

int sparring_open(sparring_ghost *ghost, const void *bytes, size_t size) {
    const unsigned char *file = (const unsigned char *)bytes;
    const uint32_t *words = (const uint32_t *)bytes;
    int64_t frames = 0, decisions;
    memset(ghost, 0, sizeof *ghost);
    if (size < BODY_AT + TRAILER || memcmp(file, MAGIC, 16)) return SPARRING_NOT_A_GHOST;
    if ((uintptr_t)bytes % 8) return SPARRING_MISALIGNED;
    if (words[4] > FORMAT) return SPARRING_NEWER_FORMAT;
    if (size > 1u << 30 || size % 8 || words[5] != size || words[size / 4 - 1] != checksum(file, size - 4)) return SPARRING_DAMAGED;
    for (int section = 0; section < SPARRING_SECTIONS; section++) {
        uint32_t offset = words[TABLE_AT / 4 + 2 * section], count = words[TABLE_AT / 4 + 2 * section + 1];
        if (offset % 8 || offset + (uint64_t)count * (unsigned)element_size(section) > size) return SPARRING_DAMAGED;
        ghost->sections[section] = file + offset, COUNT(section) = (int32_t)count;
    }
    if (!check_ghost(ghost)) return SPARRING_DAMAGED;
    if (3 * register_count(ghost) + COUNT(SLOTS) + (SETTING(DELAY) + 1) * SETTING(FIELDS) > SPARRING_STATE_WORDS)
        return SPARRING_STATE_TOO_SMALL;
    for (int32_t at = 2; at < COUNT(GAMES); at += 4) frames += I64(GAMES)[at];
    decisions = total_of(ghost, CASE_COUNTS);
    ghost->game = (uint32_t)SETTING(GAME_ID);
    ghost->pace = SETTING(TOPIC_COUNT) ? (int32_t)least(frames / most(decisions, 1), 600) + 1 : 0;
    ghost->has_takes = SETTING(TOPIC_COUNT) == TOPICS && (COUNT(TAKES) || !decisions);
    return SPARRING_OK;
}
