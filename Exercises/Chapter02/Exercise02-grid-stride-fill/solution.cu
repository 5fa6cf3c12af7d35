// Ways to cover an array with threads, two sines, and memory that host and device share.
#include "solution.h"
#include "utils.cuh"

#include <math.h>
#include <string.h>

// The grid must be as large as the array.
__global__ void per_element(float *out, size_t n) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) out[i] = sinf((float)i);
}

void fill_per_element(float *out, size_t n, int block) {
    if (n == 0) return; // A grid of no blocks is an error.
    per_element<<<ceil_div(n, block), block>>>(out, n);
    CHECK_LAST_CUDA_ERROR();
}

// The whole grid moves along the array, so any grid is right for any n, and its size can suit the
// device. In each iteration, neighbouring threads still write neighbouring floats.
__global__ void grid_stride(float *out, size_t n) {
    size_t stride = (size_t)gridDim.x * blockDim.x;
    for (size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x; i < n; i += stride) {
        out[i] = sinf((float)i);
    }
}

// Four times what the device runs at once: a block that ends early is then replaced by another.
static int blocks_for_device(int block) {
    return 4 * resident_blocks(block);
}

void fill_grid_stride(float *out, size_t n, int block) {
    grid_stride<<<blocks_for_device(block), block>>>(out, n);
    CHECK_LAST_CUDA_ERROR();
}

// The loop is written once, for any body. Each lambda has a type of its own, so the compiler makes
// a kernel for each and inlines the call.
template <typename Body>
__global__ void for_each_index(size_t n, Body body) {
    size_t stride = (size_t)gridDim.x * blockDim.x;
    for (size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x; i < n; i += stride) body(i);
}

// [=] copies `out` into the kernel's arguments. A reference would point into the host's stack.
void fill_lambda(float *out, size_t n, int block) {
    auto body = [=] __device__(size_t i) { out[i] = sinf((float)i); };
    for_each_index<<<blocks_for_device(block), block>>>(n, body);
    CHECK_LAST_CUDA_ERROR();
}

// __sinf is a multiplication by 1 / 2pi and one hardware instruction. The product is rounded to a
// float, so the larger the angle, the fewer bits are left to say where in the period it lies.
void fill_fast_sine(float *out, size_t n, int block) {
    auto body = [=] __device__(size_t i) { out[i] = __sinf((float)i); };
    for_each_index<<<blocks_for_device(block), block>>>(n, body);
    CHECK_LAST_CUDA_ERROR();
}

// Unified Memory: one pointer serves both sides, and each page moves to the side that touches it.
void fill_managed(float *out, size_t n, int block) {
    if (n == 0) return; // A managed allocation of no bytes is an error.
    float *managed = NULL;
    CHECK_CUDA(cudaMallocManaged(&managed, n * sizeof(float)));
    fill_grid_stride(managed, n, block);

    // The launch returned at once, and there is no cudaMemcpy here to wait for the kernel.
    // Without this line the host would read floats that have not been written yet.
    CHECK_CUDA(cudaDeviceSynchronize());

    memcpy(out, managed, n * sizeof(float)); // An ordinary read by the host.
    CHECK_CUDA(cudaFree(managed));
}
