// A learner's answer to vector-multiply, as the first release judged it.
#include "solution.h"
#include "utils.cuh"

__global__ void multiply(const float *a, const float *b, float *product, size_t n) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) product[i] = a[i] * b[i];
}

void multiply_mine(const float *a, const float *b, float *product, size_t n, int block) {
    if (n > 0) multiply<<<ceil_div(n, block), block>>>(a, b, product, n);
}
