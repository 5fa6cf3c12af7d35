// What the programs here share. Each prints OK last, on the emulator and on a GPU alike.
#pragma once

#include <cuda_runtime.h>
#include <stdio.h>
#include <string.h>

static int failures;

#define EXPECT(actual, wanted) expect((long long)(actual), (long long)(wanted), #actual, __LINE__)

static inline void expect(long long actual, long long wanted, const char *what, int line) {
    if (actual == wanted) return;
    printf("line %d: %s is %lld, expected %lld\n", line, what, actual, wanted);
    failures++;
}

template <class T>
T *managed_zeros(size_t count) {
    T *values = NULL;
    EXPECT(cudaMallocManaged(&values, count * sizeof(T)), cudaSuccess);
    memset((void *)values, 0, count * sizeof(T));
    return values;
}

static inline void finish_kernels(void) {
    EXPECT(cudaGetLastError(), cudaSuccess);
    EXPECT(cudaDeviceSynchronize(), cudaSuccess);
}

static inline int verdict(void) {
    cudaDeviceReset();
    puts(failures ? "WRONG" : "OK");
    return failures != 0;
}
