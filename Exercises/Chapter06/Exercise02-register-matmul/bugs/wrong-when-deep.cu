// This should compute C = A B, with a small tile of C in each thread. Find the one mistake.
#include "solution.h"
#include "utils.cuh"

constexpr int THREAD_TILE = 4; // A thread computes THREAD_TILE x THREAD_TILE elements of C.

// What lies outside a matrix counts as 0.
__device__ inline float element(const float *matrix, int rows, int columns, int row, int column) {
    return row < rows && column < columns ? matrix[row * columns + column] : 0.0f;
}

template <int SIDE>
__global__ void multiply(const float *a, const float *b, float *c, int m, int n, int k) {
    __shared__ float a_tile[2][SIDE * THREAD_TILE][SIDE];
    __shared__ float b_tile[2][SIDE][SIDE * THREAD_TILE];
    int x = threadIdx.x;
    int y = threadIdx.y;
    int row = blockIdx.y * SIDE * THREAD_TILE + y;
    int column = blockIdx.x * SIDE * THREAD_TILE + x;

    float accumulators[THREAD_TILE][THREAD_TILE] = {};
    for (int start = 0; start < k; start += SIDE) {
        int current = start % 2; // With two pairs of tiles, one barrier a phase is enough.
        for (int i = 0; i < THREAD_TILE; i++) {
            a_tile[current][y + i * SIDE][x] = element(a, m, k, row + i * SIDE, start + x);
            b_tile[current][y][x + i * SIDE] = element(b, k, n, start + y, column + i * SIDE);
        }
        __syncthreads();
        for (int step = 0; step < SIDE; step++) {
            for (int i = 0; i < THREAD_TILE; i++) {
                float a_value = a_tile[current][y + i * SIDE][step];
                for (int j = 0; j < THREAD_TILE; j++) {
                    accumulators[i][j] += a_value * b_tile[current][step][x + j * SIDE];
                }
            }
        }
    }
    for (int i = 0; i < THREAD_TILE; i++) {
        for (int j = 0; j < THREAD_TILE; j++) {
            if (row + i * SIDE < m && column + j * SIDE < n) {
                c[(row + i * SIDE) * n + column + j * SIDE] = accumulators[i][j];
            }
        }
    }
}

// The pointers are device pointers. The block is 8x8 or 16x16.
void matmul_mine(const float *a, const float *b, float *c, int m, int n, int k, dim3 block) {
    if (m == 0 || n == 0) return;
    dim3 grid(ceil_div(n, block.x * THREAD_TILE), ceil_div(m, block.y * THREAD_TILE));
    if (block.x == 8) multiply<8><<<grid, block>>>(a, b, c, m, n, k);
    if (block.x == 16) multiply<16><<<grid, block>>>(a, b, c, m, n, k);
    CHECK_LAST_CUDA_ERROR();
}
