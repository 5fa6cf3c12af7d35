// A 5x5 convolution, which takes first the filter and then the pixels out of global memory.
#include "solution.h"
#include "utils.cuh"

// The zeros around the picture, its ghost cells, are stored nowhere.
__device__ float pixel_or_zero(const float *in, int x, int y, int width, int height) {
    return x >= 0 && x < width && y >= 0 && y < height ? in[y * width + x] : 0.0f;
}

// Each multiply-add takes two loads from global memory: a weight and a pixel.
__global__ void basic(const float *in, const float *filter, float *out, int width, int height) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height) return;
    float sum = 0.0f;
    for (int j = 0; j < SIDE; j++) {
        for (int i = 0; i < SIDE; i++) {
            float pixel = pixel_or_zero(in, x + i - RADIUS, y + j - RADIUS, width, height);
            sum += filter[j * SIDE + i] * pixel;
        }
    }
    out[y * width + x] = sum;
}

void convolve_basic(const float *in, const float *filter, float *out, int width, int height,
                    dim3 block) {
    if (width == 0 || height == 0) return; // A grid of no blocks is an error.
    dim3 grid(ceil_div(width, block.x), ceil_div(height, block.y));
    basic<<<grid, block>>>(in, filter, out, width, height);
    CHECK_LAST_CUDA_ERROR();
}

__constant__ float weights[SIDE][SIDE];

// Kernels cannot write constant memory. The copy is in the same stream as the launch that follows
// it, so it ends before that kernel starts.
static void set_weights(const float *filter) {
    CHECK_CUDA(cudaMemcpyToSymbol(weights, filter, sizeof weights, 0, cudaMemcpyDeviceToDevice));
}

// All lanes of a warp want the same weight at once, which is what constant memory is built for.
__global__ void constant_filter(const float *in, float *out, int width, int height) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height) return;
    float sum = 0.0f;
    for (int j = 0; j < SIDE; j++) {
        for (int i = 0; i < SIDE; i++) {
            float pixel = pixel_or_zero(in, x + i - RADIUS, y + j - RADIUS, width, height);
            sum += weights[j][i] * pixel;
        }
    }
    out[y * width + x] = sum;
}

void convolve_constant(const float *in, const float *filter, float *out, int width, int height,
                       dim3 block) {
    if (width == 0 || height == 0) return;
    set_weights(filter);
    dim3 grid(ceil_div(width, block.x), ceil_div(height, block.y));
    constant_filter<<<grid, block>>>(in, out, width, height);
    CHECK_LAST_CUDA_ERROR();
}

// The tile holds the block's own pixels and a halo of RADIUS around them. It has more slots than
// the block has threads, so the threads take its slots in order, and some take several.
// A thread outside the picture must not return before the barrier: it has slots to fill.
__global__ void tiled(const float *in, float *out, int width, int height) {
    extern __shared__ float tile[];
    int columns = blockDim.x + 2 * RADIUS;
    int rows = blockDim.y + 2 * RADIUS;
    int left = blockIdx.x * blockDim.x;
    int top = blockIdx.y * blockDim.y;

    int threads = blockDim.x * blockDim.y;
    int slots = rows * columns;
#pragma unroll 1 // It runs once or twice, which does not repay unrolling.
    for (int slot = threadIdx.y * blockDim.x + threadIdx.x; slot < slots; slot += threads) {
        int row = (unsigned)slot / columns; // Unsigned division takes fewer instructions.
        int column = slot - row * columns;
        tile[slot] = pixel_or_zero(in, left + column - RADIUS, top + row - RADIUS, width, height);
    }
    __syncthreads();

    int x = left + threadIdx.x;
    int y = top + threadIdx.y;
    if (x >= width || y >= height) return;
    const float *window = &tile[threadIdx.y * columns + threadIdx.x];
    float sum = 0.0f;
    for (int j = 0; j < SIDE; j++) {
        for (int i = 0; i < SIDE; i++) sum += weights[j][i] * window[j * columns + i];
    }
    out[y * width + x] = sum;
}

void convolve_tiled(const float *in, const float *filter, float *out, int width, int height,
                    dim3 block) {
    if (width == 0 || height == 0) return;
    set_weights(filter);
    dim3 grid(ceil_div(width, block.x), ceil_div(height, block.y));
    size_t shared_bytes = (block.x + 2 * RADIUS) * (block.y + 2 * RADIUS) * sizeof(float);
    tiled<<<grid, block, shared_bytes>>>(in, out, width, height);
    CHECK_LAST_CUDA_ERROR();
}

// The sum of one window, whose pixels come from the tile if it has them, and else from `in`.
template <bool MAY_MEET_GHOSTS>
__device__ float sum_window(const float *tile, const float *in, int x, int y, int width,
                            int height) {
    int columns = blockDim.x;
    const float *in_tile = &tile[threadIdx.y * columns + threadIdx.x];
    const float *in_picture = &in[y * width + x];
    float sum = 0.0f;
#pragma unroll
    for (int j = -RADIUS; j <= RADIUS; j++) {
#pragma unroll
        for (int i = -RADIUS; i <= RADIUS; i++) {
            float pixel;
            // These are unsigned, so a place before the tile wraps round and fails the test too.
            if (threadIdx.y + j < blockDim.y && threadIdx.x + i < blockDim.x) {
                pixel = in_tile[j * columns + i];
            } else if (MAY_MEET_GHOSTS) {
                pixel = pixel_or_zero(in, x + i, y + j, width, height);
            } else {
                pixel = (in_picture + j * width)[i];
            }
            sum += weights[j + RADIUS][i + RADIUS] * pixel;
        }
    }
    return sum;
}

// The tile holds only the block's own pixels. The halo is read from global memory, in the hope
// that a neighbouring block has just brought it into the cache. Every term already has one test,
// so only the blocks at the picture's edge make a second one, for ghost cells.
__global__ void cached_halo(const float *in, float *out, int width, int height) {
    extern __shared__ float tile[];
    int left = blockIdx.x * blockDim.x;
    int top = blockIdx.y * blockDim.y;
    int x = left + threadIdx.x;
    int y = top + threadIdx.y;

    tile[threadIdx.y * blockDim.x + threadIdx.x] = pixel_or_zero(in, x, y, width, height);
    __syncthreads();

    if (x >= width || y >= height) return;
    bool at_edge = left < RADIUS || left + (int)blockDim.x + RADIUS > width || top < RADIUS ||
                   top + (int)blockDim.y + RADIUS > height;
    out[y * width + x] = at_edge ? sum_window<true>(tile, in, x, y, width, height)
                                 : sum_window<false>(tile, in, x, y, width, height);
}

void convolve_cached_halo(const float *in, const float *filter, float *out, int width, int height,
                          dim3 block) {
    if (width == 0 || height == 0) return;
    set_weights(filter);
    dim3 grid(ceil_div(width, block.x), ceil_div(height, block.y));
    size_t shared_bytes = block.x * block.y * sizeof(float);
    cached_halo<<<grid, block, shared_bytes>>>(in, out, width, height);
    CHECK_LAST_CUDA_ERROR();
}
