// The same job by cuBLAS: A and B in bfloat16, and the accumulators and C in float.
#include "blas.cuh"
#include "solution.h"

// cuBLAS reads a matrix column by column, so it is asked for the transpose: C' = B' A'.
void matmul_library(const uint16_t *a, const uint16_t *b, float *c, int m, int n, int k,
                    int /*block*/) {
    if (m == 0 || n == 0) return;
    if (k == 0) { // cuBLAS refuses rows of length 0, and a sum of no terms is 0.
        CHECK_CUDA(cudaMemsetAsync(c, 0, (size_t)m * n * sizeof(float)));
        return;
    }
    const float one = 1.0f;
    const float zero = 0.0f;
    CHECK_BLAS(cublasGemmEx(blas_handle(), CUBLAS_OP_N, CUBLAS_OP_N, n, m, k, &one, b, CUDA_R_16BF,
                            n, a, CUDA_R_16BF, k, &zero, c, CUDA_R_32F, n, CUBLAS_COMPUTE_32F,
                            CUBLAS_GEMM_DEFAULT));
}
