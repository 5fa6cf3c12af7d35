// spmv: y = A x for a sparse matrix A, with `block` threads per block.
// The Matrix itself is on the host. The arrays that it points to, and x and y, are on the device.
#pragma once

// Entry i is A[row[i]][column[i]] = value[i].
typedef struct Coo {
    int entries;
    const int *row, *column;
    const float *value;
} Coo;

// Row r has the entries from row_start[r] up to, but not including, row_start[r + 1].
typedef struct Csr {
    int rows;
    const int *row_start, *column;
    const float *value;
} Csr;

// Entry k of row r is at k * rows + r. Rows are padded to `width` with zeros in column 0.
typedef struct Ell {
    int rows, width;
    const int *column;
    const float *value;
} Ell;

// The first entries of each row, and the rest, sorted by row.
typedef struct Hybrid {
    Ell head;
    Coo tail;
} Hybrid;

// The rows are ranked from the longest down, and row[t] has rank t. Its entry k is at
// diagonal_start[k] + t, if that is below diagonal_start[k + 1].
typedef struct Jds {
    int rows, diagonals;
    const int *row, *diagonal_start, *column;
    const float *value;
} Jds;

// One matrix in five formats. A step reads one of them.
typedef struct Matrix {
    int rows, columns, nonzeros;
    int longest_row; // Its number of entries.
    int serial;      // It differs from one matrix to the next, so that a step may keep a plan.
    Coo coo;
    Csr csr;
    Ell ell;
    Hybrid hybrid;
    Jds jds;
} Matrix;

#ifdef __cplusplus
extern "C" {
#endif

void spmv_coo(const Matrix *a, const float *x, float *y, int block);
void spmv_csr_thread(const Matrix *a, const float *x, float *y, int block);
void spmv_csr_warp(const Matrix *a, const float *x, float *y, int block);
void spmv_ell(const Matrix *a, const float *x, float *y, int block);
void spmv_hybrid(const Matrix *a, const float *x, float *y, int block);
void spmv_jds(const Matrix *a, const float *x, float *y, int block);
void spmv_tuned(const Matrix *a, const float *x, float *y, int block);
void spmv_library(const Matrix *a, const float *x, float *y, int block);
void spmv_mine(const Matrix *a, const float *x, float *y, int block);

#ifdef __cplusplus
}
#endif
