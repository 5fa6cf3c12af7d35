// Graphs by stream capture: what is frozen, forks and joins, and the calls that spoil a capture.
#include "expect.h"

static cudaStream_t first, second;
static cudaEvent_t event;
static int *values;

struct alignas(16) Amount {
    int value;
};

__global__ void add(int *to, Amount amount) {
    *to += amount.value;
}

__global__ void multiply(int *three) {
    three[2] = three[0] * three[1];
}

static void begin(cudaStreamCaptureMode mode = cudaStreamCaptureModeGlobal) {
    EXPECT(cudaStreamBeginCapture(first, mode), cudaSuccess);
}

static void wait_for(cudaStream_t earlier, cudaStream_t later) {
    EXPECT(cudaEventRecord(event, earlier), cudaSuccess);
    EXPECT(cudaStreamWaitEvent(later, event, 0), cudaSuccess);
}

static cudaStreamCaptureStatus status_of(cudaStream_t stream) {
    cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
    EXPECT(cudaStreamIsCapturing(stream, &status), cudaSuccess);
    return status;
}

static void replays() {
    int *pinned = NULL;
    EXPECT(cudaMallocHost(&pinned, 3 * sizeof(int)), cudaSuccess);
    pinned[0] = pinned[1] = pinned[2] = 0;
    Amount amount = {2};
    begin();
    EXPECT(cudaMemcpyAsync(values, pinned, sizeof(int), cudaMemcpyDefault, first), cudaSuccess);
    wait_for(first, second);
    EXPECT(status_of(second), cudaStreamCaptureStatusActive);
    add<<<1, 1, 0, first>>>(values, amount);
    amount.value = 3;
    void *arguments[] = {&values, &amount};
    values++;
    EXPECT(cudaMemsetAsync(values, 0, sizeof(int), second), cudaSuccess);
    EXPECT(cudaLaunchKernel((const void *)add, 1, 1, arguments, 0, second), cudaSuccess);
    values--;
    amount.value = 100;
    wait_for(second, first);
    multiply<<<1, 1, 0, first>>>(values);
    cudaMemcpyAsync(pinned + 1, values + 2, sizeof(int), cudaMemcpyDefault, first);
    cudaHostFn_t total = [](void *data) { ((int *)data)[2] += ((int *)data)[1]; };
    EXPECT(cudaLaunchHostFunc(first, total, pinned), cudaSuccess);
    cudaGraph_t graph = NULL;
    EXPECT(cudaStreamEndCapture(first, &graph), cudaSuccess);
    EXPECT(status_of(second), cudaStreamCaptureStatusNone);
    finish_kernels();
    EXPECT(values[0] | values[1] | pinned[2], 0);

    size_t nodes = 0;
    EXPECT(cudaGraphGetNodes(graph, NULL, &nodes), cudaSuccess);
    EXPECT(nodes, 7);
    cudaGraphExec_t executables[2];
    EXPECT(cudaGraphInstantiate(&executables[0], graph, NULL, NULL, 0), cudaSuccess);
#if CUDART_VERSION >= 12000
    EXPECT(cudaGraphInstantiate(&executables[1], graph, 0), cudaSuccess);
#else
    EXPECT(cudaGraphInstantiateWithFlags(&executables[1], graph, 0), cudaSuccess);
#endif
    EXPECT(cudaGraphDestroy(graph), cudaSuccess);
    for (int round = 0; round < 4; round++) {
        pinned[0] = 10 * round;
        EXPECT(cudaGraphLaunch(executables[round % 2], round < 2 ? second : 0), cudaSuccess);
        finish_kernels();
        EXPECT(pinned[1], (10 * round + 2) * 3);
    }
    EXPECT(pinned[2], 204);
    for (cudaGraphExec_t executable : executables)
        EXPECT(cudaGraphExecDestroy(executable), cudaSuccess);
}

static void ends_with(cudaError_t error) {
    cudaGraph_t graph = NULL;
    EXPECT(cudaStreamEndCapture(first, &graph), error);
    EXPECT(graph != NULL, error == cudaSuccess);
    if (graph) cudaGraphDestroy(graph);
    cudaGetLastError();
    EXPECT(status_of(first), cudaStreamCaptureStatusNone);
}

#define SPOILS(call, error)                                                                        \
    begin();                                                                                       \
    EXPECT(call, error);                                                                           \
    ends_with(cudaErrorStreamCaptureInvalidated)

static void refusals() {
    int *more = NULL;
    int value = 0;
    EXPECT(cudaStreamBeginCapture(0, cudaStreamCaptureModeGlobal),
           cudaErrorStreamCaptureUnsupported);
    ends_with(cudaErrorIllegalState);
    SPOILS(cudaStreamSynchronize(first), cudaErrorStreamCaptureUnsupported);
    SPOILS(cudaStreamQuery(first), cudaErrorStreamCaptureUnsupported);
    SPOILS(cudaDeviceSynchronize(), cudaErrorStreamCaptureUnsupported);
    SPOILS(cudaMalloc(&more, 4), cudaErrorStreamCaptureUnsupported);
    SPOILS(cudaMemcpy(&value, values, 4, cudaMemcpyDefault), cudaErrorStreamCaptureImplicit);
    SPOILS((cudaEventRecord(event, first), cudaEventQuery(event)), cudaErrorCapturedEvent);
    EXPECT(cudaEventRecord(event, second), cudaSuccess);
    SPOILS(cudaStreamWaitEvent(first, event, 0), cudaErrorStreamCaptureIsolation);

    begin();
    add<<<1, 1>>>(values, Amount{1});
    EXPECT(cudaGetLastError(), cudaErrorStreamCaptureImplicit);
    EXPECT(status_of(first), cudaStreamCaptureStatusInvalidated);
    EXPECT(cudaMemsetAsync(values, 0, 4, first), cudaErrorStreamCaptureInvalidated);
    ends_with(cudaErrorStreamCaptureInvalidated);

    begin();
    wait_for(first, second);
    add<<<1, 1, 0, second>>>(values, Amount{1});
    ends_with(cudaErrorStreamCaptureUnjoined);

    begin(cudaStreamCaptureModeRelaxed);
    EXPECT(cudaMalloc(&more, 4), cudaSuccess);
    ends_with(cudaSuccess);
}

int main() {
    values = managed_zeros<int>(3);
    EXPECT(cudaStreamCreate(&first), cudaSuccess);
    EXPECT(cudaStreamCreate(&second), cudaSuccess);
    EXPECT(cudaEventCreateWithFlags(&event, cudaEventDisableTiming), cudaSuccess);
    replays();
    refusals();
    finish_kernels();
    EXPECT(values[0], 32);
    return verdict();
}
