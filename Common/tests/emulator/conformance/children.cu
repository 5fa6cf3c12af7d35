// Launches and runtime calls from inside kernels (dynamic parallelism); needs -rdc=true. A parent
// cannot wait for a child, so results are read by tail launches or by the host.
#include "calls.h"

// Errors are numbers here, so that a line does not depend on cudaGetErrorName in a kernel.
__device__ __noinline__ void inside(const char *key, cudaError_t error) {
    printf("%s = error %d, last %d\n", key, error, cudaGetLastError());
}
__device__ __noinline__ void inside(const char *key, cudaError_t error, long long value) {
    printf("%s = error %d, last %d, value %lld\n", key, error, cudaGetLastError(),
           error == cudaSuccess ? value : 0);
}
#define INSIDE(...) inside(#__VA_ARGS__, __VA_ARGS__)
#define INSIDE_LAUNCH(...) (__VA_ARGS__, inside(#__VA_ARGS__, cudaPeekAtLastError()))
#define INSIDE_ASK(call, value)                                                                    \
    do {                                                                                           \
        cudaError_t error = call;                                                                  \
        inside(#call, error, value);                                                               \
    } while (false)

constexpr int CELLS = 64;
constexpr cudaMemcpyKind WITHIN = cudaMemcpyDeviceToDevice;

struct Large {
    char first;
    double values[400];
};

__constant__ int constant = 5;

__global__ void nothing() {}
__global__ void __launch_bounds__(64) bounded() {}

__global__ void append(int *cell, int digit) {
    *cell = *cell * 10 + digit;
}

__global__ void count(int *cell) {
    atomicAdd(cell, 1);
}

__global__ void copy(int *to, const int *from) {
    *to = *from;
}

__global__ void in_order(int *cells) {
    *cells = 1;
    for (int digit = 2; digit < 6; digit++) append<<<1, 1>>>(cells, digit);
}

// The threads of a block share its default stream.
__global__ void in_turn(int *cells) {
    for (int turn = blockDim.x - 1; turn >= 0; turn--) {
        if (threadIdx.x == turn && turn % 16 == 0) append<<<1, 1>>>(cells, turn / 16 + 1);
        __syncthreads();
    }
}

__global__ void tails(int *cells) {
    append<<<1, 1, 0, cudaStreamTailLaunch>>>(cells, 3);
    append<<<1, 1, 0, cudaStreamTailLaunch>>>(cells, 4);
    *cells = 1;
    append<<<1, 1>>>(cells, 2);
}

// A tail waits for all of its parent's other work, and for the tails of the tail before it.
__global__ void nested_tails(int *cells) {
    tails<<<1, 1, 0, cudaStreamTailLaunch>>>(cells);
    append<<<1, 1, 0, cudaStreamTailLaunch>>>(cells, 5);
}

__global__ void after_a_child_with_tails(int *cells) {
    tails<<<1, 1>>>(cells);
    append<<<1, 1>>>(cells, 6);
}

__global__ void fire_and_forget(int *cells) {
    if (threadIdx.x + blockIdx.x == 0) copy<<<1, 1, 0, cudaStreamTailLaunch>>>(cells + 1, cells);
    count<<<2, threadIdx.x + 1, 0, cudaStreamFireAndForget>>>(cells);
}

__global__ void descend(int *cells, int depth) {
    cells[0]++;
    if (depth > 1) descend<<<1, 1>>>(cells, depth - 1);
    if (depth <= 5) append<<<1, 1, 0, cudaStreamTailLaunch>>>(cells + 1, depth);
}

__global__ void branch(int *cells, int depth) {
    atomicAdd(cells, 1);
    if (depth > 0) branch<<<1, 2, 0, cudaStreamFireAndForget>>>(cells, depth - 1);
}

__global__ void geometry(int *cells, Large large, int at) {
    extern __shared__ int shared[];
    if (threadIdx.x + threadIdx.y + threadIdx.z == 0) shared[99] = constant;
    __syncthreads();
    atomicAdd(&cells[0], shared[99]);
    atomicMax(&cells[1], blockIdx.x * 100 + blockIdx.y * 10 + blockIdx.z);
    atomicMax(&cells[2], threadIdx.x * 100 + threadIdx.y * 10 + threadIdx.z);
    atomicMax(&cells[3], large.first + (int)large.values[at]);
}

// The argument changes after the launch, which has copied it.
__global__ void arguments(int *cells) {
    Large large = {3, {}};
    large.values[399] = 40;
    geometry<<<dim3(2, 3, 2), dim3(3, 2, 4), 400>>>(cells, large, 399);
    large.values[399] = 50;
    geometry<<<1, 1, 400>>>(cells + 4, large, 399);
}

__global__ void by_pointer(int *cells) {
    void (*volatile kernel)(int *, int) = append;
    kernel<<<1, 1>>>(cells, 7);
}

__global__ void streams(int *cells) {
    cudaStream_t first, second;
    cudaEvent_t event;
    INSIDE(cudaStreamCreateWithFlags(&first, cudaStreamNonBlocking));
    INSIDE(cudaStreamCreateWithFlags(&second, cudaStreamNonBlocking));
    INSIDE(cudaEventCreateWithFlags(&event, cudaEventDisableTiming));
    append<<<1, 1, 0, first>>>(cells, 1);
    append<<<1, 1, 0, first>>>(cells, 2);
    INSIDE(cudaEventRecord(event, first));
    INSIDE(cudaStreamWaitEvent(second, event, 0));
    append<<<1, 1, 0, second>>>(cells, 3);
    append<<<1, 1, 0, cudaStreamTailLaunch>>>(cells, 4);
    INSIDE(cudaEventDestroy(event));
    INSIDE(cudaStreamDestroy(first));
    INSIDE(cudaStreamDestroy(second));
}

// With CUDA 13.0, a fill from a kernel leaves zeros whatever its value, so these have no other.
__global__ void copies(int *cells) {
    const cudaPitchedPtr box = {cells + 40, 16, 16, 3};
    cells[0] = 12;
    INSIDE(cudaMemcpyAsync(cells + 1, cells, 4, WITHIN));
    append<<<1, 1>>>(cells + 1, 3);
    INSIDE(cudaMemcpyAsync(cells + 2, cells + 1, 4, cudaMemcpyDefault));
    INSIDE(cudaMemsetAsync(cells + 3, 0, 4));
    INSIDE(cudaMemcpy2DAsync(cells + 8, 16, cells, 8, 4, 2, WITHIN));
    INSIDE(cudaMemset2DAsync(cells + 24, 16, 0, 5, 3));
    INSIDE(cudaMemset3DAsync(box, 0, {5, 2, 2}));
    INSIDE(cudaMemcpyAsync(cells + 4, cells, 0, WITHIN));
    INSIDE(cudaMemsetAsync(cells + 4, 1, 0));
}

__global__ void free_later(int *cells, int *memory) {
    cells[0] = *memory;
    cells[1] = cudaFree(memory);
}

__global__ void heap(int *cells) {
    int *memory = nullptr, *other = nullptr;
    INSIDE(cudaMalloc(&other, 64 << 20));
    INSIDE_ASK(cudaMalloc(&other, 0), other == nullptr);
    INSIDE(cudaFree(nullptr));
    INSIDE_ASK(cudaMalloc(&memory, 100), (uintptr_t)memory % 16);
    if (!memory) return;
    *memory = 8;
    append<<<1, 1>>>(memory, 9);
    free_later<<<1, 1, 0, cudaStreamTailLaunch>>>(cells, memory);
}

__global__ void queries(int *) {
    int value = -1;
    size_t limit = 0;
    cudaFuncCache cache = cudaFuncCachePreferNone;
    cudaFuncAttributes attributes = {};
    INSIDE_ASK(cudaGetDevice(&value), value);
    INSIDE_ASK(cudaGetDeviceCount(&value), value > 0);
    INSIDE_ASK(cudaRuntimeGetVersion(&value), value > 0);
    INSIDE_ASK(cudaDeviceGetAttribute(&value, cudaDevAttrWarpSize, 0), value);
    INSIDE_ASK(cudaDeviceGetAttribute(&value, cudaDevAttrMaxThreadsPerBlock, 0), value);
    INSIDE_ASK(cudaDeviceGetAttribute(&value, cudaDevAttrMaxSharedMemoryPerBlock, 0), value);
    INSIDE_ASK(cudaDeviceGetAttribute(&value, cudaDevAttrComputeCapabilityMajor, 0), value);
    INSIDE_ASK(cudaDeviceGetAttribute(&value, cudaDevAttrMaxGridDimY, 0), value);
    INSIDE_ASK(cudaDeviceGetAttribute(&value, cudaDevAttrMaxRegistersPerBlock, 0), value);
    INSIDE_ASK(cudaDeviceGetLimit(&limit, cudaLimitMallocHeapSize), limit);
    INSIDE_ASK(cudaDeviceGetLimit(&limit, cudaLimitDevRuntimePendingLaunchCount), limit);
    INSIDE_ASK(cudaDeviceGetLimit(&limit, cudaLimitStackSize), limit >= 1024);
    INSIDE_ASK(cudaDeviceGetCacheConfig(&cache), cache);
    INSIDE_ASK(cudaFuncGetAttributes(&attributes, bounded), attributes.maxThreadsPerBlock);
    INSIDE_ASK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&value, nothing, 256, 0), value);
    const int codes[] = {0, 1, 2, 9, 69, 1000};
    for (int code : codes)
        printf("error %d in a kernel = %s, %s\n", code, cudaGetErrorName((cudaError_t)code),
               cudaGetErrorString((cudaError_t)code));
}

__global__ void refused_launches(int *cells) {
    INSIDE_LAUNCH(nothing<<<1, 1024>>>());
    INSIDE_LAUNCH(nothing<<<1, 1025>>>());
    INSIDE_LAUNCH(nothing<<<0, 1>>>());
    INSIDE_LAUNCH(nothing<<<1, 0>>>());
    INSIDE_LAUNCH(nothing<<<1, dim3(1, 1, 65)>>>());
    INSIDE_LAUNCH(nothing<<<dim3(1, 65536), 1>>>());
    INSIDE_LAUNCH(nothing<<<1, 1, 49152>>>());
    INSIDE_LAUNCH(nothing<<<0, 1, 0, cudaStreamTailLaunch>>>());
    count<<<1, 1025>>>(cells);
    count<<<1, 3>>>(cells);
    inside("an error outlives a success", cudaPeekAtLastError());
}

// These limits belong to one kernel, so a launch may be accepted here and fail the parent later.
__global__ void beyond_a_kernels_limits(int *) {
    INSIDE_LAUNCH(nothing<<<1, 1, 49153>>>());
    INSIDE_LAUNCH(bounded<<<1, 65>>>());
}

// Each thread has a last error of its own, and none reaches the host.
__global__ void own_errors(int *cells) {
    if (threadIdx.x == 1) nothing<<<0, 1>>>();
    __syncthreads();
    cells[threadIdx.x] = cudaPeekAtLastError();
}

__global__ void refused_calls(int *cells) {
    int value = 0;
    cudaStream_t stream;
    cudaEvent_t event;
    INSIDE(cudaStreamCreateWithFlags(&stream, cudaStreamDefault));
    INSIDE(cudaEventCreateWithFlags(&event, cudaEventDefault));
    INSIDE(cudaDeviceGetAttribute(&value, cudaDevAttrWarpSize, 99));
    INSIDE(cudaMemcpyAsync(cells + 1, cells, 4, cudaMemcpyHostToDevice));
    INSIDE(cudaMemcpy2DAsync(cells + 8, 4, cells, 8, 8, 2, WITHIN));
    if (cudaEventCreateWithFlags(&event, cudaEventDisableTiming) != cudaSuccess) return;
    INSIDE(cudaEventRecord(event, cudaStreamTailLaunch));
    INSIDE(cudaEventRecord(event, cudaStreamFireAndForget));
    INSIDE(cudaStreamWaitEvent(cudaStreamTailLaunch, event, 0));
}

// The host's next kernel, which fills the last cell, must come after every descendant.
static void run(const char *key, void (*kernel)(int *), int blocks = 1, int threads = 1) {
    if (!begin_case(key)) return;
    int seen[CELLS] = {}, *cells = on_device(seen, CELLS);
    kernel<<<blocks, threads>>>(cells);
    copy<<<1, 1>>>(cells + CELLS - 1, cells);
    cudaError_t error = cudaDeviceSynchronize();
    const char *last = cudaGetErrorName(cudaGetLastError());
    cudaMemcpy(seen, cells, sizeof seen, cudaMemcpyDeviceToHost);
    line(key, "%s, last %s, cells %d %d %d %d, next kernel saw %d, hash %08x",
         cudaGetErrorName(error), last, seen[0], seen[1], seen[2], seen[3], seen[CELLS - 1],
         hash(seen, sizeof seen));
    end_case();
}
#define RUN(...) run(#__VA_ARGS__, __VA_ARGS__)

__global__ void twenty_levels(int *cells) {
    descend<<<1, 1>>>(cells, 20);
}

__global__ void binary_tree(int *cells) {
    branch<<<1, 1>>>(cells, 6);
}

int main() {
    resuming([] {
        if (cudaFree(nullptr) != cudaSuccess) _exit(1);
        RUN(in_order);
        RUN(in_turn, 1, 64);
        RUN(tails);
        RUN(nested_tails);
        RUN(after_a_child_with_tails);
        RUN(fire_and_forget, 3, 5);
        RUN(twenty_levels);
        RUN(binary_tree);
        RUN(arguments);
        RUN(by_pointer);
        RUN(streams);
        RUN(copies);
        RUN(heap);
        RUN(queries);
        RUN(refused_launches);
        RUN(beyond_a_kernels_limits);
        RUN(own_errors, 1, 3);
        RUN(refused_calls);
    });
}
