/* ---- Adaptation: countering, and a handicap of late reactions and slips ---- */

#define KNOB(name) (adaptation[KNOB_##name])
#define CUE(name) (I32(POLICY_CUES)[CUE_##name])

typedef char adaptation_fits[ADAPTATION_WORDS <= SPARRING_ADAPTATION_WORDS ? 1 : -1];

void sparring_adapt(sparring_adaptation *to, int counter, int reaction, int slips, int even) {
    int32_t *adaptation = to->words;
    memset(to, 0, sizeof *to);
    KNOB(COUNTER) = (int32_t)held(counter, 0, 100);
    KNOB(REACTION) = (int32_t)held(reaction, 0, SLOWEST);
    KNOB(SLIPS) = (int32_t)held(slips, 0, 100);
    KNOB(EVEN) = even != 0;
}

size_t sparring_adaptation_size(void) { return sizeof(sparring_adaptation); }

/* The record and the level last for a series. */
static void begin_match(int32_t *adaptation) {
    memset(&KNOB(OWN_VITALITY), 0, (USES - KNOB_OWN_VITALITY) * sizeof *adaptation);
    KNOB(OWN_VITALITY) = KNOB(OPPONENT_VITALITY) = MISSING;
}

/* Counted from the input's own row for what is missing. */
static int32_t band_of_input(const sparring_ghost *ghost, const int16_t *rows, int input) {
    return (int32_t)most(0, rows[input] - unknown_row(ghost, input));
}

static int32_t option_of(const sparring_ghost *ghost, const int16_t *rows) {
    return band_of_input(ghost, rows, CUE(MOVE)) % OPTIONS;
}

static void find_contexts(const sparring_ghost *ghost, const int16_t *rows, int32_t *contexts) {
    const int32_t *starts = I32(POLICY_BANDS_STARTS) + CUE(RANGE);
    contexts[0] = 1 + (int32_t)least(band_of_input(ghost, rows, CUE(RANGE)) * RANGES /
                                         (starts[1] - starts[0]),
                                     RANGES - 1);
    contexts[1] = 1 + RANGES + band_of_input(ghost, rows, CUE(STANCE)) % STANCES;
}

static int32_t harm_of(int32_t before, int32_t now, int32_t sign) {
    return before == MISSING || now == MISSING
               ? 0
               : (int32_t)held(((int64_t)before - now) * sign, 0, 1 << 16);
}

static void count_damage(int32_t *adaptation, int32_t taken, int32_t dealt) {
    const int32_t harm = KNOB(HARM) + taken + dealt,
                  blows = KNOB(BLOWS) + (taken > 0) + (dealt > 0), halved = blows > LONGEST_RECORD;
    const int32_t gain =
        (int32_t)held((int64_t)(dealt - taken) * BLOW * blows / harm, -4 * BLOW, 4 * BLOW);
    KNOB(HARM) = harm >> halved, KNOB(BLOWS) = blows >> halved;
    KNOB(LEVEL) = (int32_t)held(KNOB(LEVEL) + gain, -FULL_LEVEL, FULL_LEVEL);
    for (int frame = 0; frame < HORIZON; frame++) adaptation[PENDING + 4 * frame + 3] += gain;
}

static void count_use(int32_t *adaptation, int32_t cell, int32_t gain) {
    const int halved = adaptation[USES + cell] >= LONGEST_RECORD; /* the opponent may change */
    adaptation[USES + cell] = (adaptation[USES + cell] + 1) >> halved;
    adaptation[GAINS + cell] = (adaptation[GAINS + cell] + gain) >> halved;
}

static void keep_record(const sparring_ghost *ghost, int32_t *adaptation, const int16_t *rows,
                        const sparring_frame *frame) {
    const int32_t own = frame->own[CUE(VITALITY)], opponent = frame->opponent[CUE(VITALITY)],
                  option = option_of(ghost, rows);
    const int32_t taken = harm_of(KNOB(OWN_VITALITY), own, CUE(VITALITY_SIGN)),
                  dealt = harm_of(KNOB(OPPONENT_VITALITY), opponent, CUE(VITALITY_SIGN));
    int32_t *pending = adaptation + PENDING + 4 * KNOB(TICK);
    KNOB(OWN_VITALITY) = own, KNOB(OPPONENT_VITALITY) = opponent;
    if (taken || dealt) count_damage(adaptation, taken, dealt);
    KNOB(TICK) = (KNOB(TICK) + 1) % HORIZON;
    for (int at = 0; pending[0] && at < 3; at++) {
        const int32_t totals = at ? pending[at] * OPTIONS : 0;
        count_use(adaptation, totals, pending[3]);
        count_use(adaptation, totals + pending[0], pending[3]);
    }
    /* A move that is held counts as chosen again once it has been judged. */
    KNOB(OPTION_AGE) = option == KNOB(OPTION) ? (KNOB(OPTION_AGE) + 1) % HORIZON : 0;
    KNOB(OPTION) = option;
    pending[0] = KNOB(OPTION_AGE) ? 0 : option, pending[3] = 0;
    find_contexts(ghost, rows, pending + 1);
}

typedef struct {
    int32_t counter, reaction, slips;
} handicap;

static handicap handicap_of(const int32_t *adaptation) {
    const int32_t level = KNOB(EVEN) ? KNOB(LEVEL) : 0;
    handicap now;
    now.counter = (int32_t)least(KNOB(COUNTER) + 100 * most(-level, 0) / FULL_LEVEL, 100);
    now.reaction = (int32_t)least(KNOB(REACTION) + SLOWEST * most(level, 0) / FULL_LEVEL, SLOWEST);
    now.slips = (int32_t)least(KNOB(SLIPS) + MOST_SLIPS * most(level, 0) / FULL_LEVEL, 100);
    return now;
}

/* For each option, how much nearer its cases count for having done better than the rest. */
static void lean(const sparring_ghost *ghost, const int32_t *adaptation, const int16_t *rows,
                 int32_t counter, int32_t *bonus) {
    const int64_t furthest = POLICY(MARGIN) * counter / LEAN_DIVISOR;
    int32_t contexts[3] = {0, 0, 0};
    find_contexts(ghost, rows, contexts + 1);
    for (int at = 0; at < 3; at++) {
        const int32_t *uses = adaptation + USES + contexts[at] * OPTIONS,
                      *gains = adaptation + GAINS + contexts[at] * OPTIONS;
        const int32_t usual = gains[0] / (int32_t)most(uses[0], 1);
        for (int option = 1; option < OPTIONS; option++)
            if (uses[option])
                bonus[option] +=
                    (gains[option] - usual * uses[option]) / (uses[option] + PRIOR_USES);
    }
    for (int option = 0; option < OPTIONS; option++)
        bonus[option] = (int32_t)(held(bonus[option], -BLOW, BLOW) * furthest / BLOW);
}
