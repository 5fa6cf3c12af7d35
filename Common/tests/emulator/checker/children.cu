// Races between a parent and its children, and launches from a kernel that cannot work.
// Faulty on purpose: these cases are for the checker, and must never run on a GPU.
#include "cases.h"

__global__ void store(int *out, int value) {
    *out = value; // reads_result reads_unwritten reads_own_store siblings cousins: note
}

__global__ void load(const int *in, int *out) {
    *out = in[threadIdx.x]; // no_barrier late_write siblings cousins early_event: global-race
}

__global__ void load_late(const int *in, int *out) {
    *out = *in; // freed_under_child: use-after-free
}

__global__ void impatient(int *value, int *out, bool clears) {
    if (clears) *value = 0;
    store<<<1, 1>>>(value, 1);
    *out = *value; // reads_result reads_unwritten reads_own_store: global-race
}
CASE(reads_result) {
    impatient<<<1, 1>>>(zeros(1), zeros(1), false);
}
CASE(reads_unwritten) {
    impatient<<<1, 1>>>(unwritten(1), zeros(1), false);
}
CASE(reads_own_store) {
    impatient<<<1, 1>>>(zeros(1), zeros(1), true);
}

__global__ void hasty(int *values, int *out) {
    values[threadIdx.x] = 1; // no_barrier: note
    if (threadIdx.x == 1) load<<<1, 1>>>(values, out);
}
CASE(no_barrier) {
    hasty<<<1, 2>>>(zeros(2), zeros(1));
}

__global__ void late(int *value, int *out) {
    load<<<1, 1>>>(value, out);
    *value = 1; // late_write: note
}
CASE(late_write) {
    late<<<1, 1>>>(zeros(1), zeros(1));
}

__global__ void forgetful(int *value, int *out) {
    store<<<1, 1, 0, cudaStreamFireAndForget>>>(value, 1);
    load<<<1, 1, 0, cudaStreamFireAndForget>>>(value, out);
}
CASE(siblings) {
    forgetful<<<1, 1>>>(zeros(1), zeros(1));
}

__global__ void delegate(int *value, int *out, bool stores) {
    if (stores) store<<<1, 1, 0, cudaStreamTailLaunch>>>(value, 1);
    if (!stores) load<<<1, 1, 0, cudaStreamTailLaunch>>>(value, out);
}
__global__ void two_blocks(int *value, int *out) {
    delegate<<<1, 1>>>(value, out, blockIdx.x == 0);
}
CASE(cousins) {
    two_blocks<<<2, 1>>>(zeros(1), zeros(1));
}

__global__ void records_first(int *value, int *out) {
    cudaEvent_t event;
    cudaEventCreateWithFlags(&event, cudaEventDisableTiming);
    cudaEventRecord(event, cudaStreamPerThread);
    store<<<1, 1, 0, cudaStreamPerThread>>>(value, 1);
    cudaStreamWaitEvent(0, event, 0);
    load<<<1, 1>>>(value, out);
}
CASE(early_event) {
    records_first<<<1, 1>>>(zeros(1), zeros(1));
}

struct Holder {
    int unused, *pointer;
};
__global__ void unwrap(Holder holder) {
    *holder.pointer = 1;
}
__global__ void lends(bool shared) {
    __shared__ int tile[4];
    int own = 0;
    if (shared) store<<<1, 1>>>(&tile[1], 1);       // shared_pointer: bad-launch
    if (!shared) unwrap<<<1, 1>>>(Holder{0, &own}); // local_pointer: bad-launch
}
CASE(shared_pointer) {
    lends<<<1, 1>>>(true);
}
CASE(local_pointer) {
    lends<<<1, 1>>>(false);
}

__global__ void endless() {
    endless<<<1, 1>>>(); // too_many_pending: bad-launch
}
CASE(too_many_pending) {
    endless<<<1, 1>>>();
}

__global__ void passes_on(int *out, int threads, cudaStream_t stream) {
    store<<<1, threads, 0, stream>>>(out, 1); // empty_child host_stream: bad-launch
}
CASE(empty_child) {
    passes_on<<<1, 1>>>(zeros(1), 0, 0);
}
CASE(host_stream) {
    passes_on<<<1, 1>>>(zeros(1), 1, new_stream());
}

__global__ void clears(int *values) {
    cudaMemsetAsync(values, 0, 3 * sizeof(int)); // long_memset: out-of-bounds
}
CASE(long_memset) {
    clears<<<1, 1>>>(zeros(2));
}

__global__ void frees_early(int *out) {
    int *value = (int *)malloc(sizeof(int));
    *value = 1;
    load_late<<<1, 1>>>(value, out);
    free(value); // freed_under_child: note
}
CASE(freed_under_child) {
    frees_early<<<1, 1>>>(zeros(1));
}
