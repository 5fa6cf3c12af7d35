// Graphs made by stream capture: their shape, what a replay does, capture modes and errors; and
// callbacks on streams. The order of a graph's nodes is not promised, so they are only counted.
#include "calls.h"
#include <thread>

constexpr cudaMemcpyKind IN = cudaMemcpyHostToDevice, OUT = cudaMemcpyDeviceToHost;
constexpr cudaStreamCaptureMode GLOBAL = cudaStreamCaptureModeGlobal;
constexpr int SIZE = 256;

__device__ int symbol;

__global__ void append(int *cell, int digit) {
    *cell = *cell * 10 + digit;
}

static int *cell, *pinned_cell, *spare;
static char *device, *pinned, pageable[SIZE];
static cudaStream_t stream, side, idle;
static cudaEvent_t event;

static void prepare() {
    cudaMalloc(&cell, 2 * sizeof *cell);
    cudaMalloc(&device, SIZE);
    cudaMallocHost(&pinned_cell, sizeof *pinned_cell);
    if (cudaMallocHost(&pinned, SIZE) != cudaSuccess) _exit(1);
    cudaStreamCreate(&stream);
    cudaStreamCreate(&side);
    cudaStreamCreateWithFlags(&idle, cudaStreamNonBlocking);
    cudaEventCreate(&event);
}

static void restore() {
    cudaDeviceSynchronize();
    for (int i = 0; i < SIZE; i++) pinned[i] = i;
    for (int i = 0; i < SIZE; i++) pageable[i] = 3 * i + 1;
    *pinned_cell = 0;
    cudaMemset(cell, 0, 2 * sizeof *cell);
    cudaMemset(device, 0, SIZE);
    cudaDeviceSynchronize();
    cudaGetLastError();
}

static void effect(const char *key, cudaError_t error) {
    int cells[2] = {};
    char bytes[SIZE] = {};
    cudaError_t wait = cudaDeviceSynchronize();
    cudaMemcpy(cells, cell, sizeof cells, OUT);
    cudaMemcpy(bytes, device, SIZE, OUT);
    line(key, "%s, wait %s, cells %d %d, host cell %d, hash %08x", cudaGetErrorName(error),
         cudaGetErrorName(wait), cells[0], cells[1], *pinned_cell,
         hash(bytes, SIZE, hash(pinned, SIZE, hash(pageable, SIZE))));
    cudaGetLastError();
}

static cudaError_t launch(cudaStream_t queue, int digit, int which = 0, int threads = 1) {
    append<<<1, threads, 0, queue>>>(cell + which, digit);
    return cudaPeekAtLastError();
}

static void CUDART_CB on_host(void *digit) {
    *pinned_cell = *pinned_cell * 10 + (int)(size_t)digit;
}

static void CUDART_CB callback(cudaStream_t queue, cudaError_t status, void *expected) {
    *pinned_cell = *pinned_cell * 10 + (status == cudaSuccess) + 2 * (queue == expected);
}

static cudaError_t follow(cudaStream_t follower, cudaStream_t leader) {
    cudaEventRecord(event, leader);
    return cudaStreamWaitEvent(follower, event);
}

// Ends the capture and prints its shape. Returns null if it gave no graph.
static cudaGraph_t finish() {
    cudaGraph_t graph = nullptr;
    cudaError_t error = cudaStreamEndCapture(stream, &graph);
    if (error != cudaSuccess) {
        AS("graph", error);
        return nullptr;
    }
    cudaGraphNode_t nodes[16];
    size_t count = 16;
    int types[cudaGraphNodeTypeCount] = {};
    if (cudaGraphGetNodes(graph, nodes, &count) != cudaSuccess) count = 0;
    for (size_t i = 0; i < count; i++) {
        cudaGraphNodeType type = cudaGraphNodeTypeEmpty;
        cudaGraphNodeGetType(nodes[i], &type);
        types[type]++;
    }
    line("graph", "%zu nodes (kernel %d, copy %d, fill %d, host %d)", count,
         types[cudaGraphNodeTypeKernel], types[cudaGraphNodeTypeMemcpy],
         types[cudaGraphNodeTypeMemset], types[cudaGraphNodeTypeHost]);
    return graph;
}

// The sources change after the capture: a graph holds their addresses and not their contents.
template <class Work>
void replay(const char *name, Work work) {
    char prefix[160];
    snprintf(prefix, sizeof prefix, "%s: ", name);
    topic = prefix;
    restore();
    cudaStreamBeginCapture(stream, GLOBAL);
    AS("call", work());
    cudaGraph_t graph = finish();
    cudaGraphExec_t executable = nullptr;
    pinned[1] = 98;
    pageable[1] = 99;
    if (graph) {
        cudaError_t error = cudaGraphInstantiate(&executable, graph);
        for (int i = 0; i < 2 && error == cudaSuccess; i++) error = cudaGraphLaunch(executable, 0);
        effect("two replays", error);
    }
    topic = "";
}
#define REPLAY(...) replay(#__VA_ARGS__, [&] { return __VA_ARGS__; })

static cudaError_t diamond() {
    launch(stream, 1);
    follow(side, stream);
    launch(stream, 2);
    launch(side, 3, 1);
    follow(stream, side);
    return launch(stream, 4, 1);
}

static cudaError_t two_roots() {
    follow(side, stream);
    launch(side, 5, 1);
    launch(stream, 6);
    return follow(stream, side);
}

static cudaError_t round_trip() {
    launch(stream, 1);
    cudaMemcpyAsync(pinned_cell, cell, 4, OUT, stream);
    cudaLaunchHostFunc(stream, on_host, (void *)2);
    return cudaMemcpyAsync(cell, pinned_cell, 4, IN, stream);
}

static cudaError_t frozen_arguments() {
    static int digit = 3;
    void *arguments[] = {&cell, &digit};
    cudaError_t error = cudaLaunchKernel((void *)append, 1, 1, arguments, 0, stream);
    digit = 4;
    return error;
}

static void contents() {
    prepare();
    cudaMemcpy3DParms box = {};
    box.srcPtr = {pinned, 8, 8, 4};
    box.dstPtr = {device, 10, 10, 5};
    box.dstPos = {1, 1, 1};
    box.extent = {5, 3, 2};
    box.kind = IN;
    replay("nothing", [] { return cudaSuccess; });
    REPLAY(diamond());
    REPLAY(two_roots());
    REPLAY(round_trip());
    REPLAY(frozen_arguments());
    REPLAY(cudaMemcpyAsync(device, pinned, 16, IN, stream));
    REPLAY(cudaMemcpyAsync(device, pageable, 16, IN, stream));
    REPLAY(cudaMemcpyAsync(pageable, device, 16, OUT, stream));
    REPLAY(cudaMemcpyAsync(pageable, pinned, 16, cudaMemcpyHostToHost, stream));
    REPLAY(cudaMemcpyAsync(device, pinned, 0, IN, stream));
    REPLAY(cudaMemcpyAsync(device + 1, pinned, SIZE, IN, stream));
    REPLAY(cudaMemcpyAsync(device, pinned, 16, (cudaMemcpyKind)5, stream));
    REPLAY(cudaMemcpy2DAsync(device, 10, pinned, 8, 5, 3, IN, stream));
    REPLAY(cudaMemcpy3DAsync(&box, stream));
    REPLAY(cudaMemcpyFromSymbolAsync(pinned, symbol, 4, 0, OUT, stream));
    REPLAY(cudaMemsetAsync(device + 1, 0x107, 9, stream));
    REPLAY(cudaMemsetAsync(device, 7, 0, stream));
    REPLAY(cudaMemset2DAsync(device, 10, 7, 5, 3, stream));
    REPLAY(launch(stream, 1, 0, 1025));
    REPLAY(launch(idle, 1));
    REPLAY(cudaEventRecord(event, stream));
    REPLAY((cudaEventRecord(event, stream), cudaEventQuery(event)));
    REPLAY((cudaEventRecord(event, stream), cudaEventSynchronize(event)));
    REPLAY(follow(side, stream));
    REPLAY(follow(cudaStreamLegacy, stream));
    REPLAY(cudaStreamAddCallback(stream, callback, stream, 0));
    REPLAY((cudaStreamQuery(stream), launch(stream, 1)));
    REPLAY(cudaMallocHost(&spare, 4));
    REPLAY(cudaFree(nullptr));
}

// Makes a call that a capture may forbid, from a thread in the given mode.
static void intrude(int capture_mode, int thread_mode, bool elsewhere, bool allocates) {
    const char *const names[] = {"global", "local", "relaxed"};
    cudaError_t error = cudaSuccess;
    cudaGraph_t graph = nullptr;
    auto call = [&] {
        cudaStreamCaptureMode mode = (cudaStreamCaptureMode)thread_mode;
        cudaThreadExchangeStreamCaptureMode(&mode);
        error = allocates ? cudaMalloc(&spare, 4) : cudaStreamSynchronize(idle);
        cudaThreadExchangeStreamCaptureMode(&mode);
    };
    cudaStreamBeginCapture(stream, (cudaStreamCaptureMode)capture_mode);
    elsewhere ? std::thread(call).join() : call();
    cudaError_t end = cudaStreamEndCapture(stream, &graph);
    printf("%s capture, %s from %s %s thread = %s, end %s\n", names[capture_mode],
           allocates ? "allocation" : "wait", elsewhere ? "another" : "the same",
           names[thread_mode], cudaGetErrorName(error), cudaGetErrorName(end));
    cudaGetLastError();
}

static void status_of(const char *key, cudaStream_t queue) {
    cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
    cudaError_t error = cudaStreamGetCaptureInfo(queue, &status);
    if (error != cudaSuccess) return report(key, error);
    line(key, "status %d", status);
}

static void modes() {
    prepare();
    for (int i = 0; i < 36; i++) intrude(i / 12, i / 4 % 3, i & 2, i & 1);
    cudaGraph_t graph = nullptr;
    cudaStreamCaptureMode mode = cudaStreamCaptureModeRelaxed;
    ASK(cudaThreadExchangeStreamCaptureMode(&mode), mode);
    ASK(cudaThreadExchangeStreamCaptureMode(&mode), mode);
    status_of("before a capture", stream);
    cudaStreamBeginCapture(stream, GLOBAL);
    status_of("at its start", stream);
    status_of("the null stream meanwhile", nullptr);
    two_roots();
    status_of("after a join", stream);
    status_of("the joined stream", side);
    TRY(cudaStreamBeginCapture(side, GLOBAL));
    cudaStreamQuery(side);
    cudaGetLastError();
    status_of("after a query of the joined stream", stream);
    TRY(cudaStreamEndCapture(stream, &graph));
    status_of("the joined stream after the end", side);
}

static cudaError_t end_in_another_thread(cudaStreamCaptureMode mode) {
    cudaGraph_t graph = nullptr;
    cudaError_t error = cudaSuccess;
    cudaStreamBeginCapture(stream, mode);
    std::thread([&] { error = cudaStreamEndCapture(stream, &graph); }).join();
    return error;
}

// Makes `side` wait for a capture, after starting one of its own if `merge` is set.
static cudaError_t join_capture(bool merge) {
    cudaStreamBeginCapture(stream, GLOBAL);
    launch(stream, 1);
    if (merge) cudaStreamBeginCapture(side, GLOBAL);
    return follow(side, stream);
}

// A capture that a case leaves open fails the wait that follows, so the next gets a new process.
static void doubtful() {
    cudaGraph_t graph = nullptr;
    cudaGraphExec_t executable = nullptr;
    size_t count = 0;
    prepare();
    RISKY(cudaGraphInstantiate(&executable, nullptr));
    RISKY(cudaGraphLaunch(nullptr, stream));
    RISKY(cudaGraphUpload(nullptr, stream));
    RISKY(cudaGraphGetNodes(nullptr, nullptr, &count));
    RISKY(cudaGraphDestroy(nullptr));
    RISKY(cudaGraphExecDestroy(nullptr));
    RISKY(cudaStreamIsCapturing(stream, nullptr));
    RISKY(cudaStreamBeginCapture(stream, (cudaStreamCaptureMode)3));
    RISKY(end_in_another_thread(GLOBAL));
    RISKY(end_in_another_thread(cudaStreamCaptureModeRelaxed));
    RISKY((join_capture(false), cudaStreamEndCapture(side, &graph)));
    RISKY(join_capture(true));
}

static void executables() {
    cudaGraphExec_t executable = nullptr;
    cudaGraph_t graph = nullptr;
    restore();
    cudaStreamBeginCapture(cudaStreamPerThread, GLOBAL);
    launch(cudaStreamPerThread, 1);
    TRY(cudaStreamEndCapture(cudaStreamPerThread, &graph));
    TRY(cudaGraphInstantiateWithFlags(&executable, graph, 1 << 20));
    TRY(cudaGraphInstantiate(&executable, graph));
    effect("an upload runs nothing", cudaGraphUpload(executable, stream));
    launch(stream, 9);
    cudaGraphLaunch(executable, stream);
    effect("a replay between two kernels", launch(stream, 9));
    replay("a replay in a capture", [&] { return cudaGraphLaunch(executable, stream); });
    restore();
    cudaGraphLaunch(executable, stream);
    effect("a graph destroyed in flight", cudaGraphExecDestroy(executable));
}

static void callbacks() {
    restore();
    cudaStreamAddCallback(stream, callback, stream, 0);
    cudaLaunchHostFunc(stream, on_host, (void *)7);
    effect("callbacks in order", cudaStreamAddCallback(nullptr, callback, nullptr, 0));
    effect("a callback with flags", cudaStreamAddCallback(stream, callback, stream, 1));
}

int main() {
    resuming(doubtful);
    apart("modes", modes);
    apart("contents", contents);
    prepare();
    callbacks();
    executables();
}
