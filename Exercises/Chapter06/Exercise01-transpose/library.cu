// The same job by cuBLAS, whose geam computes alpha * op(A) + beta * B.
#include "blas.cuh"
#include "solution.h"

// cuBLAS reads matrices column by column: to it, `in` is width x height and `out` height x width.
void transpose_library(const float *in, float *out, int width, int height, dim3 /*block*/) {
    if (width == 0 || height == 0) return;
    const float one = 1.0f;
    const float zero = 0.0f;
    CHECK_BLAS(cublasSgeam(blas_handle(), CUBLAS_OP_T, CUBLAS_OP_N, height, width, &one, in, width,
                           &zero, out, height, out, height));
}
