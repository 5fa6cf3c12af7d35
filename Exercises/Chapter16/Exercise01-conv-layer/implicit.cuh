// An implicit GEMM: the matrix product of `unrolled` without the unrolled matrix. Its element for a
// term and a pixel is x[where the pixel's window starts + the term's offset], so the tiles are
// loaded straight from x. The product is chapter 6's: an 8 x 8 thread tile, and double buffering.
// It is a step of its own, and tuned.cu includes it for the filters that are not 3x3.
#pragma once

#include "solution.h"
#include "utils.cuh"

constexpr int TILE = TUNED_TILE; // Maps, and pixels, of a block.
constexpr int DEPTH = TUNED_DEPTH;
constexpr int THREADS = TUNED_SIDE * TUNED_SIDE;
constexpr int THREAD_TILE = TILE / TUNED_SIDE;

// What is the same for all pixels, worked out once and padded to whole tiles, so that the main loop
// has neither a division nor a bounds check. A term of the padding has weight 0.
struct Plan {
    float *weights; // terms x maps: the transpose of w.
    int *offsets;   // For each term, how far its input lies from the start of the window.
    int terms, maps;
};

__global__ void make_plan(const float *w, Plan plan, Layer layer) {
    int term = blockIdx.x;
    int map = blockIdx.y * TILE + threadIdx.x;
    int terms = terms_of(layer);
    bool exists = term < terms && map < layer.maps;
    plan.weights[term * plan.maps + map] = exists ? w[map * terms + term] : 0.0f;
    if (map > 0) return;

    int filter = layer.filter;
    int channel = term / (filter * filter);
    int p = term / filter % filter;
    int q = term % filter;
    int offset = (channel * (layer.height + filter - 1) + p) * (layer.width + filter - 1) + q;
    plan.offsets[term] = term < terms ? offset : 0;
}

static __device__ int window_start(Layer layer, int pixel) {
    int image = pixel / (layer.height * layer.width);
    int row = pixel / layer.width % layer.height;
    int in_width = layer.width + layer.filter - 1;
    int in_height = layer.height + layer.filter - 1;
    return (image * layer.channels * in_height + row) * in_width + pixel % layer.width;
}

struct __align__(16) Tiles {
    float weights[DEPTH][TILE];
    float inputs[DEPTH][TILE];
};

// What a thread carries to shared memory in a phase: 4 maps of one term, and 4 terms of one pixel.
struct Prefetch {
    float4 weights, inputs;
};

static __device__ __forceinline__ Prefetch fetch(const float *window, Plan plan, int start, int t) {
    int4 offsets = *(const int4 *)&plan.offsets[start + t / TILE * 4];
    int term = start + 4 * t / TILE;
    int map = blockIdx.y * TILE + 4 * t % TILE;
    return {
        *(const float4 *)&plan.weights[term * plan.maps + map],
        make_float4(window[offsets.x], window[offsets.y], window[offsets.z], window[offsets.w])};
}

static __device__ __forceinline__ void deposit(Tiles *tiles, const Prefetch &loaded, int t) {
    *(float4 *)&tiles->weights[4 * t / TILE][4 * t % TILE] = loaded.weights;
    int term = t / TILE * 4;
    tiles->inputs[term][t % TILE] = loaded.inputs.x;
    tiles->inputs[term + 1][t % TILE] = loaded.inputs.y;
    tiles->inputs[term + 2][t % TILE] = loaded.inputs.z;
    tiles->inputs[term + 3][t % TILE] = loaded.inputs.w;
}

static __device__ __forceinline__ void add_scaled(float4 &acc, float weight, float4 values) {
    acc.x += weight * values.x;
    acc.y += weight * values.y;
    acc.z += weight * values.z;
    acc.w += weight * values.w;
}

// A thread's pixels are two runs of 4, half a tile apart, so that a warp's loads use every bank.
static __device__ __forceinline__ void multiply_tiles(float4 (*acc)[2], const Tiles *tiles) {
#pragma unroll
    for (int term = 0; term < DEPTH; term++) {
        const float4 *weight_runs =
            (const float4 *)&tiles->weights[term][THREAD_TILE * threadIdx.y];
        const float4 *input_runs = (const float4 *)tiles->inputs[term];
        float4 weights[2] = {weight_runs[0], weight_runs[1]};
        float4 inputs[2] = {input_runs[threadIdx.x], input_runs[threadIdx.x + TUNED_SIDE]};
#pragma unroll
        for (int i = 0; i < THREAD_TILE; i++) {
            add_scaled(acc[i][0], ((const float *)weights)[i], inputs[0]);
            add_scaled(acc[i][1], ((const float *)weights)[i], inputs[1]);
        }
    }
}

// Four pixels from a multiple of 4. They are in one image, and aligned, if its area is one too.
static __device__ __forceinline__ void store_run(float *y, Layer layer, int map, int pixel,
                                                 float4 acc) {
    int area = layer.height * layer.width;
    if (map >= layer.maps || pixel >= pixels_of(layer)) return;
    if (area % 4 == 0) {
        *(float4 *)&y[(pixel / area * layer.maps + map) * area + pixel % area] = acc;
        return;
    }
    float values[4] = {acc.x, acc.y, acc.z, acc.w};
#pragma unroll
    for (int i = 0; i < 4; i++, pixel++) {
        if (pixel >= pixels_of(layer)) return;
        y[(pixel / area * layer.maps + map) * area + pixel % area] = values[i];
    }
}

__global__ void __launch_bounds__(THREADS, 2)
    implicit_product(const float *x, Plan plan, float *y, Layer layer) {
    __shared__ Tiles tiles[2];
    int t = threadIdx.y * TUNED_SIDE + threadIdx.x;
    int first_map = blockIdx.y * TILE + THREAD_TILE * threadIdx.y;
    int first_pixel = blockIdx.x * TILE;
    // Columns past the end repeat the last pixel, and are never stored.
    const float *window =
        &x[window_start(layer, min(first_pixel + t % TILE, pixels_of(layer) - 1))];

    float4 acc[THREAD_TILE][2] = {}; // The accumulators.
    int current = 0;
    deposit(&tiles[current], fetch(window, plan, 0, t), t);
    for (int start = 0; start < plan.terms; start += DEPTH) {
        __syncthreads();
        Prefetch next = fetch(window, plan, min(start + DEPTH, plan.terms - DEPTH), t);
        if (first_map < layer.maps) multiply_tiles(acc, &tiles[current]);
        current = 1 - current;
        deposit(&tiles[current], next, t);
    }
    int pixel = first_pixel + 4 * threadIdx.x;
#pragma unroll
    for (int i = 0; i < THREAD_TILE; i++) {
        store_run(y, layer, first_map + i, pixel, acc[i][0]);
        store_run(y, layer, first_map + i, pixel + TILE / 2, acc[i][1]);
    }
}

void conv_implicit(const float *x, const float *w, float *y, float *scratch, Layer layer,
                   dim3 block) {
    if (pixels_of(layer) == 0) return;
    int terms = ceil_div(terms_of(layer), DEPTH) * DEPTH;
    int map_tiles = ceil_div(layer.maps, TILE);
    Plan plan = {scratch + terms, (int *)scratch, terms, map_tiles * TILE};
    make_plan<<<dim3(terms, map_tiles), TILE>>>(w, plan, layer);
    dim3 grid(ceil_div(pixels_of(layer), TILE), map_tiles);
    implicit_product<<<grid, block>>>(x, plan, y, layer);
    CHECK_LAST_CUDA_ERROR();
}
