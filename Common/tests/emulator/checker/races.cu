// Races within a launch, and reads of memory that nothing has written.
// Faulty on purpose: these cases are for the checker, and must never run on a GPU.
#include "cases.h"

__global__ void read_other(int *out, int distance) {
    __shared__ int tile[64];
    int t = threadIdx.x;
    tile[t] = t;                 // same_warp other_warp: note
    out[t] = tile[t ^ distance]; // same_warp other_warp: shared-race
}
CASE(same_warp) {
    read_other<<<1, 64>>>(zeros(64), 1);
}
CASE(other_warp) {
    read_other<<<1, 64>>>(zeros(64), 32);
}

__global__ void write_rank(int *out) {
    __shared__ int winner;
    winner = threadIdx.x; // shared_writes: shared-race
    __syncthreads();
    *out = winner;
}
CASE(shared_writes) {
    write_rank<<<1, 2>>>(zeros(1));
}

__global__ void syncwarp_only(int *out) {
    extern __shared__ int dynamic[];
    dynamic[threadIdx.x] = 1;
    __syncwarp();
    out[threadIdx.x] = dynamic[63 - threadIdx.x]; // syncwarp_across_warps: shared-race
}
CASE(syncwarp_across_warps) {
    syncwarp_only<<<1, 64, 256>>>(zeros(64));
}

__global__ void sync_halves(int *out) {
    __shared__ int tile[32];
    int t = threadIdx.x;
    tile[t] = t;
    __syncwarp(t < 16 ? 0xffffu : 0xffff0000u);
    out[t] = tile[31 - t]; // syncwarp_across_halves: shared-race
}
CASE(syncwarp_across_halves) {
    sync_halves<<<1, 32>>>(zeros(32));
}

__global__ void fence_only(int *out) {
    __shared__ int tile[64];
    tile[threadIdx.x] = 1;
    __threadfence_block();
    out[threadIdx.x] = tile[63 - threadIdx.x]; // fence_for_barrier: shared-race
}
CASE(fence_for_barrier) {
    fence_only<<<1, 64>>>(zeros(64));
}

__global__ void count_too_soon(int *out) {
    __shared__ int total;
    if (threadIdx.x == 0) total = 0;
    atomicAdd(&total, 1); // clear_against_atomic: shared-race
    __syncthreads();
    *out = total;
}
CASE(clear_against_atomic) {
    count_too_soon<<<1, 64>>>(zeros(1));
}

__global__ void read_too_soon(int *out) {
    __shared__ int total;
    if (threadIdx.x == 0) total = 0;
    __syncthreads();
    atomicAdd(&total, 1);
    if (threadIdx.x == 63) *out = total; // read_against_atomic: shared-race
}
CASE(read_against_atomic) {
    read_too_soon<<<1, 64>>>(zeros(1));
}

__global__ void reset_too_soon() {
    __shared__ int total;
    if (threadIdx.x == 0) total = 0;
    __syncthreads();
    atomicAdd(&total, 1); // reset_against_atomic: shared-race
    if (threadIdx.x == 0) total = 0;
}
CASE(reset_against_atomic) {
    reset_too_soon<<<1, 64>>>();
}

__global__ void vector_and_scalar(float *out) {
    __shared__ float4 tile[2];
    tile[threadIdx.x] = make_float4(1, 2, 3, 4);
    out[threadIdx.x] = tile[1 - threadIdx.x].w; // part_of_vector: shared-race
}
CASE(part_of_vector) {
    vector_and_scalar<<<1, 2>>>(zeros<float>(2));
}

__global__ void bytes_and_word(int *out) {
    __shared__ int word;
    ((char *)&word)[threadIdx.x] = 1;
    if (threadIdx.x == 3) *out = word; // bytes_of_word: shared-race
}
CASE(bytes_of_word) {
    bytes_and_word<<<1, 4>>>(zeros(1));
}

__global__ void unrolled_sum(const int *in, int *out) {
    __shared__ int tile[64];
    int t = threadIdx.x;
    tile[t] = in[t];
    __syncthreads();
    if (t >= 32) return;
    volatile int *last = tile;
    last[t] += last[t + 32]; // classic_last_warp: note
    last[t] += last[t + 16]; // classic_last_warp: shared-race
    last[t] += last[t + 8];
    if (t == 0) *out = last[0];
}
CASE(classic_last_warp) {
    unrolled_sum<<<1, 64>>>(ramp(64), zeros(1));
}

__global__ void broadcast_in_lockstep(int *out) {
    __shared__ volatile int base;
    if (threadIdx.x == 0) base = 5;
    out[threadIdx.x] = base; // volatile_broadcast: shared-race
}
CASE(volatile_broadcast) {
    broadcast_in_lockstep<<<1, 32>>>(zeros(32));
}

__global__ void tiled_sum(const int *in, int *out) {
    __shared__ int tile[16];
    int sum = 0;
    for (int phase = 0; phase < 2; phase++) {
        tile[threadIdx.x] = in[16 * phase + threadIdx.x]; // classic_second_barrier: note
        __syncthreads();
        for (int k = 0; k < 16; k++) sum += tile[k]; // classic_second_barrier: shared-race
    }
    out[threadIdx.x] = sum;
}
CASE(classic_second_barrier) {
    tiled_sum<<<1, 16>>>(ramp(32), zeros(16));
}

__global__ void append(const int *in, int *res, int *count) {
    res[(*count)++] = in[global_index()]; // classic_append append_across_blocks: global-race
}
CASE(classic_append) {
    append<<<1, 8>>>(ramp(8), zeros(8), zeros(1));
}
CASE(append_across_blocks) {
    append<<<8, 1>>>(ramp(8), zeros(8), managed_zeros<int>(1));
}

__global__ void write_block(int *out) {
    out[threadIdx.x] = blockIdx.x; // global_writes: global-race
}
CASE(global_writes) {
    write_block<<<2, 8>>>(zeros(8));
}

__global__ void shift_in_place(int *values) {
    int next = values[global_index() + 1]; // barrier_across_blocks: global-race
    __syncthreads();
    values[global_index()] = next; // barrier_across_blocks: note
}
CASE(barrier_across_blocks) {
    shift_in_place<<<2, 8>>>(ramp(17));
}

__device__ int hits;
__global__ void count_hits() {
    hits++; // device_variable: global-race
}
CASE(device_variable) {
    count_hits<<<2, 1>>>();
}

__global__ void volatile_count(volatile int *total) {
    *total += 1; // volatile_for_atomic: global-race
}
CASE(volatile_for_atomic) {
    volatile_count<<<2, 2>>>(zeros(1));
}

__global__ void block_atomic(int *total) {
    atomicAdd_block(total, 1); // atomic_scope: global-race
}
CASE(atomic_scope) {
    block_atomic<<<2, 2>>>(zeros(1));
}

__global__ void clear_then_count(int *total) {
    if (global_index() == 0) *total = 0; // first_block_clears: note
    __syncthreads();
    atomicAdd(total, 1); // first_block_clears: global-race
}
CASE(first_block_clears) {
    clear_then_count<<<2, 64>>>(unwritten(1));
}

__global__ void keep_largest(int *largest) {
    if (global_index() > *largest) *largest = global_index(); // test_then_set: global-race
}
CASE(test_then_set) {
    keep_largest<<<2, 2>>>(zeros(1));
}

__global__ void unfenced_lock(int *lock, int *total) {
    while (atomicCAS(lock, 0, 1) != 0) continue;
    *total += 1; // lock_without_fence: global-race
    atomicExch(lock, 0);
}
CASE(lock_without_fence) {
    unfenced_lock<<<2, 1>>>(zeros(1), zeros(1));
}

__global__ void unfenced_last_block(int *partial, int *done, int *out) {
    partial[blockIdx.x] = 1;
    if (atomicAdd(done, 1) == 1) *out = partial[0] + partial[1]; // last_block_unfenced: global-race
}
CASE(last_block_unfenced) {
    unfenced_last_block<<<2, 1>>>(zeros(2), zeros(1), zeros(1));
}

__global__ void publish_early(int *data, int *flag, int *out) {
    if (blockIdx.x == 0) {
        __threadfence();
        atomicExch(flag, 1);
        *data = 7;
    } else {
        while (atomicAdd(flag, 0) == 0) continue;
        __threadfence();
        *out = *data; // flag_before_data: global-race
    }
}
CASE(flag_before_data) {
    publish_early<<<2, 1>>>(zeros(1), zeros(1), zeros(1));
}

__global__ void share_own_buffer() {
    __shared__ int *total;
    if (threadIdx.x == 0) total = new int(0);
    __syncthreads();
    *total += 1; // kernel_heap: global-race
}
CASE(kernel_heap) {
    share_own_buffer<<<1, 2>>>();
}

// The read of unwritten memory runs first, but is only an effect of the missing barrier.
__global__ void late_writer(int *out) {
    __shared__ int scale;
    if (threadIdx.x == 63) scale = 2;
    out[threadIdx.x] = scale; // race_before_unwritten: shared-race
}
CASE(race_before_unwritten) {
    late_writer<<<1, 64>>>(zeros(64));
}

template <class T>
__global__ void copy_all(const T *in, T *out) {
    int i = global_index();
    out[i] = in[i]; // fresh fresh_managed fresh_vector fresh_struct short_copy: uninitialized
}
struct Particle {
    float position[3], velocity[3];
};
CASE(fresh) {
    copy_all<<<1, 8>>>(unwritten<char>(8), zeros<char>(8));
}
CASE(fresh_managed) {
    int *values = nullptr;
    cudaMallocManaged(&values, 32);
    copy_all<<<1, 8>>>(values, zeros(8));
}
CASE(fresh_vector) {
    copy_all<<<1, 1>>>(unwritten<float4>(1), zeros<float4>(1));
}
CASE(fresh_struct) {
    copy_all<<<1, 1>>>(unwritten<Particle>(1), zeros<Particle>(1));
}
CASE(short_copy) {
    int *values = unwritten(8);
    cudaMemcpy(values, pinned_zeros(8), 8, cudaMemcpyHostToDevice);
    copy_all<<<1, 8>>>(values, zeros(8));
}

__global__ void fill(int *out) {
    out[global_index()] = 1;
}
__global__ void add_up(const int *in, int n, int *total) {
    int sum = 0;
    for (int i = 0; i < n; i++) sum += in[i]; // classic_tail copied_garbage: uninitialized
    atomicAdd(total, sum);                    // fresh_total: uninitialized
}
CASE(classic_tail) {
    int *values = unwritten(100);
    fill<<<100 / 32, 32>>>(values);
    add_up<<<1, 1>>>(values, 100, zeros(1));
}
CASE(copied_garbage) {
    int *values = zeros(8);
    cudaMemcpy(values, unwritten(8), 32, cudaMemcpyDeviceToDevice);
    add_up<<<1, 1>>>(values, 8, zeros(1));
}
CASE(fresh_total) {
    add_up<<<1, 1>>>(zeros(8), 8, unwritten(1));
}

struct Account {
    int balance, count;
};
__global__ void deposit(Account *account) {
    account->balance = account->balance + 1; // fresh_member: uninitialized
}
CASE(fresh_member) {
    deposit<<<1, 1>>>(unwritten<Account>(1));
}

__global__ void first_block_writes(int *out) {
    __shared__ int tile[8];
    if (blockIdx.x == 0) tile[threadIdx.x] = 1;
    __syncthreads();
    out[global_index()] = tile[threadIdx.x]; // left_by_other_block: uninitialized
}
CASE(left_by_other_block) {
    first_block_writes<<<2, 8>>>(zeros(16));
}

__global__ void uncleared_bins() {
    extern __shared__ int dynamic[];
    atomicAdd(&dynamic[threadIdx.x % 4], 1); // fresh_bins: uninitialized
}
CASE(fresh_bins) {
    uncleared_bins<<<1, 8, 16>>>();
}

__global__ void read_own_buffer(int *out) {
    int *values = new int[4];
    // NOLINTNEXTLINE(clang-analyzer-core.uninitialized.Assign): it is the fault to be found.
    *out = values[2]; // fresh_kernel_heap: uninitialized
    delete[] values;
}
CASE(fresh_kernel_heap) {
    read_own_buffer<<<1, 1>>>(zeros(1));
}
