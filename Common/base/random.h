// Seeded random numbers (SplitMix64), the same on every platform.
#pragma once

#include <stdint.h>

typedef struct Random {
    uint64_t state;
} Random;

static inline uint64_t random_bits(Random *random) {
    uint64_t bits = random->state += 0x9e3779b97f4a7c15u;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9u;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebu;
    return bits ^ bits >> 31;
}

// From 0 to limit - 1.
static inline uint32_t random_below(Random *random, uint32_t limit) {
    return (uint32_t)((random_bits(random) >> 32) * limit >> 32);
}

static inline float random_between(Random *random, float low, float high) {
    return low + (high - low) * (float)(int32_t)(random_bits(random) >> 40) * 0x1p-24f;
}
