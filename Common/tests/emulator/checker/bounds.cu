// Accesses outside a buffer, in every memory space.
// Faulty on purpose: these cases are for the checker, and must never run on a GPU.
#include "cases.h"

#include <algorithm>

template <class T>
__global__ void load(const T *in, T *out, long long index) {
    *out = in[index]; // load_past load_before load_far load_wild load_null: out-of-bounds
}
CASE(load_past) {
    load<<<1, 1>>>(zeros(8), zeros(1), 8);
}
CASE(load_before) {
    load<<<1, 1>>>(zeros(8), zeros(1), -1);
}
CASE(load_far) {
    load<<<1, 1>>>(zeros(8), zeros(1), 2000000000);
}
CASE(load_wild) {
    load<<<1, 1>>>(zeros(8), zeros(1), 1LL << 58);
}
CASE(load_null) {
    load<int><<<1, 1>>>(nullptr, zeros(1), 3);
}

template <class T>
__global__ void store(T *out, int index) {
    out[index] = T(); // store_byte store_managed store_pinned store_null store_wild: out-of-bounds
}
CASE(store_byte) {
    store<<<1, 1>>>(zeros<char>(5), 5);
}
CASE(store_managed) {
    store<<<1, 1>>>(managed_zeros<int>(8), 8);
}
CASE(store_pinned) {
    store<<<1, 1>>>(pinned_zeros(8), -1);
}
CASE(store_null) {
    store<int><<<1, 1>>>(nullptr, 0);
}
CASE(store_wild) {
    store<<<1, 1>>>(zeros(8), -2000000000);
}

__global__ void count(int *bins) {
    atomicAdd(&bins[threadIdx.x], 1); // atomic_past atomic_null: out-of-bounds
}
CASE(atomic_past) {
    count<<<1, 9>>>(zeros(8));
}
CASE(atomic_null) {
    count<<<1, 1>>>(nullptr);
}

__global__ void left_neighbour(const int *in, int *out) {
    out[threadIdx.x] = in[threadIdx.x - 1]; // wrapped_global: out-of-bounds
}
CASE(wrapped_global) {
    left_neighbour<<<1, 8>>>(zeros(8), zeros(8));
}

__global__ void left_in_tile(int *out) {
    __shared__ int tile[8];
    tile[threadIdx.x] = 1;
    __syncthreads();
    out[threadIdx.x] = tile[threadIdx.x - 1]; // wrapped_shared: out-of-bounds
}
CASE(wrapped_shared) {
    left_in_tile<<<1, 8>>>(zeros(8));
}

struct Particle {
    float position[3], velocity[3];
};
template <class T>
__global__ void copy_second(const T *in, T *out) {
    *out = in[1]; // vector_straddles struct_straddles: out-of-bounds
}
CASE(vector_straddles) {
    copy_second<<<1, 1>>>((float4 *)zeros(7), zeros<float4>(1));
}
CASE(struct_straddles) {
    copy_second<<<1, 1>>>((Particle *)zeros(11), zeros<Particle>(1));
}

__device__ float speed(Particle particle) {
    return particle.velocity[0];
}
__global__ void pass_struct(const Particle *in, float *out) {
    *out = speed(in[2]); // struct_argument: out-of-bounds
}
CASE(struct_argument) {
    pass_struct<<<1, 1>>>(zeros<Particle>(2), zeros<float>(1));
}

__device__ Particle at_rest() {
    return Particle();
}
__global__ void return_struct(Particle *out) {
    out[2] = at_rest(); // struct_result: out-of-bounds
}
CASE(struct_result) {
    return_struct<<<1, 1>>>(zeros<Particle>(2));
}

__global__ void clear_bytes(char *out) {
    memset(out, 0, 9); // memset_in_kernel: out-of-bounds
}
CASE(memset_in_kernel) {
    clear_bytes<<<1, 1>>>(zeros<char>(8));
}

__global__ void two_tiles(int *out, int index) {
    __shared__ int first[8], second[8];
    second[0] = 0;
    first[index] = 1; // into_next_tile before_tile far_from_tile: out-of-bounds
    *out = first[0] + second[0];
}
CASE(into_next_tile) {
    two_tiles<<<1, 1>>>(zeros(1), 8);
}
CASE(before_tile) {
    two_tiles<<<1, 1>>>(zeros(1), -1);
}
CASE(far_from_tile) {
    two_tiles<<<1, 1>>>(zeros(1), 100000000);
}

__global__ void tiles_in_struct(int *out) {
    __shared__ struct { int keys[8], values[8]; } table;
    table.keys[threadIdx.x] = 1; // into_next_member: out-of-bounds
    *out = table.keys[threadIdx.x];
}
CASE(into_next_member) {
    tiles_in_struct<<<1, 9>>>(zeros(1));
}

__global__ void square_tile(int *out) {
    __shared__ int tile[4][4];
    tile[threadIdx.y][threadIdx.x] = 1; // tile_row: out-of-bounds
    *out = tile[threadIdx.y][threadIdx.x];
}
CASE(tile_row) {
    square_tile<<<1, dim3(4, 5)>>>(zeros(1));
}

__global__ void shared_bins() {
    __shared__ int bins[8];
    atomicExch(&bins[threadIdx.x], 1); // shared_atomic: out-of-bounds
}
CASE(shared_atomic) {
    shared_bins<<<1, 9>>>();
}

__global__ void dynamic_tile() {
    extern __shared__ int dynamic[];
    dynamic[threadIdx.x] = 1; // dynamic_in_elements dynamic_unsized dynamic_shrinks: out-of-bounds
}
CASE(dynamic_in_elements) {
    dynamic_tile<<<1, 32, 32>>>();
}
CASE(dynamic_unsized) {
    dynamic_tile<<<1, 32>>>();
}
CASE(dynamic_shrinks) {
    dynamic_tile<<<1, 32, 128>>>();
    dynamic_tile<<<1, 32, 124>>>();
}

__global__ void dynamic_at(int index) {
    extern __shared__ int dynamic[];
    dynamic[index] = 1; // far_from_dynamic: out-of-bounds
}
CASE(far_from_dynamic) {
    dynamic_at<<<1, 1, 32>>>(100000000);
}

__constant__ int filter[5];
__global__ void read_filter(int *out, int index) {
    *out = filter[index]; // constant_past constant_before: out-of-bounds
}
CASE(constant_past) {
    read_filter<<<1, 1>>>(zeros(1), 5);
}
CASE(constant_before) {
    read_filter<<<1, 1>>>(zeros(1), -1);
}

__constant__ const int weights[3] = {1, 2, 1};
__global__ void read_weights(int *out, int index) {
    *out = weights[index]; // const_constant: out-of-bounds
}
CASE(const_constant) {
    read_weights<<<1, 1>>>(zeros(1), 3);
}

__device__ int totals[6];
__global__ void write_totals() {
    totals[threadIdx.x] = 1; // device_array: out-of-bounds
}
CASE(device_array) {
    write_totals<<<1, 7>>>();
}

__global__ void local_window(int *out, int index) {
    int window[7] = {};
    window[index] = 1; // local_past local_before local_wild: out-of-bounds
    *out = window[0];
}
CASE(local_past) {
    local_window<<<1, 1>>>(zeros(1), 7);
}
CASE(local_before) {
    local_window<<<1, 1>>>(zeros(1), -1);
}
CASE(local_wild) {
    local_window<<<1, 1>>>(zeros(1), 1 << 28);
}

__global__ void local_beside_tile(int *out, int index) {
    __shared__ int tile[16];
    int window[16] = {};
    tile[0] = 0;
    *out = window[index]; // local_sized_like_tile: out-of-bounds
    *out += tile[0];
}
CASE(local_sized_like_tile) {
    local_beside_tile<<<1, 1>>>(zeros(1), 16);
}

__global__ void local_beside_rows(int *out, int index) {
    __shared__ int tile[2][12];
    int sums[12] = {};
    tile[0][0] = 0;
    *out = sums[index]; // local_sized_like_row: out-of-bounds
    *out += tile[0][0];
}
CASE(local_sized_like_row) {
    local_beside_rows<<<1, 1>>>(zeros(1), 12);
}

__global__ void own_buffer(int index) {
    int *values = (int *)malloc(4 * sizeof(int));
    values[0] = 0;
    values[index] = 1; // kernel_heap_past kernel_heap_before: out-of-bounds
    free(values);
}
CASE(kernel_heap_past) {
    own_buffer<<<1, 1>>>(4);
}
CASE(kernel_heap_before) {
    own_buffer<<<1, 1>>>(-1);
}

CASE(host_past_managed) {
    int *values = managed_zeros<int>(8);
    values[8] = 1; // host_past_managed: out-of-bounds
}

__device__ int element(const int *values, int index) {
    return values[index]; // in_function: out-of-bounds
}
__global__ void call_function(int *values) {
    values[0] = element(values, 8);
}
CASE(in_function) {
    call_function<<<1, 1>>>(zeros(8));
}

template <class Work>
__global__ void each_thread(Work work) {
    work(threadIdx.x);
}
CASE(in_lambda) {
    int *values = zeros(8);
    each_thread<<<1, 9>>>([=] __device__(int i) {
        values[i] = i; // in_lambda: out-of-bounds
    });
}

// This needs --expt-relaxed-constexpr.
template <class T>
__host__ __device__ T larger(const T *values) {
    return std::max(values[0], values[8]); // in_std_max: out-of-bounds
}
__global__ void call_max(int *values) {
    values[0] = larger(values);
}
CASE(in_std_max) {
    call_max<<<1, 1>>>(zeros(8));
}

__global__ void cached_load(int *values) {
    values[0] = __ldg(&values[8]); // in_ldg: out-of-bounds
}
CASE(in_ldg) {
    cached_load<<<1, 1>>>(zeros(8));
}

CASE(in_std_fill) {
    int *values = managed_zeros<int>(8);
    std::fill(values, values + 9, 1); // in_std_fill: out-of-bounds
}

__global__ void unguarded(int *values) {
    values[global_index()] = 1; // many_threads_one_report: out-of-bounds
}
CASE(many_threads_one_report) {
    int *values = zeros(8);
    unguarded<<<8, 64>>>(values);
    unguarded<<<8, 64>>>(values);
}
