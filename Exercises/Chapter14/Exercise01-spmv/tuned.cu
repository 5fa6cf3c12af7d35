// Beyond the book: CSR with the same work for every block, however long or short the rows are.
// The work is a list of items: each row's entries, and then one item for the end of that row.
#include "solution.h"
#include "utils.cuh"
#include "workspace.h"

// A tile is a little smaller than the window that its block loads, which starts at a cache line.
enum { THREADS = 256, SHARE = 6, WINDOW = THREADS * SHARE, LINE = 32, TILE = WINDOW - LINE };
enum { ROWS_EACH = 4 };
enum { LONG_ROW = 32 }; // A row with more entries in the tile is added up by a whole warp.

// Finds the row that each tile starts in. Several blocks will add to such a row, so it is cleared.
__global__ void find_first_rows(Csr a, int *first_rows, int tiles, float *y) {
    unsigned first = blockIdx.x * THREADS * ROWS_EACH + threadIdx.x;
    if (first == 0) first_rows[tiles] = a.rows;
    unsigned starts[ROWS_EACH][2];
#pragma unroll
    for (int k = 0; k < ROWS_EACH; k++) {
        unsigned row = min(first + k * THREADS, (unsigned)a.rows - 1);
        starts[k][0] = a.row_start[row];
        starts[k][1] = a.row_start[row + 1];
    }
#pragma unroll
    for (int k = 0; k < ROWS_EACH; k++) {
        unsigned row = first + k * THREADS;
        if (row >= (unsigned)a.rows) return;
        for (unsigned tile = (starts[k][0] + row + TILE - 1) / TILE;
             tile <= (starts[k][1] + row) / TILE; tile++) {
            first_rows[tile] = (int)row;
            y[row] = 0.0f;
        }
    }
}

// Each lane of the warp brings one range of the products, and gets its sum.
static __device__ float sum_ranges(const float *products, int begin, int end) {
    int lane = threadIdx.x % 32;
    bool is_long = end - begin > LONG_ROW;
    float sum = 0.0f;
    for (int i = begin; !is_long && i < end; i++) sum += products[i];

    for (unsigned owners = __ballot_sync(~0u, is_long); owners != 0; owners &= owners - 1) {
        int owner = __ffs((int)owners) - 1;
        int stop = __shfl_sync(~0u, end, owner);
        float part = 0.0f;
        for (int i = __shfl_sync(~0u, begin, owner) + lane; i < stop; i += 32) part += products[i];
        for (int distance = 16; distance > 0; distance /= 2) {
            part += __shfl_xor_sync(~0u, part, distance);
        }
        if (lane == owner) sum = part;
    }
    return sum;
}

__global__ void __launch_bounds__(THREADS, blocks_that_fit(THREADS, 8))
    multiply_tiles(Csr a, int nonzeros, const int *__restrict__ first_rows,
                   const float *__restrict__ x, float *__restrict__ y) {
    __shared__ float products[WINDOW];
    int t = threadIdx.x;
    int first_row = first_rows[blockIdx.x];
    int next_row = first_rows[blockIdx.x + 1];
    int first_entry = (int)(blockIdx.x * TILE - first_row);
    int skipped = first_entry % LINE;
    int first = first_entry - skipped;
    int count = min(skipped + TILE - (next_row - first_row), nonzeros - first);

    // The products take no notice of rows, so every load is coalesced. The matrix is read once:
    // __ldcs marks it as the first to leave the caches, and x stays.
    int columns[SHARE];
    float values[SHARE];
#pragma unroll
    for (int k = 0; k < SHARE; k++) {
        bool exists = t + k * THREADS < count;
        columns[k] = exists ? __ldcs(&a.column[first + t + k * THREADS]) : 0;
        values[k] = exists ? __ldcs(&a.value[first + t + k * THREADS]) : 0.0f;
    }
#pragma unroll
    for (int k = 0; k < SHARE; k++) {
        if (t + k * THREADS >= skipped && t + k * THREADS < count) values[k] *= x[columns[k]];
    }
#pragma unroll
    for (int k = 0; k < SHARE; k++) products[t + k * THREADS] = values[k];
    __syncthreads();

    int rows = min(next_row, a.rows - 1) - first_row + 1;
    for (int r = t; r - t % 32 < rows; r += THREADS) {
        int begin = r < rows ? max(a.row_start[first_row + r] - first, skipped) : 0;
        int end = r < rows ? min(a.row_start[first_row + r + 1] - first, count) : 0;
        float sum = sum_ranges(products, begin, end);
        if (r >= rows) continue;
        if (r == 0 || first_row + r == next_row) {
            atomicAdd(&y[first_row + r], sum);
        } else {
            y[first_row + r] = sum;
        }
    }
}

void spmv_tuned(const Matrix *a, const float *x, float *y, int /*block*/) {
    if (a->rows == 0) return;
    int tiles = (int)ceil_div((size_t)a->nonzeros + a->rows, TILE);
    int *first_rows = (int *)tuned_workspace((tiles + 1) * sizeof(int));
    find_first_rows<<<ceil_div(a->rows, THREADS * ROWS_EACH), THREADS>>>(a->csr, first_rows, tiles,
                                                                         y);
    multiply_tiles<<<tiles, THREADS>>>(a->csr, a->nonzeros, first_rows, x, y);
    CHECK_LAST_CUDA_ERROR();
}
