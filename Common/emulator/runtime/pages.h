// Address space from the system, which takes memory only where it is touched.
#pragma once

#include <stdbool.h>
#include <stddef.h>

// At first inaccessible. If there is not so much, it takes less, and says how much.
char *reserve_pages(size_t *bytes);
// Makes them accessible and zeroed, whatever they were.
void clear_pages(void *start, size_t bytes);
// The same, but they hold POISON.
void poison_pages(void *start, size_t bytes);
// For pages that are all about to be overwritten.
void prefer_large_pages(void *start, size_t bytes);
// Makes them inaccessible again.
void discard_pages(void *start, size_t bytes);

// Zeroed, and larger than memory if need be. `bytes` must be the same for both.
void *new_sparse_array(size_t bytes);
void free_sparse_array(void *array, size_t bytes);

size_t physical_memory(void);
bool is_mapped(const void *address);
