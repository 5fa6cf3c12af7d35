// Atomics from many blocks, and threads and blocks that wait for each other through them.
#include "expect.h"

// Every wait gives up in the end, so that a fault here cannot hang a GPU.
enum { PATIENCE = 1 << 22 };

struct Counters {
    int sum, least, most, lock, guarded;
    unsigned wrapped, down, bits;
    unsigned long long wide;
    float real;
    double precise;
};

__global__ void count(Counters *counters) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    atomicAdd(&counters->sum, 3);
    atomicSub(&counters->sum, 1);
    atomicMin(&counters->least, -i);
    atomicMax(&counters->most, i);
    atomicInc(&counters->wrapped, 6u);
    atomicDec(&counters->down, 6u);
    atomicOr(&counters->bits, 1u << i % 20);
    atomicAdd(&counters->wide, 1ull << 33);
    atomicAdd(&counters->real, 0.5f);
    atomicAdd(&counters->precise, 0.25);
}

__global__ void take_turns(Counters *counters) {
    if (threadIdx.x % 32 != 0) return;
    int tries = 0;
    while (atomicCAS(&counters->lock, 0, 1) != 0 && ++tries < PATIENCE) {
    }
    __threadfence();
    counters->guarded++;
    __threadfence();
    atomicExch(&counters->lock, 0);
}

// Each block waits for the one after it, while keeping a value of its own in shared memory.
__global__ void wait_for_next(volatile int *flags) {
    __shared__ int own;
    if (threadIdx.x == 1) own = blockIdx.x + 1;
    __syncthreads();
    if (threadIdx.x != 0) return;
    int next = 0;
    int tries = 0;
    if (blockIdx.x + 1 < gridDim.x) {
        do next = flags[blockIdx.x + 1];
        while (next == 0 && ++tries < PATIENCE);
    }
    flags[blockIdx.x] = next + own;
}

int main(void) {
    Counters *counters = managed_zeros<Counters>(1);
    int *flags = managed_zeros<int>(4);
    count<<<50, 100>>>(counters);
    take_turns<<<4, 64>>>(counters);
    wait_for_next<<<4, 32>>>(flags);
    finish_kernels();
    EXPECT(counters->sum, 10000);
    EXPECT(counters->least, -4999);
    EXPECT(counters->most, 4999);
    EXPECT(counters->wrapped, 5000 % 7);
    EXPECT(counters->down, 7 - 5000 % 7);
    EXPECT(counters->bits, 0xfffff);
    EXPECT(counters->wide, 5000ull << 33);
    EXPECT(counters->real, 2500);
    EXPECT(counters->precise, 1250);
    EXPECT(counters->guarded, 8);
    EXPECT(flags[0], 1 + 2 + 3 + 4);
    return verdict();
}
