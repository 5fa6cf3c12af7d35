// matmul-rows-columns: C = A B, with one-dimensional blocks.
// C is m x n, A is m x k and B is k x n, all stored row by row in device memory.
#pragma once

#include <cuda_runtime.h>

#ifdef __cplusplus
extern "C" {
#endif

void matmul_per_row(const float *a, const float *b, float *c, int m, int n, int k, dim3 block);
void matmul_per_column(const float *a, const float *b, float *c, int m, int n, int k, dim3 block);
void matmul_mine(const float *a, const float *b, float *c, int m, int n, int k, dim3 block);

#ifdef __cplusplus
}
#endif
