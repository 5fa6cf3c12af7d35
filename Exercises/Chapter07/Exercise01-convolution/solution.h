// convolution: out[y][x] is the sum of filter[j][i] * in[y + j - RADIUS][x + i - RADIUS] over all
// j and i below SIDE. Pixels outside the picture count as 0, and the filter is not flipped.
#pragma once

#include <cuda_runtime.h>

// Change RADIUS here to try another size of filter.
enum { RADIUS = 2, SIDE = 2 * RADIUS + 1 };

#ifdef __cplusplus
extern "C" {
#endif

// These take device pointers. The pixels must be few enough for an int to count.
void convolve_basic(const float *in, const float *filter, float *out, int width, int height,
                    dim3 block);
void convolve_constant(const float *in, const float *filter, float *out, int width, int height,
                       dim3 block);
void convolve_tiled(const float *in, const float *filter, float *out, int width, int height,
                    dim3 block);
void convolve_cached_halo(const float *in, const float *filter, float *out, int width, int height,
                          dim3 block);
void convolve_tuned(const float *in, const float *filter, float *out, int width, int height,
                    dim3 block);
void convolve_mine(const float *in, const float *filter, float *out, int width, int height,
                   dim3 block);

#ifdef __cplusplus
}
#endif
