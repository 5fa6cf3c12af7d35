// What the cases about streams and graphs share.
#pragma once

#include "cases.h"

static inline cudaStream_t free_stream() {
    return new_stream(cudaStreamNonBlocking);
}

static inline void wait_for(cudaStream_t earlier, cudaStream_t later) {
    EXPECT(cudaStreamWaitEvent(later, recorded_event(earlier)), cudaSuccess);
}

// The graph of what `work` puts into the two streams that it is given, between a fork and a join.
template <class Work>
cudaGraphExec_t graph_of(Work work) {
    cudaStream_t first = new_stream();
    cudaStream_t second = new_stream();
    cudaGraph_t graph = nullptr;
    cudaGraphExec_t executable = nullptr;
    EXPECT(cudaStreamBeginCapture(first, cudaStreamCaptureModeGlobal), cudaSuccess);
    wait_for(first, second);
    work(first, second);
    wait_for(second, first);
    EXPECT(cudaStreamEndCapture(first, &graph), cudaSuccess);
    EXPECT(cudaGraphInstantiate(&executable, graph), cudaSuccess);
    EXPECT(cudaGraphDestroy(graph), cudaSuccess);
    return executable;
}
