/* Damages a flat ghost, mends its checksum, and uses whatever still opens. Run it under sanitizers:
 * fuzz FILE ROUNDS SEED prints how many opened. */
#include <stdio.h>
#include <stdlib.h>

#include "sparring.c"

enum { FRAMES = 40, ROOM = 8 << 20 };

static int32_t awkward(sparring_state *dice, int32_t old) {
    const int32_t values[] = {0,
                              1,
                              -1,
                              2,
                              15,
                              64,
                              255,
                              512,
                              513,
                              4096,
                              1 << 29,
                              INT32_MAX,
                              INT32_MIN,
                              (int32_t)((uint32_t)old + 1),
                              (int32_t)((uint32_t)old - 1),
                              (int32_t)next_random(dice)};
    return values[next_random(dice) % (sizeof values / sizeof *values)];
}

static void use(const sparring_ghost *ghost, sparring_state *dice, void *buffer) {
    static sparring_frame frames[FRAMES];
    static uint32_t pads[FRAMES];
    sparring_match match = {frames, pads, FRAMES, 1, 7};
    sparring_state state, watcher;
    sparring_ghost learned;
    static sparring_adaptation adaptation;
    int32_t axes[FRAMES * SPARRING_MAX_AXES];
    size_t size;
    sparring_adapt(&adaptation, 50, 3, 5, 1);
    sparring_reset(ghost, &state, 1), sparring_reset(ghost, &watcher, 1);
    for (int row = 0; row < FRAMES; row++) {
        for (int field = 0; field < SPARRING_MAX_FIELDS; field++)
            frames[row].own[field] = next_random(dice) % 9 ? 1 : awkward(dice, 0),
            frames[row].opponent[field] = awkward(dice, 0);
        frames[row].own[0] = row / 8 * 5;
        pads[row] = sparring_play(ghost, &state, &adaptation, frames + row,
                                  axes + row * SPARRING_MAX_AXES) ^
                    (row % 7 ? 0 : (uint32_t)next_random(dice));
        sparring_watch(ghost, &watcher, frames + row), sparring_choose(ghost, &watcher);
    }
    if (!sparring_learn_axes(ghost, &match, axes, "fuzz", buffer,
                             next_random(dice) % 4 ? ROOM : next_random(dice) % (1 << 20), &size))
        sparring_open(&learned, buffer, size);
}

int main(int count, char **arguments) {
    static sparring_state dice;
    FILE *file = count == 4 ? fopen(arguments[1], "rb") : NULL;
    uint32_t *whole = (uint32_t *)malloc(ROOM);
    void *buffer = malloc(ROOM);
    size_t length = file ? fread(whole, 1, ROOM, file) : 0;
    int opened = 0;
    if (!length) return 2;
    dice.random = (uint64_t)atoi(arguments[3]);
    for (int round = atoi(arguments[2]); round > 0; round--) {
        size_t size =
            next_random(&dice) % 16 ? length : 8 * (3 + next_random(&dice) % (length / 8 - 3));
        uint32_t *words = (uint32_t *)memcpy(malloc(size), whole, size);
        sparring_ghost ghost;
        for (int changes = 1 + (int)(next_random(&dice) % 3); changes > 0; changes--) {
            size_t section = next_random(&dice) % SECTION_COUNT,
                   entry = (DIRECTORY_AT + ENTRY_SIZE * section + NAME_SIZE) / 4;
            size_t span = 1 + whole[entry + 1] * (size_t)element_size((int)section) / 4;
            size_t at = next_random(&dice) % 8 ? whole[entry] / 4 + next_random(&dice) % span
                                               : entry + next_random(&dice) % 2;
            if (at < size / 4) words[at] = (uint32_t)awkward(&dice, (int32_t)words[at]);
        }
        words[5] = (uint32_t)size, words[size / 4 - 1] = checksum((unsigned char *)words, size - 4);
        if (!sparring_open(&ghost, words, size)) opened++, use(&ghost, &dice, buffer);
        free(words);
    }
    printf("%d\n", opened);
    fclose(file), free(whole), free(buffer);
    return 0;
}
