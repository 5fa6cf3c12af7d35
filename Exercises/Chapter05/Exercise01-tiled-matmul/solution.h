// tiled-matmul: C = A B, through tiles in shared memory.
// C is m x n, A is m x k and B is k x n, all stored row by row in device memory.
#pragma once

#include <cuda_runtime.h>

#ifdef __cplusplus
extern "C" {
#endif

void matmul_naive(const float *a, const float *b, float *c, int m, int n, int k, dim3 block);
void matmul_library(const float *a, const float *b, float *c, int m, int n, int k, dim3 block);

// The block is the tile, so it must be square.
void matmul_tiled(const float *a, const float *b, float *c, int m, int n, int k, dim3 block);
void matmul_mine(const float *a, const float *b, float *c, int m, int n, int k, dim3 block);

// The side of the square block must be a power of two.
void matmul_fixed_tile(const float *a, const float *b, float *c, int m, int n, int k, dim3 block);

#ifdef __cplusplus
}
#endif
