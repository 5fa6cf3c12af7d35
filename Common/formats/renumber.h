// Numbers arbitrary 64-bit ids from 0 without gaps, keeping their order, in linear time.
#pragma once

#include <stddef.h>
#include <stdint.h>

// Sets number[i] to how many distinct ids are smaller than ids[i], for `count` ids: at least one,
// and at most INT32_MAX. The distinct ids, rising, then replace the first of `ids`.
// Returns how many they are, or 0 if memory ran out.
size_t renumber(uint64_t *ids, size_t count, int32_t *number);
