/* ---- Habits: counts by cell, and the factors that follow from them ---- */

enum { USE = 1 << 16 };

/* The decisions of a match. */
typedef struct {
    int32_t count, *rows, *labels; /* a row's situation is that of the frame before it */
} samples;

static int32_t score_of(const sparring_ghost *ghost, int64_t value) {
    int whole = 0;
    for (int shift = 32; shift; shift /= 2)
        if (whole + shift < 64 && value >> (whole + shift)) whole += shift;
    return whole * BIT +
           I32(LOGARITHMS)[(whole >= 10 ? value >> (whole - 10) : value << (10 - whole)) & 1023];
}

static int32_t factor_of(const sparring_ghost *ghost, int64_t observed, int64_t expected,
                         int64_t prior) {
    int32_t factor = score_of(ghost, observed + prior) - score_of(ghost, expected + prior);
    if (observed <= 2 * USE) return factor;
    return (int32_t)most(factor, score_of(ghost, observed - 2 * USE) -
                                     score_of(ghost, 3 * expected + USE / 32));
}

static int64_t key_of_cell(const sparring_ghost *ghost, int context, int64_t cell) {
    int32_t digits[53];
    for (int digit = COUNT(HABIT_FEATURES) / 2 - 1; digit >= 0; digit--) {
        int32_t base = I32(HABIT_FEATURES)[2 * digit + 1] + 1;
        digits[digit] = (int32_t)(cell % base), cell /= base;
    }
    return context_key(ghost, context, digits);
}

/* Finds one context's factors, and adds them to the cells' scores for the next. */
static int fit_context(writer *out, int context, int32_t *scores, const int64_t *uses,
                       int32_t *factors) {
    const sparring_ghost *ghost = &out->ghost;
    const int32_t labels = SETTING(CHOICES), cells = COUNT(EXPECTED_KEYS),
                  first = I32(FACTORS_STARTS)[context];
    const int32_t groups = I32(FACTORS_STARTS)[context + 1] - first;
    const size_t mark = out->back;
    int64_t *observed = (int64_t *)scratch(out, (int64_t)groups * labels, 8),
            *expected = (int64_t *)scratch(out, (int64_t)groups * labels, 8);
    int32_t *group_of = (int32_t *)scratch(out, cells, 4);
    REQUIRE(observed && expected && group_of);
    for (int32_t cell = 0; cell < cells; cell++) {
        int64_t weights[SPARRING_MAX_MOVES];
        const int64_t total = weigh(ghost, scores + cell * labels, labels, weights);
        group_of[cell] =
            rank_of(I64(FACTORS_KEYS) + first, groups,
                    key_of_cell(ghost, context, I64(EXPECTED_KEYS)[cell]));
        for (int label = 0; label < labels; label++)
            expected[group_of[cell] * labels + label] +=
                (weights[label] << 24) / total * uses[cell] / 256;
    }
    for (int32_t at = 0; at < COUNT(OBSERVED_KEYS); at++) {
        int64_t key = I64(OBSERVED_KEYS)[at];
        observed[group_of[place_in(ghost, EXPECTED_KEYS, key / labels)] * labels +
                 key % labels] += I32(OBSERVED_COUNTS)[at];
    }
    factors += first * labels;
    for (int32_t at = 0; at < groups * labels; at++)
        factors[at] =
            factor_of(ghost, observed[at] * USE, expected[at], I32(PRIORS)[context]);
    for (int32_t at = 0; at < cells * labels; at++)
        scores[at] += factors[group_of[at / labels] * labels + at % labels];
    out->back = mark;
    return 1;
}

static int write_factors(writer *out) {
    const sparring_ghost *ghost = &out->ghost;
    const int32_t labels = SETTING(CHOICES), cells = COUNT(EXPECTED_KEYS),
                  contexts = COUNT(PRIORS);
    int32_t *starts = (int32_t *)new_section(out, FACTORS_STARTS, contexts + 1), *factors;
    int32_t *scores = (int32_t *)scratch(out, (int64_t)cells * labels, 4);
    int64_t *uses = (int64_t *)scratch(out, cells, 8),
            *keys = (int64_t *)scratch(out, (int64_t)cells * contexts, 8);
    REQUIRE(starts && scores && uses && keys);
    for (int context = 0; context < contexts; context++) {
        for (int32_t cell = 0; cell < cells; cell++)
            keys[starts[context] + cell] =
                key_of_cell(ghost, context, I64(EXPECTED_KEYS)[cell]);
        starts[context + 1] = starts[context] + sort_distinct(keys + starts[context], cells);
    }
    REQUIRE(write_section(out, FACTORS_KEYS, keys, starts[contexts]));
    REQUIRE(factors = (int32_t *)new_section(out, FACTORS_SCORES,
                                             (int64_t)starts[contexts] * labels));
    for (int32_t at = 0; at < cells * labels; at++)
        scores[at] = score_of(ghost, most(I64(EXPECTED_COUNTS)[at], 1));
    for (int32_t at = 0; at < COUNT(OBSERVED_KEYS); at++)
        uses[place_in(ghost, EXPECTED_KEYS, I64(OBSERVED_KEYS)[at] / labels)] +=
            I32(OBSERVED_COUNTS)[at];
    for (int context = 0; context < contexts; context++)
        REQUIRE(fit_context(out, context, scores, uses, factors));
    return 1;
}

static int write_habits(writer *out, const sparring_ghost *ghost, const samples *seen,
                        const int32_t *situations) {
    const int32_t labels = SETTING(CHOICES);
    const size_t mark = out->back;
    int64_t *cells = (int64_t *)scratch(out, seen->count, 8),
            *keys = (int64_t *)scratch(out, seen->count, 8), *expected;
    if (!SETTING(HAS_BASE))
        return keep_sections(out, ghost, OBSERVED_KEYS, FACTORS_SCORES + 1 - OBSERVED_KEYS);
    REQUIRE(cells && keys);
    for (int32_t at = 0; at < seen->count; at++) {
        for (int digit = 0; digit < COUNT(HABIT_FEATURES) / 2; digit++)
            cells[at] =
                cells[at] * (I32(HABIT_FEATURES)[2 * digit + 1] + 1) +
                habit_digit(ghost, situations + (seen->rows[at] - 1) * COUNT(SLOTS), digit);
        keys[at] = cells[at] * labels + seen->labels[at];
    }
    REQUIRE(count_keys(out, ghost, OBSERVED_KEYS, keys, seen->count));
    REQUIRE(expected = (int64_t *)widen_tally(out, ghost, EXPECTED_KEYS, cells, seen->count,
                                              labels));
    for (int32_t at = 0; at < seen->count; at++) {
        int64_t weights[SPARRING_MAX_MOVES], share,
            *row = expected + place_in(&out->ghost, EXPECTED_KEYS, cells[at]) * labels;
        int32_t scores[MAX_WIDTH];
        base_scores(ghost, situations + (seen->rows[at] - 1) * COUNT(SLOTS), scores);
        share = ((int64_t)USE << 32) / weigh(ghost, scores, labels, weights);
        for (int label = 0; label < labels; label++)
            row[label] += (weights[label] * share + ((int64_t)1 << 31)) >> 32;
    }
    REQUIRE(write_factors(out));
    out->back = mark;
    return 1;
}
