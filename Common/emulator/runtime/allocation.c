// The runtime API's allocation functions.
#include "capture.h"
#include "cuemu.h"
#include "events.h"

enum { PITCH_ALIGNMENT = 512, HOST_ALLOCATION_FLAGS = 7, REGISTRATION_FLAGS = 15 };

static const char DURING_CAPTURE[] = "memory is allocated or freed during a capture";

cudaError_t allocate_for_program(void **pointer, Allocation model) {
    if (!pointer) return valid_if(false);
    *pointer = NULL;
    if (model.bytes == 0) return cudaSuccess;
    Allocation *allocation = allocate(model);
    if (!allocation) {
        OBSERVE(allocation_fails, model.bytes, NULL);
        return outcome(cudaErrorMemoryAllocation);
    }
    if (model.kind != DEVICE_MEMORY) cuemu_bytes_to_device += model.bytes;
    *pointer = allocation->start;
    return cudaSuccess;
}

static cudaError_t allocate_outside_streams(void **pointer, MemoryKind kind, size_t bytes,
                                            unsigned flags) {
    API_CALL;
    cudaError_t error = vet_unsafe_call(DURING_CAPTURE);
    Allocation model = {.bytes = bytes, .kind = kind, .flags = flags, .device = current_device};
    return error == cudaSuccess ? allocate_for_program(pointer, model) : error;
}

cudaError_t cudaMalloc(void **pointer, size_t bytes) {
    MAY_FAIL(CUEMU_MALLOC);
    return allocate_outside_streams(pointer, DEVICE_MEMORY, bytes, 0);
}

cudaError_t cudaMallocPitch(void **pointer, size_t *pitch, size_t width, size_t height) {
    if (!pitch) return valid_if(false);
    *pitch = height ? round_up(width, PITCH_ALIGNMENT) : 0;
    size_t bytes = 0;
    if ((height && *pitch < width) || __builtin_mul_overflow(*pitch, height, &bytes))
        bytes = SIZE_MAX;
    LOCKED;
    cudaError_t error = cudaMalloc(pointer, bytes);
    if (error == cudaSuccess && bytes > 0) OBSERVE(pitched, allocation_at(*pointer), width, *pitch);
    return error;
}

cudaError_t cudaMalloc3D(struct cudaPitchedPtr *pointer, struct cudaExtent extent) {
    if (!pointer) return valid_if(false);
    *pointer = (struct cudaPitchedPtr){NULL, 0, extent.width, extent.height};
    return cudaMallocPitch(&pointer->ptr, &pointer->pitch, extent.width,
                           extent.height * extent.depth);
}

cudaError_t cudaMallocManaged(void **pointer, size_t bytes, unsigned flags) {
    if (flags != cudaMemAttachGlobal && flags != cudaMemAttachHost) return valid_if(false);
    return allocate_outside_streams(pointer, MANAGED_MEMORY, bytes, 0);
}

cudaError_t cudaHostAlloc(void **pointer, size_t bytes, unsigned flags) {
    if (flags > HOST_ALLOCATION_FLAGS) return valid_if(false);
    return allocate_outside_streams(pointer, PINNED_MEMORY, bytes, flags & ~cudaHostAllocPortable);
}

cudaError_t cudaMallocHost(void **pointer, size_t bytes) {
    return cudaHostAlloc(pointer, bytes, cudaHostAllocDefault);
}

cudaError_t cudaHostRegister(void *pointer, size_t bytes, unsigned flags) {
    API_CALL;
    if (!pointer || bytes == 0 || flags > REGISTRATION_FLAGS || is_reserved(pointer))
        return valid_if(false);
    if (overlaps_registered(pointer, bytes)) return outcome(cudaErrorHostMemoryAlreadyRegistered);
    cuemu_bytes_to_device += bytes;
    adopt(pointer, bytes)->flags = flags;
    return cudaSuccess;
}

cudaError_t cudaHostUnregister(void *pointer) {
    API_CALL;
    Allocation *allocation = allocation_at(pointer);
    if (!allocation) return outcome(cudaErrorHostMemoryNotRegistered);
    if (!allocation->registered || allocation->start != pointer) return valid_if(false);
    release_allocation(allocation);
    return cudaSuccess;
}

cudaError_t cudaHostGetFlags(unsigned *flags, void *pointer) {
    API_CALL;
    const Allocation *allocation = allocation_at(pointer);
    if (!flags || !allocation || allocation->kind != PINNED_MEMORY) return valid_if(false);
    *flags = allocation->flags | cudaHostAllocMapped;
    return cudaSuccess;
}

cudaError_t cudaHostGetDevicePointer(void **device_pointer, void *pointer, unsigned flags) {
    if (!device_pointer || flags) return valid_if(false);
    cudaError_t error = cudaHostGetFlags(&flags, pointer);
    if (error == cudaSuccess) *device_pointer = pointer;
    return error;
}

// Null, after telling the observer, unless this call may free it.
static Allocation *to_release(void *pointer, bool pinned) {
    Allocation *allocation = allocation_at(pointer);
    if (allocation && allocation->start == pointer && !allocation->variable &&
        !allocation->registered && (allocation->kind == PINNED_MEMORY) == pinned) {
        return allocation;
    }
    OBSERVE(release_refused, pointer, pinned, NULL, 0);
    return NULL;
}

static cudaError_t wait_and_release(void *pointer, bool pinned) {
    API_CALL;
    cudaError_t error = vet_unsafe_call(DURING_CAPTURE);
    if (error != cudaSuccess || !pointer) return error;
    Allocation *allocation = to_release(pointer, pinned);
    error = allocation ? wait_for_all_devices() : valid_if(false);
    if (error == cudaSuccess) release_allocation(allocation);
    return error;
}

cudaError_t cudaFree(void *pointer) {
    MAY_FAIL(CUEMU_FREE);
    return wait_and_release(pointer, false);
}

cudaError_t cudaFreeHost(void *pointer) {
    return wait_and_release(pointer, true);
}

cudaError_t cudaFreeAsync(void *pointer, cudaStream_t stream) {
    STREAM_CALL(stream);
    if (!pointer) return cudaSuccess;
    Task task = {.type = cudaGraphNodeTypeMemFree};
    if (capture_of(stream)) task = free_task(pointer);
    cudaError_t error = outcome(task.objection);
    if (error != cudaSuccess || captures(stream, task, &error)) return error;
    const Allocation *held = allocation_at(pointer);
    Allocation *allocation = to_release(pointer, held && held->pool && held->kind == PINNED_MEMORY);
    if (!allocation) return valid_if(false);
    if (allocation->kind == MANAGED_MEMORY && !allocation->pool)
        return outcome(cudaErrorNotSupported);
    OBSERVE(releasing_in_stream, allocation, stream);
    release_allocation(allocation);
    return cudaSuccess;
}

void cuemu_label(const void *pointer, const char *name, const char *file, int line) {
    LOCKED;
    Allocation *allocation = allocation_at(pointer);
    if (allocation) allocation->label = (Label){name, file, line};
}

void cuemu_host_reads(const void *start, size_t bytes) {
    if (bytes > 0) OBSERVE(host_reads, start, bytes);
}

cudaError_t cudaMemGetInfo(size_t *free_bytes, size_t *total_bytes) {
    API_CALL;
    if (free_bytes) *free_bytes = device_capacity() - device_in_use();
    if (total_bytes) *total_bytes = device_capacity();
    return cudaSuccess;
}

cudaError_t cudaPointerGetAttributes(struct cudaPointerAttributes *attributes,
                                     const void *pointer) {
    API_CALL;
    if (!attributes) return valid_if(false);
    const Allocation *allocation = allocation_at(pointer);
    enum cudaMemoryType type = !allocation                          ? cudaMemoryTypeUnregistered
                               : allocation->kind == PINNED_MEMORY  ? cudaMemoryTypeHost
                               : allocation->kind == MANAGED_MEMORY ? cudaMemoryTypeManaged
                                                                    : cudaMemoryTypeDevice;
    *attributes = (struct cudaPointerAttributes){
        .type = type,
        .device = allocation ? allocation->device : cudaInvalidDeviceId,
        .devicePointer = allocation ? (void *)pointer : NULL,
        .hostPointer = type == cudaMemoryTypeDevice ? NULL : (void *)pointer};
    return cudaSuccess;
}
