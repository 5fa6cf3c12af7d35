// The device and its settings: the properties that compute capability 9.0 fixes, limits, flags,
// advice, the stream-ordered allocator, resets, and the names of errors.
#include "calls.h"
#include <thread>

__global__ void nothing() {}

static void field(const char *key, long long value, cudaDeviceAttr attribute) {
    int answer = -1;
    cudaError_t error = cudaDeviceGetAttribute(&answer, attribute, 0);
    line(key, "%lld, as an attribute %s, %d", value, cudaGetErrorName(error), answer);
}
#define FIELD(name, attribute) field(#name, device.name, cudaDevAttr##attribute)

static void properties() {
    cudaDeviceProp device = {};
    int value = 0;
    TRY(cudaGetDeviceProperties(&device, 0));
    FIELD(major, ComputeCapabilityMajor);
    FIELD(minor, ComputeCapabilityMinor);
    FIELD(warpSize, WarpSize);
    FIELD(maxThreadsPerBlock, MaxThreadsPerBlock);
    FIELD(maxThreadsDim[0], MaxBlockDimX);
    FIELD(maxThreadsDim[1], MaxBlockDimY);
    FIELD(maxThreadsDim[2], MaxBlockDimZ);
    FIELD(maxGridSize[0], MaxGridDimX);
    FIELD(maxGridSize[1], MaxGridDimY);
    FIELD(maxGridSize[2], MaxGridDimZ);
    FIELD(maxThreadsPerMultiProcessor, MaxThreadsPerMultiProcessor);
    FIELD(maxBlocksPerMultiProcessor, MaxBlocksPerMultiprocessor);
    FIELD(regsPerBlock, MaxRegistersPerBlock);
    FIELD(regsPerMultiprocessor, MaxRegistersPerMultiprocessor);
    FIELD(sharedMemPerBlock, MaxSharedMemoryPerBlock);
    FIELD(sharedMemPerBlockOptin, MaxSharedMemoryPerBlockOptin);
    FIELD(sharedMemPerMultiprocessor, MaxSharedMemoryPerMultiprocessor);
    FIELD(reservedSharedMemPerBlock, ReservedSharedMemoryPerBlock);
    FIELD(totalConstMem, TotalConstantMemory);
    FIELD(memPitch, MaxPitch);
    FIELD(concurrentKernels, ConcurrentKernels);
    FIELD(canMapHostMemory, CanMapHostMemory);
    FIELD(unifiedAddressing, UnifiedAddressing);
    FIELD(managedMemory, ManagedMemory);
    FIELD(concurrentManagedAccess, ConcurrentManagedAccess);
    FIELD(streamPrioritiesSupported, StreamPrioritiesSupported);
    FIELD(globalL1CacheSupported, GlobalL1CacheSupported);
    FIELD(localL1CacheSupported, LocalL1CacheSupported);
    FIELD(computePreemptionSupported, ComputePreemptionSupported);
    FIELD(cooperativeLaunch, CooperativeLaunch);
    FIELD(memoryPoolsSupported, MemoryPoolsSupported);
    ASK(cudaDeviceGetAttribute(&value, cudaDevAttrSingleToDoublePrecisionPerfRatio, 0), value);
    ASK(cudaDeviceGetAttribute(&value, cudaDevAttrMultiProcessorCount, 0),
        value == device.multiProcessorCount);
    TRY(cudaDeviceGetAttribute(&value, (cudaDeviceAttr)0, 0));
    TRY(cudaDeviceGetAttribute(&value, (cudaDeviceAttr)255, 0));
    TRY(cudaDeviceGetAttribute(&value, (cudaDeviceAttr)255, 99));
    TRY(cudaGetDeviceProperties(&device, -1));
    ASK(cudaRuntimeGetVersion(&value), value);
    device.major = 99;
    ASK(cudaChooseDevice(&value, &device), value);
    ASK(cudaDeviceCanAccessPeer(&value, 0, 0), value);
    TRY(cudaDeviceCanAccessPeer(&value, 0, 99));
    TRY(cudaDeviceEnablePeerAccess(0, 0));
    TRY(cudaDeviceEnablePeerAccess(99, 1));
    TRY(cudaDeviceDisablePeerAccess(0));
}

static size_t limit(cudaLimit which) {
    size_t value = 0;
    cudaDeviceGetLimit(&value, which);
    return value;
}
#define SET_LIMIT(which, value) ASK(cudaDeviceSetLimit(which, value), limit(which))

// A stack is reserved for every resident thread, so the sizes that can be accepted are small.
static void settings() {
    unsigned flags = 0;
    size_t size = 0;
    cudaFuncCache cache = cudaFuncCachePreferNone;
    ASK(cudaGetDeviceFlags(&flags), flags);
    TRY(cudaInitDevice(0, cudaDeviceScheduleYield, cudaInitDeviceFlagsAreValid));
    ASK(cudaGetDeviceFlags(&flags), flags);
    TRY(cudaInitDevice(0, 0xff00, 0));
    TRY(cudaInitDevice(0, 0xff00, cudaInitDeviceFlagsAreValid));
    TRY(cudaInitDevice(99, 0, 0));
    TRY(cudaSetDeviceFlags(cudaDeviceScheduleSpin | cudaDeviceScheduleYield));
    TRY(cudaSetDeviceFlags(cudaDeviceScheduleBlockingSync | cudaDeviceMapHost));
    ASK(cudaGetDeviceFlags(&flags), flags);
    SET_LIMIT(cudaLimitStackSize, 0);
    SET_LIMIT(cudaLimitStackSize, 1 << 20);
    SET_LIMIT(cudaLimitStackSize, 2049);
    SET_LIMIT(cudaLimitMallocHeapSize, 1);
    SET_LIMIT(cudaLimitMallocHeapSize, (16 << 20) + 1);
    SET_LIMIT(cudaLimitPrintfFifoSize, 32 << 20);
    SET_LIMIT(cudaLimitDevRuntimePendingLaunchCount, 1);
    SET_LIMIT(cudaLimitDevRuntimePendingLaunchCount, 3001);
    SET_LIMIT(cudaLimitDevRuntimeSyncDepth, 4);
    SHOW(limit(cudaLimitMaxL2FetchGranularity));
    SET_LIMIT(cudaLimitMaxL2FetchGranularity, 33);
    SET_LIMIT(cudaLimitMaxL2FetchGranularity, 129);
    TRY(cudaDeviceSetLimit((cudaLimit)99, 1));
    TRY(cudaDeviceGetLimit(&size, (cudaLimit)99));
    ASK(cudaDeviceGetCacheConfig(&cache), cache);
    TRY(cudaDeviceSetCacheConfig(cudaFuncCachePreferL1));
    TRY(cudaDeviceSetCacheConfig((cudaFuncCache)4));
    ASK(cudaDeviceGetCacheConfig(&cache), cache);

    char *memory = nullptr, *page = (char *)memset(aligned_alloc(4096, 4096), 0, 4096);
    cudaFuncAttributes kernel = {};
    cudaMalloc(&memory, 100);
    cudaHostRegister(page, 4096, 0);
    cudaFuncSetAttribute(nothing, cudaFuncAttributeMaxDynamicSharedMemorySize, 65536);
    cudaSetDevice(99);
    AS("a reset with an error unread", cudaDeviceReset());
    topic = "after a reset: ";
    TRY(cudaDeviceReset());
    TRY(cudaFree(memory));
    TRY(cudaHostUnregister(page));
    SHOW(limit(cudaLimitStackSize));
    SHOW(limit(cudaLimitMallocHeapSize));
    SHOW(limit(cudaLimitDevRuntimePendingLaunchCount));
    ASK(cudaGetDeviceFlags(&flags), flags);
    ASK(cudaDeviceGetCacheConfig(&cache), cache);
    ASK(cudaFuncGetAttributes(&kernel, nothing), kernel.maxDynamicSharedSizeBytes);
    LAUNCH(nothing<<<1, 1>>>());
    TRY(cudaDeviceSynchronize());
}

static void describe_stream(const char *key, cudaStream_t stream) {
    unsigned flags = 99;
    int priority = 99, device = 99;
    cudaStreamGetFlags(stream, &flags);
    cudaStreamGetPriority(stream, &priority);
    cudaStreamGetDevice(stream, &device);
    line(key, "%s, flags %u, priority %d, device %d", cudaGetErrorName(cudaGetLastError()), flags,
         priority, device);
}

static void streams() {
    int least = 99, greatest = 99;
    cudaDeviceGetStreamPriorityRange(&least, &greatest);
    line("priorities", "%d to %d", least, greatest);
    TRY(cudaDeviceGetStreamPriorityRange(nullptr, nullptr));
    describe_stream("the null stream", nullptr);
    describe_stream("the legacy stream", cudaStreamLegacy);
    describe_stream("the thread's stream", cudaStreamPerThread);
    for (int priority : {-100, -2, 0, 7}) {
        cudaStream_t stream = nullptr;
        char key[32];
        cudaStreamCreateWithPriority(&stream, priority & 1, priority);
        snprintf(key, sizeof key, "a stream of priority %d", priority);
        describe_stream(key, stream);
    }
}

static void pinning() {
    char *page = (char *)memset(aligned_alloc(4096, 4096), 0, 4096), *memory = nullptr;
    unsigned flags = 0;
    for (unsigned asked : {0, 1, 2, 4, 7, 8, 16}) {
        unsigned allocated = 99, registered = 99;
        cudaError_t allocation = cudaHostAlloc(&memory, 100, asked);
        if (allocation == cudaSuccess) cudaHostGetFlags(&allocated, memory + 50);
        printf("cudaHostAlloc with %u = %s, %u\n", asked, cudaGetErrorName(allocation), allocated);
        // What registering I/O memory (4) and read-only memory (8) does depends on the platform.
        if (asked & 12) continue;
        cudaError_t pin = cudaHostRegister(page, 4096, asked);
        if (pin == cudaSuccess) cudaHostGetFlags(&registered, page);
        if (pin == cudaSuccess) cudaHostUnregister(page);
        printf("cudaHostRegister with %u = %s, %u\n", asked, cudaGetErrorName(pin), registered);
    }
    cudaGetLastError();
    TRY(cudaHostGetFlags(&flags, page));
    TRY(cudaHostGetDevicePointer(&memory, page, 0));
    TRY(cudaHostRegister(page, 0, 0));
    TRY(cudaHostRegister(page + 3, 10, 0));
    TRY(cudaHostGetDevicePointer(&memory, page + 3, 1));
    TRY(cudaHostUnregister(page + 4));
    TRY(cudaHostUnregister(page + 3));
}

static void managed_and_pooled() {
    const size_t HALF = 65536;
    const cudaMemLocation gpu = {cudaMemLocationTypeDevice, 0}, cpu = {cudaMemLocationTypeHost, 0};
    char *managed = nullptr, *plain = nullptr, *pooled = nullptr;
    int values[2];
    cudaStream_t stream = nullptr;
    cudaStreamCreate(&stream);
    cudaMallocManaged(&managed, 2 * HALF);
    cudaMalloc(&plain, 100);
    TRY(cudaMemAdvise(managed, HALF, cudaMemAdviseSetReadMostly, gpu));
    TRY(cudaMemAdvise(managed, HALF, cudaMemAdviseSetPreferredLocation, cpu));
    TRY(cudaMemPrefetchAsync(managed, HALF, gpu, 0, stream));
    TRY(cudaMemAdvise(managed, HALF, cudaMemAdviseUnsetReadMostly, gpu));
    TRY(cudaStreamAttachMemAsync(stream, managed, 0, cudaMemAttachSingle));
    TRY(cudaStreamAttachMemAsync(nullptr, managed, 0, cudaMemAttachSingle));
    TRY(cudaStreamAttachMemAsync(stream, managed, HALF, cudaMemAttachHost));
    TRY(cudaStreamAttachMemAsync(stream, managed + 4, 0, cudaMemAttachGlobal));
    TRY(cudaStreamAttachMemAsync(stream, managed, 0, 3));
    TRY(cudaStreamAttachMemAsync(stream, plain, 0, cudaMemAttachGlobal));

    ASK(cudaMallocAsync(&pooled, 0, stream), pooled == nullptr);
    TRY(cudaMallocAsync(&pooled, (size_t)1 << 50, stream));
    ASK(cudaMallocAsync(&pooled, 100, stream), (uintptr_t)pooled % 256);
    describe("pooled memory", pooled);
    TRY(cudaMemsetAsync(pooled, 0, 101, stream));
    TRY(cudaFreeAsync(nullptr, stream));
    TRY(cudaFreeAsync(pooled + 4, stream));
    TRY(cudaStreamSynchronize(stream));
    TRY(cudaFree(pooled));
    TRY(cudaFreeAsync(plain, stream));
    TRY(cudaFreeAsync(managed, stream));
    TRY(cudaFreeAsync(values, stream));
    TRY(cudaStreamSynchronize(stream));
}

static void null_results() {
    if (cudaFree(nullptr) != cudaSuccess) _exit(1);
    RISKY(cudaGetDeviceCount(nullptr));
    RISKY(cudaGetDevice(nullptr));
    RISKY(cudaGetDeviceProperties(nullptr, 0));
    RISKY(cudaDeviceGetAttribute(nullptr, cudaDevAttrWarpSize, 0));
    RISKY(cudaDeviceGetLimit(nullptr, cudaLimitStackSize));
    RISKY(cudaChooseDevice(nullptr, nullptr));
    RISKY(cudaStreamCreate(nullptr));
    RISKY(cudaStreamGetFlags(nullptr, nullptr));
    RISKY(cudaMallocAsync((void **)nullptr, 4, nullptr));
    RISKY(cudaMemGetInfo(nullptr, nullptr));
}

static void errors() {
    unsigned names = 0, texts = 0, count = 0;
    for (int code = 0; code <= 1000; code++) {
        const char *name = cudaGetErrorName((cudaError_t)code);
        const char *text = cudaGetErrorString((cudaError_t)code);
        if (strncmp(name, "cuda", 4) != 0) continue;
        names = hash(name, strlen(name), names + code);
        texts = hash(text, strlen(text), texts + code);
        count++;
    }
    line("named errors", "%u, names %08x, strings %08x", count, names, texts);
    for (int code : {0, 1, 2, 9, 13, 21, 98, 101, 400, 600, 700, 701, 710, 716, 719, 999, 1000})
        printf("error %d = %s, %s\n", code, cudaGetErrorName((cudaError_t)code),
               cudaGetErrorString((cudaError_t)code));

    cudaSetDevice(99);
    std::thread([] {
        AS("a new thread's last error", cudaPeekAtLastError());
        cudaMalloc((void **)nullptr, 4);
    }).join();
    AS("the first thread's last error", cudaPeekAtLastError());
}

int main() {
    apart("settings", settings);
    apart("managed and pooled memory", managed_and_pooled);
    resuming(null_results);
    properties();
    streams();
    pinning();
    errors();
}
