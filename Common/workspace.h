// Temporary device memory for the library and tuned steps, allocated outside their timing.
#pragma once

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

// At least this many bytes, valid until the next call. Only a step's first, untimed call allocates.
void *library_workspace(size_t bytes);
// The same for a tuned step. Like scratch, it starts each launch holding garbage.
void *tuned_workspace(size_t bytes);

// For the harness: overwrites what the last launch asked for.
void poison_tuned_workspace(int byte);

#ifdef __cplusplus
}

// Gives Thrust the library's workspace, where it asks for one piece of memory.
struct WorkspaceAllocator {
    typedef char value_type;
    char *allocate(ptrdiff_t bytes) {
        return (char *)library_workspace((size_t)bytes);
    }
    void deallocate(char *, size_t) {}
};
#endif
