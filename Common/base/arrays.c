#include "arrays.h"

#include <stdio.h>
#include <stdlib.h>

static void *or_end(void *memory) {
    if (memory) return memory;
    fflush(stdout);
    fputs("error: out of memory\n", stderr);
    _Exit(1);
}

void *new_array(size_t count, size_t size) {
    return or_end(calloc(count ? count : 1, size ? size : 1));
}

void *grow_array(void *array, size_t count, size_t size) {
    if (count & (count - 1)) return array; // The capacity is the next power of two.
    return or_end(realloc(array, (count ? 2 * count : 1) * size));
}
