// The mri ladder. Every sample adds a wave to every voxel; the steps differ in who does the adding,
// and in where the operands wait.
#include "solution.h"
#include "utils.cuh"

enum {
    RUN = 256,    // Voxels that a scattering thread adds to.
    CHUNK = 2048, // Samples in constant memory at a time.
    PHASE = 32    // Samples of a chunk between two barriers.
};

static __device__ float2 conjugate_times(float2 a, float2 b) {
    return make_float2(a.x * b.x + a.y * b.y, a.x * b.y - a.y * b.x);
}

// A thread has one sample, as the sequential program's outer loop does, and adds its wave to a run
// of voxels. Every other sample's thread adds to the same ones.
__global__ void add_sample(Scan scan, const float2 *position, float2 *image, int voxels) {
    int s = blockIdx.x * blockDim.x + threadIdx.x;
    if (s >= scan.samples) return;
    float2 k = scan.k[s];
    float2 mu = conjugate_times(scan.phi[s], scan.d[s]);
    int first = blockIdx.y * RUN;
    for (int v = first; v < min(first + RUN, voxels); v++) {
        float angle = TWO_PI * (k.x * position[v].x + k.y * position[v].y);
        float cosine = cosf(angle);
        float sine = sinf(angle);
        atomicAdd(&image[v].x, mu.x * cosine - mu.y * sine);
        atomicAdd(&image[v].y, mu.y * cosine + mu.x * sine);
    }
}

void mri_scatter(Scan scan, const float2 *position, float2 *image, int voxels, float4 *,
                 int block) {
    if (voxels == 0) return;
    CHECK_CUDA(cudaMemsetAsync(image, 0, voxels * sizeof(float2)));
    if (scan.samples == 0) return;
    dim3 grid(ceil_div(scan.samples, block), ceil_div(voxels, RUN));
    add_sample<<<grid, block>>>(scan, position, image, voxels);
    CHECK_LAST_CUDA_ERROR();
}

// The loops can change places only once mu has a loop of its own. A packed sample has k in x and y,
// and mu in z and w: all that a pair needs of it, side by side.
__global__ void pack_sample(Scan scan, float4 *samples) {
    int s = blockIdx.x * blockDim.x + threadIdx.x;
    if (s >= scan.samples) return;
    float2 k = scan.k[s];
    float2 mu = conjugate_times(scan.phi[s], scan.d[s]);
    samples[s] = make_float4(k.x, k.y, mu.x, mu.y);
}

static void pack_samples(Scan scan, float4 *samples, int block) {
    if (scan.samples == 0) return;
    pack_sample<<<ceil_div(scan.samples, block), block>>>(scan, samples);
    CHECK_LAST_CUDA_ERROR();
}

// A thread has one voxel, so it needs no atomics. For all the compiler knows, a store to the image
// changes the position, so every access here goes to memory.
__global__ void sum_in_memory(const float4 *samples, int count, const float2 *position,
                              float2 *image, int voxels) {
    int v = blockIdx.x * blockDim.x + threadIdx.x;
    if (v >= voxels) return;
    for (int s = 0; s < count; s++) {
        float4 sample = samples[s];
        float angle = TWO_PI * (sample.x * position[v].x + sample.y * position[v].y);
        float cosine = cosf(angle);
        float sine = sinf(angle);
        image[v].x += sample.z * cosine - sample.w * sine;
        image[v].y += sample.w * cosine + sample.z * sine;
    }
}

void mri_gather(Scan scan, const float2 *position, float2 *image, int voxels, float4 *scratch,
                int block) {
    if (voxels == 0) return;
    CHECK_CUDA(cudaMemsetAsync(image, 0, voxels * sizeof(float2)));
    pack_samples(scan, scratch, block);
    sum_in_memory<<<ceil_div(voxels, block), block>>>(scratch, scan.samples, position, image,
                                                      voxels);
    CHECK_LAST_CUDA_ERROR();
}

// The voxel's position and sum stay in registers. Only the samples come from memory.
__global__ void sum_in_registers(const float4 *samples, int count, const float2 *position,
                                 float2 *image, int voxels) {
    int v = blockIdx.x * blockDim.x + threadIdx.x;
    if (v >= voxels) return;
    float2 at = position[v];
    float2 sum = make_float2(0.0f, 0.0f);
    for (int s = 0; s < count; s++) {
        float4 sample = samples[s];
        float angle = TWO_PI * (sample.x * at.x + sample.y * at.y);
        float cosine = cosf(angle);
        float sine = sinf(angle);
        sum.x += sample.z * cosine - sample.w * sine;
        sum.y += sample.w * cosine + sample.z * sine;
    }
    image[v] = sum;
}

void mri_registers(Scan scan, const float2 *position, float2 *image, int voxels, float4 *scratch,
                   int block) {
    if (voxels == 0) return;
    pack_samples(scan, scratch, block);
    sum_in_registers<<<ceil_div(voxels, block), block>>>(scratch, scan.samples, position, image,
                                                         voxels);
    CHECK_LAST_CUDA_ERROR();
}

// All lanes of a warp want the same sample at once, which is what constant memory is built for.
static __constant__ float4 chunk[CHUNK];

// Returns how many samples it took. The copy is in the launches' stream, so it waits for the kernel
// that reads the chunk before.
static int load_chunk(const float4 *samples, int first, int total) {
    int count = total - first < CHUNK ? total - first : CHUNK;
    CHECK_CUDA(cudaMemcpyToSymbolAsync(chunk, samples + first, count * sizeof(float4), 0,
                                       cudaMemcpyDeviceToDevice));
    return count;
}

// A launch adds one chunk of samples to what the earlier launches have left in the image.
// Each of an SM's schedulers has a tiny constant cache. The barrier guards no data: it keeps the
// block's warps at the same place in the chunk, so that one miss serves all that share a scheduler.
// Threads beyond the image stay to meet it.
__global__ void sum_chunk(int count, const float2 *position, float2 *image, int voxels) {
    int v = blockIdx.x * blockDim.x + threadIdx.x;
    float2 at = v < voxels ? position[v] : make_float2(0.0f, 0.0f);
    float2 sum = v < voxels ? image[v] : make_float2(0.0f, 0.0f);
    for (int first = 0; first < count; first += PHASE) {
        __syncthreads();
        for (int s = first; s < min(first + PHASE, count); s++) {
            float4 sample = chunk[s];
            float angle = TWO_PI * (sample.x * at.x + sample.y * at.y);
            float cosine = cosf(angle);
            float sine = sinf(angle);
            sum.x += sample.z * cosine - sample.w * sine;
            sum.y += sample.w * cosine + sample.z * sine;
        }
    }
    if (v < voxels) image[v] = sum;
}

void mri_constant(Scan scan, const float2 *position, float2 *image, int voxels, float4 *scratch,
                  int block) {
    if (voxels == 0) return;
    CHECK_CUDA(cudaMemsetAsync(image, 0, voxels * sizeof(float2)));
    pack_samples(scan, scratch, block);
    for (int first = 0; first < scan.samples; first += CHUNK) {
        int count = load_chunk(scratch, first, scan.samples);
        sum_chunk<<<ceil_div(voxels, block), block>>>(count, position, image, voxels);
        CHECK_LAST_CUDA_ERROR();
    }
}

// The special function unit gives a sine in one instruction, where sinf reduces the angle with care
// and evaluates a polynomial. Its error grows with the angle.
// The samples come from global memory again, so that this differs from `registers` in nothing else.
__global__ void sum_fast(const float4 *samples, int count, const float2 *position, float2 *image,
                         int voxels) {
    int v = blockIdx.x * blockDim.x + threadIdx.x;
    if (v >= voxels) return;
    float2 at = position[v];
    float2 sum = make_float2(0.0f, 0.0f);
    for (int s = 0; s < count; s++) {
        float4 sample = samples[s];
        float angle = TWO_PI * (sample.x * at.x + sample.y * at.y);
        float cosine = __cosf(angle);
        float sine = __sinf(angle);
        sum.x += sample.z * cosine - sample.w * sine;
        sum.y += sample.w * cosine + sample.z * sine;
    }
    image[v] = sum;
}

void mri_hardware_trig(Scan scan, const float2 *position, float2 *image, int voxels,
                       float4 *scratch, int block) {
    if (voxels == 0) return;
    pack_samples(scan, scratch, block);
    sum_fast<<<ceil_div(voxels, block), block>>>(scratch, scan.samples, position, image, voxels);
    CHECK_LAST_CUDA_ERROR();
}
