// The exclusive scans of chapter 11, which a radix sort uses to turn counts into places.
#pragma once

#include "utils.cuh"
#include "warp_scan.cuh"

#include <stdint.h>

// The sum of the earlier threads' values; *total gets the whole block's. Every thread must call it,
// and the block must be whole warps. It is also a barrier.
static __device__ unsigned sum_before(unsigned value, unsigned *total) {
    __shared__ unsigned warp_totals[32];
    unsigned lane = threadIdx.x % 32;
    unsigned warp = threadIdx.x / 32;

    unsigned sum = scan_warp(value);
    if (lane == 31) warp_totals[warp] = sum;
    __syncthreads();

    unsigned all = 0;
    for (unsigned other = 0; other < blockDim.x / 32; other++) {
        if (other == warp) sum += all;
        all += warp_totals[other];
    }
    __syncthreads(); // The next call may overwrite the totals.
    *total = all;
    return sum - value;
}

__global__ void scan_chunks(uint32_t *values, uint32_t *chunk_totals, unsigned count) {
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    unsigned total = 0;
    unsigned before = sum_before(i < count ? values[i] : 0, &total);
    if (i < count) values[i] = before;
    if (threadIdx.x == 0) chunk_totals[blockIdx.x] = total;
}

__global__ void add_chunk_starts(uint32_t *values, const uint32_t *chunk_starts, unsigned count) {
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count) values[i] += chunk_starts[blockIdx.x];
}

// Replaces each of the first `count` values by the sum of those before it. The chunks' totals go
// behind them, where there must be room for `count` more.
// NOLINTNEXTLINE(misc-no-recursion): each level is at least 32 times shorter.
static void scan_table(uint32_t *values, unsigned count, int block) {
    unsigned chunks = ceil_div(count, block);
    scan_chunks<<<chunks, block>>>(values, values + count, count);
    if (chunks == 1) return;
    scan_table(values + count, chunks, block);
    add_chunk_starts<<<chunks, block>>>(values, values + count, count);
}
