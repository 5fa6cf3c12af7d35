// Work in several streams and in graphs that is ordered, each time by other means.
#include "streams.h"

__global__ void increment(int *value) {
    (*value)++;
}
__global__ void add_pair(int *three) {
    three[2] = three[0] + three[1];
}

CASE(through_default_stream) {
    int *value = zeros(1);
    increment<<<1, 1, 0, new_stream()>>>(value);
    cudaEventDestroy(recorded_event(nullptr));
    increment<<<1, 1, 0, new_stream()>>>(value);
    increment<<<1, 1>>>(value);
    increment<<<1, 1, 0, cudaStreamPerThread>>>(value);
    EXPECT(fetch(value), 4);
}

CASE(through_third_stream_and_host) {
    int *value = zeros(1);
    cudaStream_t streams[] = {free_stream(), free_stream(), free_stream(), free_stream()};
    increment<<<1, 1, 0, streams[0]>>>(value);
    wait_for(streams[0], streams[1]);
    wait_for(streams[1], streams[2]);
    increment<<<1, 1, 0, streams[2]>>>(value);
    cudaEventSynchronize(recorded_event(streams[2]));
    increment<<<1, 1, 0, streams[3]>>>(value);
    wait_for(streams[3], nullptr);
    EXPECT(fetch(value), 3);
    wait_for(streams[3], streams[0]);
    cudaFreeAsync(value, streams[0]);
}

CASE(diamond_launched_in_turn) {
    int *values = zeros(3);
    cudaGraphExec_t graph = graph_of([=](cudaStream_t first, cudaStream_t second) {
        increment<<<1, 1, 0, first>>>(values);
        increment<<<1, 1, 0, second>>>(values + 1);
        wait_for(first, second);
        add_pair<<<1, 1, 0, second>>>(values);
    });
    cudaStream_t stream = free_stream();
    increment<<<1, 1, 0, stream>>>(values + 1);
    cudaGraphLaunch(graph, stream);
    cudaGraphLaunch(graph, free_stream());
    cudaGraphLaunch(graph, nullptr);
    EXPECT(fetch(values + 2), 7);
}

CASE(capture_touches_nothing) {
    int *value = managed_zeros<int>(1);
    cudaGraphExec_t graph =
        graph_of([=](cudaStream_t first, cudaStream_t) { increment<<<1, 1, 0, first>>>(value); });
    *value = 5;
    cudaStream_t stream = free_stream();
    cudaGraphLaunch(graph, stream);
    cudaGraphExecDestroy(graph);
    cudaStreamSynchronize(stream);
    EXPECT(*value, 6);
}

CASE(graph_with_own_memory_and_events) {
    int *result = pinned_zeros(1);
    cudaStream_t producer = free_stream();
    cudaEvent_t ready = recorded_event(producer);
    cudaEvent_t done = recorded_event(producer);
    cudaGraphExec_t graph = graph_of([=](cudaStream_t first, cudaStream_t) {
        int *value = nullptr;
        EXPECT(cudaMallocAsync(&value, 4, first), cudaSuccess);
        cudaStreamWaitEvent(first, ready, cudaEventWaitExternal);
        cudaMemcpyAsync(value, result, 4, cudaMemcpyDefault, first);
        increment<<<1, 1, 0, first>>>(value);
        cudaMemcpyAsync(result, value, 4, cudaMemcpyDefault, first);
        cudaEventRecordWithFlags(done, first, cudaEventRecordExternal);
        EXPECT(cudaFreeAsync(value, first), cudaSuccess);
    });
    for (int round = 1; round <= 2; round++) {
        increment<<<1, 1, 0, producer>>>(result);
        cudaEventRecord(ready, producer);
        cudaGraphLaunch(graph, free_stream());
        cudaEventSynchronize(done);
        EXPECT(*result, 2 * round);
    }
}
