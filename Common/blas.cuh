// cuBLAS for the library steps. An exercise that includes this sets LIBRARIES = -lcublas.
#pragma once

#include "utils.cuh"

#include <cublas_v2.h>

#define CHECK_BLAS(call) check_blas((call), #call, __FILE__, __LINE__)

static inline void check_blas(cublasStatus_t status, const char *what, const char *file, int line) {
    if (status == CUBLAS_STATUS_SUCCESS) return;
    fprintf(stderr, "%s:%d: error: %s failed with cublasStatus_t %d\n", file, line, what,
            (int)status);
    exit(EXIT_FAILURE);
}

// Creating a handle is slow, so a step's first, untimed call makes one that lasts until the exit.
// Its default math mode multiplies floats in full FP32, never in TF32.
static inline cublasHandle_t blas_handle(void) {
    static cublasHandle_t handle;
    if (!handle) CHECK_BLAS(cublasCreate(&handle));
    return handle;
}

// C = A B for matrices stored row by row. cuBLAS reads a matrix column by column, so it sees each
// one transposed, and is asked for the transpose of the product: C' = B' A'.
static inline void blas_multiply(const float *a, const float *b, float *c, int m, int n, int k) {
    if (m == 0 || n == 0) return;
    if (k == 0) { // cuBLAS refuses rows of length 0, and a sum of no terms is 0.
        CHECK_CUDA(cudaMemsetAsync(c, 0, (size_t)m * n * sizeof(float)));
        return;
    }
    const float one = 1.0f;
    const float zero = 0.0f;
    CHECK_BLAS(cublasSgemm(blas_handle(), CUBLAS_OP_N, CUBLAS_OP_N, n, m, k, &one, b, n, a, k,
                           &zero, c, n));
}
