// How fast each card's parts are.
#pragma once

typedef struct Speeds {
    const char *card;
    double ghz;
    double l1_kib, l2_mib;            // L1 with shared memory; the L2 that one SM sees as near.
    double l2_latency, dram_latency;  // The mean of an idle card, in cycles.
    double dram_rate, l2_rate;        // Bytes a nanosecond. L2 takes stores half as fast.
    double l2_loads, l2_stores;       // Requests of one line, a nanosecond.
    double l2_atomics;                // Turns of one sector, a nanosecond.
    double atomic_ns, real_atomic_ns; // For each of those that queue at one place.
    double block_ns;                  // Between two blocks' starts on one SM.
    // What a warp's instruction takes of a scheduler's unit: FP32, FP64, and a 16x8x16 product.
    double float_cycles, double_cycles, tensor_cycles;
    double pinned_rate, pageable_rate; // Of the link to the host.
} Speeds;

#define NO_TABLE "the model has no table for this card"
// Those of the emulated card; null if there is no table for it.
const Speeds *card_speeds(void);
