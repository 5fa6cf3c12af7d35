// What the runtime returns after each kind of fault in a kernel.
// A fault ends its context, so each gets a process, in which one thread faults once.
#undef NDEBUG
#include "calls.h"
#include <cassert>

enum Fault { TRAP, NULL_STORE, GLOBAL_ALIGNMENT, SHARED_ALIGNMENT, SHARED_RANGE, HOST, ASSERT };

__device__ int variable = 7;

// Pointers and offsets are parameters, so that the compiler sees no fault to remove.
__global__ void commit(Fault fault, char *pointer, int offset, volatile int *marks) {
    __shared__ int cells[16];
    cells[offset & 15] = 1;
    marks[0] = 1;
    __threadfence_system();
    switch (fault) {
    case TRAP: __trap(); break;
    case NULL_STORE: *(volatile int *)pointer = 1; break;
    case GLOBAL_ALIGNMENT:
    case HOST: variable = *(volatile int *)(pointer + offset); break;
    case SHARED_ALIGNMENT:
    case SHARED_RANGE: variable = *(volatile int *)((char *)cells + offset); break;
    case ASSERT: assert(offset != 0); break;
    }
}

__global__ void mark(int *marks) {
    marks[1] = 1;
}

static void suffer(Fault fault, int offset) {
    char *device = nullptr, *pageable = (char *)calloc(64, 1);
    int *marks = nullptr, value = 8;
    cudaStream_t stream = nullptr, idle = nullptr;
    cudaEvent_t event = nullptr;
    cudaFuncAttributes attributes;
    cudaMalloc(&device, 64);
    if (cudaMallocHost(&marks, 2 * sizeof *marks) != cudaSuccess) _exit(1);
    cudaStreamCreate(&stream);
    cudaStreamCreateWithFlags(&idle, cudaStreamNonBlocking);
    cudaEventCreate(&event);
    cudaMemcpyToSymbol(variable, &value, sizeof value);
    mark<<<1, 1>>>(marks);
    cudaDeviceSynchronize();
    memset(marks, 0, 2 * sizeof *marks);

    char *pointer = fault == NULL_STORE ? nullptr : fault == HOST ? pageable : device;
    LAUNCH(commit<<<1, 1, 0, stream>>>(fault, pointer, offset, marks));
    // Whether this launch already reports the fault is a race, so its result is dropped.
    mark<<<1, 1, 0, stream>>>(marks);
    cudaGetLastError();
    TRY(cudaStreamSynchronize(stream));
    line("what ran", "before the fault %d, the next kernel %d", marks[0], marks[1]);
    TRY(cudaPeekAtLastError());
    TRY(cudaDeviceSynchronize());
    TRY(cudaStreamSynchronize(idle));
    TRY(cudaEventSynchronize(event));
    TRY(cudaMemcpy(&value, device, 4, cudaMemcpyDeviceToHost));
    TRY(cudaMemcpy(&value, device, 0, cudaMemcpyDeviceToHost));
    TRY(cudaMemcpyFromSymbol(&value, variable, 4));
    TRY(cudaSetDevice(99));
    TRY(cudaFuncGetAttributes(&attributes, mark));
    TRY(cudaGetDevice(&value));
    LAUNCH(mark<<<1, 1025>>>(marks));
    TRY(cudaFree(device));
    TRY(cudaDeviceReset());
}

static void examine(const char *name, Fault fault, int offset = 0) {
    topic = name;
    apart("end", [=] { suffer(fault, offset); });
}

int main() {
    examine("trap: ", TRAP);
    examine("null store: ", NULL_STORE);
    examine("misaligned global load: ", GLOBAL_ALIGNMENT, 2);
    examine("misaligned shared load: ", SHARED_ALIGNMENT, 2);
    examine("shared load out of range: ", SHARED_RANGE, 4 << 20);
    // This is no fault on a platform whose GPU can reach pageable memory.
    examine("host pointer: ", HOST);
    examine("assert: ", ASSERT);
}
