// Where host code stands, for messages about it.
#pragma once

#include "ptx/ptx.h"

enum { MAX_HOST_FRAMES = 24 };

// Return addresses, innermost first. Returns how many.
int host_frames(const void *frames[MAX_HOST_FRAMES]);
// The line of the call that returns to `pc`, with those that it is inlined into; null if the
// program has no lines for it.
const Source *host_source(const void *pc);
// In a copy of the process, which must not disturb the original's questions.
void forget_host_sources(void);

// Ends the program with the line of its own that has asked for this. cuemu links each function of
// NVIDIA's that the runtime lacks to a call of it.
__attribute__((noreturn)) void cuemu_lacks(const char *what);
