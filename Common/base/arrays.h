// Memory from the heap, and arrays that grow. The process ends if there is none.
#pragma once

#include <stddef.h>

// Zeroed.
void *new_array(size_t count, size_t size);
#define NEW(Type) ((Type *)new_array(1, sizeof(Type)))

// Makes room for one more element in an array that only this function has allocated.
void *grow_array(void *array, size_t count, size_t size);
// Gives the place of a new last element. The array may move, so the value must not read it.
#define PUSH(array, count)                                                                         \
    ((array) = grow_array(array, count, sizeof(__typeof__(*(array)))), &(array)[(count)++])

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

static inline size_t round_up(size_t value, size_t unit) {
    return (value + unit - 1) / unit * unit;
}
