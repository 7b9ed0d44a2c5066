/* ---- Features: from frames to decisions and situations ---- */

enum { SHOWING, DECISION, DECISIONS, SCANNED_STATE, SCANNED_CHARACTER, RUN, LEAD, DECIDED };
enum { LONGEST_RUN = 1 << 29, OLDEST = 255 };

/* A state's memory holds the situation, the registers, each step's operands a frame ago, and a ring
 * of the opponent's latest frames. */
typedef struct {
    int program, fields;
    int32_t *situation, *registers, *own, *opponent, *earlier, *late;
} view;

#define SITUATION (state->memory)
#define REGISTERS (SITUATION + COUNT(SLOTS))

static int memory_words(const sparring_ghost *ghost, int program, int fields, int ring) {
    return COUNT(OF_PROGRAM(SLOTS)) + 3 * register_count(ghost, program, fields) + ring * fields;
}

static view view_of(const sparring_ghost *ghost, sparring_state *state, int program, int fields) {
    const int registers = register_count(ghost, program, fields);
    view seen;
    seen.program = program, seen.fields = fields;
    seen.situation = state->memory;
    seen.registers = seen.situation + COUNT(OF_PROGRAM(SLOTS));
    seen.own = seen.registers + 1, seen.opponent = seen.own + fields;
    seen.earlier = seen.registers + registers, seen.late = seen.earlier + 2 * registers;
    return seen;
}

/* A character's own states come before those common to all. */
static int32_t find_move(const sparring_ghost *ghost, int32_t character, int32_t shown) {
    const int32_t *rows = I32(STATES), count = COUNT(STATES) / 4;
    for (int pass = 0; pass < 2; pass++) {
        int32_t owner = pass ? MISSING : character, low = 0, high = count;
        while (low < high) {
            int32_t middle = (low + high) / 2;
            if (rows[4 * middle] < owner ||
                (rows[4 * middle] == owner && rows[4 * middle + 2] < shown))
                low = middle + 1;
            else
                high = middle;
        }
        if (low < count && rows[4 * low] == owner && rows[4 * low + 1] <= shown)
            return rows[4 * low + 3];
    }
    return MOVE_COUNT - 1;
}

/* If this frame settles a decision, gives how many frames that spans so far. */
static int32_t scan(const sparring_ghost *ghost, int32_t *scanner, const int32_t *fields) {
    if (fields[0] != scanner[SCANNED_STATE] || fields[1] != scanner[SCANNED_CHARACTER]) {
        int32_t before = scanner[SHOWING], now = find_move(ghost, fields[1], fields[0]);
        scanner[SCANNED_STATE] = fields[0], scanner[SCANNED_CHARACTER] = fields[1];
        if (now != before) {
            if (!I8(BECOMES)[before * MOVE_COUNT + now]) {
                int was_short = scanner[RUN] <= MOVE(before, SHORT_RUN);
                scanner[LEAD] =
                    was_short ? (int32_t)least(scanner[LEAD] + scanner[RUN], LONGEST_RUN) : 0;
                scanner[RUN] = 0;
            }
            scanner[SHOWING] = now, scanner[DECIDED] = 0;
        }
    }
    scanner[RUN] += scanner[RUN] < LONGEST_RUN;
    if (scanner[DECIDED] || scanner[RUN] <= MOVE(scanner[SHOWING], SHORT_RUN) ||
        MOVE(scanner[SHOWING], CHOICE) < 0)
        return 0;
    scanner[DECIDED] = 1, scanner[DECISION] = scanner[SHOWING];
    scanner[DECISIONS] = (scanner[DECISIONS] + 1) % LONGEST_RUN;
    return scanner[LEAD] + scanner[RUN];
}

static int32_t unless_missing(int32_t a, int32_t b, int64_t result) {
    return a == MISSING || b == MISSING ? MISSING : (int32_t)held(result, -INT32_MAX, INT32_MAX);
}

static int32_t from_table(const sparring_ghost *ghost, int program, int32_t op, int32_t a,
                          int32_t table) {
    const int32_t *start = I32(OF_PROGRAM(TABLE_STARTS)) + table,
                  *entries = I32(OF_PROGRAM(ENTRIES)) + start[0];
    int32_t count = start[1] - start[0], reached = 0;
    if (op == OP_LOOK_UP) return a >= 0 && a < count ? entries[a] : MISSING;
    for (int32_t edge = 0; edge < count; edge++) reached += a >= entries[edge];
    return a == MISSING ? MISSING : reached;
}

static void run_program(const sparring_ghost *ghost, const view *seen) {
    const int program = seen->program, first = first_register(seen->fields);
    int32_t *registers = seen->registers, *earlier = seen->earlier + 2 * first,
            *result = registers + first;
    const int32_t *code = I32(program), *end = code + COUNT(program);
    for (; code < end; code += 3, result++, earlier += 2) {
        int32_t a, b;
        if (code[0] == OP_CONSTANT) {
            *result = code[1];
            continue;
        }
        a = registers[code[1]];
        if (code[0] == OP_LOOK_UP || code[0] == OP_BAND) {
            *result = from_table(ghost, program, code[0], a, code[2]);
            continue;
        }
        b = registers[code[2]];
        switch (code[0]) {
        case OP_ADD: *result = unless_missing(a, b, (int64_t)a + b); continue;
        case OP_SUBTRACT: *result = unless_missing(a, b, (int64_t)a - b); continue;
        case OP_MULTIPLY: *result = unless_missing(a, b, (int64_t)a * b); continue;
        case OP_MIN: *result = a < b ? a : b; continue; /* MISSING is the least of all */
        case OP_MAX: *result = unless_missing(a, b, most(a, b)); continue;
        case OP_LESS: *result = unless_missing(a, b, a < b); continue;
        case OP_ABSOLUTE: *result = unless_missing(a, b, most(a, -(int64_t)a)); continue;
        case OP_SIGN: *result = unless_missing(a, b, (a > 0) - (a < 0)); continue;
        case OP_LATEST: *result = b > 0 ? a : *result; continue;
        case OP_TOTAL:
            *result = unless_missing(
                0, 0, (int64_t)(*result == MISSING ? 0 : *result) + (a == MISSING ? 0 : a));
            continue;
        case OP_WHEN: *result = b > 0 ? a : MISSING; continue;
        case OP_EITHER: *result = a == MISSING ? b : a; continue;
        case OP_CHANGE: *result = unless_missing(a, earlier[0], (int64_t)a - earlier[0]); break;
        case OP_AGE:
            *result = a == MISSING      ? MISSING
                      : a == earlier[0] ? (int32_t)least(*result + 1, OLDEST)
                                        : 0;
            break;
        default:
            if (b != earlier[1]) *result = earlier[0];
        }
        earlier[0] = a, earlier[1] = b;
    }
}

/* Fills in the situation, with the opponent seen `lag` frames late through a ring of `ring` frames.
 * If the frame settles a decision, gives how many frames that spans so far. */
static int32_t take_frame(const sparring_ghost *ghost, sparring_state *state, const view *seen,
                          const sparring_frame *frame, int ring, int lag) {
    const int program = seen->program, fields = seen->fields;
    const int32_t *slots = I32(OF_PROGRAM(SLOTS));
    const size_t bytes = (size_t)GIVEN_FIELDS * sizeof(int32_t);
    int32_t span;
    seen->registers[0] = frame->stage;
    memcpy(seen->own, frame->own, bytes);
    state->newest = (state->newest + 1) % ring;
    memcpy(seen->late + state->newest * fields, frame->opponent, bytes);
    memcpy(seen->opponent, seen->late + (state->newest + ring - lag) % ring * fields, bytes);
    span = scan(ghost, state->scanners[0], seen->own);
    scan(ghost, state->scanners[1], seen->opponent);
    memcpy(seen->opponent + fields, state->scanners[0], 3 * sizeof(int32_t));
    memcpy(seen->opponent + fields + 3, state->scanners[1], 3 * sizeof(int32_t));
    run_program(ghost, seen);
    for (int feature = 0, count = COUNT(OF_PROGRAM(SLOTS)); feature < count; feature++)
        seen->situation[feature] = seen->registers[slots[feature]];
    return span;
}

static int32_t see(const sparring_ghost *ghost, sparring_state *state,
                   const sparring_frame *frame) {
    const view seen = view_of(ghost, state, STEPS, SETTING(FIELDS));
    return take_frame(ghost, state, &seen, frame, 1, 0);
}

size_t sparring_state_size(void) { return sizeof(sparring_state); }

void sparring_watch(const sparring_ghost *ghost, sparring_state *state,
                    const sparring_frame *frame) {
    see(ghost, state, frame);
}
