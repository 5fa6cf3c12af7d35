// conv-layer: the forward pass of a convolutional layer, with stride 1 and no padding or bias.
//   y[image][map][row][column] = sum over channel, p and q of
//                                x[image][channel][row + p][column + q] * w[map][channel][p][q]
// All pointers are device pointers, aligned as cudaMalloc gives them.
#pragma once

#include <cuda_runtime.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

// Width and height are the output's. The input's are each greater by filter - 1.
typedef struct Layer {
    int batch, channels, maps, width, height, filter;
} Layer;

// How many products make one output.
static inline __host__ __device__ int terms_of(Layer layer) {
    return layer.channels * layer.filter * layer.filter;
}

// The pixels of one map, over the whole batch.
static inline __host__ __device__ int pixels_of(Layer layer) {
    return layer.batch * layer.height * layer.width;
}

// These use no scratch.
void conv_direct(const float *x, const float *w, float *y, float *scratch, Layer layer, dim3 block);
void conv_tiled(const float *x, const float *w, float *y, float *scratch, Layer layer, dim3 block);
void conv_library(const float *x, const float *w, float *y, float *scratch, Layer layer,
                  dim3 block);
void conv_mine(const float *x, const float *w, float *y, float *scratch, Layer layer, dim3 block);

// The block is square, and `scratch` holds terms x pixels floats.
void conv_unrolled(const float *x, const float *w, float *y, float *scratch, Layer layer,
                   dim3 block);

// The block is TUNED_SIDE x TUNED_SIDE, and `scratch` holds tuned_scratch(layer) floats.
enum { TUNED_SIDE = 16, TUNED_TILE = 128, TUNED_DEPTH = 8 };
void conv_implicit(const float *x, const float *w, float *y, float *scratch, Layer layer,
                   dim3 block);
void conv_tuned(const float *x, const float *w, float *y, float *scratch, Layer layer, dim3 block);

// Room for the weights, padded to whole tiles. Winograd's method makes 16 of a filter's 9.
static inline size_t tuned_scratch(Layer layer) {
    size_t channel = layer.filter == 3 ? 16 : (size_t)layer.filter * (size_t)layer.filter;
    return channel * (size_t)(layer.channels + TUNED_DEPTH) * (size_t)(layer.maps + TUNED_TILE + 1);
}

#ifdef __cplusplus
}
#endif
