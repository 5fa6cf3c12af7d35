// first-program: out[i] = a * x[i] + y[i] for every i below n, with `block` threads per block.
#pragma once

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

// These take host pointers, and return the kernel's time in milliseconds, or 0 if n is 0. They free
// what they allocate, and end the program with a message if a CUDA call or a launch fails.
float saxpy_whole(float a, const float *x, const float *y, float *out, size_t n, int block);
float saxpy_mine(float a, const float *x, const float *y, float *out, size_t n, int block);

#ifdef __cplusplus
}
#endif
