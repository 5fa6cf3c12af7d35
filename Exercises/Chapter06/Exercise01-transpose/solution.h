// transpose: out[x * height + y] = in[y * width + x]. The pointers are device pointers.
#pragma once

#include <cuda_runtime.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

void transpose_naive(const float *in, float *out, int width, int height, dim3 block);
void transpose_shared_tile(const float *in, float *out, int width, int height, dim3 block);
void transpose_padded_tile(const float *in, float *out, int width, int height, dim3 block);
void transpose_coarsened(const float *in, float *out, int width, int height, dim3 block);
void transpose_tuned(const float *in, float *out, int width, int height, dim3 block);
void transpose_library(const float *in, float *out, int width, int height, dim3 block);
void transpose_mine(const float *in, float *out, int width, int height, dim3 block);

#ifdef __cplusplus
}
#endif
