// One product in five formats. The format decides which thread reads which entry, and so whether
// the loads coalesce and whether the threads have equal work.
#include "solution.h"
#include "utils.cuh"

// One thread per entry: equal work and coalesced loads, whatever the rows' lengths.
// A row is shared among threads, so they add atomically, to a y that must be set beforehand.
__global__ void coo_by_entry(Coo a, const float *x, float *y) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < (size_t)a.entries) atomicAdd(&y[a.row[i]], a.value[i] * x[a.column[i]]);
}

void spmv_coo(const Matrix *a, const float *x, float *y, int block) {
    if (a->rows == 0) return;
    CHECK_CUDA(cudaMemsetAsync(y, 0, a->rows * sizeof(float)));
    if (a->nonzeros == 0) return;
    coo_by_entry<<<ceil_div(a->nonzeros, block), block>>>(a->coo, x, y);
    CHECK_LAST_CUDA_ERROR();
}

// One thread owns a row, so the sum stays in a register and needs no atomics.
// Neighbouring lanes read a whole row apart, and a warp lasts as long as its longest row.
__global__ void csr_by_thread(Csr a, const float *x, float *y) {
    size_t row = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (row >= (size_t)a.rows) return;

    int end = a.row_start[row + 1];
    float sum = 0.0f;
    for (int i = a.row_start[row]; i < end; i++) sum += a.value[i] * x[a.column[i]];
    y[row] = sum;
}

void spmv_csr_thread(const Matrix *a, const float *x, float *y, int block) {
    if (a->rows == 0) return;
    csr_by_thread<<<ceil_div(a->rows, block), block>>>(a->csr, x, y);
    CHECK_LAST_CUDA_ERROR();
}

// A warp with only one row would wait for DRAM twice and then exit. With a few neighbouring rows,
// the loads for one row bring the start of the next into the caches.
enum { ROWS_PER_WARP = 4 };

// One warp owns a row, and its lanes read neighbouring entries. In a short row most lanes add 0.
// The lanes of a warp agree on `row`, so all of them or none reach the shuffles.
__global__ void csr_by_warp(Csr a, const float *x, float *y) {
    size_t warp = ((size_t)blockIdx.x * blockDim.x + threadIdx.x) / 32;
    unsigned lane = threadIdx.x % 32;
    size_t end_row = min((warp + 1) * ROWS_PER_WARP, (size_t)a.rows);

    for (size_t row = warp * ROWS_PER_WARP; row < end_row; row++) {
        unsigned end = a.row_start[row + 1];
        float sum = 0.0f;
        for (unsigned i = a.row_start[row] + lane; i < end; i += 32) {
            sum += a.value[i] * x[a.column[i]];
        }
        for (int offset = 16; offset > 0; offset /= 2) {
            sum += __shfl_down_sync(0xffffffff, sum, offset);
        }
        if (lane == 0) y[row] = sum;
    }
}

void spmv_csr_warp(const Matrix *a, const float *x, float *y, int block) {
    if (a->rows == 0) return;
    size_t warps = ceil_div(a->rows, ROWS_PER_WARP);
    csr_by_warp<<<ceil_div(warps, block / 32), block>>>(a->csr, x, y);
    CHECK_LAST_CUDA_ERROR();
}

// One thread per row again, but entry k of every row is stored together, so the loads coalesce.
// The padding is multiplied like any entry: no lane waits for another, and all pay for the longest.
__global__ void ell_by_thread(Ell a, const float *x, float *y) {
    size_t row = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (row >= (size_t)a.rows) return;

    float sum = 0.0f;
    for (int k = 0; k < a.width; k++) {
        size_t i = (size_t)k * a.rows + row;
        sum += a.value[i] * x[a.column[i]];
    }
    y[row] = sum;
}

void spmv_ell(const Matrix *a, const float *x, float *y, int block) {
    if (a->rows == 0) return;
    ell_by_thread<<<ceil_div(a->rows, block), block>>>(a->ell, x, y);
    CHECK_LAST_CUDA_ERROR();
}

// COO whose entries are sorted by row. A segmented reduction adds up the lanes that share a row,
// and only the first of them makes an atomic. Otherwise all of a long row's atomics are serialized.
__global__ void coo_by_segment(Coo a, const float *x, float *y) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    int lane = threadIdx.x % 32;
    bool exists = i < (size_t)a.entries;
    int row = exists ? a.row[i] : -1;
    float sum = exists ? a.value[i] * x[a.column[i]] : 0.0f;

    for (int offset = 1; offset < 32; offset *= 2) {
        int other_row = __shfl_down_sync(0xffffffff, row, offset);
        float other_sum = __shfl_down_sync(0xffffffff, sum, offset);
        if (lane + offset < 32 && other_row == row) sum += other_sum;
    }
    int row_before = __shfl_up_sync(0xffffffff, row, 1);
    if (exists && (lane == 0 || row_before != row)) atomicAdd(&y[row], sum);
}

// ELL as wide as a usual row, and COO for what the long rows have beyond that.
// The first kernel sets every y, so it must come before the one that adds.
void spmv_hybrid(const Matrix *a, const float *x, float *y, int block) {
    if (a->rows == 0) return;
    ell_by_thread<<<ceil_div(a->rows, block), block>>>(a->hybrid.head, x, y);
    CHECK_LAST_CUDA_ERROR();
    if (a->hybrid.tail.entries == 0) return;
    coo_by_segment<<<ceil_div(a->hybrid.tail.entries, block), block>>>(a->hybrid.tail, x, y);
    CHECK_LAST_CUDA_ERROR();
}

// No thread takes more than one section of so many diagonals, however long its row is.
enum { SECTION = 64, BLOCKS_PER_SECTION = 128 };

// The products of one row in the section that starts at diagonal `first`. Diagonals never grow, so
// a binary search finds where the row ends. The loop then has no exit that its loads must wait for.
static __device__ float sum_section(Jds a, const float *x, int rank, int first) {
    int end = first + min(SECTION, a.diagonals - first);
    for (int low = first; low < end;) {
        int middle = low + (end - low) / 2;
        if (rank < a.diagonal_start[middle + 1] - a.diagonal_start[middle]) {
            low = middle + 1;
        } else {
            end = middle;
        }
    }
    float sum = 0.0f;
    for (int k = first; k < end; k++) {
        int i = a.diagonal_start[k] + rank;
        sum += a.value[i] * x[a.column[i]];
    }
    return sum;
}

// ELL without padding: sorted by length, the rows that have an entry k are the first few, and the
// lanes of a warp have rows of like length. One thread per row takes the first section, and sets y.
__global__ void jds_by_thread(Jds a, const float *x, float *y) {
    size_t rank = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (rank < (size_t)a.rows) y[a.row[rank]] = sum_section(a, x, (int)rank, 0);
}

// blockIdx.x chooses one of the later sections, and the blocks along y share the rows that reach
// it.
__global__ void jds_later_sections(Jds a, const float *x, float *y) {
    int first = ((int)blockIdx.x + 1) * SECTION;
    unsigned rows = a.diagonal_start[first + 1] - a.diagonal_start[first];
    unsigned stride = gridDim.y * blockDim.x;
    for (unsigned rank = blockIdx.y * blockDim.x + threadIdx.x; rank < rows; rank += stride) {
        atomicAdd(&y[a.row[rank]], sum_section(a, x, (int)rank, first));
    }
}

void spmv_jds(const Matrix *a, const float *x, float *y, int block) {
    if (a->rows == 0) return;
    size_t blocks = ceil_div(a->rows, block);
    jds_by_thread<<<blocks, block>>>(a->jds, x, y);
    CHECK_LAST_CUDA_ERROR();
    if (a->jds.diagonals <= SECTION) return;
    dim3 grid((a->jds.diagonals - 1) / SECTION, min((int)blocks, (int)BLOCKS_PER_SECTION));
    jds_later_sections<<<grid, block>>>(a->jds, x, y);
    CHECK_LAST_CUDA_ERROR();
}
