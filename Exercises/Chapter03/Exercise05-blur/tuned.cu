// Beyond the book: the blur at the speed of the memory. This file has the kernels for radius 1,
// and running_sums.cuh the one for larger radii. The picture is one flat array of bytes, in which a
// byte's neighbours of the same colour are 3 and `pitch` bytes away.
#include "running_sums.cuh"
#include "solution.h"
#include "utils.cuh"

enum { THREADS = 128, ROWS = 4, BLOCKS_PER_SM = 8 };

// 16 bytes and 4 more on each side, spread out so that every byte has 16 bits. One addition of
// two words then makes two sums, and nine bytes cannot carry from one into the other.
struct Window {
    uint32_t even[6], odd[6];
};

// A load must start at a multiple of its size. Where the window does not, it is cut from the seven
// words that cover it.
static __device__ Window window_at(const uint8_t *rgb, int i, bool aligned) {
    const uint32_t *words = (const uint32_t *)&rgb[aligned ? i : i & ~3];
    uint32_t packed[6];
    if (aligned) {
        uint4 middle = *(const uint4 *)words;
        packed[0] = words[-1];
        packed[1] = middle.x;
        packed[2] = middle.y;
        packed[3] = middle.z;
        packed[4] = middle.w;
        packed[5] = words[4];
    } else {
#pragma unroll
        for (int k = 0; k < 6; k++) packed[k] = __funnelshift_r(words[k - 1], words[k], 8 * i);
    }
    Window window;
#pragma unroll
    for (int k = 0; k < 6; k++) {
        window.even[k] = packed[k] & 0x00ff00ffu;
        window.odd[k] = __byte_perm(packed[k], 0, 0x4341);
    }
    return window;
}

// A ninth of each of two sums, in bytes 0 and 2. Multiplying by 2^24 / 9 leaves it in the top byte:
// for sums up to 2,295, rounding the inverse up is too small an error to reach there.
static __device__ uint32_t ninths(uint32_t sums) {
    const uint32_t inverse = (1u << 24) / 9 + 1;
    return __byte_perm((sums & 0xffffu) * inverse, (sums >> 16) * inverse, 0x0703);
}

static __device__ uint4 average(const Window &above, const Window &own, const Window &below) {
    uint32_t even[6];
    uint32_t odd[6];
#pragma unroll
    for (int k = 0; k < 6; k++) {
        even[k] = above.even[k] + own.even[k] + below.even[k];
        odd[k] = above.odd[k] + own.odd[k] + below.odd[k];
    }
    // Three bytes from an even byte is an odd one, and the other way round.
    uint32_t words[4];
#pragma unroll
    for (int k = 1; k <= 4; k++) {
        uint32_t evens = odd[k - 1] + even[k] + __funnelshift_r(odd[k], odd[k + 1], 16);
        uint32_t odds = __funnelshift_r(even[k - 1], even[k], 16) + odd[k] + even[k + 1];
        words[k - 1] = __byte_perm(ninths(evens), ninths(odds), 0x6240);
    }
    return make_uint4(words[0], words[1], words[2], words[3]);
}

// A thread makes 16 bytes in each of ROWS rows, as if the picture had no border. It moves down by
// `stride`, the pitch cut to a multiple of 16, so that its stores are aligned at any width. Where
// the two are equal, the compiler sees that a window serves three rows, and loads it once.
template <bool ALIGNED>
__global__ void __launch_bounds__(THREADS, BLOCKS_PER_SM)
    blur_inside(const uint8_t *__restrict__ rgb, uint8_t *__restrict__ blurred, int pitch,
                int stride, int begin, unsigned across) {
    int x = 16 * (blockIdx.x % across * THREADS + threadIdx.x);
    if (x >= stride) return;
    int first = begin + blockIdx.x / across * ROWS * stride + x;
    int skew = ALIGNED ? 0 : pitch - stride;
    uint4 results[ROWS];
#pragma unroll
    for (int row = 0; row < ROWS; row++) {
        results[row] = average(window_at(rgb, first + (row - 1) * stride - skew, ALIGNED),
                               window_at(rgb, first + row * stride, true),
                               window_at(rgb, first + (row + 1) * stride + skew, ALIGNED));
    }
#pragma unroll
    for (int row = 0; row < ROWS; row++) *(uint4 *)&blurred[first + row * stride] = results[row];
}

// A thread for each byte that is still missing or wrong: those before `begin`, those from `end` on,
// and those of each row's first and last pixel.
__global__ void blur_border(const uint8_t *__restrict__ rgb, uint8_t *__restrict__ blurred,
                            int pitch, int height, int begin, int end) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    int outside = begin + (pitch * height - end);
    if (i >= outside) {
        int side = i - outside;
        if (side >= 6 * height) return;
        i = side / 6 * pitch + (side % 6 < 3 ? side % 6 : pitch - 6 + side % 6);
    } else if (i >= begin) {
        i += end - begin;
    }
    int y = i / pitch;
    int x = i % pitch;
    int sum = 0;
    int count = 0;
#pragma unroll
    for (int k = 0; k < 9; k++) {
        int down = k / 3 - 1;
        int right = 3 * (k % 3 - 1);
        bool exists = y + down >= 0 && y + down < height && x + right >= 0 && x + right < pitch;
        sum += exists ? rgb[i + down * pitch + right] : 0;
        count += exists;
    }
    blurred[i] = sum / count;
}

static void launch_radius_one(const uint8_t *rgb, uint8_t *blurred, int width, int height) {
    // The inside keeps a row and a window's margin away from both ends of the array.
    int pitch = 3 * width;
    int stride = pitch / 16 * 16;
    int begin = stride + 32;
    int bands = (pitch * (height - 1) - 8 - begin) / (ROWS * stride);
    int end = begin + bands * ROWS * stride;
    unsigned across = ceil_div(stride, 16 * THREADS);
    if (pitch == stride) {
        blur_inside<true><<<bands * across, THREADS>>>(rgb, blurred, pitch, stride, begin, across);
    } else {
        blur_inside<false><<<bands * across, THREADS>>>(rgb, blurred, pitch, stride, begin, across);
    }
    size_t border = begin + (pitch * height - end) + 6 * (size_t)height;
    blur_border<<<ceil_div(border, 256), 256>>>(rgb, blurred, pitch, height, begin, end);
    CHECK_LAST_CUDA_ERROR();
}

void blur_tuned(const uint8_t *rgb, uint8_t *blurred, int width, int height, int radius,
                dim3 block) {
    if (radius == 0 || radius > MAX_RADIUS || width < 16 || height < ROWS + 4) {
        blur_per_pixel(rgb, blurred, width, height, radius, block);
    } else if (radius == 1) {
        launch_radius_one(rgb, blurred, width, height);
    } else {
        launch_strips(rgb, blurred, width, height, radius);
    }
}
