/* ---- The file ---- */

enum { BY_RECIPES, BY_POLICY };
typedef char sections_fit[SECTION_COUNT <= SPARRING_SECTIONS ? 1 : -1];
/* The section SETTINGS, and the columns of MOVES. The gaps were read by a retired play model. */
enum {
    GAME_ID,
    FIELDS,
    CHOICES,
    HAD_INTENTS,
    HAS_BASE,
    HAS_PLAY,
    ACTIVE = 8,
    FACING,
    FIRST_FRAME = 11,
    GAME_SETTINGS
};
enum { SHORT_RUN, CHOICE, IS_IN_GAME = 5, RECIPE_START, RECIPE_LENGTH, MOVE_WIDTH };
enum { TABLE_AT = 24, TRAILER = 8, BODY_AT = DIRECTORY_AT + (int)ENTRY_SIZE * (int)SECTION_COUNT };
enum { STICK = 15, FIRST_BUTTON = 16, LONGEST_RECIPE = 120 };
enum { BIT = 256, MAX_WIDTH = 512, MAX_FEATURES = 256, MAX_CONTEXTS = 16 };
#define MAGIC "SPARRINGflat\0\0\0"
#define MISSING SPARRING_MISSING
#define MAX_DECISIONS ((int64_t)1 << 36)

#define SECTION(type, section)                                                                     \
    ((const type *)(const void *)(ghost->bytes + ghost->offsets[section]))
#define I8(section) SECTION(int8_t, section)
#define U8(section) SECTION(uint8_t, section)
#define I16(section) SECTION(int16_t, section)
#define I32(section) SECTION(int32_t, section)
#define I64(section) SECTION(int64_t, section)
#define COUNT(section) (ghost->counts[section])
#define SETTING(name) (I32(SETTINGS)[name])
/* In an older file, the last two fields were the pad's. They stay missing. */
#define GIVEN_FIELDS (SETTING(FIELDS) - 2 * (SETTING(HAS_PLAY) && SETTING(HAD_INTENTS)))
#define MOVE_COUNT (COUNT(MOVES) / MOVE_WIDTH)
#define MOVE(move, column) (I32(MOVES)[(move) * MOVE_WIDTH + (column)])

static int64_t least(int64_t a, int64_t b) { return a < b ? a : b; }
static int64_t most(int64_t a, int64_t b) { return a > b ? a : b; }
static int64_t held(int64_t value, int64_t low, int64_t high) {
    return most(low, least(value, high));
}

static int element_size(int section) { return ELEMENT_SIZES[section]; }

/* A program is four sections in a row, named by the first: STEPS or POLICY_STEPS. */
#define OF_PROGRAM(part) (program + ((part) - STEPS))

/* The stage, both fighters' fields, and three facts from each one's scanner. */
static int first_register(int fields) { return 1 + 2 * fields + 6; }
static int register_count(const sparring_ghost *ghost, int program, int fields) {
    return first_register(fields) + COUNT(program) / 3;
}

static uint32_t checksum(const unsigned char *bytes, size_t size) {
    uint32_t table[256], crc = 0xFFFFFFFFu;
    for (uint32_t byte = 0; byte < 256; byte++) {
        uint32_t value = byte;
        for (int bit = 0; bit < 8; bit++) value = value >> 1 ^ (value & 1 ? 0xEDB88320u : 0);
        table[byte] = value;
    }
    for (size_t at = 0; at < size; at++) crc = crc >> 8 ^ table[(crc ^ bytes[at]) & 255];
    return ~crc;
}

/* How many of the rising keys are under `key`. It has no branch to mispredict. */
static int32_t rank_of(const int64_t *keys, int32_t count, int64_t key) {
    const int64_t *first = keys;
    if (!count) return 0;
    while (count > 1) {
        int32_t half = count >> 1;
        first += half & -(int32_t)(first[half - 1] < key);
        count -= half;
    }
    return (int32_t)(first - keys) + (*first < key);
}

const char *sparring_error(int result) {
    switch (result) {
    case SPARRING_OK: return "no error";
    case SPARRING_NOT_A_GHOST: return "not a flat ghost: make one with `sparring export`";
    case SPARRING_NEWER_FORMAT: return "made by a newer Sparring";
    case SPARRING_DAMAGED: return "damaged: it was cut off or changed";
    case SPARRING_MISALIGNED: return "the memory is not aligned to 8 bytes";
    case SPARRING_STATE_TOO_SMALL: return "this ghost needs a larger SPARRING_STATE_WORDS";
    case SPARRING_NO_ROOM:
        return "the buffer is too small, or the match's length or port is out of range";
    case SPARRING_ALREADY_LEARNED: return "the ghost has learned this match already";
    default: return "unknown error";
    }
}
