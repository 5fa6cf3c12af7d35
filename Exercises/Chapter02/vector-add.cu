// A whole CUDA program, which needs no other file: c[i] = a[i] + b[i]. Chapter 2 builds it.
//
// With a GPU:     nvcc -O2 -arch=native vector-add.cu -o vector-add && ./vector-add
// With or without, from the lab's root:     make run FILE=Exercises/Chapter02/vector-add.cu
#include <cuda_runtime.h>
#include <stdio.h>
#include <stdlib.h>

// A CUDA call that fails says so only in the value that it returns.
static void check(cudaError_t error, int line) {
    if (error == cudaSuccess) return;
    fprintf(stderr, "line %d: %s\n", line, cudaGetErrorString(error));
    exit(EXIT_FAILURE);
}
#define CHECK(call) check((call), __LINE__)

// Each thread adds one pair. The last block may have threads that have no element.
__global__ void add(const float *a, const float *b, float *c, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) c[i] = a[i] + b[i];
}

int main(int argc, char **argv) {
    int n = 1000000;
    int threads = argc > 1 ? (int)strtol(argv[1], NULL, 10) : 256;
    if (threads < 1) {
        fprintf(stderr, "usage: vector-add [threads in a block, 1 or more]\n");
        return EXIT_FAILURE;
    }
    size_t bytes = n * sizeof(float);

    // The inputs, and room for the result, in the host's memory.
    float *a = (float *)malloc(bytes);
    float *b = (float *)malloc(bytes);
    float *c = (float *)malloc(bytes);
    if (!a || !b || !c) exit(EXIT_FAILURE);
    for (int i = 0; i < n; i++) {
        a[i] = (float)i;
        b[i] = (float)(2 * i);
    }

    // Allocate the same three arrays in the device's memory.
    float *device_a = NULL;
    float *device_b = NULL;
    float *device_c = NULL;
    CHECK(cudaMalloc(&device_a, bytes));
    CHECK(cudaMalloc(&device_b, bytes));
    CHECK(cudaMalloc(&device_c, bytes));

    // Copy the inputs to the device.
    CHECK(cudaMemcpy(device_a, a, bytes, cudaMemcpyHostToDevice));
    CHECK(cudaMemcpy(device_b, b, bytes, cudaMemcpyHostToDevice));

    // Launch. A kernel's first launch also loads its code, so this one is not timed.
    int blocks = (n - 1) / threads + 1;
    add<<<blocks, threads>>>(device_a, device_b, device_c, n);
    CHECK(cudaGetLastError());

    // Launch again, between two events.
    cudaEvent_t start = NULL;
    cudaEvent_t stop = NULL;
    CHECK(cudaEventCreate(&start));
    CHECK(cudaEventCreate(&stop));
    CHECK(cudaEventRecord(start));
    add<<<blocks, threads>>>(device_a, device_b, device_c, n);
    CHECK(cudaGetLastError());
    CHECK(cudaEventRecord(stop));
    CHECK(cudaEventSynchronize(stop));
    float ms = 0.0f;
    CHECK(cudaEventElapsedTime(&ms, start, stop));

    // Copy the result back, and compare it with the host's own.
    CHECK(cudaMemcpy(c, device_c, bytes, cudaMemcpyDeviceToHost));
    int wrong = 0;
    for (int i = 0; i < n; i++) wrong += c[i] != a[i] + b[i];
    printf("%d blocks of %d threads: %d of %d sums are wrong\n", blocks, threads, wrong, n);
    printf("the kernel took %.4f ms\n", ms);

    // Free what was allocated, on both sides.
    CHECK(cudaEventDestroy(start));
    CHECK(cudaEventDestroy(stop));
    CHECK(cudaFree(device_a));
    CHECK(cudaFree(device_b));
    CHECK(cudaFree(device_c));
    free(a);
    free(b);
    free(c);
    return wrong == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
