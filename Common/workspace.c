#include "workspace.h"
#include "utils.cuh"

typedef struct Workspace {
    void *memory;
    size_t capacity;
    size_t used;
} Workspace;

// Two, because a library's plan may hold on to its workspace while a tuned step runs.
static Workspace library, tuned;

static void release(void) {
    cudaFree(library.memory);
    cudaFree(tuned.memory);
}

static void *reserve(Workspace *workspace, size_t bytes) {
    workspace->used = bytes;
    if (workspace->memory && bytes <= workspace->capacity) return workspace->memory;
    if (!library.memory && !tuned.memory) atexit(release);
    cudaFree(workspace->memory);
    workspace->capacity = bytes + 1; // CUB takes a null workspace as a question about its size.
    CHECK_CUDA(cudaMalloc(&workspace->memory, workspace->capacity));
    return workspace->memory;
}

void *library_workspace(size_t bytes) {
    return reserve(&library, bytes);
}

void *tuned_workspace(size_t bytes) {
    return reserve(&tuned, bytes);
}

void poison_tuned_workspace(int byte) {
    if (tuned.used > 0) CHECK_CUDA(cudaMemset(tuned.memory, byte, tuned.used));
    tuned.used = 0;
}
