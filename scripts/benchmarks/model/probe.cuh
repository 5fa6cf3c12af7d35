// What the microbenchmarks share.
#pragma once

#include "timer.h"

template <class Element>
static Element *device_zeros(size_t count) {
    Element *memory = NULL;
    CHECK_CUDA(cudaMalloc(&memory, count * sizeof *memory));
    CHECK_CUDA(cudaMemset(memory, 0, count * sizeof *memory));
    return memory;
}

// The best of five.
template <class Work>
static double time_ms(Work work) {
    double best = 1e9;
    for (int run = 0; run < 5; run++) {
        double ms = 0;
        DeviceTimer timer = device_timer_start();
        work();
        CHECK_LAST_CUDA_ERROR();
        CHECK_CUDA(device_timer_stop(timer, &ms));
        if (ms < best) best = ms;
    }
    return best;
}

static inline void show(const char *name, double value, const char *unit) {
    printf("%-44s %9.4g %s\n", name, value, unit);
}

static inline void show_at(const char *name, int setting, double value, const char *unit) {
    printf("%-35s %8d %9.4g %s\n", name, setting, value, unit);
}

static inline __host__ __device__ unsigned scramble(unsigned x) {
    x = (x ^ x >> 16) * 0x7feb352du;
    x = (x ^ x >> 15) * 0x846ca68bu;
    return x ^ x >> 16;
}
