/* Opens a ghost, lets it play with a rollback, learns that match, and saves the result.
 * There is no game here: `show` makes up frames. Put your game's own values in their place. */
#include <stdio.h>
#include <stdlib.h>

#include "sparring.h"
#include "sparring_game.h"

enum { FRAMES = 600, ROOM = 64 << 20 };

static void show(sparring_frame *frame, int number) {
    static const int32_t own[] = SPARRING_EXAMPLE_OWN, opponent[] = SPARRING_EXAMPLE_OPPONENT;
    static const int32_t states[] = SPARRING_EXAMPLE_STATES;
    frame->stage = SPARRING_MISSING;
    for (int field = 0; field < SPARRING_FIELD_COUNT; field++) frame->own[field] = own[field], frame->opponent[field] = opponent[field];
    frame->own[SPARRING_FIELD_STATE] = states[(size_t)number / 30 % (sizeof states / sizeof *states)];
    frame->opponent[SPARRING_FIELD_STATE] = states[0];
}

static int fail(const char *file, const char *why) {
    fprintf(stderr, "%s: %s\n", file, why);
    return 2;
}

int main(int count, char **arguments) {
    static const char *const moves[] = SPARRING_MOVE_NAMES;
    static sparring_frame frames[FRAMES];
    static uint32_t pads[FRAMES + 1];
    static uint64_t bytes[ROOM / 8], buffer[ROOM / 8]; /* of this type, to be aligned */
    const char *name = count > 1 ? arguments[1] : "ghost.flat";
    sparring_ghost ghost;
    sparring_state state, saved, watcher;
    sparring_match match = {frames, pads, FRAMES, 1, 0};
    int result, changes = 0, move;
    size_t size;
    FILE *file = fopen(name, "rb");
    if (!file) return fail(name, "cannot be read");
    size = fread(bytes, 1, sizeof bytes, file);
    fclose(file);
    if ((result = sparring_open(&ghost, bytes, size))) return fail(name, sparring_error(result));
    if (ghost.game != SPARRING_GAME) return fail(name, "a ghost of another game, or of another version of it");

    sparring_reset(&ghost, &state, 1);
    sparring_reset(&ghost, &watcher, 1);
    for (int number = 0; number < FRAMES; number++) {
        show(&frames[number], number);
        saved = state;
        pads[number + 1] = sparring_act(&ghost, &state, &frames[number]);
        state = saved; /* a rollback */
        if (sparring_act(&ghost, &state, &frames[number]) != pads[number + 1]) return fail(name, "the rollback changed its play");
        changes += pads[number + 1] != pads[number];
        sparring_watch(&ghost, &watcher, &frames[number]);
    }
    move = sparring_choose(&ghost, &watcher);
    printf("In %d frames its input changed %d times. Its next move: %s\n", FRAMES, changes, move < 0 ? "none" : moves[move]);

    do match.id++; /* a game would draw one at random */
    while ((result = sparring_learn(&ghost, &match, NULL, buffer, sizeof buffer, &size)) == SPARRING_ALREADY_LEARNED);
    if (result) return fail(name, sparring_error(result));
    file = fopen("learned.flat", "wb");
    if (!file || fwrite(buffer, 1, size, file) != size || fclose(file)) return fail("learned.flat", "cannot be written");
    printf("Wrote learned.flat, which `sparring inspect` opens\n");
    return 0;
}
