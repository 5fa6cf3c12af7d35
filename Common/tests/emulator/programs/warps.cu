// Warp intrinsics, in whole and partial warps and in 2-D blocks.
#include "expect.h"

#define FULL 0xffffffffu
enum { RESULTS = 13 };

__global__ void intrinsics(long long *out) {
    int t = threadIdx.y * blockDim.x + threadIdx.x;
    long long *mine = out + (size_t)t * RESULTS;
    int same = 0;
    mine[0] = __shfl_sync(FULL, t, 35);
    mine[1] = __shfl_up_sync(FULL, t, 3, 8);
    mine[2] = __shfl_down_sync(FULL, t, 3, 8);
    mine[3] = __shfl_xor_sync(FULL, t, 9, 8);
    mine[4] = (long long)__shfl_xor_sync(FULL, t * 1e10, 1);
    mine[5] = __ballot_sync(FULL, t % 3 == 0);
    mine[6] = __any_sync(FULL, t == 40) + 2 * __all_sync(FULL, t < 40);
    mine[7] = __match_any_sync(FULL, t / 4);
    mine[8] = __match_all_sync(FULL, t / 32, &same) != 0 && same;
#if __CUDA_ARCH__ >= 800
    mine[9] = __reduce_min_sync(FULL, 5 - t);
#else
    mine[9] = __shfl_sync(FULL, 5 - t, 31);
#endif
    mine[10] = t % 2 ? __shfl_sync(0xaaaaaaaau, t, 1) : __shfl_sync(0x55555555u, t, 2);
    mine[11] = __syncthreads_count(t % 5 == 0);
    mine[12] = __syncthreads_and(t < 63) + 2 * __syncthreads_or(t == 63);
}

// The last warp has 8 lanes.
__global__ void partial_warp(unsigned *out) {
    unsigned votes = __ballot_sync(threadIdx.x < 32 ? FULL : 0xffu, 1);
    unsigned active = 0;
    if (threadIdx.x % 4 == 0) active = __activemask();
    if (threadIdx.x == 32) out[0] = votes;
    if (threadIdx.x == 32) out[1] = active;
}

int main(void) {
    long long *out = managed_zeros<long long>((size_t)64 * RESULTS);
    intrinsics<<<1, dim3(16, 4)>>>(out);
    finish_kernels();
    for (int t = 0; t < 64; t++) {
        const long long *got = out + (size_t)t * RESULTS;
        int first = t / 32 * 32;
        EXPECT(got[0], first + 3);
        EXPECT(got[1], t % 8 >= 3 ? t - 3 : t);
        EXPECT(got[2], t % 8 < 5 ? t + 3 : t);
        EXPECT(got[3], t & 8 ? t ^ 9 : t); // Only an earlier segment can be reached.
        EXPECT(got[4], (t ^ 1) * 10000000000LL);
        EXPECT(got[5], first ? 0x92492492u : 0x49249249u);
        EXPECT(got[6], first ? 1 : 2);
        EXPECT(got[7], 0xfu << t % 32 / 4 * 4);
        EXPECT(got[8], 1);
        EXPECT(got[9], 5 - (first + 31));
        EXPECT(got[10], first + 2 - t % 2);
        EXPECT(got[11], 13);
        EXPECT(got[12], 2);
    }
    unsigned *masks = managed_zeros<unsigned>(2);
    partial_warp<<<1, 40>>>(masks);
    finish_kernels();
    EXPECT(masks[0], 0xff);
    EXPECT(masks[1], 0x11);
    return verdict();
}
