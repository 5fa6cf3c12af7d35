// The tuned step on Hopper. One thread, the feeder, has TMA bring tiles of Q, K and V.
// Eight warps, the workers, have 16 queries each. They start products that run in the background,
// and do their softmax meanwhile.
#include "hopper.cuh"
#include "softmax.cuh"

constexpr int TILE = 128;                     // Queries of a block, and keys of a tile.
constexpr int STAGES = 2;                     // Tiles of K in shared memory, and of V.
constexpr int WORKERS = 8;                    // In two groups, since wgmma takes four warps.
constexpr int THREADS = (WORKERS + 4) * WARP; // The feeder has a whole group too.
constexpr int BOX = 64; // Columns in one copy: 128 bytes, the most that can be swizzled.

// TMA and wgmma both keep a row's runs of 16 bytes in an order that differs from row to row.
// That avoids bank conflicts without padding.
static __device__ int swizzled(int row, int column) {
    return column ^ (row % 8 * 8);
}

// Tiles on their way from the feeder to the workers. `use` numbers all that ever pass through.
template <int DIM, int SLOTS>
struct alignas(1024) Ring { // The swizzle repeats every 1,024 bytes.
    bf16 tiles[SLOTS][DIM / BOX][TILE][BOX];
    uint64_t filled[SLOTS], drained[SLOTS];

    __device__ void set_up() {
        for (int slot = 0; slot < SLOTS; slot++) {
            barrier_init(address(&filled[slot]), 1);
            barrier_init(address(&drained[slot]), WORKERS);
        }
    }

    __device__ void fill(unsigned use, const CUtensorMap *map, int head, int top) {
        uint32_t barrier = address(&filled[use % SLOTS]);
        wait_for_phase(address(&drained[use % SLOTS]), use / SLOTS - 1);
        arrive_expecting(barrier, sizeof tiles[0]);
        for (int box = 0; box < DIM / BOX; box++) {
            load_box(address(tiles[use % SLOTS][box]), map, head, top, box * BOX, barrier);
        }
    }

    __device__ void wait(unsigned use) {
        wait_for_phase(address(&filled[use % SLOTS]), use / SLOTS);
    }

    __device__ void release(unsigned use) {
        if (threadIdx.x % WARP == 0) arrive(address(&drained[use % SLOTS]));
    }

    __device__ const bf16 *at(unsigned use, int row, int column) const {
        return &tiles[use % SLOTS][column / BOX][row][column % BOX];
    }
};

template <int DIM>
struct Shared {
    Ring<DIM, 1> q;
    Ring<DIM, STAGES> k, v;
    bf16 out[WORKERS][DIM / BOX][SIDE][BOX];
};

struct Maps {
    CUtensorMap q, k, v, out;
};

// One tile of queries.
struct Task {
    int head, top, key_tiles;
};

// A head's tasks are numbered from both ends: last, first, last but one, and so on. Under the mask
// a block takes two neighbours at a time, a long task and a short one, so all have the same work.
// Every other head goes backwards, so that with an odd number of tasks two middle ones meet.
static __device__ bool find_task(const Attention &job, unsigned iteration, Task *task) {
    unsigned tiles = (job.tokens + TILE - 1) / TILE;
    unsigned number = job.causal ? (iteration / 2 * gridDim.x + blockIdx.x) * 2 + iteration % 2
                                 : iteration * gridDim.x + blockIdx.x;
    unsigned head = number / tiles;
    unsigned place = head % 2 ? tiles - 1 - number % tiles : number % tiles;
    unsigned tile = place % 2 ? place / 2 : tiles - 1 - place / 2;
    *task = {int(head), int(tile * TILE), int(job.causal ? tile + 1 : tiles)};
    return task->head < job.heads;
}

// The keys come from the last tile to the first, since only the last can have hidden ones.
template <int DIM>
static __device__ void feed(Shared<DIM> *shared, const Maps *maps, const Attention &job) {
    Task task;
    for (unsigned iteration = 0, use = 0; find_task(job, iteration, &task); iteration++) {
        shared->q.fill(iteration, &maps->q, task.head, task.top);
        for (int tile = task.key_tiles - 1; tile >= 0; tile--, use++) {
            shared->k.fill(use, &maps->k, task.head, tile * TILE);
            shared->v.fill(use, &maps->v, task.head, tile * TILE);
        }
    }
}

template <int DIM>
static __device__ void load_queries(uint32_t *q, Ring<DIM, 1> *ring, unsigned iteration, int warp) {
    unsigned lane = threadIdx.x % WARP;
    unsigned row = warp * SIDE + lane % 16;
    ring->wait(iteration);
#pragma unroll
    for (int d = 0; d < DIM; d += SIDE) {
        load_squares(&q[d / 4],
                     &ring->tiles[0][d / BOX][row][swizzled(row, d % BOX + lane / 16 * 8)]);
    }
    __syncwarp();
    ring->release(iteration);
}

// Starts scores = Q K'. The first of its products replaces the old scores, and the others add.
template <int DIM>
static __device__ void start_scores(float *scores, const uint32_t *q, const Ring<DIM, STAGES> &k,
                                    unsigned use) {
    begin_products();
#pragma unroll
    for (int d = 0; d < DIM; d += SIDE) {
        start_product<TILE, true>(scores, &q[d / 4], describe(address(k.at(use, 0, d)), 16), d > 0);
    }
    commit_products();
}

// Starts accumulators += weights V.
template <int DIM>
static __device__ void start_values(float *accumulators, const uint32_t *weights,
                                    const Ring<DIM, STAGES> &v, unsigned use) {
    begin_products();
#pragma unroll
    for (int key = 0; key < TILE; key += SIDE) {
        uint64_t values = describe(address(v.at(use, key, 0)), sizeof v.tiles[0][0]);
        start_product<DIM, false>(accumulators, &weights[key / 4], values, true);
    }
    commit_products();
}

// A warp's rows leave through TMA, which drops those past the end.
template <int DIM>
static __device__ void store_through_boxes(bf16 (*boxes)[SIDE][BOX], const float *accumulators,
                                           const CUtensorMap *map, int head, int top) {
    bool leads = threadIdx.x % WARP == 0;
    if (leads) wait_for_stores<0>();
    __syncwarp();
#pragma unroll
    for (int i = 0; i < DIM / 2; i += 2) {
        int row = row_of(half_of(i));
        int column = swizzled(row, column_of(i % (BOX / 2)));
        *(uint32_t *)&boxes[i / (BOX / 2)][row][column] =
            pack(accumulators[i], accumulators[i + 1]);
    }
    fence_for_copies();
    __syncwarp();
    for (int box = 0; leads && box < DIM / BOX; box++) {
        store_box(map, head, top, box * BOX, address(boxes[box]));
    }
}

// A tile's second product is put off until the next tile's first has started. It then runs during
// that tile's softmax, which needs only the first.
template <int DIM>
static __device__ void work(Shared<DIM> *shared, const Maps *maps, const Attention &job) {
    // The shuffle tells the compiler that all lanes have the same value.
    int warp = __shfl_sync(ALL_LANES, threadIdx.x / WARP, 0);
    float scores[TILE / 2] = {};
    Task task;
    for (unsigned iteration = 0, use = 0; find_task(job, iteration, &task); iteration++, use++) {
        uint32_t q[DIM / 4], weights[TILE / 4];
        float accumulators[DIM / 2] = {};
        Softmax<DIM> softmax;
        load_queries(q, &shared->q, iteration, warp);

        shared->k.wait(use);
        start_scores(scores, q, shared->k, use);
        wait_for_products<0>();
        pin(scores);
        shared->k.release(use);
        hide_keys(scores, job, task.top + warp * SIDE, (task.key_tiles - 1) * TILE);
        softmax.weigh(scores);
        round_to_operands<TILE / 2>(weights, scores);

        for (int tile = 1; tile < task.key_tiles; tile++, use++) {
            shared->k.wait(use + 1);
            shared->v.wait(use);
            start_scores(scores, q, shared->k, use + 1);
            start_values(accumulators, weights, shared->v, use);

            wait_for_products<1>(); // The scores are done, and the accumulators not yet.
            pin(scores);
            shared->k.release(use + 1);
            softmax.weigh(scores);

            wait_for_products<0>();
            pin(accumulators);
            shared->v.release(use);
            round_to_operands<TILE / 2>(weights, scores);
            softmax.rescale(accumulators);
            pin(accumulators);
        }

        shared->v.wait(use);
        start_values(accumulators, weights, shared->v, use);
        wait_for_products<0>();
        pin(accumulators);
        shared->v.release(use);
        softmax.normalize(accumulators);
        store_through_boxes<DIM>(shared->out[warp], accumulators, &maps->out, task.head,
                                 task.top + warp * SIDE);
    }
    wait_for_stores<0>();
}

// Each thread starts with 168 registers, and a worker's numbers alone take up to 192.
template <int DIM>
__global__ void __launch_bounds__(THREADS, 1)
    specialized_warps(const __grid_constant__ Maps maps, Attention job) {
    extern __shared__ __align__(1024) char memory[];
    Shared<DIM> *shared = (Shared<DIM> *)memory;
    if (threadIdx.x == 0) {
        shared->q.set_up();
        shared->k.set_up();
        shared->v.set_up();
        fence_for_copies();
    }
    __syncthreads();
    if (threadIdx.x < WORKERS * WARP) {
        raise_registers_to<240>();
        work(shared, &maps, job);
    } else {
        lower_registers_to<24>();
        if (threadIdx.x == WORKERS * WARP) feed(shared, &maps, job);
    }
}

static CUtensorMap map_of_heads(const bf16 *tensor, const Attention &job, int box_rows) {
    return map_of(tensor, CU_TENSOR_MAP_DATA_TYPE_BFLOAT16, job.tokens, job.dim, job.dim, box_rows,
                  job.heads);
}

// One block for each SM, which stays. The next task's tiles arrive while this one's rows leave.
template <int DIM>
static void launch(Attention job) {
    Maps maps = {map_of_heads(job.q, job, TILE), map_of_heads(job.k, job, TILE),
                 map_of_heads(job.v, job, TILE), map_of_heads(job.out, job, SIDE)};
    int tasks = ceil_div(job.tokens, TILE) * job.heads;
    int blocks = min(tasks, device_attribute(cudaDevAttrMultiProcessorCount));
    CHECK_CUDA(cudaFuncSetAttribute(
        specialized_warps<DIM>, cudaFuncAttributeMaxDynamicSharedMemorySize, sizeof(Shared<DIM>)));
    specialized_warps<DIM><<<blocks, THREADS, sizeof(Shared<DIM>)>>>(maps, job);
    CHECK_LAST_CUDA_ERROR();
}

void flash_on_hopper(Attention job) {
    if (job.dim == 64) launch<64>(job);
    if (job.dim == 128) launch<128>(job);
}
