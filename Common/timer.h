// Two stopwatches, in milliseconds. A launch returns before its kernel has run, so the host's clock
// cannot time a kernel by itself; events are stamped by the device, in order with its work.
#pragma once

#include "utils.cuh"
#include <time.h>

static inline double host_ms(void) {
    struct timespec now;
    timespec_get(&now, TIME_UTC);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec * 1e-6;
}

typedef struct DeviceTimer {
    cudaEvent_t start, stop;
} DeviceTimer;

static inline DeviceTimer device_timer_start(void) {
    DeviceTimer timer;
    CHECK_CUDA(cudaEventCreate(&timer.start));
    CHECK_CUDA(cudaEventCreate(&timer.stop));
    CHECK_CUDA(cudaEventRecord(timer.start, 0));
    return timer;
}

// Waits for the work issued since the start. Returns that work's error, if it had one.
static inline cudaError_t device_timer_stop(DeviceTimer timer, double *ms) {
    float elapsed = 0.0f;
    cudaError_t error = cudaEventRecord(timer.stop, 0);
    if (error == cudaSuccess) error = cudaEventSynchronize(timer.stop);
    if (error == cudaSuccess) error = cudaEventElapsedTime(&elapsed, timer.start, timer.stop);
    cudaEventDestroy(timer.start);
    cudaEventDestroy(timer.stop);
    *ms = elapsed;
    return error;
}
