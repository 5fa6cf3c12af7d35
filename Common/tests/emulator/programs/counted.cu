// Kernels whose counts can be worked out by hand; harness/explain.sh has the expected values.
#include "expect.h"

struct Point {
    float x, y, z;
};

__constant__ float weights[4];

// Off by one float: five sectors to read, four to write.
__global__ void shifted(const float *in, float *out) {
    out[threadIdx.x] = in[threadIdx.x + 1];
}

// Odd lanes skip the first turn, and must still be counted with the others on the second.
__global__ void divergent(const float *in, float *out) {
    float sum = 0.0f;
    for (unsigned turn = 0; turn < 2; turn++) {
        if (turn >= threadIdx.x % 2) sum += in[32 * turn + threadIdx.x];
    }
    out[threadIdx.x] = sum;
}

// A stride of 2 words collides in pairs; one word for all is a broadcast; so are float4s in a row.
__global__ void banks(float *out) {
    __shared__ float words[64];
    __shared__ float4 vectors[32];
    words[2 * threadIdx.x] = 1.0f;
    vectors[threadIdx.x] = make_float4(1, 2, 3, 4);
    __syncthreads();
    float4 vector = vectors[threadIdx.x % 8 * 2];
    out[threadIdx.x] = words[0] + vector.x + vector.y + vector.z + vector.w;
}

static __device__ float height(Point point) {
    return point.x + point.y + point.z;
}

__global__ void by_value(const Point *points, float *out) {
    out[threadIdx.x] = height(points[threadIdx.x]);
}

// The index of an array whose size is known is loaded once, like any other.
__global__ void looked_up(const float *in, float *out) {
    out[threadIdx.x] = weights[((const int *)in)[threadIdx.x]];
}

__global__ void colliding(float *out) {
    atomicAdd(&out[threadIdx.x / 8], weights[threadIdx.x % 4]);
}

int main(void) {
    float *in = managed_zeros<float>(128);
    float *out = managed_zeros<float>(32);
    shifted<<<1, 32>>>(in, out);
    divergent<<<1, 32>>>(in, out);
    by_value<<<1, 32>>>((const Point *)in, out);
    looked_up<<<1, 32>>>(in, out);
    banks<<<1, 32>>>(out);
    colliding<<<2, 32>>>(out);
    finish_kernels();
    EXPECT(out[31], 11);
    return verdict();
}
