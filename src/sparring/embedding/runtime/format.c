/* Sparring's runtime. sparring.h says how to call it, and Sparring's docs/formats.md has the layout.
 * Define SPARRING_PORTABLE to leave out the vector instructions, which change no result. */
#include "sparring.h"

#include <string.h>
#if (defined(__SSE2__) || defined(_M_X64)) && !defined(SPARRING_PORTABLE)
#include <emmintrin.h>
#define SPARRING_SSE2
#endif

/* ---- The file ---- */

enum { TOPIC_MOVES, TOPIC_WHEN, TOPIC_WHAT, TOPICS };
/* A topic's own sections: those of the base, and those that learning rewrites. */
enum { BAND_FEATURES, BAND_STARTS, BAND_LOWEST, BAND_ROWS, WIDTHS, WEIGHTS, BIASES, SCALES,
       HABIT_FEATURES, STRIDES, PRIORS, BASE_PARTS };
enum { OBSERVED_KEYS, OBSERVED_COUNTS, EXPECTED_KEYS, EXPECTED_COUNTS,
       FACTOR_STARTS, FACTOR_KEYS, FACTOR_SCORES, HABIT_PARTS };
enum { HEADER, SETTINGS, POWERS, LOGARITHMS, STATES, MOVES, BECOMES, RECIPES, STEPS, ENTRIES,
       TABLE_STARTS, SLOTS, CLASSIC, TAKE_FEATURES, BASE_TAKES, FIRST_BASE_PART,
       NAMES = FIRST_BASE_PART + TOPICS * (int)BASE_PARTS, GAMES, CASE_KEYS, CASE_COUNTS, TAKES,
       FIRST_HABIT_PART };
enum { GAME_ID, FIELDS, CHOICES, INTENTS, TOPIC_COUNT, HAS_PLAY, DELAY, SHORT_STICK, ACTIVE, FACING,
       BUTTON_COUNT, FIRST_FRAME, SETTING_COUNT };
/* The columns of MOVES, and of a take. */
enum { SHORT_RUN, CHOICE, VERDICT, INTENT, IS_PRESSED, IS_IN_GAME, RECIPE_START, RECIPE_LENGTH, MOVE_WIDTH };
enum { LOT, LABEL, LENGTH, BUTTONS, HOLD, FROM_STICK, STICKS, LONGEST_TAKE = 32, CONTEXT = STICKS + LONGEST_TAKE };
enum { OP_CONSTANT, OP_ADD, OP_SUBTRACT, OP_MULTIPLY, OP_MIN, OP_MAX, OP_LESS, OP_ABSOLUTE, OP_SIGN,
       OP_LOOK_UP, OP_BAND, OP_CHANGE, OP_AGE, OP_BEFORE, OP_COUNT };
enum { FORMAT = 1, TABLE_AT = 24, TRAILER = 8, BODY_AT = TABLE_AT + 8 * SPARRING_SECTIONS };
enum { STICK = 15, FIRST_BUTTON = 16, FUMBLE = 9, LONGEST_HOLD = 240, LONGEST_RECIPE = 120 };
enum { BIT = 256, MAX_WIDTH = 512, MAX_FEATURES = 256, MAX_CONTEXTS = 16, MAX_LABELS = 522 };
#define MAGIC "SPARRINGflat\0\0\0"
#define MISSING SPARRING_MISSING
#define MAX_DECISIONS ((int64_t)1 << 36)

#define I8(section) ((const int8_t *)ghost->sections[section])
#define I32(section) ((const int32_t *)ghost->sections[section])
#define I64(section) ((const int64_t *)ghost->sections[section])
#define COUNT(section) (ghost->counts[section])
#define SETTING(name) (I32(SETTINGS)[name])
#define BASE(part) (FIRST_BASE_PART + topic * BASE_PARTS + (part))
#define HABIT(part) (FIRST_HABIT_PART + topic * HABIT_PARTS + (part))
#define MOVE_COUNT (COUNT(MOVES) / MOVE_WIDTH)
#define MOVE(move, column) (I32(MOVES)[(move) * MOVE_WIDTH + (column)])
#define TAKE_WIDTH (CONTEXT + COUNT(TAKE_FEATURES))

static int64_t least(int64_t a, int64_t b) { return a < b ? a : b; }
static int64_t most(int64_t a, int64_t b) { return a > b ? a : b; }
static int64_t held(int64_t value, int64_t low, int64_t high) { return most(low, least(value, high)); }

static int element_size(int section) {
    static const char sizes[] = "144444144444444" "44444144484" "44444144484" "44444144484"
                                "18844" "8488484" "8488484" "8488484";
    return sizes[section] - '0';
}

static int label_count(const sparring_ghost *ghost, int topic) {
    return topic == TOPIC_WHEN ? 2 : SETTING(topic == TOPIC_MOVES ? CHOICES : INTENTS);
}

/* The stage, both fighters' fields, and three facts from each one's scanner. */
static int first_register(const sparring_ghost *ghost) { return 1 + 2 * SETTING(FIELDS) + 6; }
static int register_count(const sparring_ghost *ghost) { return first_register(ghost) + COUNT(STEPS) / 3; }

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
    case SPARRING_NO_ROOM: return "the buffer is too small, or the match's length or port is out of range";
    case SPARRING_ALREADY_LEARNED: return "the ghost has learned this match already";
    default: return "unknown error";
    }
}
