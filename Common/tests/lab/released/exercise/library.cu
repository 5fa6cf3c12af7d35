#include "solution.h"

#include <cublas_v2.h>

void scale_library(const float *in, float *out, size_t n, int factor, int) {
    static cublasHandle_t handle;
    if (!handle) cublasCreate(&handle);
    float alpha = (float)factor;
    cublasScopy(handle, (int)n, in, 1, out, 1);
    cublasSscal(handle, (int)n, &alpha, out, 1);
}
