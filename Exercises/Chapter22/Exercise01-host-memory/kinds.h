// The kinds of memory that both the host and a GPU can have their data in.
#pragma once

#include "harness/harness.h"

typedef enum Kind { PAGEABLE, PINNED, MAPPED, MANAGED } Kind;

// A fresh copy of the buffer with its guard zones, all written by the host, so that managed pages
// start there.
float *copy_as(Kind kind, const Buffer *buffer);
// Returns the values and the guard zones to the buffer, for the harness to judge, and frees them.
void hand_back(Kind kind, float *values, const Buffer *buffer);

// Why the device cannot do it, or an empty text.
Text cannot_map(const Job *job);
Text cannot_manage(const Job *job);
Text cannot_prefetch(const Job *job);
