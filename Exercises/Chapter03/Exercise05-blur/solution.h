// blur: each byte becomes the average, rounded down, of that colour over the pixels that are at
// most `radius` rows and columns away and inside the picture. Both pictures hold 3 bytes a pixel.
#pragma once

#include <cuda_runtime.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// These take device pointers, aligned as cudaMalloc gives them. The picture's bytes must be few
// enough for an int to count.
void blur_per_pixel(const uint8_t *rgb, uint8_t *blurred, int width, int height, int radius,
                    dim3 block);
void blur_tuned(const uint8_t *rgb, uint8_t *blurred, int width, int height, int radius,
                dim3 block);
void blur_mine(const uint8_t *rgb, uint8_t *blurred, int width, int height, int radius, dim3 block);

#ifdef __cplusplus
}
#endif
