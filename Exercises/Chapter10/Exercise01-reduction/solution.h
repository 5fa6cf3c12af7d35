// reduction: *total = in[0] + ... + in[n - 1], with `block` threads per block.
// All pointers are device pointers. `partial` is scratch for 2 * ceil(n / block) + 64 floats.
#pragma once

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

void reduce_interleaved(const float *in, float *total, float *partial, size_t n, int block);
void reduce_sequential(const float *in, float *total, float *partial, size_t n, int block);
void reduce_first_add(const float *in, float *total, float *partial, size_t n, int block);
void reduce_last_warp(const float *in, float *total, float *partial, size_t n, int block);
void reduce_unrolled(const float *in, float *total, float *partial, size_t n, int block);
void reduce_shuffle(const float *in, float *total, float *partial, size_t n, int block);
void reduce_coarsened(const float *in, float *total, float *partial, size_t n, int block);
void reduce_tuned(const float *in, float *total, float *partial, size_t n, int block);
void reduce_library(const float *in, float *total, float *partial, size_t n, int block);
void reduce_mine(const float *in, float *total, float *partial, size_t n, int block);

#ifdef __cplusplus
}
#endif
