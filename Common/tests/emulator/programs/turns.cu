// Every thread runs once and keeps its own values, however threads and blocks take turns.
#include "expect.h"

__device__ int rank_in_block() {
    return (int)((threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x);
}

__global__ void count_visits(int *visits) {
    int threads = (int)(blockDim.x * blockDim.y * blockDim.z);
    visits[blockIdx.x * threads + rank_in_block()]++;
}

// Threads that wait are followed, in the same row, by threads that do not.
__global__ void count_visits_some_waiting(int *visits) {
    int threads = (int)(blockDim.x * blockDim.y * blockDim.z);
    int rank = rank_in_block();
    if (rank % 32 == 3 || rank % 32 == 4) __syncwarp(3u << 3);
    visits[blockIdx.x * threads + rank_in_block()]++;
}

static void test_visits(void (*kernel)(int *), int blocks, dim3 block) {
    int threads = blocks * (int)(block.x * block.y * block.z);
    int *visits = managed_zeros<int>(threads + 1024);
    kernel<<<blocks, block>>>(visits);
    finish_kernels();
    int wrong = 0;
    for (int i = 0; i < threads + 1024; i++) wrong += visits[i] != (i < threads);
    EXPECT(wrong, 0);
    cudaFree(visits);
}

enum { VALUES = 12, ROUNDS = 5, THREADS = 96 };

// More values are live at each wait than a processor has registers.
__global__ void keep_values(long long *out, int rounds) {
    int t = (int)threadIdx.x;
    double reals[VALUES];
    int integers[VALUES];
    for (int i = 0; i < VALUES; i++) reals[i] = integers[i] = t * i;
    for (int round = 0; round < rounds; round++) {
        __syncthreads();
        int step = __shfl_xor_sync(~0u, t, 1);
        for (int i = 0; i < VALUES; i++) reals[i] += integers[i] += step;
    }
    for (int i = 0; i < VALUES; i++) out[t * VALUES + i] = (long long)reals[i];
}

static void test_values(void) {
    long long *out = managed_zeros<long long>((size_t)THREADS * VALUES);
    keep_values<<<1, THREADS>>>(out, ROUNDS);
    finish_kernels();
    for (int t = 0; t < THREADS; t++) {
        for (int i = 0; i < VALUES; i++) {
            EXPECT(out[t * VALUES + i], (ROUNDS + 1) * t * i + ROUNDS * (ROUNDS + 1) / 2 * (t ^ 1));
        }
    }
}

#ifdef __CUEMU__ // A GPU promises no order of blocks, so this could hang one.
enum { BLOCKS = 4000, QUIET_BLOCKS = 1000 };

// After many blocks that never wait, each block waits for the other one of its pair.
__global__ void meet_in_pairs(int *arrived) {
    atomicAdd(&arrived[blockIdx.x], 1);
    while (blockIdx.x >= QUIET_BLOCKS && atomicAdd(&arrived[blockIdx.x ^ 1], 0) == 0) {
    }
}

static void test_pairs(void) {
    int *arrived = managed_zeros<int>(BLOCKS);
    meet_in_pairs<<<BLOCKS, 1>>>(arrived);
    finish_kernels();
    for (int i = 0; i < BLOCKS; i++) EXPECT(arrived[i], 1);
}
#endif

int main(void) {
    for (int blocks = 1; blocks < 3000; blocks = blocks * 3 + 1) {
        test_visits(count_visits, blocks, dim3(1));
        test_visits(count_visits, blocks, dim3(7, 3, 2));
        test_visits(count_visits_some_waiting, blocks, dim3(7, 3, 2));
        test_visits(count_visits_some_waiting, blocks, dim3(64));
    }
    test_values();
#ifdef __CUEMU__
    test_pairs();
#endif
    return verdict();
}
