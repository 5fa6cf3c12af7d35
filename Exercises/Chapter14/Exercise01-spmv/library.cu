// The same job by cuSPARSE, on the CSR arrays. It chooses its own block size.
#include "solution.h"
#include "utils.cuh"
#include "workspace.h"

#include <cusparse.h>

#define CHECK_SPARSE(call) check_sparse((call), #call, __LINE__)

static void check_sparse(cusparseStatus_t status, const char *what, int line) {
    if (status == CUSPARSE_STATUS_SUCCESS) return;
    fprintf(stderr, "%s:%d: error: %s failed: %s\n", __FILE__, line, what,
            cusparseGetErrorString(status));
    exit(EXIT_FAILURE);
}

// What cuSPARSE knows of one matrix and its two vectors. A step's first, untimed call makes it.
static struct {
    int serial;
    cusparseHandle_t handle;
    cusparseSpMatDescr_t a;
    cusparseDnVecDescr_t x, y;
    void *workspace;
} plan;

static const float one = 1.0f;
static const float zero = 0.0f;

#if CUDART_VERSION < 11030
#define CUSPARSE_SPMV_ALG_DEFAULT CUSPARSE_MV_ALG_DEFAULT
#endif

// Sizing, preprocessing and multiplying all take these: y = 1 A x + 0 y.
#define PRODUCT                                                                                    \
    plan.handle, CUSPARSE_OPERATION_NON_TRANSPOSE, &one, plan.a, plan.x, &zero, plan.y,            \
        CUDA_R_32F, CUSPARSE_SPMV_ALG_DEFAULT

static void make_plan(const Matrix *a, const float *x, float *y) {
    if (plan.handle) {
        CHECK_SPARSE(cusparseDestroySpMat(plan.a));
        CHECK_SPARSE(cusparseDestroyDnVec(plan.x));
        CHECK_SPARSE(cusparseDestroyDnVec(plan.y));
    } else {
        CHECK_SPARSE(cusparseCreate(&plan.handle));
    }
    plan.serial = a->serial;
    CHECK_SPARSE(cusparseCreateCsr(&plan.a, a->rows, a->columns, a->nonzeros,
                                   (void *)a->csr.row_start, (void *)a->csr.column,
                                   (void *)a->csr.value, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I,
                                   CUSPARSE_INDEX_BASE_ZERO, CUDA_R_32F));
    CHECK_SPARSE(cusparseCreateDnVec(&plan.x, a->columns, (void *)x, CUDA_R_32F));
    CHECK_SPARSE(cusparseCreateDnVec(&plan.y, a->rows, y, CUDA_R_32F));

    size_t bytes = 0;
    CHECK_SPARSE(cusparseSpMV_bufferSize(PRODUCT, &bytes));
    plan.workspace = library_workspace(bytes);
#if CUDART_VERSION >= 12040
    CHECK_SPARSE(cusparseSpMV_preprocess(PRODUCT, plan.workspace));
#endif
}

void spmv_library(const Matrix *a, const float *x, float *y, int /*block*/) {
    if (a->rows == 0) return;
    if (a->nonzeros == 0) { // There are no arrays to describe, and a sum of no terms is 0.
        CHECK_CUDA(cudaMemsetAsync(y, 0, a->rows * sizeof(float)));
        return;
    }
    if (plan.serial != a->serial) make_plan(a, x, y);
    CHECK_SPARSE(cusparseSpMV(PRODUCT, plan.workspace));
}
