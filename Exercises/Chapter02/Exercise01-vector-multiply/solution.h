// vector-multiply: product[i] = a[i] * b[i] for every i below n, with `block` threads per block.
#pragma once

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

// These take device pointers, aligned as cudaMalloc gives them.
void multiply_per_element(const float *a, const float *b, float *product, size_t n, int block);
void multiply_tuned(const float *a, const float *b, float *product, size_t n, int block);
void multiply_library(const float *a, const float *b, float *product, size_t n, int block);
void multiply_mine(const float *a, const float *b, float *product, size_t n, int block);

// This takes host pointers.
void multiply_host_flow(const float *a, const float *b, float *product, size_t n, int block);

#ifdef __cplusplus
}
#endif
