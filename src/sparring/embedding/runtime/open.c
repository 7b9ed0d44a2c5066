/* ---- Opening a file, and the checks of its policy ---- */

typedef char heads_fit[MAX_HEADS == SPARRING_MAX_HEADS ? 1 : -1];

static int32_t case_width(const sparring_ghost *ghost) {
    const int32_t *step = I32(POLICY_OPERATIONS);
    while (step[COLUMN_CODE] != OPERATION_RECALL) step += COLUMN_COUNT;
    return step[COLUMN_WIDTH];
}

static int check_heads(const sparring_ghost *ghost) {
    int32_t classes = 0;
    REQUIRE(COUNT(POLICY_FACTS) > FACT_AXES && within(FACT(DELAY), 0, 60) &&
            within(FACT(INPUT_LAG), 0, 30) &&
            within(FACT(AXES), 0, SPARRING_MAX_AXES));
    REQUIRE(COUNT(HEADS_TABLE) % HEAD_COLUMNS == 0 && within(HEAD_COUNT, 1, MAX_HEADS));
    for (int head = 0; head < HEAD_COUNT; classes += HEAD(head++, SIZE)) {
        REQUIRE(HEAD(head, FIRST) == classes && within(HEAD(head, SIZE), 1, MAX_WIDTH - 1) &&
                classes + HEAD(head, SIZE) <= COUNT(HEADS_MIRRORED));
        REQUIRE(within(HEAD(head, REST), 0, HEAD(head, SIZE) - 1) && HEAD(head, LOWEST_BIT) >= 0);
        for (int at = 0; at < HEAD(head, SIZE); at++)
            REQUIRE(within(I32(HEADS_MIRRORED)[classes + at], 0, HEAD(head, SIZE) - 1));
    }
    REQUIRE(COUNT(HEADS_BITS) == classes && COUNT(POLICY_POSITIONS) == classes * FACT(AXES) &&
            COUNT(HEADS_CUTS) % CUT_COLUMNS == 0);
    REQUIRE(COUNT(HEADS_CUTS) <= 16 * SPARRING_MAX_AXES * CUT_COLUMNS);
    for (const int32_t *cut = I32(HEADS_CUTS); cut < I32(HEADS_CUTS) + COUNT(HEADS_CUTS);
         cut += CUT_COLUMNS)
        REQUIRE(within(cut[CUT_HEAD], 0, HEAD_COUNT - 1) &&
                within(cut[CUT_AXIS], 0, FACT(AXES) - 1) && within(cut[CUT_STRIDE], 0, MAX_WIDTH));
    REQUIRE(COUNT(HEADS_MASKS) % MASK_COLUMNS == 0 && COUNT(HEADS_MASKS) <= 64 * MASK_COLUMNS);
    for (const int32_t *mask = I32(HEADS_MASKS); mask < I32(HEADS_MASKS) + COUNT(HEADS_MASKS);
         mask += MASK_COLUMNS) {
        REQUIRE(within(mask[MASK_FEATURE], 0, COUNT(POLICY_SLOTS) - 1) &&
                within(mask[MASK_HEAD], 0, HEAD_COUNT - 1));
        REQUIRE(
            within(mask[MASK_ALLOWED_AT], 0, COUNT(HEADS_ALLOWED) - HEAD(mask[MASK_HEAD], SIZE)));
    }
    return all_within(ghost, POLICY_POSITIONS, -SPARRING_AXIS_ONE, SPARRING_AXIS_ONE);
}

/* No operation reads a sum or a unit that an earlier one has not written. */
static int check_operations(const sparring_ghost *ghost) {
    int32_t written[SLOT_COUNT] = {0}, units = 0, drawn = 0, recalls = 0;
    REQUIRE(COUNT(POLICY_OPERATIONS) % COLUMN_COUNT == 0 &&
            COUNT(POLICY_OPERATIONS) <= MAX_OPERATIONS * COLUMN_COUNT);
    REQUIRE(all_within(ghost, POLICY_OPERATIONS, 0, INT32_MAX) &&
            COUNT(POLICY_BIASES) == COUNT(POLICY_SCALES));
    for (int32_t at = 0; at < COUNT(POLICY_OPERATIONS); at += COLUMN_COUNT) {
        const int32_t *step = I32(POLICY_OPERATIONS) + at;
        const int32_t code = step[COLUMN_CODE], slot = step[COLUMN_SLOT], head = step[COLUMN_HEAD],
                      inputs = step[COLUMN_INPUTS], width = step[COLUMN_WIDTH];
        REQUIRE(slot < SLOT_COUNT && within(width, 1, MAX_WIDTH) &&
                (code == OPERATION_EMBED) == (at == 0));
        REQUIRE(step[COLUMN_WEIGHTS_AT] + (int64_t)inputs * width <= COUNT(POLICY_WEIGHTS));
        REQUIRE(!inputs || (int64_t)step[COLUMN_UNITS_AT] + width <= COUNT(POLICY_BIASES));
        switch (code) {
        case OPERATION_EMBED:
            REQUIRE(within(inputs, 1, MAX_ROWS));
            written[slot] = width;
            break;
        case OPERATION_DENSE:
            REQUIRE(within(inputs, 1, units) && inputs % LANES == 0);
            written[slot] = width;
            break;
        case OPERATION_RECTIFY:
            REQUIRE(width <= written[slot]);
            units = width;
            break;
        case OPERATION_CONDITION:
            REQUIRE(width <= written[slot] && head < drawn && inputs == HEAD(head, SIZE) + 1);
            break;
        case OPERATION_RECALL: REQUIRE(width <= units && width % LANES == 0 && !recalls++); break;
        case OPERATION_DRAW:
            REQUIRE(width <= written[slot] && recalls && head == drawn++ && head < HEAD_COUNT &&
                    width == HEAD(head, SIZE) + 1);
            break;
        default: return 0;
        }
    }
    return drawn == HEAD_COUNT && all_within(ghost, POLICY_BIASES, -MAX_BIAS, MAX_BIAS);
}

static int check_sample(const sparring_ghost *ghost) {
    int32_t frames = 0;
    REQUIRE(COUNT(SAMPLE_CLIPS) % CLIP_COLUMNS == 0 &&
            COUNT(SAMPLE_CLIPS) / CLIP_COLUMNS <= POLICY(MOST_CLIPS));
    for (int32_t at = CLIP_LENGTH; at < COUNT(SAMPLE_CLIPS); at += CLIP_COLUMNS) {
        REQUIRE(within(I64(SAMPLE_CLIPS)[at], 1, CLIP));
        frames += (int32_t)I64(SAMPLE_CLIPS)[at];
    }
    REQUIRE(COUNT(SAMPLE_ROWS) == frames * INPUT_COUNT &&
            COUNT(SAMPLE_LABELS) == frames * HEAD_COUNT);
    REQUIRE(COUNT(INDEX_UNITS) == frames * case_width(ghost) && COUNT(INDEX_UPCOMING) == frames &&
            CASE_COUNT == frames);
    for (int32_t at = 0; at < COUNT(SAMPLE_ROWS); at++)
        REQUIRE(within(I16(SAMPLE_ROWS)[at], 0, I32(POLICY_OPERATIONS)[COLUMN_INPUTS] - 1));
    for (int32_t at = 0; at < COUNT(SAMPLE_LABELS); at++)
        REQUIRE(within(I16(SAMPLE_LABELS)[at], 0, 2 * HEAD(at % HEAD_COUNT, SIZE) - 1));
    for (int32_t at = 0; at < frames; at++) REQUIRE((I64(INDEX_ENTRIES)[at] & FRAME_MASK) < frames);
    return are_keys(ghost, INDEX_ENTRIES, INT64_MAX);
}

static int check_policy(const sparring_ghost *ghost) {
    if (!COUNT(POLICY_OPERATIONS)) return !COUNT(HEADS_TABLE);
    REQUIRE(check_heads(ghost) && check_operations(ghost) &&
            check_program(ghost, POLICY_STEPS, GIVEN_FIELDS + HEAD_COUNT));
    REQUIRE(COUNT(POLICY_SLOTS) >= CONTROL_COUNT && INPUT_COUNT > 0);
    REQUIRE(check_bands(ghost, POLICY_BANDS_FEATURES, COUNT(POLICY_SLOTS),
                        I32(POLICY_OPERATIONS)[COLUMN_INPUTS]));
    REQUIRE(COUNT(POLICY_SETTINGS) == SETTING_COUNT &&
            all_within(ghost, POLICY_SETTINGS, 0, 1 << 16) &&
            within(POLICY(MOST_CLIPS), 1, MAX_CLIPS));
    REQUIRE(COUNT(POLICY_CASE_KEYS) <= 3 &&
            all_within(ghost, POLICY_CASE_KEYS, 0, INPUT_COUNT - 1));
    REQUIRE(COUNT(POLICY_SIGHTS) <= INPUT_COUNT &&
            all_within(ghost, POLICY_SIGHTS, 0, INPUT_COUNT - 1));
    REQUIRE(COUNT(POLICY_CUES) == CUE_COUNT && COUNT(POLICY_KINDS) == OPTIONS);
    for (int cue = 0; cue < CUE_VITALITY; cue++)
        REQUIRE(within(I32(POLICY_CUES)[cue], 0, INPUT_COUNT - 1));
    return within(CUE(VITALITY), 0, GIVEN_FIELDS - 1) && within(CUE(VITALITY_SIGN), -1, 1) &&
           check_sample(ghost);
}

static int place_section(sparring_ghost *ghost, int section, const uint32_t *place, size_t size) {
    REQUIRE(place[0] % 8 == 0 &&
            place[0] + (uint64_t)place[1] * (unsigned)element_size(section) <= size);
    ghost->offsets[section] = place[0], COUNT(section) = (int32_t)place[1];
    return 1;
}

/* Version 1 has its sections in a fixed order. Later ones name them, and those absent are empty. */
static int read_directory(sparring_ghost *ghost, const uint32_t *words, size_t size) {
    const uint32_t entries = words[DIRECTORY_AT / 4 - 2];
    if (words[4] < 2) {
        REQUIRE(size >= TABLE_AT + 8 * VERSION_1_SECTIONS + TRAILER);
        for (int section = 0; section < VERSION_1_SECTIONS; section++)
            REQUIRE(place_section(ghost, section, words + TABLE_AT / 4 + 2 * section, size));
        return 1;
    }
    REQUIRE(entries <= MAX_ENTRIES && DIRECTORY_AT + ENTRY_SIZE * entries <= size);
    for (uint32_t at = 0; at < entries; at++) {
        const uint32_t *entry = words + (DIRECTORY_AT + ENTRY_SIZE * at) / 4,
                       *facts = entry + NAME_SIZE / 4;
        for (int section = 0; section < SECTION_COUNT; section++)
            if (!memcmp(entry, SECTION_NAMES[section], NAME_SIZE))
                REQUIRE(facts[2] == (unsigned)element_size(section) &&
                        place_section(ghost, section, facts, size));
    }
    return 1;
}

static int fits_state(const sparring_ghost *ghost) {
    REQUIRE(memory_words(ghost, STEPS, SETTING(FIELDS), 1) <=
            SPARRING_STATE_WORDS);
    return !HEAD_COUNT || memory_words(ghost, POLICY_STEPS, GIVEN_FIELDS + HEAD_COUNT,
                                       FACT(DELAY) + SLOWEST + 1) <= SPARRING_STATE_WORDS;
}

int sparring_open(sparring_ghost *ghost, const void *bytes, size_t size) {
    const uint32_t *words = (const uint32_t *)bytes;
    int64_t frames = 0, decisions;
    memset(ghost, 0, sizeof *ghost);
    ghost->bytes = (const unsigned char *)bytes;
    if (size < DIRECTORY_AT + TRAILER || memcmp(bytes, MAGIC, 16)) return SPARRING_NOT_A_GHOST;
    if ((uintptr_t)bytes % 8) return SPARRING_MISALIGNED;
    if (words[4] > FORMAT) return SPARRING_NEWER_FORMAT;
    if (size > 1u << 30 || size % 8 || words[5] != size ||
        words[size / 4 - 1] != checksum(ghost->bytes, size - 4))
        return SPARRING_DAMAGED;
    if (!read_directory(ghost, words, size) || !check_ghost(ghost) || !check_policy(ghost))
        return SPARRING_DAMAGED;
    if (!fits_state(ghost)) return SPARRING_STATE_TOO_SMALL;
    for (int32_t at = 2; at < COUNT(GAMES); at += 4) frames += I64(GAMES)[at];
    decisions = total_of(ghost, CASES_COUNTS);
    ghost->game = (uint32_t)SETTING(GAME_ID);
    ghost->pace = SETTING(HAS_BASE) ? (int32_t)least(frames / most(decisions, 1), 600) + 1 : 0;
    if (HEAD_COUNT && (CASE_COUNT || !decisions || !SETTING(HAS_PLAY))) ghost->model = BY_POLICY;
    return SPARRING_OK;
}

size_t sparring_ghost_size(void) { return sizeof(sparring_ghost); }
