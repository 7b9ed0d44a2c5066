/* ---- Base and habits: from a situation to a weight for each move ---- */

enum { MAX_ACTIVATION = (1 << 14) - 1, SCORE_FLOOR = 15 * BIT };

#ifdef SPARRING_SSE2
static __m128i eight_weights(const int8_t *weights) {
    __m128i bytes = _mm_loadl_epi64((const __m128i *)(const void *)weights);
    return _mm_srai_epi16(_mm_unpacklo_epi8(bytes, bytes), 8);
}
#endif

/* Adds rows of weights, each times its value. `count` is even, and a value fits in 15 bits. */
static void add_rows(int32_t *sums, int width, const int8_t *const *rows, const int32_t *values,
                     int count) {
    int unit = 0;
#ifdef SPARRING_SSE2
    for (; unit + 16 <= width; unit += 16) {
        __m128i *at = (__m128i *)(void *)(sums + unit);
        __m128i s0 = _mm_loadu_si128(at), s1 = _mm_loadu_si128(at + 1),
                s2 = _mm_loadu_si128(at + 2), s3 = _mm_loadu_si128(at + 3);
        for (int row = 0; row < count; row += 2) {
            __m128i pair = _mm_set1_epi32(values[row] | values[row + 1] << 16);
            __m128i a = eight_weights(rows[row] + unit), b = eight_weights(rows[row + 1] + unit);
            s0 = _mm_add_epi32(s0, _mm_madd_epi16(_mm_unpacklo_epi16(a, b), pair));
            s1 = _mm_add_epi32(s1, _mm_madd_epi16(_mm_unpackhi_epi16(a, b), pair));
            a = eight_weights(rows[row] + unit + 8), b = eight_weights(rows[row + 1] + unit + 8);
            s2 = _mm_add_epi32(s2, _mm_madd_epi16(_mm_unpacklo_epi16(a, b), pair));
            s3 = _mm_add_epi32(s3, _mm_madd_epi16(_mm_unpackhi_epi16(a, b), pair));
        }
        _mm_storeu_si128(at, s0), _mm_storeu_si128(at + 1, s1), _mm_storeu_si128(at + 2, s2),
            _mm_storeu_si128(at + 3, s3);
    }
#endif
    for (int row = 0; unit < width && row < count; row++)
        for (int rest = unit; rest < width; rest++) sums[rest] += values[row] * rows[row][rest];
}

/* `bands` is the first of their four sections. */
static int32_t band_row(const sparring_ghost *ghost, int bands, int input,
                        const int32_t *situation) {
    const int32_t *starts = I32(bands + 1), *lowest = I32(bands + 2),
                  value = situation[I32(bands)[input]];
    int32_t band = starts[input], span = starts[input + 1] - band;
    while (span > 1) {
        int32_t half = span >> 1;
        band += half & -(int32_t)(lowest[band + half] <= value);
        span -= half;
    }
    return I32(bands + 3)[band];
}

/* `scores` needs room for MAX_WIDTH, as each layer's outputs pass through it. */
static void base_scores(const sparring_ghost *ghost, const int32_t *situation,
                        int32_t *scores) {
    const int32_t *widths = I32(WIDTHS), *bias = I32(BIASES),
                  *scale = I32(SCALES);
    const int8_t *weights = I8(WEIGHTS), *rows[MAX_WIDTH + 1];
    int32_t values[MAX_WIDTH + 1], top = -MAX_ACTIVATION;
    int count = 0, width = 0;
    for (; count < COUNT(BANDS_FEATURES); count++) {
        rows[count] = weights + (size_t)widths[1] *
                                    (size_t)band_row(ghost, BANDS_FEATURES, count, situation);
        values[count] = 1;
    }
    for (int layer = 1; layer < COUNT(WIDTHS); layer++, bias += width, scale += width) {
        width = widths[layer];
        if (layer > 1) count = 0;
        for (int input = 0; layer > 1 && input < widths[layer - 1]; input++) { /* most are off */
            rows[count] = weights + input * width, values[count] = scores[input];
            count += scores[input] > 0;
        }
        rows[count] = weights, values[count] = 0;
        memcpy(scores, bias, (size_t)width * sizeof *scores);
        add_rows(scores, width, rows, values, count + count % 2);
        for (int unit = 0; unit < width; unit++)
            scores[unit] = (int32_t)held((int64_t)scores[unit] * scale[unit] >> 24, -MAX_ACTIVATION,
                                         MAX_ACTIVATION);
        weights += (size_t)widths[layer - 1] * (size_t)width;
    }
    for (int label = 0; label < width; label++) top = (int32_t)most(top, scores[label]);
    for (int label = 0; label < width; label++)
        scores[label] = (int32_t)most(scores[label], top - SCORE_FLOOR);
}

static int64_t weigh(const sparring_ghost *ghost, const int32_t *scores, int labels,
                     int64_t *weights) {
    int64_t top = INT32_MIN, total = 0;
    for (int label = 0; label < labels; label++) top = most(top, scores[label]);
    for (int label = 0; label < labels; label++) {
        uint32_t below = (uint32_t)least(top - scores[label], 24 * BIT);
        total += weights[label] = most(I32(POWERS)[below % BIT] >> below / BIT, 1);
    }
    return total;
}

/* 0 for a feature that is missing or has no label, and else its value plus 1. */
static int32_t habit_digit(const sparring_ghost *ghost, const int32_t *situation,
                           int digit) {
    const int32_t *feature = I32(HABIT_FEATURES) + 2 * digit, value = situation[feature[0]];
    return value >= 0 && value < feature[1] ? value + 1 : 0;
}

static int64_t context_key(const sparring_ghost *ghost, int context,
                           const int32_t *digits) {
    const int count = COUNT(HABIT_FEATURES) / 2;
    int64_t key = 0;
    for (int digit = 0; digit < count; digit++)
        key += digits[digit] * I64(STRIDES)[context * count + digit];
    return key;
}

static void habit_weights(const sparring_ghost *ghost, const int32_t *situation,
                          int64_t *weights) {
    const int32_t labels = SETTING(CHOICES), *starts = I32(FACTORS_STARTS);
    const int64_t *keys = I64(FACTORS_KEYS);
    int32_t scores[MAX_WIDTH], digits[53];
    base_scores(ghost, situation, scores);
    for (int digit = 0; digit < COUNT(HABIT_FEATURES) / 2; digit++)
        digits[digit] = habit_digit(ghost, situation, digit);
    for (int context = 0; context < COUNT(PRIORS); context++) {
        int64_t key = context_key(ghost, context, digits);
        int32_t place = starts[context] +
                        rank_of(keys + starts[context], starts[context + 1] - starts[context], key);
        if (place < starts[context + 1] && keys[place] == key)
            for (int label = 0; label < labels; label++)
                scores[label] += I32(FACTORS_SCORES)[place * labels + label];
    }
    weigh(ghost, scores, labels, weights);
}

/* The paper's 32-bit situation. */
static int64_t situation_id(const sparring_ghost *ghost, const int32_t *situation) {
    int64_t packed = 0;
    int shift = 0;
    for (const int32_t *field = I32(CLASSIC); field < I32(CLASSIC) + COUNT(CLASSIC);
         shift += field[2], field += 3)
        packed |= held(situation[field[0]] / field[1], 0, ((int64_t)1 << field[2]) - 1) << shift;
    return packed;
}

/* The first of a case's entries, and in `count` how many it has. */
static int32_t find_case(const sparring_ghost *ghost, int64_t id, int32_t *count) {
    const int64_t *keys = I64(CASES_KEYS), first_key = id * SETTING(CHOICES);
    int32_t first = rank_of(keys, COUNT(CASES_KEYS), first_key), end = first;
    while (end < COUNT(CASES_KEYS) && keys[end] < first_key + SETTING(CHOICES)) end++;
    *count = end - first;
    return first;
}

static int choice_weights(const sparring_ghost *ghost, const sparring_state *state,
                          int64_t *weights) {
    if (SETTING(HAS_BASE)) {
        habit_weights(ghost, SITUATION, weights);
    } else {
        int32_t count, first = find_case(ghost, situation_id(ghost, SITUATION), &count);
        memset(weights, 0, (size_t)SETTING(CHOICES) * sizeof *weights);
        for (int32_t at = first; at < first + count; at++)
            weights[I64(CASES_KEYS)[at] % SETTING(CHOICES)] = I32(CASES_COUNTS)[at];
    }
    for (int move = 0; move < MOVE_COUNT; move++)
        if (MOVE(move, CHOICE) >= 0 && !MOVE(move, IS_IN_GAME)) weights[MOVE(move, CHOICE)] = 0;
    return SETTING(CHOICES);
}

static uint64_t next_random(sparring_state *state) {
    uint64_t bits = state->random += UINT64_C(0x9E3779B97F4A7C15);
    bits = (bits ^ bits >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94D049BB133111EB);
    return bits ^ bits >> 31;
}

/* In proportion to the weights, or -1 if they are all 0. */
static int draw(sparring_state *state, const int64_t *weights, int count) {
    int64_t total = 0, left;
    int index = 0;
    for (int at = 0; at < count; at++) total += weights[at];
    if (!total) return -1;
    for (left = (int64_t)(next_random(state) % (uint64_t)total); left >= weights[index];)
        left -= weights[index++];
    return index;
}

static int draw_choice(const sparring_ghost *ghost, sparring_state *state) {
    int64_t weights[SPARRING_MAX_MOVES];
    return draw(state, weights, choice_weights(ghost, state, weights));
}

/* After a patch, GAME_MOVES has the ghost's own number, or -1, for each of the game's moves. */
int sparring_weights(const sparring_ghost *ghost, const sparring_state *state, int64_t *weights) {
    int64_t own[SPARRING_MAX_MOVES];
    if (!COUNT(GAME_MOVES)) return choice_weights(ghost, state, weights);
    choice_weights(ghost, state, own);
    for (int move = 0; move < COUNT(GAME_MOVES); move++)
        weights[move] = I32(GAME_MOVES)[move] < 0 ? 0 : own[I32(GAME_MOVES)[move]];
    return COUNT(GAME_MOVES);
}

int sparring_choose(const sparring_ghost *ghost, sparring_state *state) {
    const int choice = draw_choice(ghost, state);
    int move = COUNT(GAME_MOVES) - 1;
    if (move < 0 || choice < 0) return choice;
    while (move >= 0 && I32(GAME_MOVES)[move] != choice) move--;
    return move;
}
