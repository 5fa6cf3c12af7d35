#include "capture.h"
#include "events.h"
#include "host.h"
#include "stream.h"

#include <pthread.h>
#include <stdlib.h>

// Never freed, since events remember the capture in which they were last recorded.
typedef struct Capture {
    Graph *graph;          // Null once it has ended.
    cudaStream_t *streams; // By lane.
    enum cudaStreamCaptureMode mode;
    pthread_t thread;
    bool blocking; // Whether one of its streams synchronizes with the default stream.
    bool spoiled;
    void *origin; // The observer's name for the call that began it.
    struct Capture *next;
} Capture;

static Capture *active;
static _Thread_local enum cudaStreamCaptureMode threads_mode;

static cudaError_t spoil(Capture *capture, cudaError_t error, const char *what) {
    if (!capture->spoiled) OBSERVE(capture_spoiled, capture->origin, NULL, error, what);
    capture->spoiled = true;
    return outcome(error);
}

static void add_lane(Capture *capture, cudaStream_t stream) {
    stream->capture = capture;
    stream->lane = capture->graph->lane_count++;
    capture->streams = grow_array(capture->streams, stream->lane, sizeof(cudaStream_t));
    capture->streams[stream->lane] = stream;
    capture->blocking |= stream->blocking;
}

static Graph *finish(Capture *capture) {
    Graph *graph = capture->graph;
    for (size_t i = 0; i < graph->lane_count; i++) capture->streams[i]->capture = NULL;
    free(capture->streams);
    capture->graph = NULL;
    Capture **link = &active;
    while (*link != capture) link = &(*link)->next;
    *link = capture->next;
    return graph;
}

void abandon_captures(void) {
    while (active) cudaGraphDestroy(finish(active));
}

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, enum cudaStreamCaptureMode mode) {
    API_CALL;
    if (!resolve_stream(&stream)) return outcome(cudaErrorInvalidResourceHandle);
    if (mode > cudaStreamCaptureModeRelaxed) return outcome(cudaErrorInvalidValue);
    if (!stream) {
        OBSERVE(capture_spoiled, NULL, NULL, cudaErrorStreamCaptureUnsupported,
                "the default stream cannot be captured");
        return outcome(cudaErrorStreamCaptureUnsupported);
    }
    if (stream->capture) return outcome(cudaErrorIllegalState);
    Capture *capture = new_array(1, sizeof *capture);
    *capture =
        (Capture){.graph = new_graph(), .mode = mode, .thread = pthread_self(), .next = active};
    capture->origin = call_site();
    add_lane(active = capture, stream);
    return cudaSuccess;
}

static bool is_own(const Capture *capture) {
    return pthread_equal(capture->thread, pthread_self());
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t *graph) {
    API_CALL;
    if (graph) *graph = NULL;
    if (!resolve_stream(&stream)) return outcome(cudaErrorInvalidResourceHandle);
    Capture *capture = stream ? stream->capture : NULL;
    if (!capture) return outcome(cudaErrorIllegalState);
    if (stream->lane != 0) {
        return spoil(capture, cudaErrorStreamCaptureUnmatched,
                     "the capture is ended in another stream than it began in");
    }
    cudaError_t error = capture->spoiled ? cudaErrorStreamCaptureInvalidated : cudaSuccess;
    if (capture->mode != cudaStreamCaptureModeRelaxed && !is_own(capture)) {
        error = spoil(capture, cudaErrorStreamCaptureWrongThread,
                      "the capture is ended by another host thread than began it");
    } else if (error == cudaSuccess && !is_joined(capture->graph)) {
        error = spoil(capture, cudaErrorStreamCaptureUnjoined,
                      "the capture ends before its first stream has waited for the others' work");
    }
    Graph *made = finish(capture);
    if (error == cudaSuccess && graph) {
        *graph = made;
    } else {
        cudaGraphDestroy(made);
    }
    return outcome(error);
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, enum cudaStreamCaptureStatus *status) {
    API_CALL;
    if (!resolve_stream(&stream)) return outcome(cudaErrorInvalidResourceHandle);
    if (!status) return outcome(cudaErrorInvalidValue);
    for (const Capture *capture = active; capture && !stream; capture = capture->next) {
        if (capture->blocking) return outcome(cudaErrorStreamCaptureImplicit);
    }
    *status = !stream || !stream->capture ? cudaStreamCaptureStatusNone
              : stream->capture->spoiled  ? cudaStreamCaptureStatusInvalidated
                                          : cudaStreamCaptureStatusActive;
    return cudaSuccess;
}

// The nodes that the next one would depend on are not known to a list of calls.
cudaError_t cudaStreamGetCaptureInfo(cudaStream_t stream, enum cudaStreamCaptureStatus *status,
                                     unsigned long long *id, cudaGraph_t *graph,
                                     const cudaGraphNode_t **nodes, const cudaGraphEdgeData **edges,
                                     size_t *count) {
    LOCKED;
    cudaError_t error = cudaStreamIsCapturing(stream, status);
    if (error != cudaSuccess || *status != cudaStreamCaptureStatusActive) return error;
    if (nodes || edges || count) cuemu_lacks("cudaStreamGetCaptureInfo with dependencies");
    resolve_stream(&stream);
    if (id) *id = (uintptr_t)stream->capture;
    if (graph) *graph = stream->capture->graph;
    return cudaSuccess;
}

// Work in the default stream would have to wait for captured work, which is not running.
static cudaError_t vet_default_stream(const Launch *launch) {
    const char *what = launch ? "a kernel is launched in the default stream during a capture"
                              : "the default stream is used during a capture";
    cudaError_t error = cudaSuccess;
    for (Capture *capture = active; capture; capture = capture->next) {
        if (!capture->blocking) continue;
        error = outcome(cudaErrorStreamCaptureImplicit);
        if (!capture->spoiled)
            OBSERVE(capture_spoiled, capture->origin, launch ? launch->origin : NULL, error, what);
        capture->spoiled = true;
    }
    return error;
}

cudaError_t vet_uncaptured(cudaStream_t stream, const char *what) {
    if (!stream) return vet_default_stream(NULL);
    if (!stream->capture) return cudaSuccess;
    return spoil(stream->capture, cudaErrorStreamCaptureUnsupported, what);
}

cudaError_t vet_device_wait(void) {
    cudaError_t error = cudaSuccess;
    for (Capture *capture = active; capture; capture = capture->next) {
        error = spoil(capture, cudaErrorStreamCaptureUnsupported,
                      "the host waits for the device during a capture");
    }
    return error;
}

cudaError_t cudaThreadExchangeStreamCaptureMode(enum cudaStreamCaptureMode *mode) {
    if (!mode || *mode > cudaStreamCaptureModeRelaxed) return valid_if(false);
    enum cudaStreamCaptureMode earlier = threads_mode;
    threads_mode = *mode;
    *mode = earlier;
    return cudaSuccess;
}

// The looser of the capture's mode and the thread's counts.
cudaError_t vet_unsafe_call(const char *what) {
    cudaError_t error = cudaSuccess;
    for (Capture *capture = active; capture; capture = capture->next) {
        enum cudaStreamCaptureMode mode =
            capture->mode > threads_mode ? capture->mode : threads_mode;
        if (mode == cudaStreamCaptureModeRelaxed) continue;
        if (mode == cudaStreamCaptureModeThreadLocal && !is_own(capture)) continue;
        error = spoil(capture, cudaErrorStreamCaptureUnsupported, what);
    }
    return error;
}

void lose_launch(cudaStream_t stream) {
    if (resolve_stream(&stream) && stream && stream->capture) stream->capture->spoiled = true;
}

cudaError_t vet_event(cudaEvent_t event) {
    if (!event->capture) return cudaSuccess;
    const char *what = "the event was last recorded in a capture, where it only marks an edge";
    if (event->capture->graph) return spoil(event->capture, cudaErrorCapturedEvent, what);
    OBSERVE(capture_spoiled, event->capture->origin, NULL, cudaErrorInvalidValue, what);
    return valid_if(false);
}

bool captures(cudaStream_t stream, Node node, cudaError_t *error) {
    *error = stream ? cudaSuccess : vet_default_stream(node.launch);
    if (!stream || !stream->capture) return *error != cudaSuccess;
    node.lane = stream->lane;
    if (stream->capture->spoiled) {
        *error = outcome(cudaErrorStreamCaptureInvalidated);
    } else {
        add_node(stream->capture->graph, node);
    }
    return true;
}

bool captures_record(cudaStream_t stream, cudaEvent_t event, cudaError_t *error) {
    bool taken = captures(stream, (Node){.kind = EDGE_START}, error);
    if (*error != cudaSuccess) return true;
    event->capture = taken ? stream->capture : NULL;
    if (taken) event->edge = stream->capture->graph->node_count - 1;
    return taken;
}

// Why the stream may not wait for the event, if a capture has a part in either.
static cudaError_t vet_wait(cudaStream_t stream, cudaEvent_t event) {
    Capture *ours = stream ? stream->capture : NULL;
    Capture *theirs = event->capture;
    if (theirs && !theirs->graph) return vet_event(event);
    if (theirs && !stream) {
        return spoil(theirs, cudaErrorStreamCaptureImplicit,
                     "the default stream waits for an event of a capture");
    }
    if (ours && theirs && ours != theirs) {
        const char *what = "a stream waits for an event of another capture";
        spoil(theirs, cudaErrorStreamCaptureMerge, what);
        return spoil(ours, cudaErrorStreamCaptureMerge, what);
    }
    if (ours && !theirs && event->recorded) {
        return spoil(ours, cudaErrorStreamCaptureIsolation,
                     "a captured stream waits for an event from outside the capture");
    }
    return stream ? cudaSuccess : vet_default_stream(NULL);
}

bool captures_wait(cudaStream_t stream, cudaEvent_t event, cudaError_t *error) {
    *error = vet_wait(stream, event);
    if (*error != cudaSuccess) return true;
    if (!event->capture) return stream && stream->capture;
    if (!stream->capture) add_lane(event->capture, stream);
    return captures(stream, (Node){.kind = EDGE_END, .start = event->edge}, error);
}
