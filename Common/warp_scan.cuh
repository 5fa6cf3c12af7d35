// A running sum over the lanes of a warp, as chapter 11 explains it.
#pragma once

// Kogge-Stone in a warp's registers: the sum of `value` over this lane and those before it. A
// shuffle reads before anyone writes, so it needs no barrier. All 32 lanes call it.
static inline __device__ unsigned scan_warp(unsigned value) {
#pragma unroll
    for (int distance = 1; distance < 32; distance *= 2) {
        unsigned other = __shfl_up_sync(0xffffffffu, value, distance);
        if ((int)threadIdx.x % 32 >= distance) value += other;
    }
    return value;
}
