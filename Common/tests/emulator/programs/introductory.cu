// What first courses use beside kernels: the standard library, device settings and math.
#include "expect.h"
#include <algorithm>
#include <chrono>
#include <cuComplex.h>
#include <cuda_profiler_api.h>
#include <iostream>
#include <random>
#include <thread>
#include <vector>

using namespace std;

__global__ void clamp_all(int *values, int count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count) values[i] = min(max(values[i], 10), 90);
}

static void clamp_on_device(vector<int> *values) {
    int *on_device = nullptr;
    size_t bytes = values->size() * sizeof(int);
    cudaMalloc(&on_device, bytes);
    cudaMemcpy(on_device, values->data(), bytes, cudaMemcpyHostToDevice);
    clamp_all<<<4, 64>>>(on_device, (int)values->size());
    cudaMemcpy(values->data(), on_device, bytes, cudaMemcpyDeviceToHost);
    cudaFree(on_device);
}

static void test_standard_library() {
    auto start = chrono::steady_clock::now();
    mt19937 generator(1);
    vector<int> first(200);
    generate(first.begin(), first.end(), [&] { return (int)(generator() % 100); });
    vector<int> second = first;
    vector<int> wanted = first;
    for (int &value : wanted) value = min(max(value, 10), 90);
    thread other(clamp_on_device, &second);
    clamp_on_device(&first);
    other.join();
    EXPECT(first == wanted && second == wanted, true);
    EXPECT(chrono::steady_clock::now() >= start, true);
}

static void test_settings() {
    cudaDeviceProp wishes = {};
    int device = -1;
    EXPECT(cudaProfilerStart(), cudaSuccess);
    EXPECT(cudaChooseDevice(&device, &wishes), cudaSuccess);
    EXPECT(device >= 0, true);
    cudaFuncCache preference = cudaFuncCachePreferNone;
    EXPECT(cudaDeviceSetCacheConfig(cudaFuncCachePreferL1), cudaSuccess);
    EXPECT(cudaDeviceGetCacheConfig(&preference), cudaSuccess);
    EXPECT(preference, cudaFuncCachePreferL1);
    int grid = 0;
    int block = 0;
    EXPECT(cudaOccupancyMaxPotentialBlockSize(&grid, &block, (void *)clamp_all), cudaSuccess);
    EXPECT(block >= 32 && grid > 0, true);
    EXPECT(strcmp(cudaGetErrorName(cudaErrorInvalidPtx), "cudaErrorInvalidPtx"), 0);

    int *pair = managed_zeros<int>(2);
    pair[0] = 7;
    EXPECT(cudaMemcpyPeer(pair + 1, 0, pair, 0, sizeof(int)), cudaSuccess);
    finish_kernels();
    EXPECT(pair[1], 7);
    cudaFree(pair);
    EXPECT(cudaProfilerStop(), cudaSuccess);
}

static void test_volume_in_stream() {
    char *cells = managed_zeros<char>(16);
    cudaStream_t stream = nullptr;
    cudaStreamCreate(&stream);
    EXPECT(cudaStreamAttachMemAsync(stream, cells), cudaSuccess);
    cudaMemcpy3DParms copy = {};
    copy.srcPtr = make_cudaPitchedPtr(cells, 2, 2, 2);
    copy.dstPtr = make_cudaPitchedPtr(cells + 8, 2, 2, 2);
    copy.extent = make_cudaExtent(1, 2, 2);
    copy.kind = cudaMemcpyDefault;
    EXPECT(cudaMemset3DAsync(copy.srcPtr, 5, make_cudaExtent(2, 2, 2), stream), cudaSuccess);
    EXPECT(cudaMemcpy3DAsync(&copy, stream), cudaSuccess);
    finish_kernels();
    EXPECT(cells[14] * 10 + cells[15], 50);
    cudaStreamDestroy(stream);
    cudaFree(cells);
}

#ifndef __CUDA__ // A linter knows few of the C library's functions in device code.
static __device__ bool near(double actual, double wanted) {
    return fabs(actual - wanted) <= 1e-12 * fabs(wanted);
}

// Sets a bit for each result that is wrong.
__global__ void compute(int *wrong, float one) {
    cuDoubleComplex quotient = cuCdiv(make_cuDoubleComplex(-5, 10), make_cuDoubleComplex(3, 4));
    bool right[] = {near(normcdfinv(0.975), 1.959963984540054),
                    near(normcdf(normcdfinv(1e-20)), 1e-20),
                    near(erf(erfinv(-1e-9)), -1e-9),
                    near(erfinv(0.5), 0.4769362762044699),
                    isinf(erfinv(1.0)) && isnan(erfinv(2.0)),
                    near(norm4d(1, 2, 2, 4), 5),
                    near(cuCreal(quotient), 1) && near(cuCimag(quotient), 2),
                    __fadd_ru(one, 1e-10f) > 1 && __fadd_rd(one, 1e-10f) == 1,
                    __fdiv_rd(one, 3) < __fdiv_ru(one, 3) &&
                        __fdiv_rz(-one, 3) == -__fdiv_rd(one, 3),
                    __int2float_rd(16777219) == 16777218.0f,
                    __double2ll_rd(-2.5) == -3 && __float2ll_rn(1e30f * one) == LLONG_MAX,
                    __hiloint2double(__double2hiint(-0.1), __double2loint(-0.1)) == -0.1,
                    __mul64hi(-1, 5) == -1 && llmax(-1, 5) == 5};
    for (unsigned i = 0; i < sizeof right; i++) *wrong |= !right[i] << i;
}

static void test_math() {
    int *wrong = managed_zeros<int>(1);
    compute<<<1, 1>>>(wrong, 1);
    finish_kernels();
    EXPECT(*wrong, 0);
    cudaFree(wrong);
}
#else
static void test_math() {}
#endif

#ifdef __CUEMU__ // Names that today's toolkit has dropped.
__global__ void sum_without_masks(int *results) {
    int sum = (int)threadIdx.x;
    for (int distance = 16; distance > 0; distance /= 2) sum += __shfl_down(sum, distance);
    if (threadIdx.x == 0) results[0] = sum;
    if (threadIdx.x >= 4) return;
    int odd = (int)__ballot((int)threadIdx.x % 2);
    if (threadIdx.x == 0) results[1] = odd;
}

static void test_old_names() {
    int *results = managed_zeros<int>(2);
    cudaSharedMemConfig banks = cudaSharedMemBankSizeDefault;
    EXPECT(cudaDeviceSetSharedMemConfig(cudaSharedMemBankSizeEightByte), cudaSuccess);
    EXPECT(cudaDeviceGetSharedMemConfig(&banks), cudaSuccess);
    EXPECT(banks, cudaSharedMemBankSizeFourByte);
    sum_without_masks<<<1, 32>>>(results);
    EXPECT(cudaThreadSynchronize(), cudaSuccess);
    EXPECT(results[0], 496);
    EXPECT(results[1], 10);
    cudaFree(results);
}
#else
static void test_old_names() {}
#endif

int main() {
    test_standard_library();
    test_settings();
    test_volume_in_stream();
    test_math();
    test_old_names();
    cout << flush;
    return verdict();
}
