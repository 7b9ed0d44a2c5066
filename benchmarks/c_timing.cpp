// Times the runtime beside its peers, in this thread's processor time. c_runtime.py builds and
// calls it.
#include <time.h>

#include <map>
#include <vector>

#include "sparring.c"

static double now() {
    timespec time;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return time.tv_sec + 1e-9 * time.tv_nsec;
}

static volatile int64_t sink;

// Fills in each frame's seconds. Before each it writes `evicted` bytes, as a game's own work would.
extern "C" int time_frames(const void *bytes, size_t size, uint64_t seed,
                           const sparring_frame *frames, int count, size_t evicted, double *each) {
    sparring_ghost ghost;
    sparring_state state;
    std::vector<char> work(evicted);
    int32_t axes[SPARRING_MAX_AXES];
    if (sparring_open(&ghost, bytes, size)) return -1;
    sparring_reset(&ghost, &state, seed);
    for (int row = 0; row < count; row++) {
        for (size_t at = 0; at < evicted; at += 64)
            static_cast<volatile char *>(work.data())[at] = 1;
        double start = now();
        sink = sparring_play(&ghost, &state, nullptr, frames + row, axes);
        each[row] = now() - start;
    }
    return 0;
}

// Seconds for one pass of the policy with no cases: every operation, the draws included.
// Unless they are null, it fills in each row's logits and the classes that it drew.
extern "C" double time_steps(const void *bytes, size_t size, const int16_t *rows, int count,
                             int32_t *logits, int32_t *chosen) {
    sparring_ghost opened, *ghost = &opened;
    sparring_state state;
    machine on;
    if (sparring_open(ghost, bytes, size)) return -1;
    sparring_reset(ghost, &state, 1);
    const int32_t *end = I32(POLICY_OPERATIONS) + COUNT(POLICY_OPERATIONS);
    double start = now();
    for (; count--; rows += INPUT_COUNT) {
        for (const int32_t *step = run_to_recall(ghost, rows, &on) + COLUMN_COUNT; step < end;
             step += COLUMN_COUNT) {
            const int32_t head = step[COLUMN_HEAD], width = step[COLUMN_WIDTH],
                          *sums = on.sums[step[COLUMN_SLOT]];
            if (step[COLUMN_CODE] != OPERATION_DRAW) {
                calculate(ghost, step, rows, &on);
                continue;
            }
            sink = on.chosen[head] =
                draw_class(ghost, &state, sums, width - 1, 0);
            if (logits)
                memcpy(logits, sums, width * sizeof *sums), logits += width,
                    *chosen++ = on.chosen[head];
        }
    }
    return now() - start;
}

// OrtApi's Run.
using Run = void *(*)(void *session, void *options, const char **, void **inputs, size_t,
                      const char **, size_t, void **outputs);

// Seconds for ONNX Runtime's step. The inputs' tensors lie over `row`, into which each row is
// copied.
extern "C" double time_peer(Run run, void *session, const char **names, void **tensors, int inputs,
                            int outputs, int32_t *row, const int32_t *rows, int width, int count) {
    double start = now();
    for (int at = 0; at < count; at++) {
        memcpy(row, rows + at * width, width * sizeof *row);
        if (run(session, nullptr, names, tensors, inputs, names + inputs, outputs,
                tensors + inputs))
            return -1;
    }
    return now() - start;
}

// Seconds for each look-up: ours, and the paper's map from a situation to its moves and ratios.
extern "C" int time_cases(const void *bytes, size_t size, const int64_t *ids, int count,
                          double *seconds) {
    sparring_ghost opened, *ghost = &opened;
    if (sparring_open(ghost, bytes, size)) return -1;
    std::map<uint32_t, std::vector<std::pair<int, int>>> cases;
    for (int at = 0; at < COUNT(CASES_KEYS); at++)
        cases[I64(CASES_KEYS)[at] / SETTING(CHOICES)].emplace_back(
            I64(CASES_KEYS)[at] % SETTING(CHOICES), I32(CASES_COUNTS)[at]);
    int64_t ours = 0, theirs = 0;
    double start = now();
    for (int at = 0; at < count; at++) {
        int32_t entries, first = find_case(ghost, ids[at], &entries);
        if (entries) ours += I32(CASES_COUNTS)[first];
    }
    seconds[0] = (now() - start) / count, start = now();
    for (int at = 0; at < count; at++) {
        auto found = cases.find(ids[at]);
        if (found != cases.end()) theirs += found->second[0].second;
    }
    seconds[1] = (now() - start) / count;
    return ours != theirs;
}
