// The second half of running_sums.cuh: a warp turns one row of column sums into averages. Each lane
// slides the window over 8 pixels, and a scan tells it what the window held at its first.
#pragma once

#include <stdint.h>

// In bytes of a row: a lane takes a RUN, and a warp a STRIP, of which it writes all but the HALO.
enum { PIXELS = 8, RUN = 3 * PIXELS, STRIP = 32 * RUN, HALO = 48, WRITTEN = STRIP - 2 * HALO };

// The bits of the float 1.5 * 2^23, whose last place is worth 1. Adding a small integer to the bits
// adds it to the float, so sums that start from here need no conversion to float, or back.
enum { BIAS = 0x4b400000 };

// The zeros are what leaves the window while it is still moving into the strip.
struct alignas(16) SumRow {
    uint16_t zeros[2 * HALO];
    uint16_t sums[STRIP];
};

// `sum` plus `sign` times the i-th 16-bit number in `pairs`, in one instruction.
static __device__ int add_half(int sum, int sign, const uint32_t *pairs, int i) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 610
    return __dp2a_lo((int)pairs[i / 2], (sign & 0xff) << i % 2 * 8, sum);
#else
    return sum + sign * (int)(pairs[i / 2] >> i % 2 * 16 & 0xffff);
#endif
}

// Gives BIAS plus how much the window's sum has changed, from the start of this lane's run to each
// of its bytes. What leaves the window lies `side` pixels behind what enters it, and starts SKEW
// numbers past a boundary of 16 bytes. SKEW must be a constant, since it indexes registers.
template <int SKEW>
static __device__ void slide(int (&sums)[RUN], const SumRow &row, int side) {
    const uint4 *own = (const uint4 *)&row + (2 * HALO + threadIdx.x % 32 * RUN) / 8;
    const uint4 *behind = own - (3 * side + SKEW) / 8;
    alignas(16) uint32_t entering[RUN / 2];
    alignas(16) uint32_t leaving[RUN / 2 + 4];
#pragma unroll
    for (int k = 0; k < RUN / 8; k++) ((uint4 *)entering)[k] = own[k];
#pragma unroll
    for (int k = 0; k <= RUN / 8; k++) ((uint4 *)leaving)[k] = behind[k];
#pragma unroll
    for (int i = 0; i < RUN; i++) {
        int grown = add_half(i < 3 ? BIAS : sums[i - 3], 1, entering, i);
        sums[i] = add_half(grown, -1, leaving, i + SKEW);
    }
}

// One step of a scan. In PTX a shuffle also says whether its source lane exists, which saves the
// instructions that would test that.
static __device__ int add_from_left(int value, int distance) {
    asm volatile("{ .reg .pred exists; .reg .b32 other;\n"
                 "  shfl.sync.up.b32 other|exists, %0, %1, 0, 0xffffffff;\n"
                 "  @exists add.s32 %0, %0, other; }"
                 : "+r"(value)
                 : "r"(distance));
    return value;
}

// Overwrites the column sums with bytes: byte i is the average of the window that ends at i.
// `inverses` has 1 / count for each pixel, rounded up. That error is below 255 / 2^23 of a level,
// and a quotient that is not whole is at least 1 / count from the next, so the result is exact.
static __device__ void average_row(SumRow &row, int side, const float (&inverses)[PIXELS]) {
    int sums[RUN];
    switch (-3 * side & 7) {
    case 1: slide<1>(sums, row, side); break;
    case 3: slide<3>(sums, row, side); break;
    case 5: slide<5>(sums, row, side); break;
    default: slide<7>(sums, row, side);
    }
    // All changes up to the end of this run add up to the window's sum there, for each colour.
    int at_end[3] = {sums[RUN - 3] - BIAS, sums[RUN - 2] - BIAS, sums[RUN - 1] - BIAS};
#pragma unroll
    for (int distance = 1; distance < 32; distance *= 2) {
#pragma unroll
        for (int c = 0; c < 3; c++) at_end[c] = add_from_left(at_end[c], distance);
    }
    auto average = [&](int i) { // In the lowest byte.
        float origin = __int_as_float(sums[RUN - 3 + i % 3] - at_end[i % 3]);
        float sum = __int_as_float(sums[i]) - origin;
        return __float_as_uint(__fmaf_rz(sum, inverses[i / 3], __int_as_float(BIAS)));
    };
    auto word = [&](int i) {
        return __byte_perm(__byte_perm(average(i), average(i + 1), 0x40),
                           __byte_perm(average(i + 2), average(i + 3), 0x40), 0x5410);
    };
    uint2 *averages = (uint2 *)row.sums + threadIdx.x % 32 * RUN / 8;
    __syncwarp();
#pragma unroll
    for (int k = 0; k < RUN / 8; k++) averages[k] = make_uint2(word(8 * k), word(8 * k + 4));
    __syncwarp();
}

// Copies the averages, from bytes[from] on, to the row that starts at blurred[start], from its byte
// `left` on. A strip stores the aligned words that begin in it, so that only the two ends of a row
// take single bytes. ALIGNED says that every row starts at a multiple of 4.
template <bool ALIGNED>
static __device__ void store_row(uint8_t *blurred, int start, int left, int pitch,
                                 const uint8_t *bytes, int from) {
    int lane = threadIdx.x % 32;
    unsigned head = ALIGNED ? 0 : -start & 3;
    int words = (pitch - left - (int)head) >> 2;
    const uint32_t *source = (const uint32_t *)bytes + ((from + head) / 4 + lane);
    uint32_t *target = (uint32_t *)blurred + ((start + left + head) / 4 + lane);
    auto copy = [=](int k) {
        target[k] = __funnelshift_r(source[k], source[k + 1], 8 * (from + head));
    };
    if (words >= WRITTEN / 4) {
#pragma unroll
        for (int k = 0; k + 32 <= WRITTEN / 4; k += 32) copy(k);
        if (lane < WRITTEN / 4 % 32) copy(WRITTEN / 128 * 32);
    } else if (words >= 0) {
#pragma unroll 1
        for (int k = 0; k + lane < words; k += 32) copy(k);
        int tail = head + 4 * words + lane;
        if (left + tail < pitch) blurred[start + left + tail] = bytes[from + tail];
    }
    if (left == 0 && lane < (int)head) blurred[start + lane] = bytes[from + lane];
}
