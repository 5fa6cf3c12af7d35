#include "stream.h"
#include "api.h"
#include "capture.h"
#include "cuemu.h"
#include "events.h"

enum { LIVE_STREAM = 0x57e4a301, LIVE_EVENT = 0x0e7e4701 };

static _Thread_local cudaStream_t per_thread_stream;

bool resolve_stream(cudaStream_t *stream) {
    if (*stream == cudaStreamLegacy) *stream = NULL;
    if (*stream == cudaStreamPerThread) {
        if (!per_thread_stream) cudaStreamCreate(&per_thread_stream);
        *stream = per_thread_stream;
    }
    return !*stream || (*stream)->tag == LIVE_STREAM;
}

size_t cuemu_stream_changes;

void count_work(cudaStream_t stream) {
    static cudaStream_t last;
    cuemu_stream_changes += stream != last;
    last = stream;
}

static bool is_event(cudaEvent_t event) {
    return event && event->tag == LIVE_EVENT;
}

cudaError_t cudaStreamCreateWithPriority(cudaStream_t *stream, unsigned flags, int priority) {
    API_CALL;
    if (!stream || flags > cudaStreamNonBlocking) return outcome(cudaErrorInvalidValue);
    *stream = new_array(1, sizeof **stream);
    (*stream)->tag = LIVE_STREAM;
    (*stream)->priority = priority < HIGHEST_PRIORITY ? HIGHEST_PRIORITY
                          : priority > 0              ? 0
                                                      : priority;
    (*stream)->blocking = flags != cudaStreamNonBlocking;
    return cudaSuccess;
}

cudaError_t cudaStreamCreate(cudaStream_t *stream) {
    return cudaStreamCreateWithFlags(stream, cudaStreamDefault);
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t *stream, unsigned flags) {
    return cudaStreamCreateWithPriority(stream, flags, 0);
}

cudaError_t cudaStreamGetFlags(cudaStream_t stream, unsigned *flags) {
    API_CALL;
    if (!resolve_stream(&stream)) return outcome(cudaErrorInvalidResourceHandle);
    if (flags) *flags = stream && !stream->blocking ? cudaStreamNonBlocking : cudaStreamDefault;
    return valid_if(flags);
}

cudaError_t cudaStreamGetPriority(cudaStream_t stream, int *priority) {
    API_CALL;
    if (!resolve_stream(&stream)) return outcome(cudaErrorInvalidResourceHandle);
    if (priority) *priority = stream ? stream->priority : 0;
    return valid_if(priority);
}

cudaError_t cudaStreamGetDevice(cudaStream_t stream, int *device) {
    API_CALL;
    return resolve_stream(&stream) ? cudaGetDevice(device)
                                   : outcome(cudaErrorInvalidResourceHandle);
}

cudaError_t cudaDeviceGetStreamPriorityRange(int *least, int *greatest) {
    if (least) *least = 0;
    if (greatest) *greatest = HIGHEST_PRIORITY;
    return cudaSuccess;
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
    API_CALL;
    if (!resolve_stream(&stream) || !stream || stream == per_thread_stream) {
        return outcome(cudaErrorInvalidResourceHandle);
    }
    stream->tag = 0;
    return cudaSuccess;
}

cudaError_t cudaDeviceSynchronize(void) {
    API_CALL;
    cudaError_t error = vet_device_wait();
    return error == cudaSuccess ? wait_for_stream(ALL_STREAMS) : error;
}

cudaError_t wait_for_stream(cudaStream_t stream) {
    OBSERVE(host_waits_for_stream, stream);
    return reveal_results();
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
    API_CALL;
    if (!resolve_stream(&stream)) return outcome(cudaErrorInvalidResourceHandle);
    cudaError_t error = vet_uncaptured(stream, "the host waits for a captured stream");
    if (error == cudaSuccess)
        error = vet_unsafe_call("the host waits for a stream during a capture");
    return error == cudaSuccess ? wait_for_stream(stream) : error;
}

cudaError_t cudaStreamQuery(cudaStream_t stream) {
    return cudaStreamSynchronize(stream);
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags) {
    API_CALL;
    if (!resolve_stream(&stream) || !is_event(event)) {
        return outcome(cudaErrorInvalidResourceHandle);
    }
    if (flags > cudaEventWaitExternal) return valid_if(false);
    cudaError_t error = cudaSuccess;
    if (flags == cudaEventWaitExternal
            ? captures(stream, (Node){.kind = WAIT_NODE, .event = event}, &error)
            : captures_wait(stream, event, &error)) {
        return error;
    }
    OBSERVE(stream_waits_for_event, stream, event);
    return cudaSuccess;
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void *data) {
    API_CALL;
    if (!resolve_stream(&stream)) return outcome(cudaErrorInvalidResourceHandle);
    if (!function) return outcome(cudaErrorInvalidValue);
    cudaError_t error = cudaSuccess;
    Node node = {.kind = HOST_NODE, .function = function, .data = data};
    if (captures(stream, node, &error)) return error;
    if (has_deferred_fault()) return cudaSuccess;
    reveal_results();
    OBSERVE(host_function, stream, true);
    function(data);
    OBSERVE(host_function, stream, false);
    return cudaSuccess;
}

typedef struct Callback {
    cudaStreamCallback_t function;
    cudaStream_t stream;
    void *data;
} Callback;

static void call_back(void *data) {
    const Callback *callback = data;
    callback->function(callback->stream, cudaSuccess, callback->data);
}

cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback, void *data,
                                  unsigned flags) {
    API_CALL;
    if (!callback || flags) return outcome(cudaErrorInvalidValue);
    cudaStream_t resolved = stream;
    if (!resolve_stream(&resolved)) return outcome(cudaErrorInvalidResourceHandle);
    cudaError_t error = vet_uncaptured(resolved, "a callback is added to a captured stream");
    if (error != cudaSuccess) return error;
    return cudaLaunchHostFunc(stream, call_back, &(Callback){callback, stream, data});
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t *event, unsigned flags) {
    API_CALL;
    if (!event || flags > (cudaEventBlockingSync | cudaEventDisableTiming | cudaEventInterprocess))
        return valid_if(false);
    *event = new_array(1, sizeof **event);
    (*event)->tag = LIVE_EVENT;
    (*event)->timed = !(flags & cudaEventDisableTiming);
    return cudaSuccess;
}

cudaError_t cudaEventCreate(cudaEvent_t *event) {
    return cudaEventCreateWithFlags(event, cudaEventDefault);
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
    API_CALL;
    if (!is_event(event)) return outcome(cudaErrorInvalidResourceHandle);
    event->tag = 0;
    return cudaSuccess;
}

cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream, unsigned flags) {
    API_CALL;
    if (!resolve_stream(&stream) || !is_event(event)) {
        return outcome(cudaErrorInvalidResourceHandle);
    }
    cudaError_t error = cudaSuccess;
    if (flags == cudaEventRecordExternal &&
        captures(stream, (Node){.kind = RECORD_NODE, .event = event}, &error)) {
        return error;
    }
    if (captures_record(stream, event, &error)) return error;
    OBSERVE(event_recorded, event, stream);
    event->recorded = true;
    event->nanoseconds =
        runtime_observer.stream_time ? runtime_observer.stream_time(stream) : nanoseconds();
    return cudaSuccess;
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
    return cudaEventRecordWithFlags(event, stream, cudaEventRecordDefault);
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
    API_CALL;
    if (!is_event(event)) return outcome(cudaErrorInvalidResourceHandle);
    cudaError_t error = vet_event(event);
    if (error == cudaSuccess)
        error = vet_unsafe_call("the host waits for an event during a capture");
    if (error != cudaSuccess) return error;
    OBSERVE(host_waits_for_event, event);
    return reveal_results();
}

cudaError_t cudaEventQuery(cudaEvent_t event) {
    return cudaEventSynchronize(event);
}

// tools/timed.c makes cudaEventElapsedTime of it.
cudaError_t cuemu_elapsed_time(float *ms, cudaEvent_t start, cudaEvent_t stop) {
    API_CALL;
    if (!ms) return outcome(cudaErrorInvalidValue);
    if (!is_event(start) || !is_event(stop)) return outcome(cudaErrorInvalidResourceHandle);
    cudaError_t error = vet_event(start->capture ? start : stop);
    if (error != cudaSuccess) return error;
    if (!start->timed || !stop->timed || !start->recorded || !stop->recorded) {
        return outcome(cudaErrorInvalidResourceHandle);
    }
    OBSERVE(event_timed, stop);
    OBSERVE(time_given, stop);
    *ms = (float)((double)(stop->nanoseconds - start->nanoseconds) * 1e-6);
    return cudaSuccess;
}
