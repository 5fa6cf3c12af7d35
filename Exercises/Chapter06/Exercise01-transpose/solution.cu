// The transpose ladder: the same bytes moved, with ever less waste.
#include "solution.h"
#include "utils.cuh"

// A warp reads along a row, but writes down a column: each lane's store needs a sector of its own.
__global__ void naive(const float *in, float *out, int width, int height) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < width && y < height) out[x * height + y] = in[y * width + x];
}

void transpose_naive(const float *in, float *out, int width, int height, dim3 block) {
    if (width == 0 || height == 0) return;
    dim3 grid(ceil_div(width, block.x), ceil_div(height, block.y));
    naive<<<grid, block>>>(in, out, width, height);
    CHECK_LAST_CUDA_ERROR();
}

// Corner turning: the tile is transposed in shared memory, so that threadIdx.x runs along a row of
// global memory both times. But the warp now reads a column of the tile, and with a pitch of 32
// that is all in one bank.
__global__ void shared_tile(const float *in, float *out, int width, int height) {
    extern __shared__ float tile[];
    int side = blockDim.x;
    int pitch = side;
    int x = blockIdx.x * side + threadIdx.x;
    int y = blockIdx.y * side + threadIdx.y;
    if (x < width && y < height) tile[threadIdx.y * pitch + threadIdx.x] = in[y * width + x];
    __syncthreads();

    y = blockIdx.y * side + threadIdx.x;
    x = blockIdx.x * side + threadIdx.y;
    if (x < width && y < height) out[x * height + y] = tile[threadIdx.x * pitch + threadIdx.y];
}

void transpose_shared_tile(const float *in, float *out, int width, int height, dim3 block) {
    if (width == 0 || height == 0) return;
    dim3 grid(ceil_div(width, block.x), ceil_div(height, block.y));
    size_t shared_bytes = block.x * block.x * sizeof(float);
    shared_tile<<<grid, block, shared_bytes>>>(in, out, width, height);
    CHECK_LAST_CUDA_ERROR();
}

// One unused float after each row moves the next row along by one bank.
__global__ void padded_tile(const float *in, float *out, int width, int height) {
    extern __shared__ float tile[];
    int side = blockDim.x;
    int pitch = side + 1;
    int x = blockIdx.x * side + threadIdx.x;
    int y = blockIdx.y * side + threadIdx.y;
    if (x < width && y < height) tile[threadIdx.y * pitch + threadIdx.x] = in[y * width + x];
    __syncthreads();

    y = blockIdx.y * side + threadIdx.x;
    x = blockIdx.x * side + threadIdx.y;
    if (x < width && y < height) out[x * height + y] = tile[threadIdx.x * pitch + threadIdx.y];
}

void transpose_padded_tile(const float *in, float *out, int width, int height, dim3 block) {
    if (width == 0 || height == 0) return;
    dim3 grid(ceil_div(width, block.x), ceil_div(height, block.y));
    size_t shared_bytes = block.x * (block.x + 1) * sizeof(float);
    padded_tile<<<grid, block, shared_bytes>>>(in, out, width, height);
    CHECK_LAST_CUDA_ERROR();
}

enum { TILE = 64, ROWS = 8 };

// A thread moves 16 elements, so it has many loads in flight, and one barrier serves them all.
// A warp covers half a row of the tile: k % 2 picks the half, and k / 2 moves down by ROWS.
__global__ void coarsened(const float *in, float *out, int width, int height) {
    __shared__ float tile[TILE][TILE + 1];
    int left = blockIdx.x * TILE;
    int top = blockIdx.y * TILE;
#pragma unroll
    for (int k = 0; k < TILE * TILE / (32 * ROWS); k++) {
        int row = threadIdx.y + k / 2 * ROWS;
        int column = threadIdx.x + k % 2 * 32;
        if (left + column < width && top + row < height)
            tile[row][column] = in[(top + row) * width + left + column];
    }
    __syncthreads();
#pragma unroll
    for (int k = 0; k < TILE * TILE / (32 * ROWS); k++) {
        int column = threadIdx.y + k / 2 * ROWS;
        int row = threadIdx.x + k % 2 * 32;
        if (left + column < width && top + row < height)
            out[(left + column) * height + top + row] = tile[row][column];
    }
}

void transpose_coarsened(const float *in, float *out, int width, int height, dim3 /*block*/) {
    if (width == 0 || height == 0) return;
    dim3 grid(ceil_div(width, TILE), ceil_div(height, TILE));
    coarsened<<<grid, dim3(32, ROWS)>>>(in, out, width, height);
    CHECK_LAST_CUDA_ERROR();
}
