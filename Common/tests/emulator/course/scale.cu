// The kernel and its launch. With MISTAKE, the guard lets one thread too many pass.
#include "scale.h"
#include <cooperative_groups/reduce.h>
#include <cuda.h>
#include <device_launch_parameters.h>
#include <mma.h>

#ifndef MISTAKE
#define MISTAKE 0
#endif

extern __device__ float offset;
__device__ float shifted(float value);

__global__ void scale(float *values, int count, float factor) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count + MISTAKE) values[i] = shifted(values[i] * factor) + offset;
}

extern "C" void scale_and_shift(float *values, int count, float factor) {
    float *on_device = NULL;
    float three = 3;
    cudaMalloc(&on_device, count * sizeof(float));
    cudaMemcpy(on_device, values, count * sizeof(float), cudaMemcpyHostToDevice);
    cudaMemcpyToSymbol(offset, &three, sizeof three);
    scale<<<(count + 63) / 64, 64>>>(on_device, count, factor);
    cudaMemcpy(values, on_device, count * sizeof(float), cudaMemcpyDeviceToHost);
    cudaFree(on_device);
}
