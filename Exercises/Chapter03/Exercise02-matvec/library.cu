// The same job by cuBLAS, which chooses its own block size.
#include "blas.cuh"
#include "solution.h"

// cuBLAS reads a matrix column by column, so it sees A as n x m, and is told to transpose that.
void matvec_library(const float *a, const float *x, float *y, int m, int n, int /*block*/) {
    if (m == 0) return;
    if (n == 0) { // cuBLAS refuses rows of length 0, and a sum of no terms is 0.
        CHECK_CUDA(cudaMemsetAsync(y, 0, m * sizeof(float)));
        return;
    }
    const float one = 1.0f;
    const float zero = 0.0f;
    CHECK_BLAS(cublasSgemv(blas_handle(), CUBLAS_OP_T, n, m, &one, a, n, x, 1, &zero, y, 1));
}
