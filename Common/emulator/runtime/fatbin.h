// The container in which nvcc leaves a program's device code.
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct Image {
    const char *start;
    size_t bytes;
    int architecture; // 90 for sm_90.
} Image;

typedef enum ImageKind { PTX_IMAGE = 1, CUBIN_IMAGE = 2 } ImageKind;

// The first one of this kind that is not compressed; empty if there is none.
Image find_image(const void *fatbin, ImageKind kind);

// What ptxas has made of a kernel.
typedef struct Resources {
    int architecture, registers;
    size_t shared_bytes, local_bytes;
} Resources;

// Leaves what the machine code does not tell as it is.
void read_resources(Image cubin, const char *kernel, Resources *resources);

// Under --check, cuemu puts each file's optimized code in the program too. Gives the next such fat
// binary, or the first after null; null after the last.
const void *next_optimized(const void *fatbin);
