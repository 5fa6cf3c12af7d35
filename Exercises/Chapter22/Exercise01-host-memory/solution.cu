// One kernel, and the ways in which the host's data can reach it.
#include "prefetch.cuh"
#include "solution.h"

__global__ void add_half(const float *x, float *y, size_t n) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) y[i] += 0.5f * x[i];
}

// The launches stand for any program that works on its data more than once.
static void run_passes(const float *x, float *y, size_t n, int passes, int block) {
    for (int pass = 0; pass < passes; pass++) add_half<<<ceil_div(n, block), block>>>(x, y, n);
    CHECK_LAST_CUDA_ERROR();
}

// Both `pageable` and `pinned`. The copy engine can only reach pages that stay where they are, so
// the NVIDIA driver passes ordinary memory through a pinned buffer of its own, piece by piece.
void add_copied(Arrays arrays, int passes, int block) {
    size_t bytes = arrays.n * sizeof(float);
    CHECK_CUDA(cudaMemcpy(arrays.device_x, arrays.x, bytes, cudaMemcpyHostToDevice));
    CHECK_CUDA(cudaMemcpy(arrays.device_y, arrays.y, bytes, cudaMemcpyHostToDevice));
    run_passes(arrays.device_x, arrays.device_y, arrays.n, passes, block);
    CHECK_CUDA(cudaMemcpy(arrays.y, arrays.device_y, bytes, cudaMemcpyDeviceToHost));
}

// The kernel's own loads and stores cross the link, both ways at once, and again in every pass.
void add_zero_copy(Arrays arrays, int passes, int block) {
    float *x = NULL;
    float *y = NULL;
    CHECK_CUDA(cudaHostGetDevicePointer((void **)&x, (void *)arrays.x, 0));
    CHECK_CUDA(cudaHostGetDevicePointer((void **)&y, arrays.y, 0));
    run_passes(x, y, arrays.n, passes, block);
    CHECK_CUDA(cudaDeviceSynchronize()); // There is no copy to do the waiting.
}

// Unified Memory moves a page to whoever touches it: to the device in the first pass, and back as
// the host reads.
void add_managed(Arrays arrays, int passes, int block) {
    run_passes(arrays.x, arrays.y, arrays.n, passes, block);
    CHECK_CUDA(cudaDeviceSynchronize());
}

// The same pages move in bulk before they are touched. A prefetch changes time, never results.
void add_prefetched(Arrays arrays, int passes, int block) {
    size_t bytes = arrays.n * sizeof(float);
    int device = 0;
    CHECK_CUDA(cudaGetDevice(&device));
    prefetch(arrays.x, bytes, device);
    prefetch(arrays.y, bytes, device);
    run_passes(arrays.x, arrays.y, arrays.n, passes, block);
    prefetch(arrays.y, bytes, cudaCpuDeviceId);
    CHECK_CUDA(cudaDeviceSynchronize());
}
