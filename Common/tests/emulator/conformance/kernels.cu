// Launches by function call, refused configurations, attributes and occupancy; and what a kernel
// sees: its parameters, the layout of shared memory, the heap, and the corners of printf.
#include "calls.h"
#include <initializer_list>

struct Empty {};
struct Odd {
    char bytes[3];
};
struct alignas(16) Wide {
    short value;
};
struct Row {
    int values[5];
};

__global__ void nothing() {}

__global__ void store(int *out, int value) {
    *out = value;
}

// More values are live than fit, so the kernel takes exactly its 128 registers.
__global__ void __maxnreg__(128) hungry(volatile int *memory) {
    int values[150];
#pragma unroll
    for (int i = 0; i < 150; i++) values[i] = *memory;
#pragma unroll
    for (int i = 149; i >= 0; i--) *memory = values[i];
}

__global__ void mixed(char a, double b, Odd c, Empty, short d, Wide e, bool f, float3 g,
                      __int128 h) {
    printf("mixed parameters = %d %g %d %d %d %d %g %llx\n", a, b, c.bytes[2], d, e.value, f, g.z,
           (unsigned long long)(h >> 60));
}

__device__ __noinline__ int element(const Row &row, int at) {
    return row.values[at];
}

// A write to `own` must stay in its thread, and `common` must have one address for all.
__global__ void by_value(Row own, const __grid_constant__ Row common) {
    own.values[threadIdx.x] += 100;
    __syncwarp(3);
    int same = __shfl_xor_sync(3, (uintptr_t)&common, 1) == (uintptr_t)&common;
    if (threadIdx.x != 1) return;
    printf("a written parameter = %d %d\n", element(own, 0), element(own, 1));
    printf("a grid constant = %d, one address %d\n", element(common, 4), same);
}

__device__ int offset_of(const void *shared) {
    return (int)__cvta_generic_to_shared(shared);
}

__global__ void layout(int turn) {
    __shared__ char odd[3];
    __shared__ double real;
    __shared__ __align__(64) short aligned[5];
    __shared__ char last;
    extern __shared__ char bytes[];
    extern __shared__ float4 vectors[];
    unsigned size;
    asm("mov.u32 %0, %%dynamic_smem_size;" : "=r"(size));
    int start = offset_of(odd);
    printf("shared %d = dynamic size %u, one dynamic array %d, misalignments %d %d %d\n", turn,
           size, offset_of(bytes) - offset_of(vectors) == 0, offset_of(&real) % 8,
           offset_of(aligned) % 64, offset_of(vectors) % 16);
    printf("open: shared offsets %d = %d %d %d, dynamic %d\n", turn, offset_of(&real) - start,
           offset_of(aligned) - start, offset_of(&last) - start, offset_of(bytes) - start);
}

struct Shape {
    __device__ virtual int corners() const = 0;
};
struct Square : Shape {
    __device__ int corners() const override {
        return 4;
    }
};

__device__ int *kept[64];
__device__ Shape *shape;

__global__ void allocate() {
    int *mine = kept[threadIdx.x] = new int[threadIdx.x + 1];
    for (int i = 0; mine && i <= threadIdx.x; i++) mine[i] = threadIdx.x;
    if (threadIdx.x == 0) shape = new Square;
}

__global__ void release(size_t zero) {
    int sum = 0, reused = 0;
    for (int thread = 0; thread < 64; thread++) {
        for (int i = 0; kept[thread] && i <= thread; i++) sum += kept[thread][i];
        delete[] kept[thread];
    }
    printf("the heap outlives a kernel = %d\n", sum);
    printf("a virtual call = %d\n", shape ? shape->corners() : -1);
    for (int i = 0; i < 20; i++) {
        void *volatile block = malloc(1 << 20);
        reused += block != nullptr;
        free(block);
    }
    printf("freed memory is used again = %d\n", reused);
    void *volatile none = malloc(zero), *volatile all = malloc(zero + (1ull << 40));
    printf("open: malloc of nothing is null = %d\n", none == nullptr);
    printf("malloc of a terabyte is null = %d\n", all == nullptr);
    free(all);
}

__global__ void move_bytes(char *global, int count) {
    __shared__ char shared[24];
    char local[24];
    memset(local, 0x100 + '.', count + 10);
    memcpy(local + 1, "abcdefghijklmnop", count);
    memcpy(shared + 1, local, count + 3);
    memset(shared + 4, '-', count - 11);
    memcpy(global + 3, shared + 1, count + 3);
    memcpy(global + 3, "unseen", count - 13);
    global[count + 6] = 0;
    printf("memcpy and memset through each space = %s\n", global + 3);
}

#define EIGHT(n) n, n + 1, n + 2, n + 3, n + 4, n + 5, n + 6, n + 7
#define EIGHT_FORMATS " %d %d %d %d %d %d %d %d"

__global__ void corners(const char *null, char *global) {
    printf("a line in ");
    printf("%s = %c", "pieces", 'y');
    printf("es\n");
    printf("alternate forms = %#o %#X %#g %#.0e %A\n", 8, 255, 1.0, 2.0, 0.1);
    printf("precision = [%.0d] [%8.3d] [%.0f] [%.20f] [%.3a]\n", 0, -5, 0.5, 0.1, 1.999);
    printf("padding = [%3c] [%-3c] [%08.2f] [% .1e] [%+05d]\n", 'a', 'b', -1.5, 1e100, 7);
    printf("mixed sizes = %c %lld %hd %f %d %p\n", 'a', 1LL << 40, 70000, 1.0f, 2, (void *)0xabc);
    printf("a long number = %.0f\n", 1e100);
    printf("an empty string = [%s]\n", "");
    printf("a percent sign in a string = %s\n", "%d");
    printf("32 arguments =" EIGHT_FORMATS EIGHT_FORMATS EIGHT_FORMATS EIGHT_FORMATS "\n", EIGHT(0),
           EIGHT(8), EIGHT(16), EIGHT(24));
    for (int i = 0; i <= 300; i++) global[i] = i < 300 ? 'a' + i % 26 : 0;
    printf("a long string = %s\n", global);
    printf("the result of a null format = %d\n", printf(null, 0));
}

// The guide promises none of these, so they come last, where a crash loses nothing else.
__global__ void unpromised(const char *null) {
    char format[] = "open: a format made in the kernel = %d\n", word[] = "early";
    format[sizeof format - 3] = null ? 'd' : 'x';
    printf("open: a string is copied at the call = %s\n", word);
    word[0] = 'l';
    printf("open: and again = %s\n", word);
    printf("open: a null string = %s\n", null);
    printf(format, 255);
    printf("open: a negative width = [%*d]\n", -4, 7);
    printf("open: a precision by argument = [%.*f]\n", 2, 3.14159);
    printf("open: both by argument = [%*.*f]\n", 8, 2, 3.14159);
}

__global__ void say(int number) {
    printf("flush %d = kernel\n", number);
}

static void printing() {
    char *global = nullptr, byte = 0;
    cudaEvent_t event = nullptr;
    if (cudaMalloc(&global, 512) != cudaSuccess) _exit(1);
    cudaEventCreate(&event);
    for (int number = 0; number < 3; number++) {
        say<<<1, 1>>>(number);
        cudaEventRecord(event);
        if (number == 0) TRY(cudaStreamSynchronize(nullptr));
        if (number == 1) TRY(cudaEventSynchronize(event));
        if (number == 2) TRY(cudaMemcpy(&byte, global, 1, cudaMemcpyDeviceToHost));
        cudaDeviceSynchronize();
    }
    corners<<<1, 1>>>(nullptr, global);
    AS("corners", cudaDeviceSynchronize());
    unpromised<<<1, 1>>>(nullptr);
    AS("unpromised", cudaDeviceSynchronize());
}

static cudaError_t launch_with(cudaLaunchAttributeID id, int value, dim3 grid, dim3 block) {
    cudaLaunchAttribute attribute = {};
    attribute.id = id;
    if (id == cudaLaunchAttributePriority) attribute.val.priority = value;
    if (id == cudaLaunchAttributeCooperative) attribute.val.cooperative = value;
    cudaLaunchConfig_t configuration = {grid, block, 0, nullptr, &attribute, 1};
    return cudaLaunchKernelEx(&configuration, nothing);
}

static void on_host() {}

static void doubtful() {
    cudaFuncAttributes attributes;
    int blocks = 0;
    size_t bytes = 0;
    if (cudaFree(nullptr) != cudaSuccess) _exit(1);
    RISKY(cudaLaunchKernel((const void *)nullptr, 1, 1, nullptr));
    RISKY(cudaLaunchKernel((const void *)nullptr, 0, 1, nullptr));
    RISKY(cudaLaunchKernel((const void *)on_host, 1, 1, nullptr));
    RISKY(cudaLaunchKernel((const void *)store, 1, 1, nullptr));
    RISKY(cudaFuncGetAttributes(&attributes, (const void *)nullptr));
    RISKY(cudaFuncGetAttributes(&attributes, (const void *)on_host));
    RISKY(cudaFuncGetAttributes(nullptr, nothing));
    RISKY(cudaFuncSetAttribute(nothing, (cudaFuncAttribute)0, 0));
    RISKY(cudaFuncSetCacheConfig(on_host, cudaFuncCachePreferL1));
    RISKY(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, on_host, 32, 0));
    RISKY(cudaOccupancyMaxActiveBlocksPerMultiprocessor(nullptr, nothing, 32, 0));
    RISKY(cudaOccupancyAvailableDynamicSMemPerBlock(&bytes, store, 0, 32));
    RISKY(launch_with((cudaLaunchAttributeID)999, 0, 1, 1));
}

static void configuration(dim3 grid, dim3 block, size_t bytes = 0) {
    cudaLaunchConfig_t extended = {grid, block, bytes, nullptr, nullptr, 0};
    nothing<<<grid, block, bytes>>>();
    cudaError_t chevrons = cudaGetLastError();
    cudaError_t called = cudaLaunchKernel((void *)nothing, grid, block, nullptr, bytes);
    cudaError_t configured = cudaLaunchKernelEx(&extended, nothing);
    cudaError_t together =
        cudaLaunchCooperativeKernel((void *)nothing, grid, block, nullptr, bytes);
    printf("grid %u %u %u, block %u %u %u, %zu bytes = %s, call %s, Ex %s, cooperative %s\n",
           grid.x, grid.y, grid.z, block.x, block.y, block.z, bytes, cudaGetErrorName(chevrons),
           cudaGetErrorName(called), cudaGetErrorName(configured), cudaGetErrorName(together));
    cudaGetLastError();
}

static void launches(int *out) {
    for (dim3 grid : {dim3(0), dim3(1, 0), dim3(1, 1, 0), dim3(1u << 31), dim3(1, 65536),
                      dim3(1, 1, 65536), dim3(2, 1, 2)})
        configuration(grid, 1);
    for (dim3 block : {dim3(0), dim3(1, 1, 0), dim3(1025), dim3(1, 1024), dim3(1, 1025),
                       dim3(1, 1, 65), dim3(4, 4, 64), dim3(5, 5, 41), dim3(65536, 65536)})
        configuration(1, block);
    for (size_t bytes : {49152ul, 49153ul, 1ul << 31, 1ul << 32}) configuration(1, 1, bytes);
    configuration(0, 1, 49153);

    int processors = 0, value = 0;
    cudaDeviceGetAttribute(&processors, cudaDevAttrMultiProcessorCount, 0);
    TRY(launch_with(cudaLaunchAttributeCooperative, 1, 2 * processors, 1024));
    TRY(launch_with(cudaLaunchAttributeCooperative, 1, 2 * processors + 1, 1024));
    TRY(launch_with(cudaLaunchAttributeCooperative, 0, 2 * processors + 1, 1024));
    TRY(launch_with(cudaLaunchAttributePriority, -100, 1, 1));
    TRY(launch_with(cudaLaunchAttributePriority, 100, 1, 1));
    TRY(launch_with(cudaLaunchAttributeIgnore, 0, 1, 1));
    cudaLaunchConfig_t plain = {1, 1, 0, nullptr, nullptr, 0};
    TRY(cudaLaunchKernelEx(&plain, store, out, 'A'));
    ASK(cudaMemcpy(&value, out, sizeof value, cudaMemcpyDeviceToHost), value);
    LAUNCH(hungry<<<1, 512>>>(out));
    LAUNCH(hungry<<<1, 513>>>(out));
    LAUNCH(hungry<<<1, 1025>>>(out));
    TRY(cudaDeviceSynchronize());
}

static void attributes(const char *key, const void *kernel) {
    cudaFuncAttributes found = {};
    cudaError_t error = cudaFuncGetAttributes(&found, kernel);
    line(key, "%s, registers %d, threads %d, shared %zu, PTX %d, binary %d, cache mode %d",
         cudaGetErrorName(error), found.numRegs > 0, found.maxThreadsPerBlock,
         found.sharedSizeBytes, found.ptxVersion, found.binaryVersion, found.cacheModeCA);
}

static void occupancy() {
    int blocks = 0, grid = 0, block = 0;
    size_t bytes = 0;
    attributes("attributes of store", (void *)store);
    attributes("attributes of hungry", (void *)hungry);
    attributes("open: attributes of layout", (void *)layout);
    ASK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, hungry, 96, 0), blocks);
    ASK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, hungry, 513, 0), blocks);
    ASK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, store, -1, 0), blocks);
    ASK(cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(&blocks, store, 96, 0, 1), blocks);
    ASK(cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(&blocks, store, 96, 0, 2), blocks);
    ASK(cudaOccupancyMaxPotentialBlockSize(&grid, &block, hungry), block);
    ASK(cudaOccupancyAvailableDynamicSMemPerBlock(&bytes, store, 1, 32), bytes);
    ASK(cudaOccupancyAvailableDynamicSMemPerBlock(&bytes, store, 7, 32), bytes);
    ASK(cudaOccupancyAvailableDynamicSMemPerBlock(&bytes, store, 3, 1024), bytes);
    TRY(cudaFuncSetAttribute(store, cudaFuncAttributeMaxDynamicSharedMemorySize, 232449));
    TRY(cudaFuncSetAttribute(store, cudaFuncAttributeMaxDynamicSharedMemorySize, 232448));
    ASK(cudaOccupancyAvailableDynamicSMemPerBlock(&bytes, store, 2, 32), bytes);
    for (int carveout : {-1, 0, 50}) {
        cudaFuncSetAttribute(store, cudaFuncAttributePreferredSharedMemoryCarveout, carveout);
        for (size_t size : {6272, 6273, 32329, 115712, 115713, 232448}) {
            cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, store, 32, size);
            printf("blocks of %zu bytes, carveout %d = %d\n", size, carveout, blocks);
        }
    }
    TRY(cudaFuncSetCacheConfig(store, cudaFuncCachePreferShared));
    TRY(cudaFuncSetCacheConfig(store, (cudaFuncCache)4));
}

int main() {
    resuming(doubtful);
    apart("printing", printing);
    int *out = nullptr;
    if (cudaMalloc(&out, 64) != cudaSuccess) return 1;
    launches(out);
    occupancy();
    mixed<<<1, 1>>>(-1, 2.5, {{3, 4, 5}}, {}, -6, {7}, true, {8, 9, 10}, (__int128)0xabc << 60);
    cudaDeviceSynchronize();
    by_value<<<1, 2>>>({{1, 2, 3, 4, 5}}, {{6, 7, 8, 9, 10}});
    AS("parameters", cudaDeviceSynchronize());
    for (int turn = 0; turn < 2; turn++) {
        layout<<<1, 1, turn * 1001>>>(turn);
        cudaDeviceSynchronize();
    }
    allocate<<<1, 64>>>();
    release<<<1, 1>>>(0);
    AS("heap", cudaDeviceSynchronize());
    move_bytes<<<1, 1>>>((char *)out, 13);
    AS("bytes", cudaDeviceSynchronize());
}
