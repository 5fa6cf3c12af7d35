// Kernels that mostly move data, to try the predictor on. Their results are not used.
#include "probe.cuh"

enum { N = 1 << 23, SIDE = 2048, BLOCK = 256 };

struct Particle {
    float x, y, z, vx, vy, vz;
};

__device__ unsigned thread_index(void) {
    return blockIdx.x * blockDim.x + threadIdx.x;
}

__global__ void fill_random(unsigned *words) {
    words[thread_index()] = scramble(thread_index());
}

template <int STRIDE>
__global__ void read_strided(const float *in, float *out) {
    out[thread_index()] = in[thread_index() * STRIDE];
}

template <int STRIDE>
__global__ void write_strided(const float *in, float *out) {
    out[thread_index() * STRIDE] = in[thread_index()];
}

__global__ void copy_bytes(const char *in, char *out) {
    out[thread_index()] = in[thread_index()];
}

__global__ void copy_chunks(const float *in, float *out, int chunk) {
    for (int k = 0; k < chunk; k++)
        out[thread_index() * chunk + k] = in[thread_index() * chunk + k];
}

__global__ void move_structs(Particle *particles) {
    Particle &p = particles[thread_index()];
    p.x += p.vx, p.y += p.vy, p.z += p.vz;
}

__global__ void move_arrays(float *fields, int n) {
    for (int d = 0; d < 3; d++)
        fields[d * n + thread_index()] += fields[(d + 3) * n + thread_index()];
}

__global__ void scatter_randomly(const unsigned *keys, unsigned *out) {
    out[keys[thread_index()] % N] = thread_index();
}

__global__ void sum_columns(const float *in, float *out, int rows) {
    float sum = 0;
    for (int row = 0; row < rows; row++) sum += in[row * SIDE * 2 + thread_index()];
    out[thread_index()] = sum;
}

__global__ void relax(const float *in, float *out) {
    int x = thread_index(), y = blockIdx.y * blockDim.y + threadIdx.y, i = y * SIDE + x;
    if (x > 0 && y > 0 && x < SIDE - 1 && y < SIDE - 1)
        out[i] = 0.25f * (in[i - 1] + in[i + 1] + in[i - SIDE] + in[i + SIDE]);
}

__global__ void rotate(const float *in, float *out) {
    int x = thread_index(), y = blockIdx.y * blockDim.y + threadIdx.y;
    out[y * SIDE + x] = in[(SIDE - 1 - x) * SIDE + y];
}

__global__ void search(const unsigned *keys, const unsigned *table, unsigned *out, unsigned n) {
    unsigned low = 0, wanted = keys[thread_index()] % n;
    for (unsigned step = n / 2; step; step /= 2) {
        if (table[low + step] + low + step <= wanted) low += step;
    }
    out[thread_index()] = low;
}

__global__ void chase(const unsigned *keys, unsigned *out, int hops) {
    unsigned at = thread_index();
    for (int hop = 0; hop < hops; hop++) at = keys[at] % N;
    out[thread_index()] = at;
}

template <int BINS>
__global__ void count_globally(const unsigned *keys, unsigned *bins) {
    atomicAdd(&bins[keys[thread_index()] % BINS], 1);
}

template <class Count, int BINS>
__global__ void count_privately(const unsigned *keys, Count *bins) {
    __shared__ Count own[BINS];
    for (int i = threadIdx.x; i < BINS; i += BLOCK) own[i] = 0;
    __syncthreads();
    for (int i = thread_index(); i < N; i += gridDim.x * BLOCK) atomicAdd(&own[keys[i] % BINS], 1);
    __syncthreads();
    for (int i = threadIdx.x; i < BINS; i += BLOCK) atomicAdd(&bins[i], own[i]);
}

int main(void) {
    float *in = device_zeros<float>(4 * N);
    float *out = device_zeros<float>(4 * N);
    unsigned *keys = device_zeros<unsigned>(N);
    unsigned *words = (unsigned *)out;
    fill_random<<<N / BLOCK, BLOCK>>>(keys);
    read_strided<2><<<N / BLOCK, BLOCK>>>(in, out);
    read_strided<8><<<N / 2 / BLOCK, BLOCK>>>(in, out);
    read_strided<32><<<N / 8 / BLOCK, BLOCK>>>(in, out);
    write_strided<2><<<N / BLOCK, BLOCK>>>(in, out);
    write_strided<16><<<N / 4 / BLOCK, BLOCK>>>(in, out);
    copy_bytes<<<4 * N / 512, 512>>>((char *)in, (char *)out);
    copy_chunks<<<N / 32 / BLOCK, BLOCK>>>(in, out, 32);
    move_structs<<<N / 2 / BLOCK, BLOCK>>>((Particle *)in);
    move_arrays<<<N / 2 / BLOCK, BLOCK>>>(in, N / 2);
    scatter_randomly<<<N / BLOCK, BLOCK>>>(keys, words);
    sum_columns<<<2 * SIDE / 64, 64>>>(in, out, SIDE);
    relax<<<dim3(SIDE / 32, SIDE / 8), dim3(32, 8)>>>(in, out);
    rotate<<<dim3(SIDE / 32, SIDE / 8), dim3(32, 8)>>>(in, out);
    search<<<N / 8 / BLOCK, BLOCK>>>(keys, (unsigned *)in, words, N / 2);
    chase<<<64, 64>>>(keys, words, 256);
    count_globally<16><<<N / 8 / BLOCK, BLOCK>>>(keys, words);
    count_globally<4096><<<N / 2 / BLOCK, BLOCK>>>(keys, words);
    count_privately<unsigned, 256><<<512, BLOCK>>>(keys, words);
    count_privately<float, 64><<<512, BLOCK>>>(keys, in);
    CHECK_CUDA(cudaDeviceSynchronize());
    return 0;
}
