#include "solution.h"
#include "utils.cuh"

__global__ void scale(const float *in, float *out, size_t n, int factor) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) out[i] = (float)factor * in[i];
}

void scale_plain(const float *in, float *out, size_t n, int factor, int block) {
    if (n > 0) scale<<<ceil_div(n, block), block>>>(in, out, n, factor);
}
