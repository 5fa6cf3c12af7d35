// What a program built with `cuemu --count` appends to the file named by CUEMU_COUNTS after each
// launch: one CuemuLaunchCounts, then its CuemuLineCounts. The layout may change between versions.
#pragma once

#include <stdint.h>

// A request is one instruction of one warp.
#define CUEMU_COUNTERS(X)                                                                          \
    X(global_load_requests)                                                                        \
    X(global_load_sectors)                                                                         \
    X(global_store_requests)                                                                       \
    X(global_store_sectors)                                                                        \
    X(global_atomics)                                                                              \
    X(global_atomic_requests)                                                                      \
    X(global_atomic_sectors)                                                                       \
    X(global_least_sectors) /* If each request's bytes were packed together. */                    \
    X(global_bytes_requested)                                                                      \
    X(shared_load_requests)                                                                        \
    X(shared_load_conflicts)                                                                       \
    X(shared_store_requests)                                                                       \
    X(shared_store_conflicts)                                                                      \
    X(shared_atomic_requests)                                                                      \
    X(constant_requests)                                                                           \
    X(constant_replays) /* Addresses beyond a request's first, which take a turn each. */          \
    X(atomics)                                                                                     \
    X(atomic_collisions)       /* Lanes whose address an earlier lane of the request has too. */   \
    X(busiest_address_atomics) /* In global memory, over the launch. */                            \
    X(request_lanes)           /* Summed over all of these requests. */                            \
    X(warp_barriers)                                                                               \
    X(warp_instructions) /* Those of the PTX, without mere copies. */                              \
    X(active_lanes)

#define CUEMU_COUNTER_FIELD(name) uint64_t name;
typedef struct CuemuCounters {
    CUEMU_COUNTERS(CUEMU_COUNTER_FIELD)
} CuemuCounters;

#define CUEMU_ADD_COUNTER(name) total->name += part->name;
static inline void cuemu_add_counters(CuemuCounters *total, const CuemuCounters *part) {
    CUEMU_COUNTERS(CUEMU_ADD_COUNTER)
}

// One request to global or shared memory.
typedef struct CuemuSample {
    uint64_t addresses[32];
    uint64_t block;
    uint32_t warp, lanes, bytes; // `lanes` is a mask, and 0 if there is no sample.
    uint32_t sectors;
    uint32_t waste; // Needless sectors, or conflicts.
    uint8_t shared, writes;
} CuemuSample;

enum { CUEMU_PATH = 1024 };

typedef struct CuemuLineCounts {
    char file[CUEMU_PATH];
    int line;
    CuemuCounters counters;
    CuemuSample worst;
    // Its part of the predicted time, and how much of that goes to accesses and to barriers.
    double ms, memory_ms, barrier_ms;
} CuemuLineCounts;

typedef struct CuemuLaunchCounts {
    char name[256], symbol[1024], file[CUEMU_PATH];
    int first_line, last_line;
    uint32_t grid[3], block[3];
    uint64_t registers, static_shared, dynamic_shared;
    uint64_t threads, idle_threads; // An idle thread touches no global memory.
    uint64_t barriers;              // Summed over the blocks.
    uint64_t distinct_bytes;        // Those of global memory that are read, plus those written.
    uint64_t longest_warp;          // The instructions of the warp that has run the most.
    double predicted_ms;            // NaN if there is no sound prediction.
    char bound[96];                 // What bounds it, or else why there is none.
    // The lines' times may be those of a grid that fills the card. This bounds their run.
    uint64_t lines_fill_card;
    char lines_bound[32];
    uint64_t line_count;
} CuemuLaunchCounts;
