/* Plays frames through the runtime in one call, with rollbacks, so that a million are quick. */
#include "sparring.c"

void replay(const sparring_ghost *ghost, uint64_t seed, const sparring_frame *frames, int count, uint32_t *pads) {
    sparring_state state, saved;
    sparring_reset(ghost, &state, seed);
    for (int row = 0; row < count; row++) {
        if (row % 37 == 0) {
            saved = state;
            for (int ahead = 0; ahead <= row % 8; ahead++) sparring_act(ghost, &state, frames + (row + 50 * ahead) % count);
            state = saved;
        }
        pads[row] = sparring_act(ghost, &state, frames + row);
    }
}
