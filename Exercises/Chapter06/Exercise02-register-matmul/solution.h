// register-matmul: C = A B, with many elements of C in each thread's registers.
// C is m x n, A is m x k and B is k x n, all stored row by row in device memory, and each starting
// at a multiple of 16 bytes, as memory from cudaMalloc does. The block is 8x8 or 16x16.
#pragma once

#include <cuda_runtime.h>

#ifdef __cplusplus
extern "C" {
#endif

void matmul_coarsened(const float *a, const float *b, float *c, int m, int n, int k, dim3 block);
void matmul_register_tile(const float *a, const float *b, float *c, int m, int n, int k,
                          dim3 block);
void matmul_vector_loads(const float *a, const float *b, float *c, int m, int n, int k, dim3 block);
void matmul_double_buffer(const float *a, const float *b, float *c, int m, int n, int k,
                          dim3 block);
void matmul_tuned(const float *a, const float *b, float *c, int m, int n, int k, dim3 block);
void matmul_library(const float *a, const float *b, float *c, int m, int n, int k, dim3 block);
void matmul_mine(const float *a, const float *b, float *c, int m, int n, int k, dim3 block);

#ifdef __cplusplus
}
#endif
