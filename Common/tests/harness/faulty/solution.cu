#include "solution.h"
#include "utils.cuh"

#include <math.h>
#include <string.h>

__global__ void scale(const float *in, float *out, float factor, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) out[i] = factor * in[i];
}

__global__ void accumulate(const float *in, float *out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) out[i] += 2.0f * in[i];
}

__global__ void store(float *place, float value) {
    *place = value;
}

void double_with_fault(const char *fault, float *in, float *out, int n, int block) {
    static int calls;
    auto is = [=](const char *name) { return strcmp(fault, name) == 0; };
    int blocks = n / block + 1;
    if (n == 0 || is("nothing") || (is("first-call") && calls++ > 0)) return;
    if (is("accumulates")) {
        accumulate<<<blocks, block>>>(in, out, n);
        return;
    }
    int covered = is("tail") ? n / block * block : is("past-end") ? n + 1 : n;
    scale<<<blocks, block>>>(in, out, is("inexact") ? 2.000002f : 2.0f, covered);
    if (is("nan")) store<<<1, 1>>>(out + n / 2, NAN);
    if (is("before-start")) store<<<1, 1>>>(out - 1, 0.0f);
    if (is("changes-input")) store<<<1, 1>>>(in + n - 1, 0.0f);
    if (is("crashes")) store<<<1, 1>>>(NULL, 0.0f);
    if (is("bad-launch") || is("exits")) store<<<1, 2048>>>(out, 0.0f);
    if (is("exits")) CHECK_LAST_CUDA_ERROR();
}
