// matvec: y = A x, where A is m x n and stored row by row, with `block` threads per block.
#pragma once

#ifdef __cplusplus
extern "C" {
#endif

// These take device pointers, aligned as cudaMalloc gives them.
void matvec_per_row(const float *a, const float *x, float *y, int m, int n, int block);
void matvec_tuned(const float *a, const float *x, float *y, int m, int n, int block);
void matvec_library(const float *a, const float *x, float *y, int m, int n, int block);
void matvec_mine(const float *a, const float *x, float *y, int m, int n, int block);

#ifdef __cplusplus
}
#endif
