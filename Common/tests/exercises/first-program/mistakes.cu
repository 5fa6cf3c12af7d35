// Takes the place of first-program's solution.cu, and makes the mistake that MISTAKE names.
#include "../Exercises/Chapter02/Exercise00-first-program/solution.h"
#include "utils.cuh"

#include <string.h>

static bool makes(const char *mistake) {
    const char *chosen = getenv("MISTAKE");
    return chosen && strcmp(chosen, mistake) == 0;
}

// A call is left out if the mistake is `name`, and is not checked if it is "unchecked-`name`".
#define CALL(name, call)                                                                           \
    (makes(name) ? (void)0 : makes("unchecked-" name) ? (void)(call) : CHECK_CUDA(call))

__global__ void saxpy(float a, const float *x, const float *y, float *out, size_t n) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) out[i] = a * x[i] + y[i];
}

float saxpy_whole(float a, const float *x, const float *y, float *out, size_t n, int block) {
    size_t bytes = n * sizeof(float);
    float *arrays = NULL;
    cudaEvent_t start = NULL;
    cudaEvent_t stop = NULL;
    CALL("malloc", cudaMalloc(&arrays, 3 * bytes));
    CHECK_CUDA(cudaEventCreate(&start));
    CALL("create", cudaEventCreate(&stop));
    if (makes("copies-timed")) CHECK_CUDA(cudaEventRecord(start));
    CHECK_CUDA(cudaMemcpy(arrays, x, makes("elements") ? n : bytes, cudaMemcpyHostToDevice));
    CALL("upload", cudaMemcpy(arrays + n, y, bytes, cudaMemcpyHostToDevice));

    if (!makes("copies-timed")) CHECK_CUDA(cudaEventRecord(start));
    if (!makes("launch"))
        saxpy<<<ceil_div(n, block), block>>>(a, arrays, arrays + n, arrays + 2 * n, n);
    CALL("record", cudaEventRecord(stop));
    CHECK_CUDA(cudaGetLastError());
    CALL("download", cudaMemcpy(out, arrays + 2 * n, bytes, cudaMemcpyDeviceToHost));
    float ms = 1.0f;
    bool swaps = makes("swapped");
    CALL("elapsed", cudaEventElapsedTime(&ms, swaps ? stop : start, swaps ? start : stop));

    CHECK_CUDA(cudaEventDestroy(start));
    CALL("destroy", cudaEventDestroy(stop));
    CALL("free", cudaFree(arrays));
    return makes("seconds") ? ms / 1000 : ms;
}
