// How the lanes of a request fall on sectors and banks, for the counters and the predictor.
#pragma once

#include "machine/events.h"

enum { BANKS = 32, BANK_BYTES = 4 };

// Collects the distinct values of address / unit among some lanes, and returns how many there are.
static inline unsigned distinct(const Access *access, Lanes lanes, unsigned unit,
                                uint64_t *values) {
    uint8_t places[256] = {0}; // By hash: one more than the place of a value.
    unsigned count = 0;
    int shift = __builtin_ctz(unit);
    EACH_LANE(lane, lanes) {
        uint64_t value = access->addresses[lane] >> shift;
        uint8_t hash = (uint8_t)(value * 0x9e3779b97f4a7c15u >> 56);
        while (places[hash] && values[places[hash] - 1] != value) hash++;
        if (places[hash]) continue;
        values[count++] = value;
        places[hash] = (uint8_t)count;
    }
    return count;
}

// A bank serves one word at a time, to any number of lanes. Only lanes that are served `together`
// can conflict.
static inline unsigned bank_turns(const Access *access, unsigned bytes, unsigned together) {
    unsigned unit = bytes < BANK_BYTES ? BANK_BYTES : bytes;
    unsigned total = 0;
    for (unsigned first = 0; first < WARP; first += together) {
        uint64_t units[WARP];
        unsigned count =
            distinct(access, access->lanes & ALL_LANES >> (WARP - together) << first, unit, units);
        uint8_t turns[BANKS] = {0};
        unsigned most = 1;
        for (unsigned i = 0; i < count; i++) {
            if (++turns[units[i] & (BANKS * BANK_BYTES / unit - 1)] > most) most++;
        }
        total += most;
    }
    return total;
}
