// Upload, kernel and download: in sequence, overlapped across streams, and replayed as a graph.
#include "kepler.cuh"

static void upload(const Pipeline *job, Chunk chunk, cudaStream_t stream) {
    size_t at = chunk.first;
    CHECK_CUDA(cudaMemcpyAsync(job->mean + at, job->host.mean + at, chunk.bytes,
                               cudaMemcpyHostToDevice, stream));
    CHECK_CUDA(cudaMemcpyAsync(job->eccentricity + at, job->host.eccentricity + at, chunk.bytes,
                               cudaMemcpyHostToDevice, stream));
}

static void download(const Pipeline *job, Chunk chunk, cudaStream_t stream) {
    size_t at = chunk.first;
    CHECK_CUDA(cudaMemcpyAsync(job->host.angle + at, job->angle + at, chunk.bytes,
                               cudaMemcpyDeviceToHost, stream));
}

static void mark(const Pipeline *job, int index, Moment moment, cudaStream_t stream) {
    if (job->events) CHECK_CUDA(cudaEventRecord(job->events[index][moment], stream));
}

// A stream keeps its work in order, so a chunk's three stages need nothing else between them.
static void issue_chunk(const Pipeline *job, int index, int chunks, cudaStream_t stream) {
    Chunk chunk = chunk_of(job->n, index, chunks);
    mark(job, index, BEGUN, stream);
    upload(job, chunk, stream);
    mark(job, index, UPLOADED, stream);
    solve(job, chunk, stream);
    mark(job, index, SOLVED, stream);
    download(job, chunk, stream);
    mark(job, index, DOWNLOADED, stream);
}

// One chunk in one stream: two of the GPU's three engines are idle at any time. `serial` and
// `pinned` are both this, and differ in the host memory that they are given.
void orbits_serial(Pipeline *job) {
    issue_chunk(job, 0, 1, job->streams[0]);
    CHECK_CUDA(cudaStreamSynchronize(job->streams[0]));
}

static void issue_chunks(const Pipeline *job) {
    for (int index = 0; index < job->chunks; index++)
        issue_chunk(job, index, job->chunks, job->streams[index % job->stream_count]);
}

// While one chunk is computed, the next arrives and the one before leaves.
void orbits_overlapped(Pipeline *job) {
    issue_chunks(job);
    for (int s = 0; s < job->stream_count; s++) CHECK_CUDA(cudaStreamSynchronize(job->streams[s]));
}

// A wait is for the event's latest record at the time of the call, so one event serves them all.
static void order(cudaStream_t earlier, cudaStream_t later, cudaEvent_t event) {
    CHECK_CUDA(cudaEventRecord(event, earlier));
    CHECK_CUDA(cudaStreamWaitEvent(later, event, 0));
}

// Nothing runs here. The other streams join the capture by waiting for the first, which must wait
// for them in turn before the capture ends.
static cudaGraphExec_t capture_chunks(const Pipeline *job) {
    const cudaStream_t *streams = job->streams;
    cudaEvent_t event = NULL;
    cudaGraph_t graph = NULL;
    CHECK_CUDA(cudaEventCreateWithFlags(&event, cudaEventDisableTiming));
    CHECK_CUDA(cudaStreamBeginCapture(streams[0], cudaStreamCaptureModeGlobal));
    for (int s = 1; s < job->stream_count; s++) order(streams[0], streams[s], event);
    issue_chunks(job);
    for (int s = 1; s < job->stream_count; s++) order(streams[s], streams[0], event);
    CHECK_CUDA(cudaStreamEndCapture(streams[0], &graph));

    cudaGraphExec_t executable = NULL;
#if CUDART_VERSION >= 12000
    CHECK_CUDA(cudaGraphInstantiate(&executable, graph, 0));
#else
    CHECK_CUDA(cudaGraphInstantiate(&executable, graph, NULL, NULL, 0));
#endif
    CHECK_CUDA(cudaGraphDestroy(graph));
    CHECK_CUDA(cudaEventDestroy(event));
    return executable;
}

// The same work in one call. The graph holds pointers and sizes, not data, so it can be used again.
void orbits_graph(Pipeline *job) {
    if (!job->graph) job->graph = capture_chunks(job);
    CHECK_CUDA(cudaGraphLaunch(job->graph, job->streams[0]));
    CHECK_CUDA(cudaStreamSynchronize(job->streams[0]));
}
