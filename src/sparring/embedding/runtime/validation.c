/* ---- Validation: no later code checks an index ---- */

#define REQUIRE(condition)                                                                         \
    do {                                                                                           \
        if (!(condition)) return 0;                                                                \
    } while (0)

static int within(int64_t value, int64_t low, int64_t high) {
    return low <= value && value <= high;
}

static int all_within(const sparring_ghost *ghost, int section, int64_t low, int64_t high) {
    for (int32_t at = 0; at < COUNT(section); at++)
        REQUIRE(
            within(element_size(section) == 8 ? I64(section)[at] : I32(section)[at], low, high));
    return 1;
}

/* Offsets that begin at 0, never fall by less than `gap`, and end at `total`. */
static int are_starts(const sparring_ghost *ghost, int section, int32_t total, int gap) {
    const int32_t *starts = I32(section);
    REQUIRE(COUNT(section) > 0 && starts[0] == 0 && starts[COUNT(section) - 1] == total);
    for (int32_t at = 1; at < COUNT(section); at++)
        REQUIRE(starts[at] >= (int64_t)starts[at - 1] + gap);
    return 1;
}

static int are_keys(const sparring_ghost *ghost, int section, int64_t limit) {
    for (int32_t at = 1; at < COUNT(section); at++)
        REQUIRE(I64(section)[at - 1] < I64(section)[at]);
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
    REQUIRE(COUNT(SETTINGS) == GAME_SETTINGS);
    REQUIRE(within(SETTING(FIELDS), 2, SPARRING_MAX_FIELDS) && GIVEN_FIELDS >= 2);
    REQUIRE(within(SETTING(CHOICES), 1, SPARRING_MAX_MOVES));
    REQUIRE(within(SETTING(ACTIVE), 0, COUNT(SLOTS) - 1) &&
            within(SETTING(FACING), 0, SETTING(FIELDS)));
    REQUIRE(COUNT(POWERS) == BIT && all_within(ghost, POWERS, 1 << 23, 1 << 24));
    return COUNT(LOGARITHMS) == 1024 && all_within(ghost, LOGARITHMS, 0, BIT);
}

static int check_moves(const sparring_ghost *ghost) {
    int choices = 0;
    REQUIRE(COUNT(MOVES) % MOVE_WIDTH == 0 && within(MOVE_COUNT, 2, SPARRING_MAX_MOVES));
    REQUIRE(COUNT(BECOMES) == MOVE_COUNT * MOVE_COUNT && COUNT(STATES) % 4 == 0);
    for (int32_t at = 3; at < COUNT(STATES); at += 4)
        REQUIRE(within(I32(STATES)[at], 0, MOVE_COUNT - 1));
    for (int move = 0; move < MOVE_COUNT; move++) {
        REQUIRE(MOVE(move, CHOICE) == -1 || MOVE(move, CHOICE) == choices++);
        REQUIRE(within(MOVE(move, RECIPE_LENGTH), 0, LONGEST_RECIPE));
        REQUIRE(within(MOVE(move, RECIPE_START), 0, COUNT(RECIPES) - MOVE(move, RECIPE_LENGTH)));
    }
    return choices == SETTING(CHOICES) && all_within(ghost, RECIPES, 0, (FIRST_BUTTON << 16) - 1);
}

static int check_program(const sparring_ghost *ghost, int program, int fields) {
    const int starts = OF_PROGRAM(TABLE_STARTS), slots = OF_PROGRAM(SLOTS);
    REQUIRE(COUNT(program) % 3 == 0 && COUNT(program) <= 3 * 2048 &&
            are_starts(ghost, starts, COUNT(OF_PROGRAM(ENTRIES)), 0));
    for (int step = 0; step < COUNT(program) / 3; step++) {
        const int32_t *code = I32(program) + 3 * step, newest = first_register(fields) + step - 1;
        int is_tabled = code[0] == OP_LOOK_UP || code[0] == OP_BAND;
        REQUIRE(within(code[0], 0, OP_COUNT - 1));
        REQUIRE(code[0] == OP_CONSTANT ||
                (within(code[1], 0, newest) &&
                 within(code[2], 0, is_tabled ? COUNT(starts) - 2 : newest)));
    }
    for (int table = 1; table < COUNT(starts); table++)
        REQUIRE(I32(starts)[table] - I32(starts)[table - 1] <= 4096);
    return within(COUNT(slots), 1, MAX_FEATURES) &&
           all_within(ghost, slots, 0, register_count(ghost, program, fields) - 1);
}

/* Bands are four sections in a row, named by the first. */
static int check_bands(const sparring_ghost *ghost, int bands, int32_t features, int32_t rows) {
    const int starts = bands + 1, lowest = bands + 2, band_rows = bands + 3;
    REQUIRE(COUNT(bands) <= MAX_FEATURES && all_within(ghost, bands, 0, features - 1));
    REQUIRE(COUNT(starts) == COUNT(bands) + 1 && are_starts(ghost, starts, COUNT(band_rows), 1));
    return COUNT(lowest) == COUNT(band_rows) && all_within(ghost, band_rows, 0, rows - 1);
}

static int check_situations(const sparring_ghost *ghost) {
    int bits = 0;
    REQUIRE(check_program(ghost, STEPS, SETTING(FIELDS)) && COUNT(CLASSIC) % 3 == 0);
    for (const int32_t *field = I32(CLASSIC); field < I32(CLASSIC) + COUNT(CLASSIC); field += 3)
        REQUIRE(within(field[0], 0, COUNT(SLOTS) - 1) && field[1] > 0 && within(field[2], 1, 32) &&
                (bits += field[2]) <= 32);
    return 1;
}

static int check_network(const sparring_ghost *ghost) {
    const int32_t *widths = I32(WIDTHS);
    int64_t weights = 0, units = 0;
    REQUIRE(within(COUNT(WIDTHS), 3, 9) && widths[0] > 0 &&
            widths[COUNT(WIDTHS) - 1] == SETTING(CHOICES));
    for (int layer = 1; layer < COUNT(WIDTHS); layer++) {
        REQUIRE(within(widths[layer], 1, MAX_WIDTH));
        weights += (int64_t)widths[layer - 1] * widths[layer], units += widths[layer];
    }
    REQUIRE(COUNT(WEIGHTS) == weights && COUNT(BIASES) == units &&
            COUNT(SCALES) == units);
    REQUIRE(all_within(ghost, BIASES, -(1 << 29), 1 << 29));
    return check_bands(ghost, BANDS_FEATURES, COUNT(SLOTS), widths[0]);
}

static int check_habits(const sparring_ghost *ghost) {
    const int32_t *features = I32(HABIT_FEATURES), digits = COUNT(HABIT_FEATURES) / 2;
    const int32_t contexts = COUNT(PRIORS), labels = SETTING(CHOICES);
    int64_t cells = 1;
    REQUIRE(COUNT(HABIT_FEATURES) % 2 == 0 && digits <= 53 &&
            within(contexts, 1, MAX_CONTEXTS));
    for (int digit = 0; digit < digits; digit++) {
        REQUIRE(within(features[2 * digit], 0, COUNT(SLOTS) - 1) &&
                within(features[2 * digit + 1], 1, 4096));
        REQUIRE(cells <= ((int64_t)1 << 53) / (features[2 * digit + 1] + 1));
        cells *= features[2 * digit + 1] + 1;
    }
    REQUIRE(COUNT(STRIDES) == contexts * digits &&
            all_within(ghost, PRIORS, 1, INT32_MAX));
    for (int at = 0; at < contexts * digits; at++)
        REQUIRE(within(I64(STRIDES)[at], 0, cells / (features[2 * (at % digits) + 1] + 1)));
    REQUIRE(is_tally(ghost, OBSERVED_KEYS, cells * labels) &&
            are_keys(ghost, EXPECTED_KEYS, cells));
    REQUIRE(COUNT(EXPECTED_COUNTS) == (int64_t)COUNT(EXPECTED_KEYS) * labels);
    REQUIRE(all_within(ghost, EXPECTED_COUNTS, 0, MAX_DECISIONS << 16));
    for (int32_t at = 0; at < COUNT(OBSERVED_KEYS); at++) {
        int64_t cell = I64(OBSERVED_KEYS)[at] / labels;
        int32_t place = rank_of(I64(EXPECTED_KEYS), COUNT(EXPECTED_KEYS), cell);
        REQUIRE(place < COUNT(EXPECTED_KEYS) && I64(EXPECTED_KEYS)[place] == cell);
    }
    REQUIRE(COUNT(FACTORS_STARTS) == contexts + 1 &&
            are_starts(ghost, FACTORS_STARTS, COUNT(FACTORS_KEYS), 0));
    REQUIRE(COUNT(FACTORS_SCORES) == (int64_t)COUNT(FACTORS_KEYS) * labels);
    return all_within(ghost, FACTORS_SCORES, -64 * BIT, 64 * BIT);
}

static int check_ghost(const sparring_ghost *ghost) {
    REQUIRE(check_settings(ghost) && check_moves(ghost) && check_situations(ghost));
    REQUIRE(COUNT(GAME_MOVES) <= SPARRING_MAX_MOVES &&
            all_within(ghost, GAME_MOVES, -1, SETTING(CHOICES) - 1));
    REQUIRE(is_tally(ghost, CASES_KEYS, (int64_t)SETTING(CHOICES) << 32) && COUNT(GAMES) % 4 == 0);
    for (int32_t at = 0; at < COUNT(GAMES); at++)
        REQUIRE(at % 4 == 0 || within(I64(GAMES)[at], 0, INT32_MAX));
    return !SETTING(HAS_BASE) || (check_network(ghost) && check_habits(ghost));
}
