/* Sparring's runtime: plays and learns ghosts. C99 or C++. It allocates nothing, has no floats and
 * no globals, and gives the same bits as Sparring's Python on any little-endian machine.
 * The calls may run on many threads at once, if no two share a state or a buffer. MIT licence. */
#ifndef SPARRING_H
#define SPARRING_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define SPARRING_MAX_FIELDS 64
#define SPARRING_MAX_MOVES 512
#define SPARRING_MISSING INT32_MIN /* for whatever the game lacks on a frame */
#define SPARRING_MAX_AXES 8
#define SPARRING_AXIS_ONE 10000 /* an axis that is pushed all the way */
#define SPARRING_MAX_HEADS 12
#define SPARRING_ADAPTATION_WORDS 4096
#define SPARRING_SECTIONS 120
#ifndef SPARRING_STATE_WORDS /* if you raise it, do so for every file that includes this one */
#define SPARRING_STATE_WORDS 4096
#endif

/* An input is these bits, and then the game's buttons, which sparring_game.h names. */
enum { SPARRING_LEFT = 1, SPARRING_RIGHT = 2, SPARRING_UP = 4, SPARRING_DOWN = 8 };

enum {
    SPARRING_OK,
    SPARRING_NOT_A_GHOST,
    SPARRING_NEWER_FORMAT,
    SPARRING_DAMAGED,
    SPARRING_MISALIGNED,
    SPARRING_STATE_TOO_SMALL,
    SPARRING_NO_ROOM,
    SPARRING_ALREADY_LEARNED
};

/* What the game shows, indexed as in sparring_game.h. Multiply amounts by SPARRING_RESOLUTION. */
typedef struct sparring_frame {
    int32_t stage;
    int32_t own[SPARRING_MAX_FIELDS];
    int32_t opponent[SPARRING_MAX_FIELDS];
} sparring_frame;

/* A view of a ghost's bytes. Only `game` is for you to read. */
typedef struct sparring_ghost {
    uint32_t game; /* refuse a ghost unless this is SPARRING_GAME: its fields would be others */
    int32_t pace, model;
    const unsigned char *bytes;
    int32_t counts[SPARRING_SECTIONS];
    uint32_t offsets[SPARRING_SECTIONS];
} sparring_ghost;

/* All that changes as a ghost plays. It holds no pointer: to roll back, copy it. */
typedef struct sparring_state {
    uint64_t random;
    int32_t pad, wait, decisions, queued, played, newest;
    int32_t queue[121];
    int32_t following, has_begun, classes[SPARRING_MAX_HEADS];
    int32_t scanners[2][8];
    int32_t memory[SPARRING_STATE_WORDS];
} sparring_state;

/* What a ghost has found out about its opponent. It lasts for a series, and holds no pointer:
 * to roll back, copy it together with the state. */
typedef struct sparring_adaptation {
    int32_t words[SPARRING_ADAPTATION_WORDS];
} sparring_adaptation;

/* One match of the player who is to be learned, in memory that you own. On each frame, fill in
 * `frames[n]`, and in `pads[n]` the input that led to it. After a rollback, fill them in again. */
typedef struct sparring_match {
    const sparring_frame *frames;
    const uint32_t *pads; /* NULL to learn moves alone */
    int32_t length;
    int32_t port; /* from 1 to 255 */
    uint64_t id;  /* differs from every other match's, so that none is learned twice */
} sparring_match;

/* Checks every size and index, so the bytes may be a stranger's. They must be aligned to 8, and
 * stay unchanged for as long as the ghost is used. After an error, pass the ghost to no other call.
 */
int sparring_open(sparring_ghost *ghost, const void *bytes, size_t size);

/* Words for any result. */
const char *sparring_error(int result);

/* For bindings from other languages, which cannot see the structs. */
size_t sparring_ghost_size(void);
size_t sparring_state_size(void);
size_t sparring_adaptation_size(void);

/* Call before each match, and whenever the state is to serve another ghost. */
void sparring_reset(const sparring_ghost *ghost, sparring_state *state, uint64_t seed);

/* The input for the next tick. Call it once for every frame, in order. It gives 0 for a game whose
 * profile has no controller. */
uint32_t sparring_act(const sparring_ghost *ghost, sparring_state *state,
                      const sparring_frame *frame);

/* Begins a series. With `counter` from 0 to 100, the ghost leans toward those of its owner's moves
 * that work on this opponent. It sees `reaction` more frames late, up to 20, and its hands are late
 * on `slips` percent of frames. With `even`, both rise while it leads, and it counters while
 * behind. */
void sparring_adapt(sparring_adaptation *adaptation, int counter, int reaction, int slips,
                    int even);

/* As sparring_act, with two more things, either of which may be NULL. A ghost with no policy
 * ignores `adaptation`. `axes` needs room for SPARRING_MAX_AXES, and is indexed as in
 * sparring_game.h. */
uint32_t sparring_play(const sparring_ghost *ghost, sparring_state *state,
                       sparring_adaptation *adaptation, const sparring_frame *frame, int32_t *axes);

/* For a game that takes moves and not buttons: call this once for every frame, in place of act. */
void sparring_watch(const sparring_ghost *ghost, sparring_state *state,
                    const sparring_frame *frame);

/* After watch, whenever the fighter is to decide: a move, or -1 where a classic ghost has no case.
 */
int sparring_choose(const sparring_ghost *ghost, sparring_state *state);

/* After watch: fills in what choose would draw from, and returns the number of moves.
 * `weights` needs room for SPARRING_MAX_MOVES. */
int sparring_weights(const sparring_ghost *ghost, const sparring_state *state, int64_t *weights);

/* Writes a ghost that has learned this match too at the start of `buffer`, and sets `written`.
 * Save those bytes: sparring_open and Python both read them. The rest of the buffer is used for
 * working. It must be aligned to 8, and not hold `ghost`. sparring_learn_size gives a size that is
 * enough. The match's frames become cases; the policy is not fine-tuned. A full ghost takes up to a
 * second, so call it between matches, or on another thread. `owner` is UTF-8, or NULL for no
 * change. */
int sparring_learn(const sparring_ghost *ghost, const sparring_match *match, const char *owner,
                   void *buffer, size_t size, size_t *written);

/* The same for a controller with axes: `axes` has SPARRING_AXIS_COUNT values for each frame. */
int sparring_learn_axes(const sparring_ghost *ghost, const sparring_match *match,
                        const int32_t *axes, const char *owner, void *buffer, size_t size,
                        size_t *written);

/* A buffer of this size is enough to learn any match of `length` frames, with a name of up to 4 KB.
 * It allows for a decision on every frame, so a real match leaves most of it untouched. */
size_t sparring_learn_size(const sparring_ghost *ghost, int32_t length);

#ifdef __cplusplus
}
#endif
#endif
