// Beyond the book: CSR with about the same number of entries for every block, however long or short
// the rows are. The bulk of a long row is left to long_rows.cuh.
#include "long_rows.cuh"
#include "workspace.h"

// A block's vectorized loads are one tile of entries.
enum { THREADS = 128, VECTORS = 2, TILE = THREADS * VECTORS * 4, BLOCKS_PER_SM = 16 };
enum { ROWS_EACH = 4 };  // For each thread of find_rows.
enum { SHORT_ROW = 32 }; // One lane adds up so many products. The whole warp adds up more.
static_assert(TILE == 64 * CHUNK, "a tile has one word of is_bulk");

struct Tile {
    unsigned start, limit; // Its entries begin at a multiple of 4, and stop at the limit or sooner.
    unsigned first_row, next_row; // It starts in the one, and the next tile in the other.
    unsigned long long is_bulk;   // The chunks that it leaves out.
};

// Four elements from `first` on, of which those from `end` on are `filler`. The matrix is read only
// once: __ldcs marks it as the first to leave the caches, so that x stays.
template <typename Vector, typename Element>
static __device__ Vector load_four(const Element *array, unsigned first, unsigned end,
                                   Element filler) {
    if (first + 4 <= end) return __ldcs((const Vector *)&array[first]);
    return {first < end ? array[first] : filler, first + 1 < end ? array[first + 1] : filler,
            first + 2 < end ? array[first + 2] : filler, filler};
}

// Each lane of the warp brings one range of the products, and gets its sum.
static __device__ float sum_ranges(const float *products, int begin, int end) {
    int lane = threadIdx.x % 32;
    bool is_short = end <= begin + SHORT_ROW;
    float sum = 0.0f;
    for (int i = begin; is_short && i < end; i++) sum += products[i];

    for (unsigned owners = __ballot_sync(~0u, !is_short); owners != 0; owners &= owners - 1) {
        int owner = __ffs((int)owners) - 1;
        int stop = __shfl_sync(~0u, end, owner);
        float part = 0.0f;
        for (int i = __shfl_sync(~0u, begin, owner) + lane; i < stop; i += 32) part += products[i];
        part = warp_sum(part);
        if (lane == owner) sum = part;
    }
    return sum;
}

// A block forms its tile's products with no regard to rows, and then adds them up by row.
static __device__ __forceinline__ void multiply_tile(Csr a, Tile tile, bool shares_rows,
                                                     const float *__restrict__ x, float *y) {
    __shared__ float4 products[VECTORS * THREADS];
    unsigned t = threadIdx.x;
    int4 columns[VECTORS];
    float4 values[VECTORS];
#pragma unroll
    for (int k = 0; k < VECTORS; k++) {
        unsigned offset = 4 * (k * THREADS + t);
        unsigned limit = (tile.is_bulk >> (offset / CHUNK) & 1) ? 0 : tile.limit;
        columns[k] = load_four<int4>(a.column, tile.start + offset, limit, -1);
        values[k] = load_four<float4>(a.value, tile.start + offset, limit, 0.0f);
    }

    // The bounds of a thread's first row are loaded while the matrix is on its way.
    unsigned end_row = min(tile.next_row + shares_rows, (unsigned)a.rows);
    int begin = a.row_start[min(tile.first_row + t, end_row)] - (int)tile.start;
    int end = a.row_start[min(tile.first_row + t + 1, end_row)] - (int)tile.start;
#pragma unroll
    for (int k = 0; k < VECTORS; k++) {
        products[k * THREADS + t] = {
            times_x(values[k].x, columns[k].x, x), times_x(values[k].y, columns[k].y, x),
            times_x(values[k].z, columns[k].z, x), times_x(values[k].w, columns[k].w, x)};
    }
    __syncthreads();

    for (unsigned row = tile.first_row + t; row - t % 32 < end_row; row += THREADS) {
        if (row >= tile.first_row + THREADS) {
            begin = a.row_start[min(row, end_row)] - (int)tile.start;
            end = a.row_start[min(row + 1, end_row)] - (int)tile.start;
        }
        float sum = sum_ranges((float *)products, min(max(begin, 0), TILE), min(end, TILE));
        if (row >= end_row) continue;
        if (shares_rows &&
            (row == tile.first_row || row == tile.next_row || end - begin >= LONG_ROW)) {
            atomicAdd(&y[row], sum);
        } else {
            y[row] = sum;
        }
    }
}

// Where the rows are about equally long, so many whole ones nearly fill a tile.
__global__ void __launch_bounds__(THREADS, blocks_that_fit(THREADS, BLOCKS_PER_SM))
    multiply_whole_rows(Csr a, unsigned nonzeros, unsigned rows_per_tile,
                        const float *__restrict__ x, float *y) {
    unsigned first_row = blockIdx.x * rows_per_tile;
    unsigned next_row = min(first_row + rows_per_tile, (unsigned)a.rows);
    unsigned start = (unsigned)a.row_start[first_row] / 4 * 4;
    unsigned limit = min(((unsigned)a.row_start[next_row] + 3) / 4 * 4, nonzeros);
    multiply_tile(a, {start, limit, first_row, next_row, 0}, false, x, y);
}

// Finds the row that each tile starts in. Several blocks will add to such a row, or to a long one,
// so those are cleared.
__global__ void find_rows(Csr a, unsigned *first_rows, int tiles, float *y, LongRows long_rows) {
    let_next_kernel_start();
    unsigned first = blockIdx.x * THREADS * ROWS_EACH + threadIdx.x;
    if (first == 0) {
        first_rows[0] = 0;
        y[0] = 0.0f;
        first_rows[tiles] = a.rows;
    }
    unsigned begin[ROWS_EACH];
    unsigned end[ROWS_EACH];
#pragma unroll
    for (int k = 0; k < ROWS_EACH; k++) {
        begin[k] = a.row_start[min(first + k * THREADS, (unsigned)a.rows)];
        end[k] = a.row_start[min(first + k * THREADS + 1, (unsigned)a.rows)];
    }
#pragma unroll
    for (int k = 0; k < ROWS_EACH; k++) {
        unsigned row = first + k * THREADS;
        for (unsigned tile = max((begin[k] + TILE - 1) / TILE, 1u); tile * TILE < end[k]; tile++) {
            first_rows[tile] = row;
            y[row] = 0.0f;
        }
        if (end[k] - begin[k] < LONG_ROW) continue;
        y[row] = 0.0f;
        list_long_row(long_rows, row, begin[k], end[k]);
    }
}

// For any other matrix, a tile starts after every TILE entries, wherever the rows happen to end.
__global__ void __launch_bounds__(THREADS, blocks_that_fit(THREADS, BLOCKS_PER_SM))
    multiply_tiles(Csr a, unsigned nonzeros, const unsigned *first_rows,
                   const unsigned long long *is_bulk, const float *__restrict__ x, float *y) {
    unsigned tile = blockIdx.x;
    // multiply_long_rows lets this kernel start only when find_rows has ended, and both only add to
    // a long row. So after it, just one block waits, for the two to end in order.
    if (!is_bulk || tile == gridDim.x - 1) wait_for_earlier_kernels();
    unsigned long long bulk = is_bulk ? is_bulk[tile] : 0;
    multiply_tile(a, {tile * TILE, nonzeros, first_rows[tile], first_rows[tile + 1], bulk}, true, x,
                  y);
}

void spmv_tuned(const Matrix *a, const float *x, float *y, int /*block*/) {
    if (a->rows == 0) return;
    bool has_long_rows = a->longest_row >= LONG_ROW;
    int rows_per_tile = (TILE - 3) / max(a->longest_row, 1); // A tile may start 3 entries early.
    if (!has_long_rows && a->nonzeros >= 0.75 * TILE * a->rows / rows_per_tile) {
        multiply_whole_rows<<<ceil_div(a->rows, rows_per_tile), THREADS>>>(a->csr, a->nonzeros,
                                                                           rows_per_tile, x, y);
        CHECK_LAST_CUDA_ERROR();
        return;
    }

    dim3 strips = has_long_rows ? strip_grid(a->columns) : dim3(1);
    int tiles = max((int)ceil_div(a->nonzeros, TILE), 1);
    // list_long_row rounds a row's parts up by less than 2.
    size_t most_parts = 2 * (a->nonzeros / LONG_ROW) + a->nonzeros / (strips.x * PIECE);
    size_t cleared = tiles * sizeof(long long) + sizeof(int); // is_bulk, and the count.
    Part *parts =
        (Part *)tuned_workspace(most_parts * sizeof(Part) + cleared + (tiles + 1) * sizeof(int));
    auto *is_bulk = (unsigned long long *)(parts + most_parts);
    unsigned *count = (unsigned *)(is_bulk + tiles);
    unsigned *first_rows = count + 1;
    LongRows long_rows = {};
    if (has_long_rows) {
        long_rows = {parts, count, is_bulk, strips.x};
        CHECK_CUDA(cudaMemsetAsync(is_bulk, 0, cleared));
    }
    find_rows<<<ceil_div(a->rows, THREADS * ROWS_EACH), THREADS>>>(a->csr, first_rows, tiles, y,
                                                                   long_rows);
    CHECK_LAST_CUDA_ERROR();
    if (has_long_rows) {
        launch_early(multiply_long_rows, strips, STRIP_THREADS, a->csr, x, y, long_rows);
    }
    launch_early(multiply_tiles, tiles, THREADS, a->csr, a->nonzeros, first_rows, long_rows.is_bulk,
                 x, y);
}
