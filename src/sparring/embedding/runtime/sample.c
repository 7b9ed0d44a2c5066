/* ---- The sample: a match's frames become cases, with no training ---- */

/* A clip's facts, and where its frames are now. */
typedef struct {
    int64_t facts[CLIP_COLUMNS];
    const int16_t *rows, *labels;
} clip;

static int64_t lot_of(uint64_t game, uint64_t port, uint64_t place) {
    uint64_t bits = ((place << 8) + port) ^ game;
    bits = (bits ^ bits >> 29) * UINT64_C(0xBF58476D1CE4E5B9);
    bits = (bits ^ bits >> 29) * UINT64_C(0x94D049BB133111EB);
    return (int64_t)(bits >> 33);
}

/* The class of each head on one row. A fighter's first frame counts as untouched. With input lag,
 * a pad counts as held from when a ghost would have to send it. */
static void classes_at(const sparring_ghost *ghost, const sparring_match *match,
                       const int32_t *axes, int32_t row, int32_t *classes) {
    if (!row || match->frames[row].own[0] == MISSING || match->frames[row - 1].own[0] == MISSING) {
        release(ghost, classes);
        return;
    }
    row = (int32_t)least(row + FACT(INPUT_LAG), match->length - 1);
    for (int head = 0; head < HEAD_COUNT; head++)
        classes[head] = HEAD(head, LOWEST_BIT)
                            ? (int32_t)(match->pads[row] / (uint32_t)HEAD(head, LOWEST_BIT) %
                                        (uint32_t)HEAD(head, SIZE))
                            : 0;
    for (const int32_t *cut = I32(HEADS_CUTS); cut < I32(HEADS_CUTS) + COUNT(HEADS_CUTS);
         cut += CUT_COLUMNS)
        if (axes[row * FACT(AXES) + cut[CUT_AXIS]] > cut[CUT_EDGE])
            classes[cut[CUT_HEAD]] =
                (classes[cut[CUT_HEAD]] + cut[CUT_STRIDE]) % HEAD(cut[CUT_HEAD], SIZE);
}

/* Adds the match's clips to `clips`, and gives how many, or -1 if there is no room. */
static int32_t cut_clips(writer *out, const sparring_ghost *ghost, const sparring_match *match,
                         const int32_t *axes, clip *clips) {
    sparring_state *state = (sparring_state *)scratch(out, 1, sizeof *state);
    int16_t *rows = (int16_t *)scratch(out, (int64_t)match->length * INPUT_COUNT, 2),
            *labels = (int16_t *)scratch(out, (int64_t)match->length * HEAD_COUNT, 2);
    int32_t count = 0, before[MAX_HEADS];
    if (!state || !rows || !labels) return -1;
    sparring_reset(ghost, state, 0);
    for (int32_t row = 0; row + 1 < match->length; row++) {
        const int32_t *situation = see_for_policy(ghost, state, match->frames + row, 0);
        memcpy(before, state->classes, sizeof before);
        classes_at(ghost, match, axes, row + 1, state->classes);
        if (situation[CONTROL_ACTIVE] <= 0 || match->frames[row].own[0] == MISSING ||
            match->frames[row + 1].own[0] == MISSING)
            continue;
        if (!count || clips[count - 1].facts[CLIP_BLOCK] != row / CLIP) {
            clip *added = clips + count++;
            memcpy(added->facts + CLIP_GAME, &match->id, 8);
            added->facts[CLIP_PORT] = match->port, added->facts[CLIP_BLOCK] = row / CLIP;
            added->rows = rows, added->labels = labels;
        }
        clips[count - 1].facts[CLIP_LENGTH]++;
        find_rows(ghost, situation, rows);
        for (int head = 0; head < HEAD_COUNT; head++) {
            const int32_t now = state->classes[head];
            const int32_t relative =
                situation[CONTROL_SIDE] == -1 ? I32(HEADS_MIRRORED)[HEAD(head, FIRST) + now] : now;
            labels[head] = (int16_t)(2 * relative + (now == before[head]));
        }
        rows += INPUT_COUNT, labels += HEAD_COUNT;
    }
    return count;
}

static int sorts_before(const clip *a, const clip *b) {
    int column = 0;
    while (column < CLIP_BLOCK && a->facts[column] == b->facts[column]) column++;
    return a->facts[column] < b->facts[column];
}

/* Sorts the clips, keeps those with the lowest lots, and gives how many. */
static int32_t keep_clips(const sparring_ghost *ghost, clip *clips, int32_t count, int64_t *lots) {
    const int32_t kept = (int32_t)least(count, POLICY(MOST_CLIPS));
    for (int32_t at = 1; at < count; at++) {
        const clip moving = clips[at];
        int32_t place = at;
        for (; place && sorts_before(&moving, clips + place - 1); place--)
            clips[place] = clips[place - 1];
        clips[place] = moving;
    }
    for (int32_t at = 0; at < count; at++) {
        const int64_t *facts = clips[at].facts;
        lots[at] = lot_of((uint64_t)facts[CLIP_GAME], (uint64_t)facts[CLIP_PORT],
                          (uint64_t)facts[CLIP_BLOCK])
                       << 32 |
                   at;
    }
    sort_distinct(lots, count);
    for (int32_t at = 0; at < kept; at++) lots[at] &= INT32_MAX;
    sort_distinct(lots, kept);
    for (int32_t at = 0; at < kept; at++) clips[at] = clips[lots[at]];
    return kept;
}

/* For each frame, the first decisive move to begin soon, or else whatever shows a little later. */
static void find_upcoming(const sparring_ghost *ghost, const int16_t *rows, int32_t frames,
                          uint8_t *upcoming) {
    const int32_t *kinds = I32(POLICY_KINDS);
    int32_t next_option = 0, later = 0, begins = frames + SOON;
    for (int32_t frame = frames - 1; frame >= 0; frame--) {
        const int32_t option = option_of(ghost, rows + frame * INPUT_COUNT);
        const int32_t showing =
            option_of(ghost, rows + least(frame + SOON / 2, frames - 1) * INPUT_COUNT);
        if (option != later && kinds[later] == KIND_DECISIVE)
            next_option = later, begins = frame + 1;
        upcoming[frame] = (uint8_t)(begins - frame <= SOON ? next_option : showing);
        later = option;
    }
}

static int write_index(writer *out, const sparring_ghost *ghost, const int16_t *rows,
                       int32_t frames) {
    const int32_t width = case_width(ghost);
    uint8_t *units = (uint8_t *)new_section(out, INDEX_UNITS, (int64_t)frames * width),
            *upcoming = (uint8_t *)new_section(out, INDEX_UPCOMING, frames);
    int64_t *entries = (int64_t *)new_section(out, INDEX_ENTRIES, frames);
    machine on;
    REQUIRE(units && upcoming && entries);
    for (int32_t frame = 0; frame < frames; frame++) {
        run_to_recall(ghost, rows + frame * INPUT_COUNT, &on);
        memcpy(units + frame * width, on.units, (size_t)width);
        entries[frame] = case_key(ghost, rows + frame * INPUT_COUNT) | frame;
    }
    sort_distinct(entries, frames);
    find_upcoming(ghost, rows, frames, upcoming);
    return 1;
}

static int learn_sample(writer *out, const sparring_ghost *ghost, const sparring_match *match,
                        const int32_t *axes) {
    const int32_t old = COUNT(SAMPLE_CLIPS) / CLIP_COLUMNS, room = old + match->length / CLIP + 1;
    int32_t count, frames = 0;
    int16_t *rows, *labels;
    int64_t *facts, *lots;
    clip *clips;
    if (!COUNT(POLICY_OPERATIONS) || !match->pads || (FACT(AXES) && !axes))
        return keep_sections(out, ghost, SAMPLE_CLIPS, SECTION_COUNT - SAMPLE_CLIPS);
    REQUIRE((clips = (clip *)scratch(out, room, sizeof *clips)) &&
            (lots = (int64_t *)scratch(out, room, 8)));
    for (int32_t at = 0; at < old; frames += (int32_t)clips[at++].facts[CLIP_LENGTH]) {
        memcpy(clips[at].facts, I64(SAMPLE_CLIPS) + at * CLIP_COLUMNS, sizeof clips->facts);
        clips[at].rows = I16(SAMPLE_ROWS) + frames * INPUT_COUNT,
        clips[at].labels = I16(SAMPLE_LABELS) + frames * HEAD_COUNT;
    }
    REQUIRE((count = cut_clips(out, ghost, match, axes, clips + old)) >= 0);
    count = keep_clips(ghost, clips, old + count, lots);
    frames = 0;
    for (int32_t at = 0; at < count; at++) frames += (int32_t)clips[at].facts[CLIP_LENGTH];
    REQUIRE(facts = (int64_t *)new_section(out, SAMPLE_CLIPS, count * CLIP_COLUMNS));
    REQUIRE(rows = (int16_t *)new_section(out, SAMPLE_ROWS, (int64_t)frames * INPUT_COUNT));
    REQUIRE(labels = (int16_t *)new_section(out, SAMPLE_LABELS, (int64_t)frames * HEAD_COUNT));
    for (int32_t at = 0, first = 0; at < count; first += (int32_t)clips[at++].facts[CLIP_LENGTH]) {
        const size_t length = (size_t)clips[at].facts[CLIP_LENGTH];
        memcpy(facts + at * CLIP_COLUMNS, clips[at].facts, sizeof clips->facts);
        memcpy(rows + first * INPUT_COUNT, clips[at].rows, 2 * length * (size_t)INPUT_COUNT);
        memcpy(labels + first * HEAD_COUNT, clips[at].labels, 2 * length * (size_t)HEAD_COUNT);
    }
    return write_index(out, ghost, rows, frames);
}
