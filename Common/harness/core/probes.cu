#include "inverse_root.cuh"
#include "probes.h"
#include "utils.cuh"

enum { BLOCK = 256, CHAINS = 8, UNROLL = 32 };

// The store never happens, but the compiler cannot know that, so it keeps the load.
static __global__ void read_all(uint4 *zeros, size_t n) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    uint4 value = zeros[i];
    if (value.x | value.y | value.z | value.w) zeros[i].x = 0;
}

void probe_read(void *zeros, size_t bytes) {
    read_all<<<ceil_div(bytes / 16, BLOCK), BLOCK>>>((uint4 *)zeros, bytes / 16);
}

static __global__ void scramble(unsigned *words, size_t n) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    unsigned bits = (unsigned)i * 0x9e3779b9u;
    if (i < n) words[i] = (bits ^ bits >> 15) * 0x85ebca6bu;
}

void probe_scramble(void *memory, size_t bytes) {
    scramble<<<ceil_div(bytes / 4, BLOCK), BLOCK>>>((unsigned *)memory, bytes / 4);
}

static __global__ void copy_all(uint4 *to, const uint4 *from, size_t n) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) to[i] = from[i];
}

void probe_copy(void *to, const void *from, size_t bytes) {
    copy_all<<<ceil_div(bytes / 16, BLOCK), BLOCK>>>((uint4 *)to, (const uint4 *)from, bytes / 16);
}

// Independent chains, so that no instruction waits for the one before it.
static __global__ void multiply_add(float *sink, float factor, int rounds) {
    float chain[CHAINS];
    for (int c = 0; c < CHAINS; c++) chain[c] = (float)(threadIdx.x + c);
    for (int round = 0; round < rounds; round++) {
#pragma unroll
        for (int i = 0; i < UNROLL * CHAINS; i++)
            chain[i % CHAINS] = chain[i % CHAINS] * factor + 1.0f;
    }
    float sum = 0.0f;
    for (int c = 0; c < CHAINS; c++) sum += chain[c];
    if (sum < 0.0f) *sink = sum;
}

double probe_multiply_add(float *sink, int rounds) {
    int blocks = resident_blocks(BLOCK);
    multiply_add<<<blocks, BLOCK>>>(sink, 0.999f, rounds);
    return 2.0 * CHAINS * UNROLL * rounds * blocks * BLOCK;
}

static __global__ void take_inverse_roots(float *sink, int rounds) {
    float chain[CHAINS];
    for (int c = 0; c < CHAINS; c++) chain[c] = (float)(threadIdx.x + c + 2);
    for (int round = 0; round < rounds; round++) {
#pragma unroll
        for (int i = 0; i < UNROLL * CHAINS; i++)
            chain[i % CHAINS] = inverse_root(chain[i % CHAINS]);
    }
    float sum = 0.0f;
    for (int c = 0; c < CHAINS; c++) sum += chain[c];
    if (sum < 0.0f) *sink = sum;
}

double probe_inverse_root(float *sink, int rounds) {
    int blocks = resident_blocks(BLOCK);
    take_inverse_roots<<<blocks, BLOCK>>>(sink, rounds);
    return (double)CHAINS * UNROLL * rounds * blocks * BLOCK;
}

int compiled_architecture(void) {
    cudaFuncAttributes attributes;
    CHECK_CUDA(cudaFuncGetAttributes(&attributes, copy_all));
    return attributes.ptxVersion;
}
