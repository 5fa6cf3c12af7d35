// Two different computations of about equal cost, for the kernels and the CPU reference alike.
// If they differed only in their constants, nvcc would select those and run one path for all lanes.
#pragma once

#include <cuda_runtime.h>
#include <stdint.h>

enum { ROUNDS = 64 };

static inline __host__ __device__ uint32_t even_path(uint32_t x) {
    for (int round = 0; round < ROUNDS; round++) x = (x ^ x >> 15) * 0x2c1b3c6du + 1u;
    return x;
}

static inline __host__ __device__ uint32_t odd_path(uint32_t x) {
    for (int round = 0; round < ROUNDS; round++) x = x * (x | 5u) + (x >> 9);
    return x;
}
