// The runtime's lock and error state.
#include "cuemu.h"
#include "events.h"
#include "pools.h"
#include "services.h"

#include <pthread.h>

RuntimeObserver runtime_observer;
int cuemu_errors_found;
int (*cuemu_call_fails)(CuemuCall call);

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static _Thread_local int depth;
static _Thread_local cudaError_t last_error;
static cudaError_t hidden_fault, sticky_fault;
bool owns_managed;

cudaError_t enter_runtime(void) {
    if (depth++ == 0) pthread_mutex_lock(&lock);
    if (depth == 1) current_device = chosen_device;
    if (depth == 1) OBSERVE(host_runs, false);
    if (depth == 1 && owns_managed) withhold_managed(false);
    return sticky_fault;
}

void leave_runtime(const cudaError_t *entered) {
    (void)entered;
    if (depth == 1 && owns_managed) withhold_managed(true);
    if (depth == 1) OBSERVE(host_runs, true);
    if (--depth == 0) pthread_mutex_unlock(&lock);
}

cudaError_t outcome(cudaError_t error) {
    if (error != cudaSuccess) last_error = error;
    return error;
}

void defer_fault(cudaError_t fault) {
    if (hidden_fault == cudaSuccess) hidden_fault = fault;
}

bool has_deferred_fault(void) {
    return hidden_fault != cudaSuccess;
}

cudaError_t reveal_results(void) {
    owns_managed = false;
    flush_kernel_output();
    trim_pools();
    sticky_fault = hidden_fault;
    return outcome(sticky_fault);
}

void clear_faults(void) {
    if (last_error == sticky_fault) last_error = cudaSuccess;
    hidden_fault = sticky_fault = cudaSuccess;
}

cudaError_t cudaPeekAtLastError(void) {
    return last_error;
}

cudaError_t cudaGetLastError(void) {
    cudaError_t error = last_error;
    last_error = cudaSuccess;
    return error;
}
