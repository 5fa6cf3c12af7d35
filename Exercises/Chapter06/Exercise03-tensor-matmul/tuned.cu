// Beyond the book: the path for every GPU with bfloat16, and the choice between it and Hopper's.
#include "fragments.cuh"
#include "solution.h"
#include "tuned.h"
#include "utils.cuh"
#include "workspace.h"

enum { TILE = 128, THREADS = 128 };

#ifdef HAS_BF16_FRAGMENTS
// Four warps of 4x4 fragments each: 16 products for 8 loads, where `padded-tiles` gets 8 for 6.
enum { DEPTH = 32, WARP_TILE = 4, PADDING = 8, LOADS = TILE * DEPTH / (8 * THREADS) };

struct alignas(32) Tiles {
    bf16 a[TILE][DEPTH + PADDING];
    bf16 b[DEPTH][TILE + PADDING];
};

// One thread's part of a tile of this width, in registers on its way to shared memory.
template <int WIDTH>
struct Staged {
    uint4 pieces[LOADS];

    __device__ void load_global(const uint16_t *matrix, int rows, int pitch, int top, int left) {
#pragma unroll
        for (int load = 0; load < LOADS; load++) {
            int row = top + threadIdx.x / (WIDTH / 8) + load * (8 * THREADS / WIDTH);
            int column = left + threadIdx.x % (WIDTH / 8) * 8;
            bool exists = row < rows && column < pitch;
            pieces[load] = exists ? *(const uint4 *)&matrix[(size_t)row * pitch + column] : uint4{};
        }
    }

    __device__ void store_shared(bf16 (*tile)[WIDTH + PADDING]) const {
#pragma unroll
        for (int load = 0; load < LOADS; load++) {
            int row = threadIdx.x / (WIDTH / 8) + load * (8 * THREADS / WIDTH);
            *(uint4 *)&tile[row][threadIdx.x % (WIDTH / 8) * 8] = pieces[load];
        }
    }
};

static __device__ void multiply_tiles(Sums *accumulators, const Tiles *tiles, int top, int left) {
#pragma unroll
    for (int step = 0; step < DEPTH; step += SIDE) {
        FragmentA a_parts[WARP_TILE];
        FragmentB b_parts[WARP_TILE];
#pragma unroll
        for (int i = 0; i < WARP_TILE; i++) {
            wmma::load_matrix_sync(a_parts[i], &tiles->a[top + i * SIDE][step], DEPTH + PADDING);
            wmma::load_matrix_sync(b_parts[i], &tiles->b[step][left + i * SIDE], TILE + PADDING);
        }
#pragma unroll
        for (int i = 0; i < WARP_TILE * WARP_TILE; i++) {
            wmma::mma_sync(accumulators[i], a_parts[i / WARP_TILE], b_parts[i % WARP_TILE],
                           accumulators[i]);
        }
    }
}
#endif

// Two pairs of tiles, as in register-matmul's `double-buffer`: one barrier a phase.
__global__ void __launch_bounds__(THREADS, 2) double_buffer(Product p) {
#ifdef HAS_BF16_FRAGMENTS
    __shared__ Tiles tiles[2];
    __shared__ __align__(32) float spares[THREADS / WARP][SPARE_FLOATS];
    int tiles_across = (p.n + TILE - 1) / TILE;
    int top = blockIdx.x / tiles_across * TILE;
    int left = blockIdx.x % tiles_across * TILE;
    int warp = threadIdx.x / WARP;
    int warp_top = warp / 2 * WARP_TILE * SIDE;
    int warp_left = warp % 2 * WARP_TILE * SIDE;
    bool has_work = top + warp_top < p.m && left + warp_left < p.n;

    Sums accumulators[WARP_TILE * WARP_TILE];
#pragma unroll
    for (int i = 0; i < WARP_TILE * WARP_TILE; i++) wmma::fill_fragment(accumulators[i], 0.0f);
    Staged<DEPTH> from_a;
    Staged<TILE> from_b;
    from_a.load_global(p.a, p.m, p.a_pitch, top, 0);
    from_b.load_global(p.b, p.k, p.b_pitch, 0, left);
    for (int start = 0; start < p.k; start += DEPTH) {
        Tiles *current = &tiles[start / DEPTH % 2];
        from_a.store_shared(current->a);
        from_b.store_shared(current->b);
        __syncthreads();
        from_a.load_global(p.a, p.m, p.a_pitch, top, start + DEPTH); // Zeros, after the last phase.
        from_b.load_global(p.b, p.k, p.b_pitch, start + DEPTH, left);
        if (has_work) multiply_tiles(accumulators, current, warp_top, warp_left);
    }
#pragma unroll
    for (int i = 0; i < WARP_TILE * WARP_TILE; i++) {
        store_sums(accumulators[i], p.c, p.m, p.n, top + warp_top + i / WARP_TILE * SIDE,
                   left + warp_left + i % WARP_TILE * SIDE, spares[warp]);
    }
#endif
}

// A thread writes 8 elements of the copy.
__global__ void pad_rows(const uint16_t *in, uint16_t *out, int rows, int columns, int pitch) {
    unsigned piece = blockIdx.x * blockDim.x + threadIdx.x;
    int row = piece / (pitch / 8);
    int column = piece % (pitch / 8) * 8;
    if (row >= rows) return;
    unsigned pairs[4] = {};
#pragma unroll
    for (int i = 0; i < 8; i++) {
        if (column + i < columns)
            pairs[i / 2] |= (unsigned)in[row * columns + column + i] << i % 2 * 16;
    }
    ((uint4 *)out)[piece] = make_uint4(pairs[0], pairs[1], pairs[2], pairs[3]);
}

// Long rows are padded to whole cache lines. For short ones that would take many times their
// memory.
static int pitch_for(int columns) {
    int unit = columns % 8 == 0 || columns < 512 ? 8 : 64;
    return (int)ceil_div(columns, unit) * unit;
}

// Rows that do not start at multiples of 16 bytes are copied to ones that do. That moves each
// element once, and the product then reads it dozens of times.
static Product with_aligned_rows(Product p) {
    p.a_pitch = pitch_for(p.k);
    p.b_pitch = pitch_for(p.n);
    size_t a_room = p.a_pitch == p.k ? 0 : (size_t)p.m * p.a_pitch;
    size_t b_room = p.b_pitch == p.n ? 0 : (size_t)p.k * p.b_pitch;
    uint16_t *room = (uint16_t *)tuned_workspace((a_room + b_room) * sizeof(uint16_t));
    if (a_room > 0) {
        pad_rows<<<ceil_div(a_room / 8, 256), 256>>>(p.a, room, p.m, p.k, p.a_pitch);
        p.a = room;
    }
    if (b_room > 0) {
        pad_rows<<<ceil_div(b_room / 8, 256), 256>>>(p.b, room + a_room, p.k, p.n, p.b_pitch);
        p.b = room + a_room;
    }
    return p;
}

void matmul_portable(const uint16_t *a, const uint16_t *b, float *c, int m, int n, int k,
                     int /*block*/) {
    if (m == 0 || n == 0) return;
    Product product = with_aligned_rows({a, b, c, m, n, k, 0, 0});
    double_buffer<<<ceil_div(m, TILE) * ceil_div(n, TILE), THREADS>>>(product);
    CHECK_LAST_CUDA_ERROR();
}

// The build defines WITH_HOPPER where nvcc is new enough to compile hopper.cu.
void matmul_tuned(const uint16_t *a, const uint16_t *b, float *c, int m, int n, int k, int block) {
#ifdef WITH_HOPPER
    if (m > 0 && n > 0 && k > 0 && device_attribute(cudaDevAttrComputeCapabilityMajor) == 9) {
        multiply_on_hopper(with_aligned_rows({a, b, c, m, n, k, 0, 0}));
        return;
    }
#endif
    matmul_portable(a, b, c, m, n, k, block);
}
