// Work that nothing orders, in streams and in graphs, and calls that spoil a capture.
#include "streams.h"

__global__ void put(int *value, int to) {
    *value = to; // branches two_graphs fill_overtakes graph_unawaited freed_early: note
}
__global__ void get(const int *value, int *out) {
    out[threadIdx.x] = *value; // branches two_graphs copy_in_branch after_callback: global-race
}
__global__ void look(const int *value, int *out) {
    out[threadIdx.x] = *value; // input_replaced reader_between: note
}
__global__ void peek(const int *value, int *out) {
    out[threadIdx.x] = *value;
}

CASE(fill_overtakes) {
    int *value = zeros(1);
    put<<<1, 1, 0, new_stream()>>>(value, 1);
    cudaMemsetAsync(value, 0, 4, new_stream()); // fill_overtakes: global-race
}
CASE(input_replaced) {
    int *value = zeros(1);
    int *next = pinned_zeros(1);
    look<<<1, 4, 0, new_stream()>>>(value, zeros(4));
    cudaMemcpyAsync(value, next, 4, cudaMemcpyDefault, new_stream()); // input_replaced: global-race
}
CASE(two_copies) {
    int *value = zeros(1);
    int *host = pinned_zeros(2);
    cudaMemcpyAsync(value, host, 4, cudaMemcpyDefault, new_stream());     // two_copies: note
    cudaMemcpyAsync(host + 1, value, 4, cudaMemcpyDefault, new_stream()); // two_copies: global-race
}
CASE(reader_between) {
    int *values = zeros(9);
    cudaStream_t stream = new_stream();
    peek<<<1, 4, 0, stream>>>(values, values + 1);
    look<<<1, 4, 0, new_stream()>>>(values, values + 5);
    peek<<<1, 4, 0, stream>>>(values, values + 1);
    cudaMemsetAsync(values, 1, 4, stream); // reader_between: global-race
}
CASE(freed_early) {
    int *value = nullptr;
    cudaStream_t owner = new_stream();
    cudaStream_t user = new_stream();
    cudaMallocAsync(&value, 4, owner);
    wait_for(owner, user);
    put<<<1, 1, 0, user>>>(value, 1);
    cudaFreeAsync(value, owner); // freed_early: global-race
}

static void produce(void *value) {
    *(int *)value = 1; // after_callback callback_unawaited: note
}
CASE(after_callback) {
    int *values = pinned_zeros(2);
    cudaLaunchHostFunc(new_stream(), produce, values);
    get<<<1, 1, 0, new_stream()>>>(values, values + 1);
}
CASE(callback_unawaited) {
    int *value = pinned_zeros(1);
    cudaLaunchHostFunc(new_stream(), produce, value);
    printf("%d\n", *value); // callback_unawaited: missing-sync
}

CASE(branches) {
    int *values = zeros(2);
    cudaGraphExec_t graph = graph_of([=](cudaStream_t first, cudaStream_t second) {
        put<<<1, 1, 0, first>>>(values, 1);
        get<<<1, 1, 0, second>>>(values, values + 1);
    });
    cudaGraphLaunch(graph, nullptr);
}
CASE(copy_in_branch) {
    int *values = zeros(2);
    cudaGraphExec_t graph = graph_of([=](cudaStream_t first, cudaStream_t second) {
        cudaMemsetAsync(values, 1, 4, second); // copy_in_branch: note
        get<<<1, 1, 0, first>>>(values, values + 1);
    });
    cudaGraphLaunch(graph, new_stream());
}
CASE(two_graphs) {
    int *values = zeros(2);
    cudaGraphExec_t writer =
        graph_of([=](cudaStream_t, cudaStream_t second) { put<<<1, 1, 0, second>>>(values, 1); });
    cudaGraphExec_t reader = graph_of(
        [=](cudaStream_t, cudaStream_t second) { get<<<1, 1, 0, second>>>(values, values + 1); });
    cudaGraphLaunch(writer, new_stream());
    cudaGraphLaunch(reader, new_stream());
}
CASE(graph_unawaited) {
    int *value = managed_zeros<int>(1);
    cudaGraphLaunch(
        graph_of([=](cudaStream_t, cudaStream_t second) { put<<<1, 1, 0, second>>>(value, 1); }),
        nullptr);
    printf("%d\n", *value); // graph_unawaited: missing-sync
}

static cudaStream_t capturing() {
    cudaStream_t stream = new_stream();
    cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal); // forgotten waits unjoined: note
    return stream;
}
CASE(forgotten) {
    int *value = zeros(1);
    capturing();
    put<<<1, 1>>>(value, 1); // forgotten: bad-capture
}
CASE(waits) {
    cudaStreamSynchronize(capturing()); // waits: bad-capture
}
CASE(unjoined) {
    int *value = zeros(1);
    cudaStream_t first = capturing();
    cudaStream_t second = new_stream();
    cudaGraph_t graph = nullptr;
    wait_for(first, second);
    put<<<1, 1, 0, second>>>(value, 1);
    cudaStreamEndCapture(first, &graph); // unjoined: bad-capture
}
