// grid-stride-fill: out[i] = sin((float)i) for every i below n, with `block` threads per block.
#pragma once

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

// These take a device pointer.
void fill_per_element(float *out, size_t n, int block);
void fill_grid_stride(float *out, size_t n, int block);
void fill_lambda(float *out, size_t n, int block);
void fill_fast_sine(float *out, size_t n, int block);
void fill_mine(float *out, size_t n, int block);

// This takes a host pointer.
void fill_managed(float *out, size_t n, int block);

#ifdef __cplusplus
}
#endif
