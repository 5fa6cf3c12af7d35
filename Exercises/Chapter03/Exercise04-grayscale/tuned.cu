// Beyond the book: the same job at the speed of the memory.
#include "solution.h"
#include "utils.cuh"

// Takes a pixel in the three low bytes of a word, and gives its gray level in the top byte.
// The weights are whole hundredths, and multiplying by 2^24 / 100 does the division: for sums up to
// 25,550, rounding that number up is too small an error to reach the top byte.
__device__ uint32_t gray_on_top(uint32_t pixel) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 610
    uint32_t hundredths = __dp4a(pixel, 21u | 72u << 8 | 7u << 16, 50u);
#else
    uint32_t hundredths =
        21 * (pixel & 255) + 72 * (pixel >> 8 & 255) + 7 * (pixel >> 16 & 255) + 50;
#endif
    return hundredths * ((1u << 24) / 100 + 1);
}

// Three words hold four pixels: RGBR GBRG BRGB. Each digit of __byte_perm's selector, from the
// right, picks one of the eight bytes of its two words.
__device__ uint32_t four_grays(uint32_t first, uint32_t second, uint32_t third) {
    uint32_t a = gray_on_top(first);
    uint32_t b = gray_on_top(__byte_perm(first, second, 0x543));
    uint32_t c = gray_on_top(__byte_perm(second, third, 0x432));
    uint32_t d = gray_on_top(third >> 8);
    return __byte_perm(__byte_perm(a, b, 0x73), __byte_perm(c, d, 0x73), 0x5410);
}

__device__ uint8_t one_gray(const uint8_t *pixel) {
    return gray_on_top(pixel[0] | pixel[1] << 8 | pixel[2] << 16) >> 24;
}

// No pixel needs its row or column, so the picture is one flat array, and any width is aligned.
// A thread takes 16 pixels with three loads and one store of 16 bytes each. Each load uses a third
// of the lines that its warp touches, and the L1 cache keeps the rest for the other two.
__global__ void sixteen_per_thread(const uint8_t *__restrict__ rgb, uint8_t *__restrict__ gray,
                                   size_t n) {
    size_t i = 16 * ((size_t)blockIdx.x * blockDim.x + threadIdx.x);
    if (i + 16 <= n) {
        const uint4 *words = (const uint4 *)&rgb[3 * i];
        uint4 a = words[0];
        uint4 b = words[1];
        uint4 c = words[2];
        *(uint4 *)&gray[i] = make_uint4(four_grays(a.x, a.y, a.z), four_grays(a.w, b.x, b.y),
                                        four_grays(b.z, b.w, c.x), four_grays(c.y, c.z, c.w));
    } else {
        for (; i < n; i++) gray[i] = one_gray(&rgb[3 * i]);
    }
}

void grayscale_tuned(const uint8_t *rgb, uint8_t *gray, size_t width, size_t height, dim3 block) {
    size_t n = width * height;
    size_t threads = block.x * block.y;
    if (n == 0) return;
    sixteen_per_thread<<<ceil_div(n, 16 * threads), threads>>>(rgb, gray, n);
    CHECK_LAST_CUDA_ERROR();
}
