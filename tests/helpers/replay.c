/* Plays frames through the runtime in one call, with rollbacks, so that many are quick. */
#include "sparring.c"

void replay(const sparring_ghost *ghost, uint64_t seed, sparring_adaptation *adaptation,
            const sparring_frame *frames, int count, uint32_t *pads, int32_t *axes) {
    sparring_state state, saved;
    sparring_adaptation saved_adaptation;
    sparring_reset(ghost, &state, seed);
    for (int row = 0; row < count; row++) {
        if (row % 37 == 0) {
            saved = state;
            if (adaptation) saved_adaptation = *adaptation;
            for (int ahead = 0; ahead <= row % 8; ahead++)
                sparring_play(ghost, &state, adaptation, frames + (row + 50 * ahead) % count, NULL);
            state = saved;
            if (adaptation) *adaptation = saved_adaptation;
        }
        pads[row] =
            sparring_play(ghost, &state, adaptation, frames + row, axes + row * SPARRING_MAX_AXES);
    }
}
