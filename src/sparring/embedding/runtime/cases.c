/* ---- Cases: the owner's recorded frames, found by the policy's last hidden layer ---- */

#define CASE_COUNT COUNT(INDEX_ENTRIES)
#define FRAME_MASK ((1 << FRAME_BITS) - 1)
enum { FETCHED_AHEAD = 24 };

/* `width` is a multiple of LANES. */
static int32_t distance(const uint8_t *a, const uint8_t *b, int width) {
#ifdef SPARRING_SSE2
    __m128i total = _mm_setzero_si128();
    for (int at = 0; at < width; at += 16)
        total = _mm_add_epi64(
            total, _mm_sad_epu8(_mm_loadu_si128((const __m128i *)(const void *)(a + at)),
                                _mm_loadu_si128((const __m128i *)(const void *)(b + at))));
    return _mm_cvtsi128_si32(_mm_add_epi64(total, _mm_shuffle_epi32(total, 0x4E)));
#else
    int32_t total = 0;
    for (int at = 0; at < width; at++) total += a[at] > b[at] ? a[at] - b[at] : b[at] - a[at];
    return total;
#endif
}

/* The lowest entry of the index that a frame with these rows can have. */
static int64_t case_key(const sparring_ghost *ghost, const int16_t *rows) {
    int64_t key = 0;
    for (int at = 0; at < COUNT(POLICY_CASE_KEYS); at++)
        key = key << KEY_BITS | rows[I32(POLICY_CASE_KEYS)[at]];
    return key << FRAME_BITS;
}

static int32_t gap_to(const sparring_ghost *ghost, int32_t frame, const uint8_t *units, int width,
                      const int32_t *bonus) {
    /* A file of version 2 has a flag above the option. */
    return distance(U8(INDEX_UNITS) + frame * width, units, width) -
           bonus[U8(INDEX_UPCOMING)[frame] % OPTIONS];
}

/* The case to follow now, or NO_CASE. A case counts as nearer by its upcoming option's bonus. */
static int32_t recall(const sparring_ghost *ghost, sparring_state *state, const int16_t *rows,
                      const uint8_t *units, int width, int32_t trust, const int32_t *bonus) {
    const int64_t key = case_key(ghost, rows), lot = random_bits(state),
                  *entries = I64(INDEX_ENTRIES);
    const int32_t first = rank_of(entries, CASE_COUNT, key),
                  count = rank_of(entries, CASE_COUNT, key + FRAME_MASK) - first;
    const int32_t searched = (int32_t)least(count, MOST_SEARCHED), next = state->following + 1;
    int32_t frames[MOST_SEARCHED], gaps[MOST_SEARCHED], nearest = 1 << 30, tied = 0;
    for (int32_t at = 0; at < searched; at++)
        frames[at] = (int32_t)(entries[first + at * count / searched] & FRAME_MASK);
    for (int32_t at = 0; at < searched; at++) {
#ifdef SPARRING_SSE2
        /* A search mostly waits for memory, so a case is asked for well before its turn. */
        const int32_t ahead = frames[least(at + FETCHED_AHEAD, searched - 1)];
        const char *its_units = (const char *)U8(INDEX_UNITS) + ahead * width;
        _mm_prefetch(its_units, _MM_HINT_T0);
        _mm_prefetch(its_units + width / 2, _MM_HINT_T0);
        _mm_prefetch(its_units + width - 1, _MM_HINT_T0);
        _mm_prefetch((const char *)U8(INDEX_UPCOMING) + ahead, _MM_HINT_T0);
#endif
        gaps[at] = gap_to(ghost, frames[at], units, width, bonus);
        nearest = (int32_t)least(nearest, gaps[at]);
    }
    if (next > 0 && next < CASE_COUNT &&
        gap_to(ghost, next, units, width, bonus) <=
            least(nearest, POLICY(RADIUS)) + trust * POLICY(MARGIN))
        return next;
    if (nearest >= POLICY(RADIUS)) return NO_CASE;
    for (int32_t at = 0; at < searched; at++)
        if (gaps[at] <= nearest + POLICY(SLACK)) frames[tied++] = frames[at];
    return frames[lot % tied];
}
