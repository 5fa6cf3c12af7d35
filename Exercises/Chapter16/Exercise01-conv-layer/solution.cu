// The forward pass of a convolutional layer: directly, from tiles, and as a matrix product.
#include "solution.h"
#include "utils.cuh"

// A grid has three dimensions and the output four, so x counts the tiles of a map row by row.
static dim3 grid_of_tiles(Layer layer, dim3 block, int maps_a_block) {
    size_t tiles = ceil_div(layer.width, block.x) * ceil_div(layer.height, block.y);
    return dim3(tiles, ceil_div(layer.maps, maps_a_block), layer.batch);
}

// A thread for each output, and two global loads for each multiply-add.
__global__ void direct(const float *x, const float *w, float *y, Layer layer) {
    int tiles_across = ceil_div(layer.width, blockDim.x);
    int row = blockIdx.x / tiles_across * blockDim.y + threadIdx.y;
    int column = blockIdx.x % tiles_across * blockDim.x + threadIdx.x;
    int map = blockIdx.y;
    int image = blockIdx.z;
    if (row >= layer.height || column >= layer.width) return;

    int filter = layer.filter;
    int in_width = layer.width + filter - 1;
    int in_height = layer.height + filter - 1;
    float sum = 0.0f;
    for (int channel = 0; channel < layer.channels; channel++) {
        const float *plane = &x[(image * layer.channels + channel) * in_height * in_width];
        const float *weights = &w[(map * layer.channels + channel) * filter * filter];
        for (int p = 0; p < filter; p++) {
            for (int q = 0; q < filter; q++) {
                sum += plane[(row + p) * in_width + column + q] * weights[p * filter + q];
            }
        }
    }
    y[((image * layer.maps + map) * layer.height + row) * layer.width + column] = sum;
}

void conv_direct(const float *x, const float *w, float *y, float * /*scratch*/, Layer layer,
                 dim3 block) {
    if (pixels_of(layer) == 0) return;
    direct<<<grid_of_tiles(layer, block, 1), block>>>(x, w, y, layer);
    CHECK_LAST_CUDA_ERROR();
}

// From here on a thread computes its pixel in four maps, so that an input, once read, feeds four
// multiply-adds. A float4 holds the four weights of a term. Maps past the end repeat the last one,
// and are never stored.
static __device__ float4 load_four_maps(const float *w, Layer layer, int map, int term) {
    int terms = terms_of(layer);
    int last = layer.maps - 1;
    return make_float4(w[min(map, last) * terms + term], w[min(map + 1, last) * terms + term],
                       w[min(map + 2, last) * terms + term], w[min(map + 3, last) * terms + term]);
}

static __device__ void accumulate(float4 &acc, float input, float4 weights) {
    acc.x += input * weights.x;
    acc.y += input * weights.y;
    acc.z += input * weights.z;
    acc.w += input * weights.w;
}

// `place` counts the pixels of one map, row by row.
static __device__ void store_four_maps(float *y, Layer layer, int image, int map, int place,
                                       float4 acc) {
    int area = layer.height * layer.width;
    float values[4] = {acc.x, acc.y, acc.z, acc.w};
    for (int i = 0; i < 4; i++) {
        if (map + i < layer.maps) y[(image * layer.maps + map + i) * area + place] = values[i];
    }
}

// One channel at a time, the block loads its tile with the halo, and that channel's weights.
// Threads beyond the edge have no output, but stay to load and to meet the barriers.
__global__ void tiled(const float *x, const float *w, float *y, Layer layer) {
    extern __shared__ float4 shared[];
    int filter = layer.filter;
    int tile_width = blockDim.x + filter - 1;
    int tile_height = blockDim.y + filter - 1;
    float4 *weights = shared;
    float *tile = (float *)(shared + filter * filter);

    int tiles_across = ceil_div(layer.width, blockDim.x);
    int top = blockIdx.x / tiles_across * blockDim.y;
    int left = blockIdx.x % tiles_across * blockDim.x;
    int map = 4 * blockIdx.y;
    int image = blockIdx.z;
    int row = top + threadIdx.y;
    int column = left + threadIdx.x;
    bool has_output = row < layer.height && column < layer.width;
    int in_width = layer.width + filter - 1;
    int in_height = layer.height + filter - 1;
    int rows_to_load = min(tile_height, in_height - top);
    int columns_to_load = min(tile_width, in_width - left);
    int thread = threadIdx.y * blockDim.x + threadIdx.x;
    int threads = blockDim.x * blockDim.y;

    float4 acc = {};
    for (int channel = 0; channel < layer.channels; channel++) {
        const float *plane = &x[(image * layer.channels + channel) * in_height * in_width];
        for (int i = thread; i < filter * filter; i += threads) {
            weights[i] = load_four_maps(w, layer, map, channel * filter * filter + i);
        }
        for (int i = threadIdx.y; i < rows_to_load; i += blockDim.y) {
            for (int j = threadIdx.x; j < columns_to_load; j += blockDim.x) {
                tile[i * tile_width + j] = plane[(top + i) * in_width + left + j];
            }
        }
        __syncthreads();
        if (has_output) {
            const float *window = &tile[threadIdx.y * tile_width + threadIdx.x];
            for (int p = 0; p < filter; p++) {
                for (int q = 0; q < filter; q++) {
                    accumulate(acc, window[p * tile_width + q], weights[p * filter + q]);
                }
            }
        }
        __syncthreads();
    }
    if (has_output) store_four_maps(y, layer, image, map, row * layer.width + column, acc);
}

void conv_tiled(const float *x, const float *w, float *y, float * /*scratch*/, Layer layer,
                dim3 block) {
    if (pixels_of(layer) == 0) return;
    int halo = layer.filter - 1;
    size_t floats = 4 * layer.filter * layer.filter + (block.x + halo) * (block.y + halo);
    tiled<<<grid_of_tiles(layer, block, 4), block, floats * sizeof(float)>>>(x, w, y, layer);
    CHECK_LAST_CUDA_ERROR();
}

// im2col: writes the terms x pixels matrix whose column for a pixel holds the inputs that it needs.
// A thread copies one channel's window, and neighbouring threads write neighbouring columns.
__global__ void unroll(const float *x, float *unrolled, Layer layer) {
    int pixels = pixels_of(layer);
    int pixel = blockIdx.x * blockDim.x + threadIdx.x;
    int channel = blockIdx.y;
    if (pixel >= pixels) return;

    int image = pixel / (layer.height * layer.width);
    int row = pixel / layer.width % layer.height;
    int column = pixel % layer.width;
    int filter = layer.filter;
    int in_width = layer.width + filter - 1;
    int in_height = layer.height + filter - 1;
    const float *plane = &x[(image * layer.channels + channel) * in_height * in_width];
    for (int p = 0; p < filter; p++) {
        for (int q = 0; q < filter; q++) {
            int term = (channel * filter + p) * filter + q;
            unrolled[term * pixels + pixel] = plane[(row + p) * in_width + column + q];
        }
    }
}

// Chapter 5's tiled product. As they lie in memory, the weights are a maps x terms matrix already.
__global__ void multiply(const float *w, const float *unrolled, float *y, Layer layer) {
    extern __shared__ float4 shared[];
    int side = blockDim.x;
    float4 *w_tile = shared;
    float *x_tile = (float *)(shared + side * side);
    int terms = terms_of(layer);
    int pixels = pixels_of(layer);
    int tx = threadIdx.x;
    int ty = threadIdx.y;
    int map = 4 * (blockIdx.y * side + ty);
    int pixel = blockIdx.x * side + tx;
    bool has_output = map < layer.maps && pixel < pixels;

    float4 acc = {};
    for (int start = 0; start < terms; start += side) {
        int depth = min(side, terms - start);
        if (tx < depth) w_tile[ty * side + tx] = load_four_maps(w, layer, map, start + tx);
        if (pixel < pixels && ty < depth) {
            x_tile[ty * side + tx] = unrolled[(start + ty) * pixels + pixel];
        }
        __syncthreads();
        if (has_output) {
            for (int i = 0; i < depth; i++) {
                accumulate(acc, x_tile[i * side + tx], w_tile[ty * side + i]);
            }
        }
        __syncthreads();
    }
    int area = layer.height * layer.width;
    if (has_output) store_four_maps(y, layer, pixel / area, map, pixel % area, acc);
}

void conv_unrolled(const float *x, const float *w, float *y, float *scratch, Layer layer,
                   dim3 block) {
    int pixels = pixels_of(layer);
    if (pixels == 0) return;
    int threads = block.x * block.y;
    unroll<<<dim3(ceil_div(pixels, threads), layer.channels), threads>>>(x, scratch, layer);
    dim3 grid(ceil_div(pixels, block.x), ceil_div(layer.maps, 4 * block.y));
    multiply<<<grid, block, threads *(sizeof(float4) + sizeof(float))>>>(w, scratch, y, layer);
    CHECK_LAST_CUDA_ERROR();
}
