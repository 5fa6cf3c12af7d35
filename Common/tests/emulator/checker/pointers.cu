// Pointers that are on the wrong side, freed, misaligned or leaked.
// Faulty on purpose: these cases are for the checker, and must never run on a GPU.
#include "cases.h"

#include <stdlib.h>
#include <vector>

__global__ void read_one(const int *in, int *out) {
    *out = *in; // from_heap from_stack from_static from_const from_vector from_name: host-pointer
}
CASE(from_heap) {
    read_one<<<1, 1>>>((int *)calloc(8, sizeof(int)), zeros(1));
}
CASE(from_stack) {
    int values[8] = {};
    read_one<<<1, 1>>>(values, zeros(1));
}
CASE(from_static) {
    static int values[8];
    read_one<<<1, 1>>>(values, zeros(1));
}
CASE(from_const) {
    static const int values[8] = {1, 2};
    read_one<<<1, 1>>>(values, zeros(1));
}
CASE(from_vector) {
    std::vector<int> values(1 << 18);
    read_one<<<1, 1>>>(values.data() + 100, zeros(1));
}
__device__ int table[8];
CASE(from_name) {
    read_one<<<1, 1>>>(table, zeros(1));
}

__global__ void count(int *total) {
    atomicAdd(total, 1); // atomic_on_host unregistered: host-pointer
}
CASE(atomic_on_host) {
    int total = 0;
    count<<<1, 1>>>(&total);
}
CASE(unregistered) {
    int *total = (int *)calloc(1, sizeof(int));
    cudaHostRegister(total, sizeof(int), cudaHostRegisterDefault);
    count<<<1, 1>>>(total);
    cudaDeviceSynchronize();
    cudaHostUnregister(total);
    count<<<1, 1>>>(total);
}

struct Matrix {
    int rows;
    int *elements;
};
__global__ void clear_first(const Matrix *matrix) {
    matrix->elements[0] = 0; // shallow_copy: host-pointer
}
CASE(shallow_copy) {
    Matrix matrix = {1, (int *)malloc(sizeof(int))};
    Matrix *copy = unwritten<Matrix>(1);
    cudaMemcpy(copy, &matrix, sizeof matrix, cudaMemcpyHostToDevice);
    clear_first<<<1, 1>>>(copy);
}

template <class T>
__global__ void copy_whole(const T *in, T *out) {
    *out = *in; // static_struct static_vector: host-pointer
}
struct Triple {
    double a, b, c;
};
CASE(static_struct) {
    static Triple triple;
    copy_whole<<<1, 1>>>(&triple, zeros<Triple>(1));
}
CASE(static_vector) {
    static float4 vector;
    copy_whole<<<1, 1>>>(&vector, zeros<float4>(1));
}

CASE(cuda_free_of_heap) {
    cudaFree(malloc(8)); // cuda_free_of_heap: host-pointer
}

CASE(host_reads) {
    printf("%d\n", *zeros(8)); // host_reads: device-pointer
}
CASE(host_writes) {
    zeros(8)[3] = 1; // host_writes: device-pointer
}
CASE(host_memset) {
    memset(zeros(8), 0, 32); // host_memset: device-pointer
}
CASE(host_library) {
    puts(zeros<char>(8)); // host_library: device-pointer
}
CASE(host_vector) {
    int *values = zeros(8);
    std::vector<int> copy(values, values + 8); // host_vector: device-pointer
    printf("%d\n", copy[0]);
}
CASE(host_names_variable) {
#pragma nv_diag_suppress 20091, 20092
    table[0] = 1; // host_names_variable: device-pointer
}
CASE(allocates_into_device) {
    Matrix *matrix = zeros<Matrix>(1);
    cudaMalloc(&matrix->elements, 8); // allocates_into_device: device-pointer
}
CASE(free_of_device) {
    free(zeros(8)); // free_of_device: device-pointer
}
CASE(delete_of_managed) {
    delete[] managed_zeros<int>(8); // delete_of_managed: device-pointer
}

__global__ void increment(int *values) {
    values[0]++; // kernel_after_free kernel_after_reuse after_reset pinned_freed: use-after-free
}
CASE(kernel_after_free) {
    int *values = zeros(8);
    cudaFree(values); // kernel_after_free: note
    increment<<<1, 1>>>(values);
}
CASE(kernel_after_reuse) {
    int *values = zeros(8);
    cudaFree(values);
    increment<<<1, 1>>>(zeros(8));
    increment<<<1, 1>>>(values);
}
CASE(after_reset) {
    int *values = zeros(8);
    cudaDeviceReset();
    increment<<<1, 1>>>(values);
}
CASE(pinned_freed) {
    int *values = pinned_zeros(8);
    cudaFreeHost(values);
    increment<<<1, 1>>>(values);
}
CASE(host_after_free) {
    int *values = managed_zeros<int>(8);
    cudaFree(values);
    printf("%d\n", values[0]); // host_after_free: use-after-free
}
CASE(copy_after_free) {
    int *values = zeros(8);
    int first = 0;
    cudaFree(values);
    cudaMemcpy(&first, values, 4, cudaMemcpyDeviceToHost); // copy_after_free: use-after-free
}
CASE(double_free) {
    int *values = zeros(8);
    cudaFree(values); // double_free: note
    cudaFree(values); // double_free: use-after-free
}
CASE(free_inside) {
    cudaFree(zeros(8) + 1); // free_inside: out-of-bounds
}

__global__ void use_own_freed(int *out) {
    int *value = new int(1);
    delete value;  // kernel_heap_freed: note
    *out = *value; // kernel_heap_freed: use-after-free
}
CASE(kernel_heap_freed) {
    use_own_freed<<<1, 1>>>(zeros(1));
}

__global__ void free_own_twice() {
    void *memory = malloc(8);
    free(memory);
    free(memory); // kernel_double_free: use-after-free
}
CASE(kernel_double_free) {
    free_own_twice<<<1, 1>>>();
}

template <class T>
__global__ void load_at(const char *bytes, int offset, T *out) {
    *out = *(const T *)(bytes + offset); // odd_short odd_int odd_double odd_float2: misaligned
}
CASE(odd_short) {
    load_at<<<1, 1>>>(zeros<char>(64), 1, zeros<short>(1));
}
CASE(odd_int) {
    load_at<<<1, 1>>>(zeros<char>(64), 2, zeros(1));
}
CASE(odd_double) {
    load_at<<<1, 1>>>(zeros<char>(64), 4, zeros<double>(1));
}
CASE(odd_float2) {
    load_at<<<1, 1>>>(zeros<char>(64), 4, zeros<float2>(1));
}

__global__ void store_vector(float *out) {
    *(float4 *)(out + 2) = make_float4(1, 2, 3, 4); // odd_store: misaligned
}
CASE(odd_store) {
    store_vector<<<1, 1>>>(zeros<float>(8));
}

__global__ void wide_atomic(int *words) {
    atomicAdd((unsigned long long *)(words + 1), 1ULL); // odd_atomic: misaligned
}
CASE(odd_atomic) {
    wide_atomic<<<1, 1>>>(zeros(8));
}

__global__ void doubles_after_ints() {
    extern __shared__ int counts[];
    double *sums = (double *)(counts + 3);
    sums[0] = 0; // odd_shared: misaligned
}
CASE(odd_shared) {
    doubles_after_ints<<<1, 1, 64>>>();
}

// These two leave early, since main resets the device, which frees everything.
CASE(leak_device) {
    int *values = nullptr;
    for (int i = 0; i < 3; i++) cudaMalloc(&values, 32); // leak_device: leak
    exit(0);
}
CASE(leak_pinned) {
    int *values = nullptr;
    cudaMallocHost(&values, 32); // leak_pinned: leak
    exit(0);
}
