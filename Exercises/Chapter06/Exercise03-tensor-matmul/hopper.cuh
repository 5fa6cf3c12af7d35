// Hopper's instructions, one to a function. Shared memory is named by its 32-bit address.
#pragma once

#include <cuda.h>
#include <stdint.h>

// An mbarrier's phase ends when its count of arrivals is reached and all expected bytes have come.
static __device__ void barrier_init(uint32_t barrier, int arrivals) {
    asm volatile("mbarrier.init.shared::cta.b64 [%0], %1;" ::"r"(barrier), "r"(arrivals));
}

static __device__ void arrive_expecting(uint32_t barrier, int bytes) {
    asm volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(barrier), "r"(bytes)
                 : "memory");
}

// Arrives at this barrier's twin in the given block of the cluster.
static __device__ void arrive_in_block(uint32_t barrier, int block) {
    asm volatile("{ .reg .b32 twin; mapa.shared::cluster.u32 twin, %0, %1;"
                 "mbarrier.arrive.shared::cluster.b64 _, [twin]; }" ::"r"(barrier),
                 "r"(block)
                 : "memory");
}

// Phases are told apart only by whether their number is odd. Phase -1 counts as ended.
static __device__ void wait_for_phase(uint32_t barrier, int phase) {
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

static __device__ void sync_cluster(void) {
    asm volatile("barrier.cluster.arrive; barrier.cluster.wait;" ::: "memory");
}

// Makes this thread's writes to shared memory visible to the copy engine.
static __device__ void fence_for_copies(void) {
    asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
}

// The copy engine (TMA) moves one box of a matrix. What lies outside the matrix arrives as zeros.
static __device__ void load_box(uint32_t to, const CUtensorMap *map, int row, int column,
                                uint32_t barrier) {
    asm volatile("cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes"
                 " [%0], [%1, {%2, %3}], [%4];" ::"r"(to),
                 "l"(map), "r"(column), "r"(row), "r"(barrier)
                 : "memory");
}

// The same, to this address and this barrier in each block of the cluster whose bit is set.
static __device__ void multicast_box(uint32_t to, const CUtensorMap *map, int row, int column,
                                     uint32_t barrier, uint16_t blocks) {
    asm volatile("cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes"
                 ".multicast::cluster [%0], [%1, {%2, %3}], [%4], %5;" ::"r"(to),
                 "l"(map), "r"(column), "r"(row), "r"(barrier), "h"(blocks)
                 : "memory");
}

static __device__ void store_box(const CUtensorMap *map, int row, int column, uint32_t from) {
    asm volatile("cp.async.bulk.tensor.2d.global.shared::cta.bulk_group [%0, {%1, %2}], [%3];"
                 "cp.async.bulk.commit_group;" ::"l"(map),
                 "r"(column), "r"(row), "r"(from)
                 : "memory");
}

// Waits until at most this many of the thread's stores still have to read their shared memory.
template <int PENDING>
static __device__ void wait_for_stores(void) {
    asm volatile("cp.async.bulk.wait_group.read %0;" ::"n"(PENDING) : "memory");
}

// Where wgmma finds a factor: its address, the bytes from one box of 64 columns to the next, the
// 1,024 bytes from 8 rows to the next 8, and that rows of 128 bytes are swizzled.
static __device__ uint64_t describe(uint32_t address, uint64_t box_bytes) {
    return (address & 0x3ffff) >> 4 | box_bytes >> 4 << 16 | 1024ull >> 4 << 32 | 1ull << 62;
}

static __device__ void begin_products(void) {
    asm volatile("wgmma.fence.sync.aligned;" ::: "memory");
}

static __device__ void commit_products(void) {
    asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory");
}

template <int PENDING>
static __device__ void wait_for_products(void) {
    asm volatile("wgmma.wait_group.sync.aligned %0;" ::"n"(PENDING) : "memory");
}

// The instruction names each of its 128 registers.
#define SUMS_4(i) "+f"(sums[i]), "+f"(sums[(i) + 1]), "+f"(sums[(i) + 2]), "+f"(sums[(i) + 3])
#define SUMS_16(i) SUMS_4(i), SUMS_4((i) + 4), SUMS_4((i) + 8), SUMS_4((i) + 12)
#define SUMS_64(i) SUMS_16(i), SUMS_16((i) + 16), SUMS_16((i) + 32), SUMS_16((i) + 48)
#define TEN(t)                                                                                     \
    "%" #t "0,%" #t "1,%" #t "2,%" #t "3,%" #t "4,%" #t "5,%" #t "6,%" #t "7,%" #t "8,%" #t "9,"

// Four warps start a product of 64x16 by 16x256, added to `sums` or replacing them. The last four
// numbers say that neither factor is negated, and that only B's rows run across the sum.
static __device__ void start_product(float *sums, uint64_t a, uint64_t b, int adds) {
    // clang-format off
    asm volatile("{ .reg .pred p; setp.ne.b32 p, %130, 0;"
                 "wgmma.mma_async.sync.aligned.m64n256k16.f32.bf16.bf16 {"
                 TEN() TEN(1) TEN(2) TEN(3) TEN(4) TEN(5) TEN(6) TEN(7) TEN(8) TEN(9) TEN(10) TEN(11)
                 "%120,%121,%122,%123,%124,%125,%126,%127}, %128, %129, p, 1, 1, 0, 1; }"
                 : SUMS_64(0), SUMS_64(64) : "l"(a), "l"(b), "r"(adds));
    // clang-format on
}

// Keeps the compiler from moving a use of the sums to before the wait for them.
static __device__ void pin(float *sums) {
    asm volatile("" : SUMS_64(0), SUMS_64(64)::"memory");
}
