// The kernel that every step shares, and the way in which the orbits are cut into chunks.
#pragma once

#include "solution.h"
#include "utils.cuh"

// Each round shrinks the error by at least the factor `eccentricity`.
static __global__ void kepler(const float *mean, const float *eccentricity, float *angle, size_t n,
                              int rounds) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    float m = mean[i];
    float e = eccentricity[i];
    float x = m;
    for (int round = 0; round < rounds; round++) x = m + e * sinf(x);
    angle[i] = x;
}

typedef struct Chunk {
    size_t first, count, bytes;
} Chunk;

// No chunk is empty, and their sizes differ by at most one.
static inline Chunk chunk_of(size_t n, int index, int chunks) {
    size_t first = n * index / chunks;
    size_t count = n * (index + 1) / chunks - first;
    return {first, count, count * sizeof(float)};
}

static inline void solve(const Pipeline *job, Chunk chunk, cudaStream_t stream) {
    size_t at = chunk.first;
    kepler<<<ceil_div(chunk.count, job->block), job->block, 0, stream>>>(
        job->mean + at, job->eccentricity + at, job->angle + at, chunk.count, job->rounds);
    CHECK_LAST_CUDA_ERROR();
}
