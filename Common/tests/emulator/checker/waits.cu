// Barriers, masks and waits that are missing, misplaced or endless.
// Faulty on purpose: these cases are for the checker, and must never run on a GPU.
#include "cases.h"

#include <cooperative_groups.h>

// The threads that go on read unwritten slots, which is only an effect.
__global__ void return_early(int *out, int n) {
    __shared__ int tile[64];
    int t = threadIdx.x;
    if (t >= n) return;
    tile[t] = t;
    __syncthreads(); // classic_early_return whole_warp_returns: barrier-divergence
    out[t] = tile[63 - t];
}
CASE(classic_early_return) {
    return_early<<<1, 64>>>(zeros(64), 50);
}
CASE(whole_warp_returns) {
    return_early<<<1, 64>>>(zeros(64), 32);
}

__global__ void skip_barrier(int *out) {
    __shared__ int tile[64];
    int t = threadIdx.x;
    if (t >= 16) {
        tile[t] = t;
        __syncthreads(); // divergence_before_race: barrier-divergence
    }
    out[t] = tile[63 - t];
}
CASE(divergence_before_race) {
    skip_barrier<<<1, 64>>>(zeros(64));
}

__global__ void two_barriers(int *out) {
    if (threadIdx.x % 2 == 0) {
        __syncthreads(); // either_branch: barrier-divergence
    } else {
        __syncthreads(); // either_branch: note
        *out = 1;
    }
}
CASE(either_branch) {
    two_barriers<<<1, 64>>>(zeros(1));
}

__global__ void uneven_loop(int n) {
    for (int i = threadIdx.x; i < n; i += blockDim.x) {
        __syncthreads_or(i); // uneven_turns: barrier-divergence
    }
}
CASE(uneven_turns) {
    uneven_loop<<<1, 64>>>(100);
}

__global__ void group_in_branch() {
    auto block = cooperative_groups::this_thread_block();
    if (threadIdx.y == 0) block.sync(); // block_group: barrier-divergence
}
CASE(block_group) {
    group_in_branch<<<1, dim3(8, 8)>>>();
}

__global__ void grid_in_branch(unsigned absent) {
    if (blockIdx.x == absent) return;
    cooperative_groups::this_grid().sync(); // first_block_leaves last_leaves: barrier-divergence
}
static void launch_without(unsigned absent) {
    void *arguments[] = {&absent};
    cudaLaunchCooperativeKernel((void *)grid_in_branch, 3, 32, arguments);
}
CASE(first_block_leaves) {
    launch_without(0);
}
CASE(last_leaves) {
    launch_without(2);
}
CASE(not_cooperative) {
    grid_in_branch<<<2, 32>>>(2); // not_cooperative: bad-launch
}

__global__ void narrow_mask(int *out) {
    out[threadIdx.x] = __ballot_sync(0xffff, 1); // caller_not_in_mask: warp-mask
}
CASE(caller_not_in_mask) {
    narrow_mask<<<1, 32>>>(zeros(32));
}

__global__ void half_then_barrier(int *out) {
    if (threadIdx.x < 16) *out = __any_sync(ALL_LANES, 1); // named_lanes_wait: warp-mask
    __syncthreads();
}
CASE(named_lanes_wait) {
    half_then_barrier<<<1, 32>>>(zeros(1));
}

__global__ void half_then_store(int *out) {
    int votes = 0;
    if (threadIdx.x < 16) votes = __ballot_sync(ALL_LANES, 1); // named_lanes_branch: warp-mask
    out[threadIdx.x] = votes;
}
CASE(named_lanes_branch) {
    half_then_store<<<1, 32>>>(zeros(32));
}

__global__ void unequal_masks() {
    __syncwarp(threadIdx.x < 16 ? ALL_LANES : 0xffffff00u); // masks_differ: warp-mask
    __syncthreads();
}
CASE(masks_differ) {
    unequal_masks<<<1, 32>>>();
}

__global__ void source_outside(int *out) {
    int t = threadIdx.x;
    if (t < 16) out[t] = __shfl_sync(0xffff, t, 20); // source_not_in_mask: warp-mask
}
CASE(source_not_in_mask) {
    source_outside<<<1, 32>>>(zeros(32));
}

__global__ void warp_sum(int *out, int n) {
    int sum = threadIdx.x;
    if (sum >= n) return;
    for (int step = 16; step > 0; step /= 2) {
        sum += __shfl_down_sync(ALL_LANES, sum, step); // source_returned source_absent: warp-mask
    }
    if (threadIdx.x == 0) *out = sum;
}
CASE(source_returned) {
    warp_sum<<<1, 32>>>(zeros(1), 20);
}
CASE(source_absent) {
    warp_sum<<<1, 20>>>(zeros(1), 32);
}

__global__ void print_shuffled() {
    int value = __shfl_xor_sync(1, 7, 1); // undefined_is_printed: warp-mask
    printf("%d\n", value);
}
CASE(undefined_is_printed) {
    print_shuffled<<<1, 1>>>();
}

__global__ void odd_width(int *out, int width) {
    out[threadIdx.x] = __shfl_sync(ALL_LANES, 1, 0, width); // bad_width: warp-mask
}
CASE(bad_width) {
    odd_width<<<1, 32>>>(zeros(32), 12);
}

__global__ void set_one(int *value) {
    *value = 1; // managed_read: note
}
__global__ void copy_one(const int *in, int *out) {
    *out = *in; // two_streams unblocked_stream memset_unblocked early_event: global-race
}

CASE(managed_read) {
    int *value = managed_zeros<int>(1);
    set_one<<<1, 1>>>(value);
    printf("%d\n", *value); // managed_read: missing-sync
}
CASE(managed_write) {
    int *value = managed_zeros<int>(1);
    copy_one<<<1, 1>>>(value, zeros(1));
    *value = 2; // managed_write: missing-sync
}
__managed__ int answer;
__global__ void set_answer() {
    answer = 42;
}
CASE(managed_variable) {
    set_answer<<<1, 1>>>();
    printf("%d\n", answer); // managed_variable: missing-sync
}
CASE(pinned_target) {
    int *value = pinned_zeros(1);
    cudaMemcpyAsync(value, zeros(1), 4, cudaMemcpyDeviceToHost);
    printf("%d\n", *value); // pinned_target: missing-sync
}
CASE(pinned_source) {
    int *value = pinned_zeros(1);
    cudaMemcpyAsync(zeros(1), value, 4, cudaMemcpyHostToDevice, new_stream());
    *value = 2; // pinned_source: missing-sync
}
CASE(pageable_target) {
    int value = 0;
    cudaMemcpyAsync(&value, zeros(1), 4, cudaMemcpyDeviceToHost); // pageable_target: note
    printf("%d\n", value);                                        // pageable_target: missing-sync
}
CASE(wrong_stream) {
    int *value = managed_zeros<int>(1);
    set_one<<<1, 1, 0, new_stream()>>>(value);
    cudaStreamSynchronize(new_stream());
    printf("%d\n", *value); // wrong_stream: missing-sync
}
CASE(event_before_work) {
    int *value = managed_zeros<int>(1);
    cudaEvent_t event = recorded_event(nullptr);
    set_one<<<1, 1>>>(value);
    cudaEventSynchronize(event);
    printf("%d\n", *value); // event_before_work: missing-sync
}
CASE(default_stream_only) {
    int *value = managed_zeros<int>(1);
    set_one<<<1, 1, 0, new_stream(cudaStreamNonBlocking)>>>(value);
    cudaStreamSynchronize(nullptr);
    printf("%d\n", *value); // default_stream_only: missing-sync
}
CASE(after_host_function) {
    static int value;
    cudaMemcpyAsync(&value, zeros(1), 4, cudaMemcpyDeviceToHost);
    cudaHostFn_t print = [](void *data) { printf("%d\n", *(int *)data); };
    cudaLaunchHostFunc(nullptr, print, &value);
    printf("%d\n", value); // after_host_function: missing-sync
}
CASE(timed_early) {
    cudaEvent_t start = recorded_event(nullptr);
    set_one<<<1, 1>>>(zeros(1));
    float ms = 0;
    cudaEventElapsedTime(&ms, start, recorded_event(nullptr)); // timed_early: missing-sync
}

CASE(two_streams) {
    int *values = zeros(2);
    set_one<<<1, 1, 0, new_stream()>>>(values);
    copy_one<<<1, 1, 0, new_stream()>>>(values, values + 1);
}
CASE(unblocked_stream) {
    int *values = zeros(2);
    set_one<<<1, 1>>>(values);
    copy_one<<<1, 1, 0, new_stream(cudaStreamNonBlocking)>>>(values, values + 1);
}
CASE(memset_unblocked) {
    int *values = unwritten(2);
    cudaMemset(values, 0, 8);
    copy_one<<<1, 1, 0, new_stream(cudaStreamNonBlocking)>>>(values, values + 1);
}
CASE(early_event) {
    int *values = zeros(2);
    cudaStream_t producer = new_stream();
    cudaStream_t consumer = new_stream();
    cudaStreamWaitEvent(consumer, recorded_event(producer));
    set_one<<<1, 1, 0, producer>>>(values);
    copy_one<<<1, 1, 0, consumer>>>(values, values + 1);
}
CASE(copy_overtakes) {
    int *value = zeros(1);
    int result = 0;
    set_one<<<1, 1, 0, new_stream(cudaStreamNonBlocking)>>>(value);
    cudaMemcpy(&result, value, 4, cudaMemcpyDeviceToHost); // copy_overtakes: global-race
}

__global__ void wait_for_flag(const volatile int *flag) {
    while (*flag == 0) continue; // flag_never_set: hang
}
CASE(flag_never_set) {
    wait_for_flag<<<2, 32>>>(zeros(1));
}

__global__ void never_unlock(int *lock) {
    while (atomicCAS(lock, 0, 1) != 0) continue; // lock_kept: hang
}
CASE(lock_kept) {
    never_unlock<<<1, 2>>>(zeros(1));
}

__global__ void halve_for_ever() {
    for (int stride = 8; stride >= 0; stride /= 2) { // stride_reaches_zero: hang
        __syncthreads();
    }
}
CASE(stride_reaches_zero) {
    halve_for_ever<<<1, 32>>>();
}

__global__ void accumulate_for_ever(int *values) {
    for (int stride = 0; stride < 8; stride *= 2) values[0] = values[stride]; // stride_stays: hang
}
CASE(stride_stays) {
    accumulate_for_ever<<<1, 1>>>(zeros(8));
}

__global__ void draw_tickets(long long *tickets) {
    while (++*tickets < 10) continue; // garbage_tickets: uninitialized
}
CASE(garbage_tickets) {
    draw_tickets<<<1, 1>>>(unwritten<long long>(1));
}

__global__ void wait_for_all(int *arrived) {
    atomicAdd(arrived, 1);
    while (atomicAdd(arrived, 0) < (int)gridDim.x) continue; // too_many_blocks: hang
}
CASE(too_many_blocks) {
    wait_for_all<<<1000, 1>>>(zeros(1));
}

__global__ void wait_across_barrier(volatile int *flag) {
    while (threadIdx.x == 0 && *flag == 0) continue; // flag_behind_barrier: hang
    __syncthreads();
    *flag = 1;
}
CASE(flag_behind_barrier) {
    wait_across_barrier<<<1, 64>>>(zeros(1));
}
