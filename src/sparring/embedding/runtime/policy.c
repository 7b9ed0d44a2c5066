/* ---- The policy: its operations, in integers ---- */

/* What the operations work on. A unit has 7 bits, so two products fit in 16. */
typedef struct {
    int32_t sums[SLOT_COUNT][MAX_WIDTH];
    uint8_t units[MAX_WIDTH];
    int32_t chosen[MAX_HEADS];
} machine;

#define INPUT_COUNT COUNT(POLICY_BANDS_FEATURES)
#define POLICY(name) (I32(POLICY_SETTINGS)[SETTING_##name])
#define FACT(name) (FACT_##name < COUNT(POLICY_FACTS) ? I32(POLICY_FACTS)[FACT_##name] : 0)
#define HEAD_COUNT (COUNT(HEADS_TABLE) / HEAD_COLUMNS)
#define HEAD(head, column) (I32(HEADS_TABLE)[(head) * HEAD_COLUMNS + HEAD_##column])

#if defined(SPARRING_AVX2)
#define LOAD(at) _mm256_loadu_si256((const __m256i *)(const void *)(at))
#define STORE(at, value) _mm256_storeu_si256((__m256i *)(void *)(at), value)
#elif defined(SPARRING_SSE2)
#define LOAD(at) _mm_loadu_si128((const __m128i *)(const void *)(at))
#endif

/* At most 256 rows of 8 bits, so 16 bits hold their sum. */
static void embed(int32_t *sums, int width, const int8_t *weights, const int16_t *rows, int count) {
    int unit = 0;
#if defined(SPARRING_AVX2)
    for (; unit + 64 <= width; unit += 64) {
        __m256i totals[4];
        for (int part = 0; part < 4; part++) totals[part] = _mm256_setzero_si256();
        for (int at = 0; at < count; at++) {
            const __m128i *row = (const __m128i *)(const void *)(weights + rows[at] * width + unit);
            totals[0] = _mm256_add_epi16(totals[0], _mm256_cvtepi8_epi16(_mm_loadu_si128(row)));
            totals[1] = _mm256_add_epi16(totals[1], _mm256_cvtepi8_epi16(_mm_loadu_si128(row + 1)));
            totals[2] = _mm256_add_epi16(totals[2], _mm256_cvtepi8_epi16(_mm_loadu_si128(row + 2)));
            totals[3] = _mm256_add_epi16(totals[3], _mm256_cvtepi8_epi16(_mm_loadu_si128(row + 3)));
        }
        for (int part = 0; part < 4; part++) {
            STORE(sums + unit + 16 * part,
                  _mm256_cvtepi16_epi32(_mm256_castsi256_si128(totals[part])));
            STORE(sums + unit + 16 * part + 8,
                  _mm256_cvtepi16_epi32(_mm256_extracti128_si256(totals[part], 1)));
        }
    }
#elif defined(SPARRING_SSE2)
    for (; unit + 32 <= width; unit += 32) {
        __m128i a = _mm_setzero_si128(), b = a, c = a, d = a, totals[4];
        int16_t narrow[32];
        for (int at = 0; at < count; at++) {
            const int8_t *row = weights + rows[at] * width + unit;
            a = _mm_add_epi16(a, eight_weights(row));
            b = _mm_add_epi16(b, eight_weights(row + 8));
            c = _mm_add_epi16(c, eight_weights(row + 16));
            d = _mm_add_epi16(d, eight_weights(row + 24));
        }
        totals[0] = a, totals[1] = b, totals[2] = c, totals[3] = d;
        memcpy(narrow, totals, sizeof narrow);
        for (int at = 0; at < 32; at++) sums[unit + at] = narrow[at];
    }
#endif
    memset(sums + unit, 0, (size_t)(width - unit) * sizeof *sums);
    for (int at = 0; unit < width && at < count; at++)
        for (int rest = unit; rest < width; rest++) sums[rest] += weights[rows[at] * width + rest];
}

/* Each output has a row of `inputs` weights, which is a multiple of LANES. */
static void multiply(int32_t *sums, int width, const int8_t *weights, const uint8_t *units,
                     int inputs) {
    int output = 0;
#if defined(SPARRING_AVX2)
#define PRODUCTS(row)                                                                              \
    _mm256_madd_epi16(_mm256_maddubs_epi16(some, LOAD(first + (row) * inputs + at)), ones)
    const __m256i ones = _mm256_set1_epi16(1);
    for (; output + 4 <= width; output += 4) {
        const int8_t *first = weights + output * inputs;
        __m256i a = _mm256_setzero_si256(), b = a, c = a, d = a;
        for (int at = 0; at < inputs; at += 32) {
            const __m256i some = LOAD(units + at);
            a = _mm256_add_epi32(a, PRODUCTS(0));
            b = _mm256_add_epi32(b, PRODUCTS(1));
            c = _mm256_add_epi32(c, PRODUCTS(2));
            d = _mm256_add_epi32(d, PRODUCTS(3));
        }
        a = _mm256_hadd_epi32(_mm256_hadd_epi32(a, b), _mm256_hadd_epi32(c, d));
        _mm_storeu_si128((__m128i *)(void *)(sums + output),
                         _mm_add_epi32(_mm256_castsi256_si128(a), _mm256_extracti128_si256(a, 1)));
    }
#elif defined(SPARRING_SSE2)
    /* Even and odd bytes are taken apart, which needs no shuffle. */
    __m128i even[MAX_WIDTH / 16], odd[MAX_WIDTH / 16];
    for (int at = 0; at < inputs / 16; at++) {
        even[at] = _mm_and_si128(LOAD(units + 16 * at), _mm_set1_epi16(255));
        odd[at] = _mm_srli_epi16(LOAD(units + 16 * at), 8);
    }
    for (; output < width; output++) {
        __m128i total = _mm_setzero_si128();
        for (int at = 0; at < inputs / 16; at++) {
            const __m128i some = LOAD(weights + output * inputs + 16 * at);
            const __m128i low =
                _mm_madd_epi16(_mm_srai_epi16(_mm_slli_epi16(some, 8), 8), even[at]);
            total = _mm_add_epi32(
                total, _mm_add_epi32(low, _mm_madd_epi16(_mm_srai_epi16(some, 8), odd[at])));
        }
        total = _mm_add_epi32(total, _mm_shuffle_epi32(total, 0x4E));
        sums[output] = _mm_cvtsi128_si32(_mm_add_epi32(total, _mm_shuffle_epi32(total, 0xB1)));
    }
#endif
    for (; output < width; output++) {
        int32_t total = 0;
        for (int at = 0; at < inputs; at++) total += weights[output * inputs + at] * units[at];
        sums[output] = total;
    }
}

static int32_t rescaled(int32_t total, int32_t bias, int32_t scale) {
    return (int32_t)held((int64_t)(total + bias) * scale >> SCALE_BITS, -LARGEST_SUM, LARGEST_SUM);
}

static void rescale(int32_t *sums, int width, const int32_t *biases, const int32_t *scales) {
    int unit = 0;
#if defined(SPARRING_AVX2)
    /* A product's high half is held first, so that the shifted product fits in 32 bits. */
#define HELD(values, limit)                                                                        \
    _mm256_min_epi32(_mm256_max_epi32(values, _mm256_set1_epi32(-(limit))),                        \
                     _mm256_set1_epi32(limit))
    for (; unit + 8 <= width; unit += 8) {
        const __m256i totals = _mm256_add_epi32(LOAD(sums + unit), LOAD(biases + unit)),
                      by = LOAD(scales + unit);
        const __m256i even = _mm256_mul_epi32(totals, by),
                      odd = _mm256_mul_epi32(_mm256_srli_epi64(totals, 32),
                                             _mm256_srli_epi64(by, 32));
        const __m256i low = _mm256_blend_epi32(even, _mm256_slli_epi64(odd, 32), 0xAA),
                      high = _mm256_blend_epi32(_mm256_srli_epi64(even, 32), odd, 0xAA);
        STORE(sums + unit,
              HELD(_mm256_or_si256(_mm256_slli_epi32(HELD(high, LARGEST_SUM), 32 - SCALE_BITS),
                                   _mm256_srli_epi32(low, SCALE_BITS)),
                   LARGEST_SUM));
    }
#endif
    for (; unit < width; unit++) sums[unit] = rescaled(sums[unit], biases[unit], scales[unit]);
}

static void rectify(uint8_t *units, int width, const int32_t *sums) {
    int unit = 0;
#if defined(SPARRING_SSE2)
#define FOUR_UNITS(at)                                                                             \
    _mm_srai_epi32(                                                                                \
        _mm_add_epi32(_mm_loadu_si128((const __m128i *)(const void *)(sums + unit + (at))),        \
                      _mm_set1_epi32(8)),                                                          \
        4)
    for (; unit + 16 <= width; unit += 16) {
        const __m128i bytes = _mm_packus_epi16(_mm_packs_epi32(FOUR_UNITS(0), FOUR_UNITS(4)),
                                               _mm_packs_epi32(FOUR_UNITS(8), FOUR_UNITS(12)));
        _mm_storeu_si128((__m128i *)(void *)(units + unit),
                         _mm_min_epu8(bytes, _mm_set1_epi8(TOP_UNIT)));
    }
#endif
    for (; unit < width; unit++) units[unit] = (uint8_t)held((sums[unit] + 8) >> 4, 0, TOP_UNIT);
}

/* Blocks of a fixed size, which compilers turn into vector instructions by themselves. */
static void condition(int32_t *sums, int width, const int8_t *row, const int32_t *biases,
                      const int32_t *scales) {
    int unit = 0;
    for (; unit + LANES <= width; unit += LANES) {
        int32_t added[LANES];
        for (int at = 0; at < LANES; at++) added[at] = row[unit + at];
        rescale(added, LANES, biases + unit, scales + unit);
        for (int at = 0; at < LANES; at++) sums[unit + at] += added[at];
    }
    for (; unit < width; unit++) sums[unit] += rescaled(row[unit], biases[unit], scales[unit]);
}

/* Runs one operation that is neither RECALL nor DRAW. */
static void calculate(const sparring_ghost *ghost, const int32_t *step, const int16_t *rows,
                      machine *on) {
    const int width = step[COLUMN_WIDTH];
    int32_t *sums = on->sums[step[COLUMN_SLOT]];
    if (step[COLUMN_CODE] == OPERATION_RECTIFY) {
        rectify(on->units, width, sums);
    } else {
        const int8_t *weights = I8(POLICY_WEIGHTS) + step[COLUMN_WEIGHTS_AT];
        const int32_t *biases = I32(POLICY_BIASES) + step[COLUMN_UNITS_AT],
                      *scales = I32(POLICY_SCALES) + step[COLUMN_UNITS_AT];
        if (step[COLUMN_CODE] == OPERATION_CONDITION) {
            condition(sums, width, weights + on->chosen[step[COLUMN_HEAD]] * width, biases, scales);
            return;
        }
        if (step[COLUMN_CODE] == OPERATION_EMBED)
            embed(sums, width, weights, rows, INPUT_COUNT);
        else
            multiply(sums, width, weights, on->units, step[COLUMN_INPUTS]);
        rescale(sums, width, biases, scales);
    }
}

/* Runs the operations before RECALL, which leaves the units that cases are compared by. */
static const int32_t *run_to_recall(const sparring_ghost *ghost, const int16_t *rows, machine *on) {
    const int32_t *step = I32(POLICY_OPERATIONS);
    for (; step[COLUMN_CODE] != OPERATION_RECALL; step += COLUMN_COUNT)
        calculate(ghost, step, rows, on);
    return step;
}

static int32_t unknown_row(const sparring_ghost *ghost, int input) {
    return I32(POLICY_BANDS_ROWS)[I32(POLICY_BANDS_STARTS)[input]];
}

/* A fighter's first frame is seen as a blank, whose answer is how its owner starts a round. */
static void find_rows(const sparring_ghost *ghost, const int32_t *situation, int16_t *rows) {
    const int is_blank = situation[CONTROL_ACTIVE] == FIRST_FRAME_SEEN;
    for (int input = 0, count = INPUT_COUNT; input < count; input++)
        rows[input] =
            (int16_t)(is_blank ? unknown_row(ghost, input)
                               : band_row(ghost, POLICY_BANDS_FEATURES, input, situation));
}

static int64_t random_bits(sparring_state *state) { return (int64_t)(next_random(state) >> 2); }

/* The weight of a logit that is this far under the best. */
static int64_t power_of(const sparring_ghost *ghost, int32_t below) {
    return I32(POWERS)[below % BIT] >> least(below / BIT, 31);
}

static int32_t largest(const int32_t *logits, int count) {
    int32_t top = logits[0];
    for (int at = 1; at < count; at++) top = logits[at] > top ? logits[at] : top;
    return top;
}

/* Gives the guided logits: `seen`, and more of what seeing adds to each change. The last of each
 * head's logits, at `size`, is "as before". */
static void guide(const sparring_ghost *ghost, const int32_t *seen, int32_t *blind, int size,
                  int32_t guidance) {
    const int32_t dead_zone = POLICY(DEAD_ZONE);
    int32_t usual;
    if (!guidance) {
        memcpy(blind, seen, (size_t)(size + 1) * sizeof *seen);
        return;
    }
    usual = seen[size] - blind[size];
    for (int choice = 0; choice <= size; choice++) {
        const int64_t added = (int64_t)seen[choice] - blind[choice] - usual;
        blind[choice] = (int32_t)(seen[choice] + ((added - held(added, -dead_zone, dead_zone)) *
                                                      guidance >> 4));
    }
}

static int32_t by_odds(sparring_state *state, const int64_t *odds, int count, int32_t otherwise) {
    int64_t total = 0, lot;
    int32_t choice = 0;
    for (int at = 0; at < count; at++) total += odds[at];
    if (!total) return otherwise;
    for (lot = random_bits(state) % total; lot >= odds[choice];) lot -= odds[choice++];
    return choice;
}

/* First whether to change, exactly as the logits say, and then to what, more decisively. */
static int32_t draw_class(const sparring_ghost *ghost, sparring_state *state, const int32_t *logits,
                          int size, int32_t sharpness) {
    const int32_t best = largest(logits, size), top = (int32_t)most(best, logits[size]);
    int64_t odds[MAX_WIDTH], changes = 0;
    for (int choice = 0; choice < size; choice++) changes += power_of(ghost, top - logits[choice]);
    if (!changes || random_bits(state) % (changes + power_of(ghost, top - logits[size])) >= changes)
        return size;
    for (int choice = 0; choice < size; choice++) {
        const int64_t below = (int64_t)(best - logits[choice]) * (16 + sharpness) >> 4;
        odds[choice] = below <= POLICY(FLOOR) ? power_of(ghost, (int32_t)below) : 0;
    }
    return by_odds(state, odds, size, size);
}

/* Speculative sampling: a case's class is kept with probability min(1, q / p), where p is by `seen`
 * and q by `guided`. Otherwise one is drawn from where q exceeds p, or it gives -1. */
static int32_t keep_or_draw(const sparring_ghost *ghost, sparring_state *state, int32_t proposed,
                            const int32_t *seen, const int32_t *guided, int size) {
    const int32_t p_top = largest(seen, size + 1), q_top = largest(guided, size + 1);
    const int32_t fall = q_top - guided[proposed] - p_top + seen[proposed];
    int64_t odds[MAX_WIDTH], p_total = 0, q_total = 0, p, q;
    for (int choice = 0; choice <= size; choice++) {
        p_total += power_of(ghost, p_top - seen[choice]);
        q_total += power_of(ghost, q_top - guided[choice]);
    }
    q = p_total * power_of(ghost, (int32_t)most(fall, 0)) >> 24;
    p = q_total * power_of(ghost, (int32_t)most(-fall, 0)) >> 24;
    if (q >= p || random_bits(state) % p < q) return proposed;
    for (int choice = 0; choice <= size; choice++) {
        q = power_of(ghost, q_top - guided[choice]) * p_total;
        p = power_of(ghost, p_top - seen[choice]) * q_total;
        odds[choice] = most(q - p, 0) >> 10;
    }
    return by_odds(state, odds, size + 1, -1);
}
