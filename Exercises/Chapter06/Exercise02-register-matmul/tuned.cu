// Beyond the book: a main loop with next to nothing in it but multiply-adds.
#include "solution.h"
#include "utils.cuh"
#include "workspace.h"

#include <cuda_pipeline_primitives.h>

// A thread's tile of C, a warp's lanes and a block's warps, each as rows and columns.
enum { ROWS = 8, COLUMNS = 16 };
enum { LANES_DOWN = 8, LANES_ACROSS = 32 / LANES_DOWN };
enum { WARPS_DOWN = 2, WARPS_ACROSS = 2 };
enum { TILE = 128, DEPTH = 8, STAGES = 4 };
enum { THREADS = 32 * WARPS_DOWN * WARPS_ACROSS, COPIERS = THREADS / DEPTH };

// A is transposed, so that row `step` of either tile has the values for one term of the sum.
struct alignas(16) Tiles {
    float a[DEPTH][TILE];
    float b[DEPTH][TILE];
};

// What one thread multiplies in one step: a piece of a column of A and of a row of B.
struct Operands {
    float4 a[ROWS / 4], b[COLUMNS / 4];
};

// Starts this thread's copies from global to shared memory, which pass through no register.
// COPIERS threads share a row of each tile; `a` and `b` point to this thread's first float.
static __device__ void start_copies(Tiles *tiles, const float *a, const float *b) {
    int row = threadIdx.x / COPIERS;
    int column = threadIdx.x % COPIERS * 4;
#pragma unroll
    for (int i = 0; i < TILE; i += 4 * COPIERS) {
        __pipeline_memcpy_async(&tiles->a[row][column + i], &a[i], sizeof(float4));
    }
#pragma unroll
    for (int i = 0; i < TILE; i += 4 * COPIERS) {
        __pipeline_memcpy_async(&tiles->b[row][column + i], &b[i], sizeof(float4));
    }
    __pipeline_commit();
}

// A thread's rows and columns come in groups of 4, which alternate with those of the other lanes.
static __device__ Operands read_operands(const Tiles *tiles, int step, int row, int column) {
    Operands operands;
#pragma unroll
    for (int group = 0; group < ROWS / 4; group++) {
        operands.a[group] = *(const float4 *)&tiles->a[step][row + group * 4 * LANES_DOWN];
    }
#pragma unroll
    for (int group = 0; group < COLUMNS / 4; group++) {
        operands.b[group] = *(const float4 *)&tiles->b[step][column + group * 4 * LANES_ACROSS];
    }
    return operands;
}

// Going down one column and up the next, each multiply-add shares an operand with the one before
// it, which the hardware keeps in its reuse cache instead of reading the register again.
static __device__ void add_outer_product(float (*accumulators)[COLUMNS], const Operands &operands) {
    const float *a = (const float *)operands.a;
    const float *b = (const float *)operands.b;
#pragma unroll
    for (int j = 0; j < COLUMNS; j++) {
#pragma unroll
        for (int along = 0; along < ROWS; along++) {
            int i = j % 2 ? ROWS - 1 - along : along;
            accumulators[i][j] += a[i] * b[j];
        }
    }
}

// A float4 is stored from four consecutive registers. Adding 0 copies the accumulators there, which
// leaves the compiler free to keep each in a register whose bank suits the main loop.
static __device__ void store_thread_tile(float *c, int m, int n, int top, int left,
                                         const float (*accumulators)[COLUMNS]) {
#pragma unroll
    for (int i = 0; i < ROWS; i++) {
#pragma unroll
        for (int j = 0; j < COLUMNS; j += 4) {
            int row = top + i / 4 * 4 * LANES_DOWN + i % 4;
            int column = left + j * LANES_ACROSS;
            if (row >= m || column >= n) continue;
            float *to = &c[row * n + column];
            const float *from = &accumulators[i][j];
            if (n % 4 == 0) {
                *(float4 *)to = {from[0] + 0.0f, from[1] + 0.0f, from[2] + 0.0f, from[3] + 0.0f};
                continue;
            }
#pragma unroll
            for (int each = 0; each < 4; each++) {
                if (column + each < n) to[each] = from[each];
            }
        }
    }
}

// `a` is A transposed. Both inputs have `phases` x DEPTH rows of whole tiles, so no load needs a
// bounds check.
__global__ void __launch_bounds__(THREADS, 2)
    warp_tiles(const float *a, const float *b, float *c, int m, int n, int phases) {
    __shared__ Tiles stages[STAGES];
    int warp = threadIdx.x / 32;
    int lane = threadIdx.x % 32;
    int row = warp / WARPS_ACROSS * LANES_DOWN * ROWS + lane / LANES_ACROSS * 4;
    int column = warp % WARPS_ACROSS * LANES_ACROSS * COLUMNS + lane % LANES_ACROSS * 4;
    int a_pitch = gridDim.y * TILE;
    int b_pitch = gridDim.x * TILE;
    a += threadIdx.x / COPIERS * a_pitch + blockIdx.y * TILE + threadIdx.x % COPIERS * 4;
    b += threadIdx.x / COPIERS * b_pitch + blockIdx.x * TILE + threadIdx.x % COPIERS * 4;

    // Past the end it copies the last phase again, which keeps branches out of the main loop.
    auto copy_phase = [&](int phase, Tiles *tiles) {
        start_copies(tiles, a, b);
        if (phase + 1 >= phases) return;
        a += DEPTH * a_pitch;
        b += DEPTH * b_pitch;
    };
    for (int phase = 0; phase < STAGES - 1; phase++) copy_phase(phase, &stages[phase]);
    __pipeline_wait_prior(STAGES - 2);
    __syncthreads();

    // While a step is multiplied, later phases are on their way from global memory, and the next
    // step's operands from shared memory.
    float accumulators[ROWS][COLUMNS] = {};
    int current = 0;
    int vacant = STAGES - 1;
    Operands operands = read_operands(&stages[0], 0, row, column);
#pragma unroll 1
    for (int phase = 0; phase < phases; phase++) {
        copy_phase(phase + STAGES - 1, &stages[vacant]);
#pragma unroll
        for (int step = 1; step <= DEPTH; step++) {
            if (step == DEPTH) {
                __pipeline_wait_prior(STAGES - 2); // This thread's copies for the next phase.
                __syncthreads();                   // Everybody's.
                vacant = current;
                current = current == STAGES - 1 ? 0 : current + 1;
            }
            Operands next = read_operands(&stages[current], step % DEPTH, row, column);
            add_outer_product(accumulators, operands);
            operands = next;
        }
    }
    __pipeline_wait_prior(0);
    store_thread_tile(c, m, n, blockIdx.y * TILE + row, blockIdx.x * TILE + column, accumulators);
}

enum { SQUARE = 64, PACKERS = 512 };

// Copies a matrix, or its transpose, into one of `height` x `pitch`, and fills the rest with zeros.
// A block moves one square, by corner turning.
template <bool TRANSPOSE>
__global__ void pack(const float *in, int rows, int columns, float *out, int height, int pitch) {
    __shared__ float square[SQUARE][SQUARE + 1];
    int top = blockIdx.x / (pitch / SQUARE) * SQUARE;
    int left = blockIdx.x % (pitch / SQUARE) * SQUARE;
    int x = threadIdx.x % SQUARE;
#pragma unroll
    for (int i = 0; i < SQUARE; i += PACKERS / SQUARE) {
        int y = i + threadIdx.x / SQUARE;
        int row = (TRANSPOSE ? left : top) + y;
        int column = (TRANSPOSE ? top : left) + x;
        square[y][x] = row < rows && column < columns ? in[row * columns + column] : 0.0f;
    }
    __syncthreads();
#pragma unroll
    for (int i = 0; i < SQUARE; i += PACKERS / SQUARE) {
        int y = i + threadIdx.x / SQUARE;
        float value = TRANSPOSE ? square[x][y] : square[y][x];
        if (top + y < height) out[(size_t)(top + y) * pitch + left + x] = value;
    }
}

// Packing moves each element once, and the product then uses it hundreds of times.
void matmul_tuned(const float *a, const float *b, float *c, int m, int n, int k, dim3 /*block*/) {
    if (m < TILE || n < TILE || k < DEPTH) { // Too small for one whole tile.
        matmul_double_buffer(a, b, c, m, n, k, dim3(8, 8));
        return;
    }
    dim3 grid(ceil_div(n, TILE), ceil_div(m, TILE));
    int height = (int)ceil_div(k, DEPTH) * DEPTH;
    size_t a_pitch = (size_t)grid.y * TILE;
    size_t b_pitch = n % TILE == 0 && k == height ? 0 : (size_t)grid.x * TILE; // 0: B is fine.
    float *packed_a = (float *)tuned_workspace(height * (a_pitch + b_pitch) * sizeof(float));
    float *packed_b = packed_a + height * a_pitch;
    size_t down = ceil_div(height, SQUARE);
    pack<true><<<down * a_pitch / SQUARE, PACKERS>>>(a, m, k, packed_a, height, (int)a_pitch);
    if (b_pitch > 0) {
        pack<false><<<down * b_pitch / SQUARE, PACKERS>>>(b, k, n, packed_b, height, (int)b_pitch);
    }
    warp_tiles<<<grid, THREADS>>>(packed_a, b_pitch > 0 ? packed_b : b, c, m, n, height / DEPTH);
    CHECK_LAST_CUDA_ERROR();
}
