// Times the runtime beside its peers. c_runtime.py builds and calls it.
#include <algorithm>
#include <chrono>
#include <map>
#include <vector>

#include "sparring.c"

using Clock = std::chrono::steady_clock;
static double since(Clock::time_point start) { return std::chrono::duration<double>(Clock::now() - start).count(); }
static volatile int64_t sink;

// Each frame's seconds, or with `each` null only their mean, which the clock does not inflate.
extern "C" double time_frames(const void *bytes, size_t size, const sparring_frame *frames, int count, double *each) {
    sparring_ghost ghost;
    sparring_state state;
    if (sparring_open(&ghost, bytes, size)) return -1;
    sparring_reset(&ghost, &state, 1);
    auto first = Clock::now();
    for (int row = 0; row < count; row++) {
        auto start = each ? Clock::now() : first;
        sink = sparring_act(&ghost, &state, frames + row);
        if (each) each[row] = since(start);
    }
    return since(first) / count;
}

// `predict` is LGBM_BoosterPredictForMatSingleRowFast.
extern "C" double time_peer(int (*predict)(void *, const void *, int64_t *, double *), void *config, const double *rows, int count, int width) {
    double odds[SPARRING_MAX_MOVES];
    int64_t length;
    auto start = Clock::now();
    for (int row = 0; row < count; row++)
        if (predict(config, rows + row * width, &length, odds)) return -1;
    return since(start) / count;
}

// Seconds for each look-up: ours, and the paper's map from a situation to its moves and ratios.
extern "C" int time_cases(const void *bytes, size_t size, const int64_t *ids, int count, double *seconds) {
    sparring_ghost opened, *ghost = &opened;
    if (sparring_open(ghost, bytes, size)) return -1;
    std::map<uint32_t, std::vector<std::pair<int, int>>> cases;
    for (int at = 0; at < COUNT(CASE_KEYS); at++)
        cases[I64(CASE_KEYS)[at] / SETTING(CHOICES)].emplace_back(I64(CASE_KEYS)[at] % SETTING(CHOICES), I32(CASE_COUNTS)[at]);
    int64_t ours = 0, theirs = 0;
    auto start = Clock::now();
    for (int at = 0; at < count; at++) {
        int32_t entries, first = find_case(ghost, ids[at], &entries);
        if (entries) ours += I32(CASE_COUNTS)[first];
    }
    seconds[0] = since(start) / count, start = Clock::now();
    for (int at = 0; at < count; at++) {
        auto found = cases.find(ids[at]);
        if (found != cases.end()) theirs += found->second[0].second;
    }
    seconds[1] = since(start) / count;
    return ours != theirs;
}
