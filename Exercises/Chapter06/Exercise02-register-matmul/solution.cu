// A matrix product in which a value, once in a register, serves many multiply-adds.
// An array stays in registers only if every index is a constant once the loops are unrolled, so
// each kernel takes the SIDE of its square block as a template constant.
#include "solution.h"
#include "utils.cuh"

constexpr int COARSENING = 4;  // Elements of C for each thread of `coarsened`.
constexpr int THREAD_TILE = 8; // In the later steps, a thread has 8x8 of them: its thread tile.

// What lies outside a matrix counts as 0, which adds nothing to a sum.
__device__ inline float element(const float *matrix, int rows, int columns, int row, int column) {
    return row < rows && column < columns ? matrix[row * columns + column] : 0.0f;
}

// A block computes four tiles of C that lie side by side. They need the same tile of A, so it is
// loaded once, and a value read from it serves four accumulators.
template <int SIDE>
__global__ void coarsened(const float *a, const float *b, float *c, int m, int n, int k) {
    __shared__ float a_tile[SIDE][SIDE];
    __shared__ float b_tile[SIDE][SIDE * COARSENING + SIDE]; // Padded: a warp spans rows.
    int x = threadIdx.x;
    int y = threadIdx.y;
    int row = blockIdx.y * SIDE + y;
    int column = blockIdx.x * SIDE * COARSENING + x;

    float accumulators[COARSENING] = {};
    for (int start = 0; start < k; start += SIDE) {
        a_tile[y][x] = element(a, m, k, row, start + x);
        for (int j = 0; j < COARSENING; j++) {
            b_tile[y][x + j * SIDE] = element(b, k, n, start + y, column + j * SIDE);
        }
        __syncthreads();
        for (int step = 0; step < SIDE; step++) {
            float a_value = a_tile[y][step];
            for (int j = 0; j < COARSENING; j++) {
                accumulators[j] += a_value * b_tile[step][x + j * SIDE];
            }
        }
        __syncthreads();
    }
    for (int j = 0; j < COARSENING; j++) {
        if (row < m && column + j * SIDE < n) c[row * n + column + j * SIDE] = accumulators[j];
    }
}

void matmul_coarsened(const float *a, const float *b, float *c, int m, int n, int k, dim3 block) {
    if (m == 0 || n == 0) return; // A grid of no blocks is an error.
    dim3 grid(ceil_div(n, block.x * COARSENING), ceil_div(m, block.y));
    if (block.x == 8) coarsened<8><<<grid, block>>>(a, b, c, m, n, k);
    if (block.x == 16) coarsened<16><<<grid, block>>>(a, b, c, m, n, k);
    CHECK_LAST_CUDA_ERROR();
}

__host__ __device__ constexpr int threads_of(int side) {
    return side * side;
}

// Every one of 8 values of A times every one of 8 values of B: 64 multiply-adds from 16 values.
__device__ __forceinline__ void add_outer_product(float (*accumulators)[THREAD_TILE],
                                                  const float *a_values, const float *b_values) {
#pragma unroll
    for (int i = 0; i < THREAD_TILE; i++) {
        float a_value = a_values[i];
#pragma unroll
        for (int j = 0; j < THREAD_TILE; j++) accumulators[i][j] += a_value * b_values[j];
    }
}

// Coarsening in both directions. A thread's rows and columns lie SIDE apart, so that neighbouring
// threads read neighbouring banks and write neighbouring floats.
// The bounds ask for 512 threads on an SM, which holds each to 128 registers.
template <int SIDE>
__global__ void __launch_bounds__(threads_of(SIDE), 512 / threads_of(SIDE))
    register_tile(const float *a, const float *b, float *c, int m, int n, int k) {
    constexpr int TILE = SIDE * THREAD_TILE;
    constexpr int DEPTH = SIDE / 2; // Each thread loads four elements of each tile.
    __shared__ float a_tile[TILE][DEPTH];
    __shared__ float b_tile[DEPTH][TILE];
    int x = threadIdx.x;
    int y = threadIdx.y;
    int top = blockIdx.y * TILE;
    int left = blockIdx.x * TILE;

    float accumulators[THREAD_TILE][THREAD_TILE] = {};
    for (int start = 0; start < k; start += DEPTH) {
#pragma unroll
        for (int load = 0; load < 4; load++) {
            int i = (load * SIDE + y) * SIDE + x;
            a_tile[i / DEPTH][i % DEPTH] = element(a, m, k, top + i / DEPTH, start + i % DEPTH);
            b_tile[i / TILE][i % TILE] = element(b, k, n, start + i / TILE, left + i % TILE);
        }
        __syncthreads();
#pragma unroll
        for (int step = 0; step < DEPTH; step++) {
            float a_values[THREAD_TILE];
            float b_values[THREAD_TILE];
            for (int i = 0; i < THREAD_TILE; i++) {
                a_values[i] = a_tile[y + i * SIDE][step];
                b_values[i] = b_tile[step][x + i * SIDE];
            }
            add_outer_product(accumulators, a_values, b_values);
        }
        __syncthreads();
    }
#pragma unroll
    for (int i = 0; i < THREAD_TILE; i++) {
        int row = top + y + i * SIDE;
#pragma unroll
        for (int j = 0; j < THREAD_TILE; j++) {
            int column = left + x + j * SIDE;
            if (row < m && column < n) c[row * n + column] = accumulators[i][j];
        }
    }
}

void matmul_register_tile(const float *a, const float *b, float *c, int m, int n, int k,
                          dim3 block) {
    if (m == 0 || n == 0) return;
    dim3 grid(ceil_div(n, block.x * THREAD_TILE), ceil_div(m, block.y * THREAD_TILE));
    if (block.x == 8) register_tile<8><<<grid, block>>>(a, b, c, m, n, k);
    if (block.x == 16) register_tile<16><<<grid, block>>>(a, b, c, m, n, k);
    CHECK_LAST_CUDA_ERROR();
}

// Four elements from a column that is a multiple of 4. A float4 must start at a multiple of 16
// bytes, which holds in every row only if the rows' length is a multiple of 4 too.
__device__ inline float4 load_four(const float *matrix, int rows, int columns, int row,
                                   int column) {
    if (columns % 4 == 0 && row < rows && column < columns) {
        return *(const float4 *)&matrix[row * columns + column];
    }
    return make_float4(element(matrix, rows, columns, row, column),
                       element(matrix, rows, columns, row, column + 1),
                       element(matrix, rows, columns, row, column + 2),
                       element(matrix, rows, columns, row, column + 3));
}

__device__ __forceinline__ void store_four(float *matrix, int rows, int columns, int row,
                                           int column, const float *values) {
    if (row >= rows || column >= columns) return;
    float *to = &matrix[row * columns + column];
    if (columns % 4 == 0) {
        *(float4 *)to = make_float4(values[0], values[1], values[2], values[3]);
        return;
    }
    for (int i = 0; i < 4; i++) {
        if (column + i < columns) to[i] = values[i];
    }
}

// The tiles of the last two steps. A's is transposed, so that the values which a thread needs at
// one step lie side by side. Its padding keeps the transposing stores out of each other's banks.
template <int SIDE>
struct __align__(16) Tiles {
    static constexpr int TILE = SIDE * THREAD_TILE;
    static constexpr int DEPTH = SIDE / 2;
    float a[DEPTH][TILE + 4];
    float b[DEPTH][TILE];
};

// What one thread has loaded from global memory for one phase. It waits in registers until the
// thread stores it in the tiles.
struct Staged {
    float4 a, b;
};

template <int SIDE>
__device__ __forceinline__ Staged load_global(const float *a, const float *b, int m, int n, int k,
                                              int start) {
    constexpr int TILE = Tiles<SIDE>::TILE;
    constexpr int DEPTH = Tiles<SIDE>::DEPTH;
    int i = 4 * (threadIdx.y * SIDE + threadIdx.x);
    return {load_four(a, m, k, blockIdx.y * TILE + i / DEPTH, start + i % DEPTH),
            load_four(b, k, n, start + i / TILE, blockIdx.x * TILE + i % TILE)};
}

template <int SIDE>
__device__ __forceinline__ void store_shared(Tiles<SIDE> *tiles, const Staged &staged) {
    constexpr int TILE = Tiles<SIDE>::TILE;
    constexpr int DEPTH = Tiles<SIDE>::DEPTH;
    int i = 4 * (threadIdx.y * SIDE + threadIdx.x);
    tiles->a[i % DEPTH][i / DEPTH] = staged.a.x;
    tiles->a[i % DEPTH + 1][i / DEPTH] = staged.a.y;
    tiles->a[i % DEPTH + 2][i / DEPTH] = staged.a.z;
    tiles->a[i % DEPTH + 3][i / DEPTH] = staged.a.w;
    *(float4 *)&tiles->b[i / TILE][i % TILE] = staged.b;
}

// A thread's 8 rows, like its 8 columns, are two groups of 4, half a tile apart. With one group of
// 8, neighbouring threads would read 32 bytes apart, and use only half of the banks.
template <int SIDE>
__device__ __forceinline__ void multiply_tiles(float (*accumulators)[THREAD_TILE],
                                               const Tiles<SIDE> *tiles) {
#pragma unroll
    for (int step = 0; step < Tiles<SIDE>::DEPTH; step++) {
        const float4 *a_vectors = (const float4 *)tiles->a[step];
        const float4 *b_vectors = (const float4 *)tiles->b[step];
        float4 a_values[2] = {a_vectors[threadIdx.y], a_vectors[threadIdx.y + SIDE]};
        float4 b_values[2] = {b_vectors[threadIdx.x], b_vectors[threadIdx.x + SIDE]};
        add_outer_product(accumulators, (const float *)a_values, (const float *)b_values);
    }
}

template <int SIDE>
__device__ __forceinline__ void store_thread_tile(float *c, int m, int n,
                                                  const float (*accumulators)[THREAD_TILE]) {
    constexpr int TILE = Tiles<SIDE>::TILE;
    int top = blockIdx.y * TILE + 4 * threadIdx.y;
    int left = blockIdx.x * TILE + 4 * threadIdx.x;
#pragma unroll
    for (int i = 0; i < THREAD_TILE; i++) {
        int row = top + i / 4 * (TILE / 2) + i % 4;
        store_four(c, m, n, row, left, &accumulators[i][0]);
        store_four(c, m, n, row, left + TILE / 2, &accumulators[i][4]);
    }
}

// The same bytes in a quarter of the loads, which leaves more issue slots for multiply-adds.
template <int SIDE>
__global__ void __launch_bounds__(threads_of(SIDE), 512 / threads_of(SIDE))
    vector_loads(const float *a, const float *b, float *c, int m, int n, int k) {
    __shared__ Tiles<SIDE> tiles;
    float accumulators[THREAD_TILE][THREAD_TILE] = {};
    for (int start = 0; start < k; start += Tiles<SIDE>::DEPTH) {
        store_shared(&tiles, load_global<SIDE>(a, b, m, n, k, start));
        __syncthreads();
        multiply_tiles(accumulators, &tiles);
        __syncthreads();
    }
    store_thread_tile<SIDE>(c, m, n, accumulators);
}

void matmul_vector_loads(const float *a, const float *b, float *c, int m, int n, int k,
                         dim3 block) {
    if (m == 0 || n == 0) return;
    dim3 grid(ceil_div(n, block.x * THREAD_TILE), ceil_div(m, block.y * THREAD_TILE));
    if (block.x == 8) vector_loads<8><<<grid, block>>>(a, b, c, m, n, k);
    if (block.x == 16) vector_loads<16><<<grid, block>>>(a, b, c, m, n, k);
    CHECK_LAST_CUDA_ERROR();
}

// A thread stalls when it uses a loaded value, not when it asks for it. So it asks for the next
// phase's values, computes this phase, and only then stores them. They go to the other pair of
// tiles, which nobody is reading, so one barrier a phase is enough.
template <int SIDE>
__global__ void __launch_bounds__(threads_of(SIDE), 512 / threads_of(SIDE))
    double_buffer(const float *a, const float *b, float *c, int m, int n, int k) {
    __shared__ Tiles<SIDE> tiles[2];
    constexpr int DEPTH = Tiles<SIDE>::DEPTH;
    float accumulators[THREAD_TILE][THREAD_TILE] = {};
    int current = 0;
    store_shared(&tiles[current], load_global<SIDE>(a, b, m, n, k, 0));
    for (int start = 0; start < k; start += DEPTH) {
        __syncthreads();
        Staged next = load_global<SIDE>(a, b, m, n, k, start + DEPTH); // Zeros, at the end.
        multiply_tiles(accumulators, &tiles[current]);
        current = 1 - current;
        store_shared(&tiles[current], next);
    }
    store_thread_tile<SIDE>(c, m, n, accumulators);
}

void matmul_double_buffer(const float *a, const float *b, float *c, int m, int n, int k,
                          dim3 block) {
    if (m == 0 || n == 0) return;
    dim3 grid(ceil_div(n, block.x * THREAD_TILE), ceil_div(m, block.y * THREAD_TILE));
    if (block.x == 8) double_buffer<8><<<grid, block>>>(a, b, c, m, n, k);
    if (block.x == 16) double_buffer<16><<<grid, block>>>(a, b, c, m, n, k);
    CHECK_LAST_CUDA_ERROR();
}
