// Beyond the book: CSR with the same number of entries for every block, however long or short the
// rows are. The bulk of a long row is left to a kernel that finds x in its SM's L1 cache.
#include "reduce.cuh"
#include "solution.h"
#include "utils.cuh"
#include "workspace.h"

// A warp's vectorized load is one chunk of entries, and a block's loads are one tile.
enum { THREADS = 256, VECTORS = 2, CHUNK = 32 * 4, TILE = THREADS * VECTORS * 4 };
enum { ROWS_EACH = 4 };  // For each thread of find_rows.
enum { SHORT_ROW = 32 }; // One lane adds up so many products. The whole warp adds up more.
enum { LONG_ROW = 512 }; // The whole chunks in a row of so many entries are its bulk.

enum { STRIP_THREADS = 1024, STRIP_COLUMNS = 32768 };         // 128 KiB of x, which fits in L1.
enum { TEAM = 8, TEAM_SHARE = 8, PIECE = TEAM * TEAM_SHARE }; // TEAM lanes take a piece of a row.

// A long row is listed once for each of its parts, and a part has one piece in every strip of x.
struct __align__(16) Part {
    int row, begin, length, number;
};

// The pointers are null if the matrix has no long rows.
struct LongRows {
    Part *parts;
    int *count;
    bool *is_bulk; // For each chunk.
    int strips;
};

static __device__ int parts_of(int length, int strips) {
    return (length - 1) / (strips * PIECE) + 1;
}

static __device__ void list_long_row(LongRows list, int row, unsigned begin, unsigned end) {
    int parts = parts_of((int)(end - begin), list.strips);
    int slot = atomicAdd(list.count, parts);
    for (int k = 0; k < parts; k++) list.parts[slot + k] = {row, (int)begin, (int)(end - begin), k};
    for (unsigned chunk = (begin + CHUNK - 1) / CHUNK; chunk < end / CHUNK; chunk++) {
        list.is_bulk[chunk] = true;
    }
}

// Finds the row that each tile starts in. Several blocks will add to such a row, so it is cleared.
__global__ void find_rows(Csr a, int *first_rows, int tiles, float *y, LongRows long_rows) {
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
        int row = (int)(first + k * THREADS);
        for (unsigned tile = max((begin[k] + TILE - 1) / TILE, 1u); tile * TILE < end[k]; tile++) {
            first_rows[tile] = row;
            y[row] = 0.0f;
        }
        if (end[k] - begin[k] >= LONG_ROW) list_long_row(long_rows, row, begin[k], end[k]);
    }
}

// Four elements from `first` on, of which those from `end` on are `filler`. The matrix is read only
// once: __ldcs marks it as the first to leave the caches, so that x stays.
template <typename Vector, typename Element>
static __device__ Vector load_four(const Element *array, unsigned first, unsigned end,
                                   Element filler) {
    if (first + 4 <= end) return __ldcs((const Vector *)&array[first]);
    return {first < end ? array[first] : filler, first + 1 < end ? array[first + 1] : filler,
            first + 2 < end ? array[first + 2] : filler, filler};
}

static __device__ float times_x(float value, int column, const float *__restrict__ x) {
    return value * (column >= 0 ? x[column] : 0.0f);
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
__global__ void __launch_bounds__(THREADS, blocks_that_fit(THREADS, 8))
    multiply_tiles(Csr a, unsigned nonzeros, const int *__restrict__ first_rows,
                   const bool *__restrict__ is_bulk, const float *__restrict__ x, float *y) {
    __shared__ float4 products[VECTORS * THREADS];
    unsigned t = threadIdx.x;
    int tile_start = (int)blockIdx.x * TILE;
    unsigned first_row = first_rows[blockIdx.x];
    unsigned next_row = first_rows[blockIdx.x + 1];
    unsigned limit[VECTORS]; // 0 for a chunk that is not this kernel's.
#pragma unroll
    for (int k = 0; k < VECTORS; k++) {
        limit[k] = is_bulk && is_bulk[tile_start / CHUNK + (k * THREADS + t) / 32] ? 0 : nonzeros;
    }
    int4 columns[VECTORS];
    float4 values[VECTORS];
#pragma unroll
    for (int k = 0; k < VECTORS; k++) {
        unsigned first = tile_start + 4 * (k * THREADS + t);
        columns[k] = load_four<int4>(a.column, first, limit[k], -1);
        values[k] = load_four<float4>(a.value, first, limit[k], 0.0f);
    }

    // The bounds of a thread's first row are loaded while the matrix is on its way.
    unsigned end_row = min(next_row + 1, (unsigned)a.rows);
    int begin = a.row_start[min(first_row + t, end_row)] - tile_start;
    int end = a.row_start[min(first_row + t + 1, end_row)] - tile_start;
#pragma unroll
    for (int k = 0; k < VECTORS; k++) {
        products[k * THREADS + t] = {
            times_x(values[k].x, columns[k].x, x), times_x(values[k].y, columns[k].y, x),
            times_x(values[k].z, columns[k].z, x), times_x(values[k].w, columns[k].w, x)};
    }
    __syncthreads();

    for (unsigned row = first_row + t; row - t % 32 < end_row; row += THREADS) {
        if (row >= first_row + THREADS) {
            begin = a.row_start[min(row, end_row)] - tile_start;
            end = a.row_start[min(row + 1, end_row)] - tile_start;
        }
        float sum = sum_ranges((float *)products, min(max(begin, 0), TILE), min(end, TILE));
        if (row >= end_row) continue;
        if (row == first_row || row == next_row) {
            atomicAdd(&y[row], sum);
        } else {
            y[row] = sum;
        }
    }
}

// A block takes the same fraction of every long row: the first strip, or the second, and so on.
// Where columns are sorted and evenly spread, it reads only one strip of x, and finds that in L1.
// For any other matrix it is slower, and just as right.
__global__ void __launch_bounds__(STRIP_THREADS)
    multiply_long_rows(Csr a, const float *__restrict__ x, float *y, LongRows rows) {
    const unsigned per_warp = 32 / TEAM;
    const unsigned stride = gridDim.y * (STRIP_THREADS / TEAM);
    unsigned warp = threadIdx.x / 32 * gridDim.y + blockIdx.y; // Among the warps of this strip.
    unsigned strip = blockIdx.x;
    unsigned count = *rows.count;
    for (unsigned first = warp * per_warp; first < count; first += stride) {
        unsigned i = first + threadIdx.x % 32 / TEAM;
        Part part = i < count ? rows.parts[i] : Part{};
        unsigned parts = parts_of(part.length, rows.strips);
        size_t piece = strip * parts + part.number;
        unsigned begin = part.begin + piece * part.length / (parts * rows.strips);
        unsigned end = part.begin + (piece + 1) * part.length / (parts * rows.strips);
        begin = max(begin, ((unsigned)part.begin + CHUNK - 1) / CHUNK * CHUNK);
        end = min(end, (unsigned)(part.begin + part.length) / CHUNK * CHUNK);

        int columns[TEAM_SHARE];
        float values[TEAM_SHARE];
#pragma unroll
        for (int k = 0; k < TEAM_SHARE; k++) {
            unsigned entry = begin + k * TEAM + threadIdx.x % TEAM;
            columns[k] = entry < end ? __ldcs(&a.column[entry]) : -1;
            values[k] = entry < end ? __ldcs(&a.value[entry]) : 0.0f;
        }
        float sum = 0.0f;
#pragma unroll
        for (int k = 0; k < TEAM_SHARE; k++) sum += times_x(values[k], columns[k], x);
        sum = warp_sum(sum, TEAM);
        if (begin < end && threadIdx.x % TEAM == 0) atomicAdd(&y[part.row], sum);
    }
}

// One block for each SM: as many strips along x as the vector needs, and the rest along y.
static dim3 strip_grid(int columns) {
    int sms = device_attribute(cudaDevAttrMultiProcessorCount);
    int sharers = max(sms / (int)ceil_div(columns, STRIP_COLUMNS), 1);
    return dim3(sms / sharers, sharers);
}

void spmv_tuned(const Matrix *a, const float *x, float *y, int /*block*/) {
    if (a->rows == 0) return;
    bool has_long_rows = a->longest_row >= LONG_ROW;
    dim3 strips = has_long_rows ? strip_grid(a->columns) : dim3(1);
    int tiles = max((int)ceil_div(a->nonzeros, TILE), 1);
    size_t most_parts = a->nonzeros / LONG_ROW + a->nonzeros / (strips.x * PIECE);
    size_t cleared = sizeof(int) + (size_t)tiles * (TILE / CHUNK); // The count, and is_bulk.
    Part *parts =
        (Part *)tuned_workspace(most_parts * sizeof(Part) + (tiles + 1) * sizeof(int) + cleared);
    int *first_rows = (int *)(parts + most_parts);
    int *count = first_rows + tiles + 1;
    LongRows long_rows = {};
    if (has_long_rows) {
        long_rows = {parts, count, (bool *)(count + 1), (int)strips.x};
        CHECK_CUDA(cudaMemsetAsync(count, 0, cleared));
    }
    find_rows<<<ceil_div(a->rows, THREADS * ROWS_EACH), THREADS>>>(a->csr, first_rows, tiles, y,
                                                                   long_rows);
    multiply_tiles<<<tiles, THREADS>>>(a->csr, a->nonzeros, first_rows, long_rows.is_bulk, x, y);
    if (has_long_rows) multiply_long_rows<<<strips, STRIP_THREADS>>>(a->csr, x, y, long_rows);
    CHECK_LAST_CUDA_ERROR();
}
