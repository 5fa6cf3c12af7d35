// The tuned step on Hopper. One thread, the producer, has TMA fill a ring of stages in shared
// memory. Eight warps, the consumers, have the tensor cores multiply straight out of it.
#include "hopper.cuh"
#include "tuned.h"
#include "utils.cuh"

enum { TILE_M = 128, TILE_N = 256, DEPTH = 64, STAGES = 4, CLUSTER = 2, BAND = 8 };
enum { CONSUMERS = 8, THREADS = 32 * (CONSUMERS + 4), ACCUMULATORS = 128 };

// A box is what one copy moves. Its rows have 128 bytes, the most that can be swizzled.
enum { B_BOXES = TILE_N / 64, C_ROWS = 16, C_COLUMNS = 32, C_BUFFERS = 2 };

// Of a warp's boxes of C, HELD wait in registers, and one leaves every GAP phases of the next tile.
enum { C_BOXES = TILE_N / C_COLUMNS, BOX_VALUES = ACCUMULATORS / C_BOXES, HELD = 6, GAP = 8 };

struct Stage {
    uint16_t a[TILE_M][DEPTH];
    uint16_t b[B_BOXES][DEPTH][64];
};

struct Shared {
    Stage stages[STAGES];
    float c[CONSUMERS][C_BUFFERS][C_ROWS * C_COLUMNS];
    uint64_t filled[STAGES], drained[STAGES];
};

struct Maps {
    CUtensorMap a, b, c;
};

// A cluster's tiles lie one above the other, and so need the same B. Clusters go through C in bands
// of rows, to the right and back, so that those at work share most of A and B in the L2 cache.
static __device__ bool find_tile(const Product &p, int tile, int *top, int *left) {
    int down = (p.m + CLUSTER * TILE_M - 1) / (CLUSTER * TILE_M);
    int across = (p.n + TILE_N - 1) / TILE_N;
    int number = (blockIdx.x + tile * gridDim.x) / CLUSTER;
    if (number >= down * across) return false;
    int band = number / (BAND * across);
    int rows = min(down - band * BAND, (int)BAND);
    number %= BAND * across;
    *top = ((band * BAND + number % rows) * CLUSTER + blockIdx.x % CLUSTER) * TILE_M;
    *left = (band % 2 ? across - 1 - number / rows : number / rows) * TILE_N;
    return true;
}

// Every second tile goes backwards along K, and so starts with what is freshest in the L2 cache.
static __device__ void produce(Shared *shared, const Maps *maps, const Product &p) {
    unsigned use = 0;
    for (int tile = 0, top = 0, left = 0; find_tile(p, tile, &top, &left); tile++) {
        for (int done = 0; done < p.k; done += DEPTH, use++) {
            int start = tile % 2 ? (p.k - 1) / DEPTH * DEPTH - done : done;
            Stage *stage = &shared->stages[use % STAGES];
            uint32_t filled = address(&shared->filled[use % STAGES]);
            wait_for_phase(address(&shared->drained[use % STAGES]), use / STAGES - 1);
            arrive_expecting(filled, sizeof(Stage));
            load_box(address(stage->a), &maps->a, top, start, filled);
#pragma unroll
            for (int i = 0; i < B_BOXES / CLUSTER; i++) {
                int box = i * CLUSTER + blockIdx.x % CLUSTER;
                multicast_box(address(stage->b[box]), &maps->b, start, left + 64 * box, filled,
                              (1 << CLUSTER) - 1);
            }
        }
    }
}

// Every block of the cluster writes into this stage, so each must hear that it is free.
static __device__ void release(Shared *shared, unsigned use) {
    int block = threadIdx.x % 128;
    if (block < CLUSTER) arrive_in_block(address(&shared->drained[use % STAGES]), block);
}

// A warp has 16 rows of C. In each 8 columns, lane l has a pair in row l / 4 and one 8 rows lower.
static __device__ void store(Shared *shared, const Maps *maps, const Product &p,
                             const float *values, int box, int2 origin) {
    int lane = threadIdx.x % 32;
    float *buffer = shared->c[threadIdx.x / 32][box % C_BUFFERS];
    int left = origin.x + box * C_COLUMNS;
    if (lane == 0) wait_for_stores<C_BUFFERS - 1>();
    __syncwarp();
#pragma unroll
    for (int i = 0; i < BOX_VALUES; i += 2) {
        int row = lane / 4 + i % 4 * 4;
        int swizzled = (i / 4 * 8 + lane % 4 * 2) ^ (lane / 4 * 4);
        const float *pair = &values[box * BOX_VALUES + i];
        *(float2 *)&buffer[row * C_COLUMNS + swizzled] = {pair[0], pair[1]};
    }
    fence_for_copies();
    __syncwarp();
    if (p.n % 4 == 0) {
        if (lane == 0) store_box(&maps->c, origin.y, left, address(buffer));
        return;
    }
#pragma unroll 1
    for (int row = 0; row < C_ROWS; row++) { // TMA cannot address rows of any other length.
        if (origin.y + row >= p.m || left + lane >= p.n) break;
        p.c[(origin.y + row) * p.n + left + lane] = buffer[row * C_COLUMNS + (lane ^ row % 8 * 4)];
    }
}

// One phase, in which each warpgroup takes 64 rows of the tile. A stage is released only once the
// products of the next one have started, so that the tensor cores always have work queued.
static __device__ void multiply(Shared *shared, float *accumulators, int warp, unsigned use,
                                int done) {
    const Stage *stage = &shared->stages[use % STAGES];
    wait_for_phase(address(&shared->filled[use % STAGES]), use / STAGES);
    begin_products();
#pragma unroll
    for (int step = 0; step < DEPTH; step += 16) {
        uint64_t a = describe(address(&stage->a[warp / 4 * 64][step]), 16);
        uint64_t b = describe(address(stage->b[0][step]), sizeof stage->b[0]);
        start_product(accumulators, a, b, done + step);
    }
    commit_products();
    wait_for_products<1>();
    if (done > 0) release(shared, use - 1);
}

// All blocks finish a tile at about the same time. Were they to store it at once, the tensor cores
// would stand idle while the memory took it. So most of it leaves during the next tile.
static __device__ void consume(Shared *shared, const Maps *maps, const Product &p) {
    // The shuffle tells the compiler that all lanes have the same value.
    int warp = __shfl_sync(0xffffffffu, threadIdx.x / 32, 0);
    float accumulators[ACCUMULATORS] = {};
    float held[HELD * BOX_VALUES] = {};
    int2 origin = {}; // Of this warp's rows in the tile that was finished last.
    unsigned use = 0;
    for (int tile = 0, top = 0, left = 0; find_tile(p, tile, &top, &left); tile++) {
        multiply(shared, accumulators, warp, use++, 0);
        int done = DEPTH;
        auto multiply_up_to = [&](int end) {
#pragma unroll 1
            for (; done < end; done += DEPTH) multiply(shared, accumulators, warp, use++, done);
        };
#pragma unroll
        for (int box = 0; box < HELD && tile > 0; box++) {
            multiply_up_to(min(p.k, (box + 1) * GAP * DEPTH));
            store(shared, maps, p, held, box, origin);
        }
        multiply_up_to(p.k);
        wait_for_products<0>();
        pin(accumulators);
        release(shared, use - 1);
        origin = {left, top + warp * C_ROWS};
#pragma unroll
        for (int box = HELD; box < C_BOXES; box++) {
            store(shared, maps, p, accumulators, box, origin);
        }
#pragma unroll
        for (int i = 0; i < HELD * BOX_VALUES; i++) held[i] = accumulators[i];
    }
#pragma unroll
    for (int box = 0; box < HELD; box++) store(shared, maps, p, held, box, origin);
    wait_for_stores<0>();
}

__global__ void __cluster_dims__(CLUSTER, 1, 1) __launch_bounds__(THREADS, 1)
    specialized_warps(const __grid_constant__ Maps maps, Product p) {
    extern __shared__ __align__(1024) char memory[]; // The swizzle repeats every 1,024 bytes.
    Shared *shared = (Shared *)memory;
    if (threadIdx.x == 32 * CONSUMERS) {
        prefetch_map(&maps.a);
        prefetch_map(&maps.b);
    }
    if (threadIdx.x < STAGES) {
        barrier_init(address(&shared->filled[threadIdx.x]), 1);
        barrier_init(address(&shared->drained[threadIdx.x]), CLUSTER * CONSUMERS / 4);
        fence_for_copies();
    }
    sync_cluster();
    if (threadIdx.x < 32 * CONSUMERS) {
        raise_registers_to<240>();
        consume(shared, &maps, p);
    } else { // A whole warpgroup, since only that can give up its registers.
        lower_registers_to<24>();
        if (threadIdx.x == 32 * CONSUMERS) produce(shared, &maps, p);
    }
    sync_cluster(); // No block leaves while another may still signal to it.
}

// At most one block for each SM, which stays until C is done. Of the grids that take the fewest
// rounds it is the smallest, so every block has a tile, and the rounds are alike.
void multiply_on_hopper(Product p) {
    Maps maps = {};
    maps.a = map_of(p.a, CU_TENSOR_MAP_DATA_TYPE_BFLOAT16, p.m, p.k, p.a_pitch, TILE_M);
    maps.b = map_of(p.b, CU_TENSOR_MAP_DATA_TYPE_BFLOAT16, p.k, p.n, p.b_pitch, DEPTH);
    if (p.n % 4 == 0) maps.c = map_of(p.c, CU_TENSOR_MAP_DATA_TYPE_FLOAT32, p.m, p.n, p.n, C_ROWS);
    size_t pairs = ceil_div(p.m, CLUSTER * TILE_M) * ceil_div(p.n, TILE_N);
    size_t rounds = ceil_div(pairs, device_attribute(cudaDevAttrMultiProcessorCount) / CLUSTER);
    size_t blocks = ceil_div(pairs, rounds) * CLUSTER;
    CHECK_CUDA(cudaFuncSetAttribute(specialized_warps, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                    sizeof(Shared)));
    specialized_warps<<<blocks, THREADS, sizeof(Shared)>>>(maps, p);
    CHECK_LAST_CUDA_ERROR();
}
