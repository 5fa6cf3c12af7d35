// grayscale: gray = 0.21 R + 0.72 G + 0.07 B for every pixel, rounded to the nearest byte.
// `rgb` holds 3 bytes a pixel and `gray` holds 1, row after row without padding.
#pragma once

#include <cuda_runtime.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// These take device pointers, aligned as cudaMalloc gives them.
void grayscale_per_pixel(const uint8_t *rgb, uint8_t *gray, size_t width, size_t height,
                         dim3 block);
void grayscale_tuned(const uint8_t *rgb, uint8_t *gray, size_t width, size_t height, dim3 block);
void grayscale_mine(const uint8_t *rgb, uint8_t *gray, size_t width, size_t height, dim3 block);

#ifdef __cplusplus
}
#endif
