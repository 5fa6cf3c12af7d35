// Reads the numbers that people type for SIZE and BLOCK.
#pragma once

#include <stddef.h>

// Reads up to `capacity` whole numbers separated by x, each written as 1000003, 1e6, 2.5e6 or 2^24.
// Returns how many there are, or 0 if the text is anything else. One too large reads as SIZE_MAX.
int parse_dimensions(const char *text, size_t *values, int capacity);

enum { MAX_ITEMS = 32, MAX_ITEM_LENGTH = 63 };

typedef struct List {
    char items[MAX_ITEMS][MAX_ITEM_LENGTH + 1];
    int count;
} List;

// Splits at commas, and drops the spaces around each item. Returns why that failed, or null.
const char *parse_list(const char *text, List *list);
