// The forms that declarations and launches take, all of which the rewriter must read.
#include "expect.h"

#include <assert.h>

__constant__ int table[2][3] = {{1, 2, 3}, {4, 5, 6}}, offset = 10;
static __device__ __constant__ float scale;
__device__ const int WIDTH = 4;
__device__ int *nothing = NULL;
__managed__ int visits;
__shared__ int at_file_scope[WIDTH];

__device__ int twice(int x) {
    return 2 * x;
}
__device__ int (*operation)(int) = twice;

struct Pair {
    int first, second;
    __host__ __device__ Pair(int a, int b) : first{a}, second{b} {}
    __device__ int operator()(int x) const {
        while (x > second) x -= first;
        return x;
    }
};

template <class T>
__device__ __forceinline__ T *dynamic_memory() {
    extern __shared__ __align__(16) unsigned char raw[];
    return (T *)raw;
}

namespace inner {
template <class T, int N = 2>
__global__ void __launch_bounds__(64) fill(T *out, T value = 7) {
    static __shared__ T a[N][N], *b, c;
    a[0][0] = c = value;
    b = &c;
    auto sum = [] { return a[0][0] + *b; };
    *out = sum() * N;
}
} // namespace inner

__global__ void overloaded(int *out) {
    *out = sizeof(blockDim) == 12 && __func__[0] == 'o';
}

__global__ void overloaded(int *out, Pair pair) {
    pair.first += threadIdx.x; // Each thread has its own copy of a parameter.
    out[threadIdx.x] = pair(20);
}

__global__ void storage(int *storage) {
    int t = threadIdx.x;
    at_file_scope[t] = table[t % 2][t % 3] + offset;
    dynamic_memory<double>()[t] = scale * t;
    __syncthreads();
    assert(nothing == NULL);
    int turns = 0;
    if (t > 0)
#pragma unroll 1
        do
            while (++turns % 3) continue;
        while (turns < 5);
    else
        turns = 100;
    storage[t] = operation(at_file_scope[3 - t]) + (int)dynamic_memory<double>()[3 - t] + turns;
    atomicAdd(&visits, 1);
}

template <class F>
__global__ void apply(int *out, F function) {
    *out = function(*out);
}

static int *after_launching(int *out) {
    inner::fill<<<1, 1>>>(out + 1, 1);
    return out;
}

int main(void) {
    int *out = managed_zeros<int>(4);
    dim3 blockDim(1); // Host code may use the built-in names for its own variables.
    // clang-format off
    ::inner::fill<int, (1 > 0) + 2> <<<1,
        blockDim, 8 >> 1>>> (after_launching(out));
    // clang-format on
    void (*kernels[])(int *) = {overloaded};
    if (out) kernels[0]<<<1, 1>>>(out + 2);
    finish_kernels();
    EXPECT(out[0] * 100 + out[1] * 10 + out[2], 4241);

    overloaded<<<1, 2>>>(out, Pair(3, 5));
    int bias = 30;
    apply<<<1, 1>>>(out, [=] __device__(int x) { return x + bias; });
    finish_kernels();
    EXPECT(out[0] * 100 + out[1], 3504);

    float half = 0.5f;
    EXPECT(cudaMemcpyToSymbol(scale, &half, sizeof half), cudaSuccess);
    storage<<<1, WIDTH, WIDTH * sizeof(double)>>>(out);
    finish_kernels();
    EXPECT(out[0], 2 * 14 + 1 + 100);
    EXPECT(out[3], 2 * 11 + 0 + 6);
    EXPECT(visits, 4);
    EXPECT(strlen(R"x(k<<<1, "__global__" )x"), 20);

    cudaFuncAttributes attributes;
    EXPECT(cudaFuncGetAttributes(&attributes, inner::fill<int, 2>), cudaSuccess);
    EXPECT(attributes.maxThreadsPerBlock, 64);
    return verdict();
}
