// Your task: C = A B, with a small tile of C in each thread's registers. C is m x n, A is m x k and
// B is k x n, all stored row by row.
//
// `make try` tests this file, and `make hint` helps.
// Budget: with a block of 16x16, at most one byte loaded from global memory for 8 multiply-adds.
#include "solution.h"
#include "utils.cuh"

constexpr int THREAD_TILE = 4; // A thread computes THREAD_TILE x THREAD_TILE elements of C.

// What lies outside a matrix counts as 0.
__device__ inline float element(const float *matrix, int rows, int columns, int row, int column) {
    return row < rows && column < columns ? matrix[row * columns + column] : 0.0f;
}

template <int SIDE>
__global__ void multiply(const float *a, const float *b, float *c, int m, int n, int k) {
    // TODO: in each phase, load a tile of A and a tile of B into shared memory, and add their
    // product to this thread's accumulators. Then store the accumulators that lie inside C.
    (void)a, (void)b, (void)c, (void)m, (void)n, (void)k; // Keeps the compiler quiet.
}

// The pointers are device pointers. The block is 8x8 or 16x16.
void matmul_mine(const float *a, const float *b, float *c, int m, int n, int k, dim3 block) {
    if (m == 0 || n == 0) return;
    dim3 grid(ceil_div(n, block.x * THREAD_TILE), ceil_div(m, block.y * THREAD_TILE));
    if (block.x == 8) multiply<8><<<grid, block>>>(a, b, c, m, n, k);
    if (block.x == 16) multiply<16><<<grid, block>>>(a, b, c, m, n, k);
    CHECK_LAST_CUDA_ERROR();
}
