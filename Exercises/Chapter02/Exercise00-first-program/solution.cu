// All that the host does to run one kernel: allocate, copy, launch, check, time and free.
#include "solution.h"
#include "utils.cuh"

// One thread computes one element. The last block may have threads that have no element.
__global__ void saxpy(float a, const float *x, const float *y, float *out, size_t n) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) out[i] = a * x[i] + y[i];
}

float saxpy_whole(float a, const float *x, const float *y, float *out, size_t n, int block) {
    if (n == 0) return 0.0f; // A grid of no blocks is an error.
    size_t bytes = n * sizeof(float);

    // The kernel needs the three arrays in device memory. `a` travels as an argument.
    float *device_x = NULL;
    float *device_y = NULL;
    float *device_out = NULL;
    CHECK_CUDA(cudaMalloc(&device_x, bytes));
    CHECK_CUDA(cudaMalloc(&device_y, bytes));
    CHECK_CUDA(cudaMalloc(&device_out, bytes));
    CHECK_CUDA(cudaMemcpy(device_x, x, bytes, cudaMemcpyHostToDevice));
    CHECK_CUDA(cudaMemcpy(device_y, y, bytes, cudaMemcpyHostToDevice));

    // The device stamps each event with the time as it gets there, so only the kernel lies between.
    cudaEvent_t start = NULL;
    cudaEvent_t stop = NULL;
    CHECK_CUDA(cudaEventCreate(&start));
    CHECK_CUDA(cudaEventCreate(&stop));
    CHECK_CUDA(cudaEventRecord(start));
    saxpy<<<ceil_div(n, block), block>>>(a, device_x, device_y, device_out, n);
    CHECK_CUDA(cudaGetLastError());
    CHECK_CUDA(cudaEventRecord(stop));

    // The host is ahead of the device, and `stop` has no time until the device has reached it.
    float ms = 0.0f;
    CHECK_CUDA(cudaEventSynchronize(stop));
    CHECK_CUDA(cudaEventElapsedTime(&ms, start, stop));

    CHECK_CUDA(cudaMemcpy(out, device_out, bytes, cudaMemcpyDeviceToHost));

    CHECK_CUDA(cudaEventDestroy(start));
    CHECK_CUDA(cudaEventDestroy(stop));
    CHECK_CUDA(cudaFree(device_x));
    CHECK_CUDA(cudaFree(device_y));
    CHECK_CUDA(cudaFree(device_out));
    return ms;
}
