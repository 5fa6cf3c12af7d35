// A seven-point stencil in three dimensions, which loads each point ever fewer times.
#include "solution.h"
#include "utils.cuh"

// How many planes of results a marching block computes.
constexpr int DEPTH = 32;

__device__ bool on_face(int x, int y, int z, int nx, int ny, int nz) {
    return x == 0 || x == nx - 1 || y == 0 || y == ny - 1 || z == 0 || z == nz - 1;
}

// A tile may overhang the grid. No result uses those slots, since the faces are only copied.
__device__ float point_or_zero(const float *in, int x, int y, int z, int nx, int ny, int nz) {
    bool exists = x >= 0 && x < nx && y >= 0 && y < ny && z >= 0 && z < nz;
    return exists ? in[(z * ny + y) * nx + x] : 0.0f;
}

// The threads around the edge of a block load its halo, and compute nothing.
__device__ bool in_halo(unsigned thread, unsigned threads) {
    return thread == 0 || thread == threads - 1;
}

// Seven loads for each point. A block takes a rectangle of one plane.
__global__ void basic(const float *in, float *out, Weights w, int nx, int ny, int nz) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    int z = blockIdx.z;
    if (x >= nx || y >= ny) return;
    int i = (z * ny + y) * nx + x;
    float value = in[i];
    if (!on_face(x, y, z, nx, ny, nz)) {
        value *= w.center;
        value += w.west * in[i - 1] + w.east * in[i + 1];
        value += w.north * in[i - nx] + w.south * in[i + nx];
        value += w.below * in[i - nx * ny] + w.above * in[i + nx * ny];
    }
    out[i] = value;
}

void stencil_basic(const float *in, float *out, Weights w, int nx, int ny, int nz, dim3 block) {
    if (nx == 0 || ny == 0 || nz == 0) return; // A grid of no blocks is an error.
    dim3 grid(ceil_div(nx, block.x), ceil_div(ny, block.y), nz);
    basic<<<grid, block>>>(in, out, w, nx, ny, nz);
    CHECK_LAST_CUDA_ERROR();
}

// The block is a cube, and each thread loads one point. Only the cube's inside has all of its
// neighbours in the tile, so neighbouring cubes overlap by two points.
__global__ void tiled(const float *in, float *out, Weights w, int nx, int ny, int nz) {
    extern __shared__ float tile[];
    int side = blockDim.x;
    int x = (int)(blockIdx.x * (side - 2) + threadIdx.x) - 1;
    int y = (int)(blockIdx.y * (side - 2) + threadIdx.y) - 1;
    int z = (int)(blockIdx.z * (side - 2) + threadIdx.z) - 1;
    int t = (threadIdx.z * side + threadIdx.y) * side + threadIdx.x;

    tile[t] = point_or_zero(in, x, y, z, nx, ny, nz);
    __syncthreads();

    if (in_halo(threadIdx.x, side) || in_halo(threadIdx.y, side) || in_halo(threadIdx.z, side)) {
        return;
    }
    if (x >= nx || y >= ny || z >= nz) return;
    float value = tile[t];
    if (!on_face(x, y, z, nx, ny, nz)) {
        value *= w.center;
        value += w.west * tile[t - 1] + w.east * tile[t + 1];
        value += w.north * tile[t - side] + w.south * tile[t + side];
        value += w.below * tile[t - side * side] + w.above * tile[t + side * side];
    }
    out[(z * ny + y) * nx + x] = value;
}

// Takes the largest cube that has no more threads than `block`: 8x8x8 for 32x16.
void stencil_tiled(const float *in, float *out, Weights w, int nx, int ny, int nz, dim3 block) {
    if (nx == 0 || ny == 0 || nz == 0) return;
    unsigned side = 3;
    while ((side + 1) * (side + 1) * (side + 1) <= block.x * block.y) side++;
    dim3 cube(side, side, side);
    dim3 grid(ceil_div(nx, side - 2), ceil_div(ny, side - 2), ceil_div(nz, side - 2));
    size_t shared_bytes = side * side * side * sizeof(float);
    tiled<<<grid, cube, shared_bytes>>>(in, out, w, nx, ny, nz);
    CHECK_LAST_CUDA_ERROR();
}

// A flat block marches along z, so its tile can be far larger than any cube of threads.
// Only three planes of the tile are needed at once. Each point is loaded one iteration before its
// use, so that the block computes a plane while it waits for the next.
__global__ void coarsened(const float *in, float *out, Weights w, int nx, int ny, int nz) {
    extern __shared__ float planes[];
    int columns = blockDim.x;
    float *below = planes;
    float *current = below + columns * blockDim.y;
    float *above = current + columns * blockDim.y;
    int x = (int)(blockIdx.x * (blockDim.x - 2) + threadIdx.x) - 1;
    int y = (int)(blockIdx.y * (blockDim.y - 2) + threadIdx.y) - 1;
    int first = blockIdx.z * DEPTH;
    int end = min(first + DEPTH, nz);
    int t = threadIdx.y * columns + threadIdx.x;
    bool computes =
        !in_halo(threadIdx.x, blockDim.x) && !in_halo(threadIdx.y, blockDim.y) && x < nx && y < ny;

    below[t] = point_or_zero(in, x, y, first - 1, nx, ny, nz);
    current[t] = point_or_zero(in, x, y, first, nx, ny, nz);
    float next = point_or_zero(in, x, y, first + 1, nx, ny, nz);
    for (int z = first; z < end; z++) {
        above[t] = next;
        if (z + 1 < end) next = point_or_zero(in, x, y, z + 2, nx, ny, nz);
        __syncthreads(); // The current plane is complete.
        if (computes) {
            float value = current[t];
            if (!on_face(x, y, z, nx, ny, nz)) {
                value *= w.center;
                value += w.west * current[t - 1] + w.east * current[t + 1];
                value += w.north * current[t - columns] + w.south * current[t + columns];
                value += w.below * below[t] + w.above * above[t];
            }
            out[(z * ny + y) * nx + x] = value;
        }
        __syncthreads(); // Nobody needs it any more.
        below[t] = current[t];
        current[t] = above[t];
    }
}

void stencil_coarsened(const float *in, float *out, Weights w, int nx, int ny, int nz, dim3 block) {
    if (nx == 0 || ny == 0 || nz == 0) return;
    dim3 grid(ceil_div(nx, block.x - 2), ceil_div(ny, block.y - 2), ceil_div(nz, DEPTH));
    size_t shared_bytes = 3 * block.x * block.y * sizeof(float);
    coarsened<<<grid, block, shared_bytes>>>(in, out, w, nx, ny, nz);
    CHECK_LAST_CUDA_ERROR();
}

// No thread reads another's point below or above, so those can stay in registers.
// Only the current plane is shared.
__global__ void registers(const float *in, float *out, Weights w, int nx, int ny, int nz) {
    extern __shared__ float plane[];
    int columns = blockDim.x;
    int x = (int)(blockIdx.x * (blockDim.x - 2) + threadIdx.x) - 1;
    int y = (int)(blockIdx.y * (blockDim.y - 2) + threadIdx.y) - 1;
    int first = blockIdx.z * DEPTH;
    int end = min(first + DEPTH, nz);
    int t = threadIdx.y * columns + threadIdx.x;
    bool computes =
        !in_halo(threadIdx.x, blockDim.x) && !in_halo(threadIdx.y, blockDim.y) && x < nx && y < ny;

    float below = point_or_zero(in, x, y, first - 1, nx, ny, nz);
    float current = point_or_zero(in, x, y, first, nx, ny, nz);
    float next = point_or_zero(in, x, y, first + 1, nx, ny, nz);
    for (int z = first; z < end; z++) {
        float above = next;
        if (z + 1 < end) next = point_or_zero(in, x, y, z + 2, nx, ny, nz);
        plane[t] = current;
        __syncthreads(); // The current plane is complete.
        if (computes) {
            float value = current;
            if (!on_face(x, y, z, nx, ny, nz)) {
                value *= w.center;
                value += w.west * plane[t - 1] + w.east * plane[t + 1];
                value += w.north * plane[t - columns] + w.south * plane[t + columns];
                value += w.below * below + w.above * above;
            }
            out[(z * ny + y) * nx + x] = value;
        }
        __syncthreads(); // Nobody needs it any more.
        below = current;
        current = above;
    }
}

void stencil_registers(const float *in, float *out, Weights w, int nx, int ny, int nz, dim3 block) {
    if (nx == 0 || ny == 0 || nz == 0) return;
    dim3 grid(ceil_div(nx, block.x - 2), ceil_div(ny, block.y - 2), ceil_div(nz, DEPTH));
    size_t shared_bytes = block.x * block.y * sizeof(float);
    registers<<<grid, block, shared_bytes>>>(in, out, w, nx, ny, nz);
    CHECK_LAST_CUDA_ERROR();
}
