#include "stream.h"
#include "api.h"
#include "capture.h"
#include "cuemu.h"
#include "events.h"

enum { LIVE_STREAM = 0x57e4a301, LIVE_EVENT = 0x0e7e4701 };

static struct CUstream_st defaults[MAX_DEVICES];
static _Thread_local cudaStream_t threads_own[MAX_DEVICES];

static void open_stream(cudaStream_t stream, int device, bool blocking) {
    *stream = (struct CUstream_st){.tag = LIVE_STREAM, .device = device, .blocking = blocking};
    stream->hints = (Hints){.waiting = -1, .domains.remote = 1};
}

cudaStream_t default_stream(int device) {
    if (!defaults[device].tag) open_stream(&defaults[device], device, true);
    defaults[device].is_implicit = true;
    return device ? &defaults[device] : NULL;
}

cudaStream_t record_of(cudaStream_t stream) {
    return stream ? stream : defaults;
}

bool resolve_stream(cudaStream_t *stream) {
    if (!*stream || *stream == cudaStreamLegacy) *stream = default_stream(current_device);
    if (*stream == cudaStreamPerThread) {
        cudaStream_t *own = &threads_own[current_device];
        if (!*own) open_stream(*own = NEW(struct CUstream_st), current_device, true);
        (*stream = *own)->is_implicit = true;
    }
    return !*stream || (*stream)->tag == LIVE_STREAM;
}

int nearest_priority(int priority) {
    return priority < HIGHEST_PRIORITY ? HIGHEST_PRIORITY : priority > 0 ? 0 : priority;
}

size_t cuemu_stream_changes;

void count_work(cudaStream_t stream) {
    static cudaStream_t last;
    cuemu_stream_changes += stream != last;
    last = stream;
}

bool is_event(cudaEvent_t event) {
    return event && event->tag == LIVE_EVENT;
}

void record_event(cudaEvent_t event, cudaStream_t stream) {
    OBSERVE(event_recorded, event, stream);
    event->recorded = true;
    event->capture = NULL;
    event->nanoseconds =
        runtime_observer.stream_time ? runtime_observer.stream_time(stream) : nanoseconds();
}

void await_event(cudaStream_t stream, cudaEvent_t event) {
    OBSERVE(stream_waits_for_event, stream, event);
}

void await_stream(cudaStream_t stream, cudaStream_t other) {
    static struct CUevent_st link;
    record_event(&link, other);
    await_event(stream, &link);
}

cudaError_t cudaStreamCreateWithPriority(cudaStream_t *stream, unsigned flags, int priority) {
    API_CALL;
    if (!stream || flags > cudaStreamNonBlocking) return outcome(cudaErrorInvalidValue);
    open_stream(*stream = NEW(struct CUstream_st), current_device, flags != cudaStreamNonBlocking);
    (*stream)->hints.priority = nearest_priority(priority);
    return cudaSuccess;
}

cudaError_t cudaStreamCreate(cudaStream_t *stream) {
    return cudaStreamCreateWithFlags(stream, cudaStreamDefault);
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t *stream, unsigned flags) {
    return cudaStreamCreateWithPriority(stream, flags, 0);
}

cudaError_t cudaStreamGetFlags(cudaStream_t stream, unsigned *flags) {
    STREAM_CALL(stream);
    if (flags) *flags = stream && !stream->blocking ? cudaStreamNonBlocking : cudaStreamDefault;
    return valid_if(flags);
}

cudaError_t cudaStreamGetPriority(cudaStream_t stream, int *priority) {
    STREAM_CALL(stream);
    return give_number(priority, record_of(stream)->hints.priority);
}

cudaError_t cudaStreamGetDevice(cudaStream_t stream, int *device) {
    STREAM_CALL(stream);
    return give_number(device, device_of(stream));
}

cudaError_t cudaStreamGetId(cudaStream_t stream, unsigned long long *id) {
    STREAM_CALL(stream);
    if (id) *id = (uintptr_t)record_of(stream);
    return valid_if(id);
}

cudaError_t cudaDeviceGetStreamPriorityRange(int *least, int *greatest) {
    if (least) *least = 0;
    if (greatest) *greatest = HIGHEST_PRIORITY;
    return cudaSuccess;
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
    STREAM_CALL(stream);
    if (record_of(stream)->is_implicit) return outcome(cudaErrorInvalidResourceHandle);
    stream->tag = 0;
    return cudaSuccess;
}

cudaError_t cudaDeviceSynchronize(void) {
    API_CALL;
    MAY_FAIL(CUEMU_DEVICE_SYNCHRONIZE);
    cudaError_t error = vet_device_wait();
    return error == cudaSuccess ? wait_for_stream(ALL_STREAMS) : error;
}

cudaError_t wait_for_stream(cudaStream_t stream) {
    OBSERVE(host_waits_for_stream, stream);
    return reveal_results();
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
    STREAM_CALL(stream);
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
            ? captures(stream, event_task(cudaGraphNodeTypeWaitEvent, event), &error)
            : captures_wait(stream, event, &error)) {
        return error;
    }
    await_event(stream, event);
    return cudaSuccess;
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void *data) {
    STREAM_CALL(stream);
    if (!function) return outcome(cudaErrorInvalidValue);
    cudaError_t error = cudaSuccess;
    if (captures(stream, (Task){cudaGraphNodeTypeHost, .call = {function, data}}, &error))
        return error;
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
    MAY_FAIL(CUEMU_EVENT_CREATE);
    if (!event || flags > (cudaEventBlockingSync | cudaEventDisableTiming | cudaEventInterprocess))
        return valid_if(false);
    *event = new_array(1, sizeof **event);
    (*event)->tag = LIVE_EVENT;
    (*event)->device = current_device;
    (*event)->timed = !(flags & cudaEventDisableTiming);
    return cudaSuccess;
}

cudaError_t cudaEventCreate(cudaEvent_t *event) {
    return cudaEventCreateWithFlags(event, cudaEventDefault);
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
    API_CALL;
    MAY_FAIL(CUEMU_EVENT_DESTROY);
    if (!is_event(event)) return outcome(cudaErrorInvalidResourceHandle);
    event->tag = 0;
    return cudaSuccess;
}

cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream, unsigned flags) {
    STREAM_CALL(stream);
    MAY_FAIL(CUEMU_EVENT_RECORD);
    if (!is_event(event) || event->device != device_of(stream))
        return outcome(cudaErrorInvalidResourceHandle);
    cudaError_t error = cudaSuccess;
    if (flags == cudaEventRecordExternal &&
        captures(stream, event_task(cudaGraphNodeTypeEventRecord, event), &error)) {
        return error;
    }
    if (!captures_record(stream, event, &error)) record_event(event, stream);
    return error;
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
    return cudaEventRecordWithFlags(event, stream, cudaEventRecordDefault);
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
    API_CALL;
    MAY_FAIL(CUEMU_EVENT_SYNCHRONIZE);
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

float cuemu_elapsed_ms;

// tools/timed.c makes cudaEventElapsedTime of it.
cudaError_t cuemu_elapsed_time(float *ms, cudaEvent_t start, cudaEvent_t stop) {
    API_CALL;
    MAY_FAIL(CUEMU_EVENT_ELAPSED_TIME);
    if (!ms) return outcome(cudaErrorInvalidValue);
    if (!is_event(start) || !is_event(stop) || start->device != stop->device)
        return outcome(cudaErrorInvalidResourceHandle);
    cudaError_t error = vet_event(start->capture ? start : stop);
    if (error != cudaSuccess) return error;
    if (!start->timed || !stop->timed || !start->recorded || !stop->recorded) {
        return outcome(cudaErrorInvalidResourceHandle);
    }
    OBSERVE(event_timed, stop);
    OBSERVE(time_given, stop);
    *ms = cuemu_elapsed_ms = (float)((double)(stop->nanoseconds - start->nanoseconds) * 1e-6);
    return cudaSuccess;
}
