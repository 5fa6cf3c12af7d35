// A first kernel, and everything that the host does around it.
#include "solution.h"
#include "utils.cuh"

// The CPU's loop over i is gone: each thread works out which i is its own.
// The grid is rounded up to whole blocks, so the last threads may have no element.
__global__ void per_element(const float *a, const float *b, float *product, size_t n) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) product[i] = a[i] * b[i];
}

void multiply_per_element(const float *a, const float *b, float *product, size_t n, int block) {
    if (n == 0) return; // A grid of no blocks is an error.
    per_element<<<ceil_div(n, block), block>>>(a, b, product, n);
    CHECK_LAST_CUDA_ERROR();
}

// A kernel cannot reach the host's arrays, so a whole CUDA program has five parts.
// In most steps of the lab, the test driver does parts 1, 2, 4 and 5.
void multiply_host_flow(const float *a, const float *b, float *product, size_t n, int block) {
    size_t bytes = n * sizeof(float);

    // 1. Allocate device memory.
    float *device_a = NULL;
    float *device_b = NULL;
    float *device_product = NULL;
    CHECK_CUDA(cudaMalloc(&device_a, bytes));
    CHECK_CUDA(cudaMalloc(&device_b, bytes));
    CHECK_CUDA(cudaMalloc(&device_product, bytes));

    // 2. Copy the inputs to the device.
    CHECK_CUDA(cudaMemcpy(device_a, a, bytes, cudaMemcpyHostToDevice));
    CHECK_CUDA(cudaMemcpy(device_b, b, bytes, cudaMemcpyHostToDevice));

    // 3. Launch. The call returns at once, while the kernel runs.
    multiply_per_element(device_a, device_b, device_product, n, block);

    // 4. Copy the result back. This copy first waits for the kernel to finish.
    CHECK_CUDA(cudaMemcpy(product, device_product, bytes, cudaMemcpyDeviceToHost));

    // 5. Free.
    CHECK_CUDA(cudaFree(device_a));
    CHECK_CUDA(cudaFree(device_b));
    CHECK_CUDA(cudaFree(device_product));
}
