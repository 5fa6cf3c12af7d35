// Kernels that mostly compute, to try the predictor on. Their results are not used.
#include "probe.cuh"

enum { N = 1 << 20, BLOCK = 256, TAPS = 33 };

__constant__ float taps[TAPS];

__device__ unsigned thread_index(void) {
    return blockIdx.x * blockDim.x + threadIdx.x;
}

__global__ void fill_uniformly(float *out) {
    out[thread_index()] = (float)scramble(thread_index()) / 4294967296.0f;
}

__global__ void hash_rounds(unsigned *out, int rounds) {
    unsigned x = thread_index();
    for (int round = 0; round < rounds; round++) x = scramble(x + round);
    out[thread_index()] = x;
}

__global__ void sum_digits(unsigned *out, unsigned base) {
    unsigned sum = 0;
    for (unsigned x = scramble(thread_index()); x; x /= base) sum += x % base;
    out[thread_index()] = sum;
}

__global__ void collatz(unsigned *out) {
    unsigned steps = 0;
    for (unsigned long long x = thread_index() + 1; x > 1; steps++) x = x & 1 ? 3 * x + 1 : x / 2;
    out[thread_index()] = steps;
}

template <class Real>
__global__ void newton(const float *in, float *out, int rounds) {
    Real square = in[thread_index()] + 1, root = square;
    for (int round = 0; round < rounds; round++) root = (root + square / root) / 2;
    out[thread_index()] = (float)root;
}

__global__ void exact_functions(const float *in, float *out) {
    float x = in[thread_index()];
    for (int round = 0; round < 4; round++) x = sinf(x) + expf(-x) + logf(x + 2) + sqrtf(x);
    out[thread_index()] = x;
}

__global__ void fast_functions(const float *in, float *out) {
    float x = in[thread_index()];
    for (int round = 0; round < 16; round++) x = __sinf(x) + __expf(-x) + __logf(x + 2);
    out[thread_index()] = x;
}

__global__ void four_ways(const float *in, float *out, int rounds) {
    float x = in[thread_index()];
    switch (threadIdx.x % 4) {
    case 0:
        for (int i = 0; i < rounds; i++) x = x * x + 0.1f;
        break;
    case 1:
        for (int i = 0; i < rounds; i++) x = x * 0.9f + 0.3f;
        break;
    case 2:
        for (int i = 0; i < rounds; i++) x = fabsf(x - 0.5f) * 1.9f;
        break;
    default:
        for (int i = 0; i < rounds; i++) x = fminf(x * 1.1f, 2 - x);
    }
    out[thread_index()] = x;
}

__global__ void filter_by_taps(const float *in, float *out) {
    float sum = 0;
    for (int k = 0; k < TAPS; k++) sum += taps[k] * in[thread_index() + k];
    out[thread_index()] = sum;
}

__global__ void sort_in_thread(const float *in, float *out, int count) {
    float own[16];
    for (int i = 0; i < count; i++) {
        float value = in[i * N / 4 + thread_index()];
        int at = i;
        for (; at > 0 && own[at - 1] > value; at--) own[at] = own[at - 1];
        own[at] = value;
    }
    out[thread_index()] = own[count / 2];
}

__global__ void sort_in_block(const float *in, float *out) {
    __shared__ float tile[BLOCK];
    unsigned t = threadIdx.x;
    tile[t] = in[thread_index()];
    for (unsigned run = 2; run <= BLOCK; run *= 2) {
        for (unsigned gap = run / 2; gap; gap /= 2) {
            __syncthreads();
            if (t & gap) continue;
            float low = tile[t], high = tile[t + gap];
            if ((low > high) == !(t & run)) tile[t] = high, tile[t + gap] = low;
        }
    }
    __syncthreads();
    out[thread_index()] = tile[t];
}

__global__ void softmax_rows(const float *in, float *out, int columns) {
    int first = thread_index() / 32 * columns, lane = threadIdx.x % 32;
    float top = -1e30f, sum = 0;
    for (int c = lane; c < columns; c += 32) top = fmaxf(top, in[first + c]);
    for (int gap = 16; gap; gap /= 2) top = fmaxf(top, __shfl_xor_sync(~0u, top, gap));
    for (int c = lane; c < columns; c += 32) sum += expf(in[first + c] - top);
    for (int gap = 16; gap; gap /= 2) sum += __shfl_xor_sync(~0u, sum, gap);
    for (int c = lane; c < columns; c += 32) out[first + c] = expf(in[first + c] - top) / sum;
}

__global__ void nearest_centre(const float2 *points, int *out, int centres) {
    float2 own = points[thread_index()];
    float least = 1e30f;
    for (int c = 0; c < centres; c++) {
        float dx = own.x - points[c].x, dy = own.y - points[c].y;
        if (dx * dx + dy * dy < least) least = dx * dx + dy * dy, out[thread_index()] = c;
    }
}

__global__ void sum_triangle(const float *in, float *out) {
    float sum = 0;
    for (unsigned i = 0; i <= thread_index(); i++) sum += in[i] * in[thread_index() - i];
    out[thread_index()] = sum;
}

int main(void) {
    float *in = device_zeros<float>(8 * N);
    float *out = device_zeros<float>(8 * N);
    fill_uniformly<<<8 * N / BLOCK, BLOCK>>>(in);
    hash_rounds<<<N / BLOCK, BLOCK>>>((unsigned *)out, 64);
    sum_digits<<<N / BLOCK, BLOCK>>>((unsigned *)out, 3);
    collatz<<<N / 4 / BLOCK, BLOCK>>>((unsigned *)out);
    newton<float><<<N / BLOCK, BLOCK>>>(in, out, 32);
    newton<double><<<N / BLOCK, BLOCK>>>(in, out, 16);
    exact_functions<<<2 * N / BLOCK, BLOCK>>>(in, out);
    fast_functions<<<N / BLOCK, BLOCK>>>(in, out);
    four_ways<<<N / BLOCK, BLOCK>>>(in, out, 128);
    filter_by_taps<<<4 * N / BLOCK, BLOCK>>>(in, out);
    sort_in_thread<<<N / 4 / BLOCK, BLOCK>>>(in, out, 16);
    sort_in_block<<<N / BLOCK, BLOCK>>>(in, out);
    softmax_rows<<<8 * N / 1024 / 4, 128>>>(in, out, 1024);
    nearest_centre<<<N / BLOCK, BLOCK>>>((float2 *)in, (int *)out, 64);
    sum_triangle<<<64, 128>>>(in, out);
    CHECK_CUDA(cudaDeviceSynchronize());
    return 0;
}
