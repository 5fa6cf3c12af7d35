// The emulator's counts, gathered by kernel.
#pragma once

#include "base/gpus.h"

#include <cuemu_counts.h>
#include <stdbool.h>

typedef struct Kernel {
    // The sums over its launches, with the grid and block of the largest.
    CuemuLaunchCounts counts;
    CuemuLineCounts *lines; // In the order of the source.
    CuemuCounters total;
    uint64_t launches, blocks;

    size_t shared;
    Occupancy occupancy;
} Kernel;

typedef struct Kernels {
    Kernel *items; // In the order of their first launches.
    size_t count;
} Kernels;

// The GPU that ARCH names.
const Architecture *chosen_architecture(void);
// The launches since the last call, from the file named by CUEMU_COUNTS.
Kernels take_kernels(void);
void free_kernels(Kernels *kernels);

static inline uint64_t global_requests(const CuemuCounters *counters) {
    return counters->global_load_requests + counters->global_store_requests +
           counters->global_atomic_requests;
}

static inline uint64_t global_sectors(const CuemuCounters *counters) {
    return counters->global_load_sectors + counters->global_store_sectors +
           counters->global_atomic_sectors;
}

static inline uint64_t shared_requests(const CuemuCounters *counters) {
    return counters->shared_load_requests + counters->shared_store_requests +
           counters->shared_atomic_requests;
}

static inline uint64_t bank_conflicts(const CuemuCounters *counters) {
    return counters->shared_load_conflicts + counters->shared_store_conflicts;
}

// 0 where there is nothing to divide by.
static inline double ratio(uint64_t part, uint64_t whole) {
    return whole ? (double)part / (double)whole : 0.0;
}

// 0 where there is no prediction.
static inline double time_share(const Kernel *kernel, double ms) {
    return kernel->counts.predicted_ms > 0 ? ms / kernel->counts.predicted_ms : 0;
}

static inline double lanes_active(const CuemuCounters *counters) {
    return ratio(counters->active_lanes, 32 * counters->warp_instructions);
}

// All lanes test the condition in `if (few) x[i] = y`, so a line's requests tell more than the
// rest.
static inline double lanes_active_on_line(const CuemuCounters *counters) {
    uint64_t requests =
        global_requests(counters) + shared_requests(counters) + counters->constant_requests;
    return requests ? ratio(counters->request_lanes, 32 * requests) : lanes_active(counters);
}
