// matmul: C = A B, with two-dimensional blocks.
// C is m x n, A is m x k and B is k x n, all stored row by row in device memory.
#pragma once

#include <cuda_runtime.h>

#ifdef __cplusplus
extern "C" {
#endif

void matmul_per_element(const float *a, const float *b, float *c, int m, int n, int k, dim3 block);
void matmul_library(const float *a, const float *b, float *c, int m, int n, int k, dim3 block);
void matmul_mine(const float *a, const float *b, float *c, int m, int n, int k, dim3 block);

#ifdef __cplusplus
}
#endif
