// How many blocks of a kernel one SM holds at once, and what stops it from holding more.
#pragma once

#include <stddef.h>

typedef struct Architecture {
    int number;                                 // 90 for sm_90.
    int threads, blocks, shared_kib, registers; // Per SM.
} Architecture;

// `name` is like sm_90 or sm_90a. An unknown one is refused, as a value of ARCH.
const Architecture *find_architecture(const char *name);

typedef enum Limit { BY_THREADS, BY_BLOCKS, BY_REGISTERS, BY_SHARED } Limit;
extern const char *const LIMIT_NAMES[];

typedef struct Occupancy {
    int blocks, warps, max_warps;
    double share;
    Limit limit;
} Occupancy;

// `registers` is per thread, and 0 if unknown; `shared` is the block's bytes, static and dynamic.
Occupancy occupancy_of(const Architecture *architecture, int threads, int registers, size_t shared);
