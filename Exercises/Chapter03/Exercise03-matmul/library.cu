// The same job by cuBLAS's SGEMM in full FP32, which chooses its own block size.
#include "blas.cuh"
#include "solution.h"

void matmul_library(const float *a, const float *b, float *c, int m, int n, int k, dim3 /*block*/) {
    blas_multiply(a, b, c, m, n, k);
}
