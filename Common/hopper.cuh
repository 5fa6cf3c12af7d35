// Hopper's instructions, one to a function. Shared memory is named by its 32-bit address.
// They need CUDA 12 and sm_90a, for which an exercise's hopper.cu is built.
#pragma once

#include "utils.cuh"

#include <cuda.h>
#include <cudaTypedefs.h>
#include <stdint.h>

// A tensor map: what TMA, the Tensor Memory Accelerator, must know of a matrix, or of `planes` that
// follow each other. A box is the tile that one copy moves. Its rows have 128 bytes, and are
// swizzled.
inline CUtensorMap map_of(const void *matrix, CUtensorMapDataType type, int rows, int columns,
                          int pitch, int box_rows, int planes = 0) {
    // The function is the NVIDIA driver's. Asking the runtime for it saves linking with libcuda.
    static void *encode;
#if CUDART_VERSION >= 12050
    if (!encode)
        CHECK_CUDA(cudaGetDriverEntryPointByVersion("cuTensorMapEncodeTiled", &encode, 12000, 0));
#else
    if (!encode) CHECK_CUDA(cudaGetDriverEntryPoint("cuTensorMapEncodeTiled", &encode, 0));
#endif
    cuuint32_t element_bytes = type == CU_TENSOR_MAP_DATA_TYPE_FLOAT32 ? 4 : 2;
    cuuint64_t sizes[] = {(cuuint64_t)columns, (cuuint64_t)rows, (cuuint64_t)planes};
    cuuint64_t row_bytes = (cuuint64_t)pitch * element_bytes;
    cuuint64_t strides[] = {row_bytes, row_bytes * rows};
    cuuint32_t box[] = {128 / element_bytes, (cuuint32_t)box_rows, 1};
    cuuint32_t steps[] = {1, 1, 1};
    CUtensorMap map;
    CUresult result = ((PFN_cuTensorMapEncodeTiled_v12000)encode)(
        &map, type, planes ? 3 : 2, (void *)matrix, sizes, strides, box, steps,
        CU_TENSOR_MAP_INTERLEAVE_NONE, CU_TENSOR_MAP_SWIZZLE_128B,
        CU_TENSOR_MAP_L2_PROMOTION_L2_128B, CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE);
    CHECK_CUDA(result == CUDA_SUCCESS ? cudaSuccess : cudaErrorInvalidValue);
    return map;
}

__device__ inline uint32_t address(const void *shared) {
    return (uint32_t)__cvta_generic_to_shared(shared);
}

// An mbarrier's phase ends when its count of arrivals is reached and all expected bytes have come.
__device__ inline void barrier_init(uint32_t barrier, int arrivals) {
    asm volatile("mbarrier.init.shared::cta.b64 [%0], %1;" ::"r"(barrier), "r"(arrivals));
}

__device__ inline void arrive(uint32_t barrier) {
    asm volatile("mbarrier.arrive.shared::cta.b64 _, [%0];" ::"r"(barrier) : "memory");
}

__device__ inline void arrive_expecting(uint32_t barrier, int bytes) {
    asm volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(barrier), "r"(bytes)
                 : "memory");
}

// Arrives at this barrier's twin in the given block of the cluster.
__device__ inline void arrive_in_block(uint32_t barrier, int block) {
    asm volatile("{ .reg .b32 twin; mapa.shared::cluster.u32 twin, %0, %1;"
                 "mbarrier.arrive.shared::cluster.b64 _, [twin]; }" ::"r"(barrier),
                 "r"(block)
                 : "memory");
}

// Phases are told apart only by whether their number is odd. Phase -1 counts as ended.
__device__ inline void wait_for_phase(uint32_t barrier, int phase) {
    for (;;) {
        int ended = 0;
        asm volatile("{ .reg .pred p; mbarrier.try_wait.parity.shared::cta.b64 p, [%1], %2;"
                     "selp.b32 %0, 1, 0, p; }"
                     : "=r"(ended)
                     : "r"(barrier), "r"(phase & 1)
                     : "memory");
        if (ended) return;
    }
}

__device__ inline void sync_cluster(void) {
    asm volatile("barrier.cluster.arrive; barrier.cluster.wait;" ::: "memory");
}

// Makes this thread's writes to shared memory visible to TMA.
__device__ inline void fence_for_copies(void) {
    asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
}

// Starts to fetch the map itself, so that the first copy need not wait for it.
__device__ inline void prefetch_map(const CUtensorMap *map) {
    asm volatile("prefetch.tensormap [%0];" ::"l"(map));
}

// TMA moves one box of a matrix. What lies outside the matrix arrives as zeros.
__device__ inline void load_box(uint32_t to, const CUtensorMap *map, int row, int column,
                                uint32_t barrier) {
    asm volatile("cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes"
                 " [%0], [%1, {%2, %3}], [%4];" ::"r"(to),
                 "l"(map), "r"(column), "r"(row), "r"(barrier)
                 : "memory");
}

// The same, to this address and this barrier in each block of the cluster whose bit is set.
__device__ inline void multicast_box(uint32_t to, const CUtensorMap *map, int row, int column,
                                     uint32_t barrier, uint16_t blocks) {
    asm volatile("cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes"
                 ".multicast::cluster [%0], [%1, {%2, %3}], [%4], %5;" ::"r"(to),
                 "l"(map), "r"(column), "r"(row), "r"(barrier), "h"(blocks)
                 : "memory");
}

__device__ inline void store_box(const CUtensorMap *map, int row, int column, uint32_t from) {
    asm volatile("cp.async.bulk.tensor.2d.global.shared::cta.bulk_group [%0, {%1, %2}], [%3];"
                 "cp.async.bulk.commit_group;" ::"l"(map),
                 "r"(column), "r"(row), "r"(from)
                 : "memory");
}

// A load and a store for a map with planes. A box that passes the last row does not reach the next
// plane.
__device__ inline void load_box(uint32_t to, const CUtensorMap *map, int plane, int row, int column,
                                uint32_t barrier) {
    asm volatile("cp.async.bulk.tensor.3d.shared::cluster.global.mbarrier::complete_tx::bytes"
                 " [%0], [%1, {%2, %3, %4}], [%5];" ::"r"(to),
                 "l"(map), "r"(column), "r"(row), "r"(plane), "r"(barrier)
                 : "memory");
}

__device__ inline void store_box(const CUtensorMap *map, int plane, int row, int column,
                                 uint32_t from) {
    asm volatile("cp.async.bulk.tensor.3d.global.shared::cta.bulk_group [%0, {%1, %2, %3}], [%4];"
                 "cp.async.bulk.commit_group;" ::"l"(map),
                 "r"(column), "r"(row), "r"(plane), "r"(from)
                 : "memory");
}

// Waits until at most this many of the thread's stores still have to read their shared memory.
template <int PENDING>
__device__ inline void wait_for_stores(void) {
    asm volatile("cp.async.bulk.wait_group.read %0;" ::"n"(PENDING) : "memory");
}

// Where wgmma finds an operand: its address, the bytes from one box of 64 columns to the next, the
// 1,024 bytes from 8 rows to the next 8, and that rows of 128 bytes are swizzled.
__device__ inline uint64_t describe(uint32_t address, uint64_t box_bytes) {
    return (address & 0x3ffff) >> 4 | box_bytes >> 4 << 16 | 1024ull >> 4 << 32 | 1ull << 62;
}

__device__ inline void begin_products(void) {
    asm volatile("wgmma.fence.sync.aligned;" ::: "memory");
}

__device__ inline void commit_products(void) {
    asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory");
}

template <int PENDING>
__device__ inline void wait_for_products(void) {
    asm volatile("wgmma.wait_group.sync.aligned %0;" ::"n"(PENDING) : "memory");
}

// The instruction names each of its registers.
#define SUMS_4(i) "+f"(d[i]), "+f"(d[(i) + 1]), "+f"(d[(i) + 2]), "+f"(d[(i) + 3])
#define SUMS_16(i) SUMS_4(i), SUMS_4((i) + 4), SUMS_4((i) + 8), SUMS_4((i) + 12)
#define SUMS_64(i) SUMS_16(i), SUMS_16((i) + 16), SUMS_16((i) + 32), SUMS_16((i) + 48)
#define TEN(t)                                                                                     \
    "%" #t "0,%" #t "1,%" #t "2,%" #t "3,%" #t "4,%" #t "5,%" #t "6,%" #t "7,%" #t "8,%" #t "9,"

// Four warps start a product of 64x16 by 16x256, added to the accumulators `d` or replacing them.
// The last four numbers say that neither operand is negated, and that only B's rows run across the
// sum.
__device__ inline void start_product(float *d, uint64_t a, uint64_t b, int adds) {
    // clang-format off
    asm volatile("{ .reg .pred p; setp.ne.b32 p, %130, 0;"
                 "wgmma.mma_async.sync.aligned.m64n256k16.f32.bf16.bf16 {"
                 TEN() TEN(1) TEN(2) TEN(3) TEN(4) TEN(5) TEN(6) TEN(7) TEN(8) TEN(9) TEN(10) TEN(11)
                 "%120,%121,%122,%123,%124,%125,%126,%127}, %128, %129, p, 1, 1, 0, 1; }"
                 : SUMS_64(0), SUMS_64(64) : "l"(a), "l"(b), "r"(adds));
    // clang-format on
}

// The same for 64x16 by 16xWIDTH, with each warp's 16 rows of A in its registers, laid out as for
// mma.sync. B_TRANSPOSED says that shared memory holds B's columns as its rows.
template <int WIDTH, bool B_TRANSPOSED>
__device__ inline void start_product(float *d, const uint32_t *a, uint64_t b, int adds) {
    static_assert(WIDTH == 64 || WIDTH == 128, "each width is an instruction of its own");
    // clang-format off
    if constexpr (WIDTH == 64) {
        asm volatile("{ .reg .pred p; setp.ne.b32 p, %37, 0;"
                     "wgmma.mma_async.sync.aligned.m64n64k16.f32.bf16.bf16 {"
                     TEN() TEN(1) TEN(2) "%30,%31}, {%32,%33,%34,%35}, %36, p, 1, 1, %38; }"
                     : SUMS_16(0), SUMS_16(16)
                     : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "l"(b), "r"(adds),
                       "n"(B_TRANSPOSED ? 0 : 1));
    } else {
        asm volatile("{ .reg .pred p; setp.ne.b32 p, %69, 0;"
                     "wgmma.mma_async.sync.aligned.m64n128k16.f32.bf16.bf16 {"
                     TEN() TEN(1) TEN(2) TEN(3) TEN(4) TEN(5)
                     "%60,%61,%62,%63}, {%64,%65,%66,%67}, %68, p, 1, 1, %70; }"
                     : SUMS_64(0)
                     : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "l"(b), "r"(adds),
                       "n"(B_TRANSPOSED ? 0 : 1));
    }
    // clang-format on
}

// Keeps the compiler from moving a use of the accumulators across the wait or the start next to it.
template <int COUNT>
__device__ inline void pin(float (&d)[COUNT]) {
#pragma unroll
    for (int i = 0; i < COUNT; i++) asm volatile("" : "+f"(d[i])::"memory");
}

// A group of four warps gives up registers, or waits for those that another has given up.
template <int REGISTERS>
__device__ inline void lower_registers_to(void) {
    asm volatile("setmaxnreg.dec.sync.aligned.u32 %0;" ::"n"(REGISTERS));
}

template <int REGISTERS>
__device__ inline void raise_registers_to(void) {
    asm volatile("setmaxnreg.inc.sync.aligned.u32 %0;" ::"n"(REGISTERS));
}
