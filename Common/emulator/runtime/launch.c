// Launches by the host.
#include "launch.h"
#include "capture.h"
#include "cuemu.h"
#include "events.h"

#include <stdlib.h>
#include <string.h>

static bool within(Sides sides, unsigned x, unsigned y, unsigned z) {
    return sides.x - 1 < x && sides.y - 1 < y && sides.z - 1 < z;
}

int resident_limit(const Launch *launch) {
    return multiprocessors *
           blocks_per_sm(launch->kernel, (int)product_of(launch->block), launch->dynamic_shared);
}

Refusal judge_launch(const Launch *launch) {
    const Kernel *kernel = launch->kernel;
    const Function *function = kernel->function;
    uint64_t threads = product_of(launch->block);
    if (!within(launch->block, MAX_BLOCK_THREADS, MAX_BLOCK_THREADS, MAX_BLOCK_Z))
        return BAD_BLOCK_SIDE;
    if (threads > MAX_BLOCK_THREADS) return TOO_MANY_THREADS;
    if (!within(launch->grid, MAX_GRID_X, MAX_GRID_YZ, MAX_GRID_YZ)) return BAD_GRID_SIDE;
    if (function->max_threads && threads > function->max_threads) return BEYOND_LAUNCH_BOUNDS;
    if (function->required_threads[0] &&
        memcmp(function->required_threads, &launch->block, sizeof(Sides)) != 0)
        return BEYOND_LAUNCH_BOUNDS;
    if ((int)threads > threads_by_registers(kernel)) return TOO_MANY_REGISTERS;
    if (launch->dynamic_shared > kernel->dynamic_shared_limit) return TOO_MUCH_SHARED;
    if (launch->cooperative && product_of(launch->grid) > (uint64_t)resident_limit(launch))
        return TOO_LARGE_TO_COOPERATE;
    return has_sound_clusters(launch) ? ADMITTED : BAD_CLUSTER;
}

static cudaError_t error_for(const Launch *launch, Refusal refusal) {
    if (refusal == TOO_LARGE_TO_COOPERATE || (refusal == TOO_MUCH_SHARED && launch->cooperative))
        return cudaErrorCooperativeLaunchTooLarge;
    if (refusal == BAD_CLUSTER) return cudaErrorInvalidClusterSize;
    if (refusal == TOO_MANY_REGISTERS) return cudaErrorLaunchOutOfResources;
    return refusal >= NO_SUCH_STREAM ? cudaErrorInvalidResourceHandle : cudaErrorInvalidValue;
}

static cudaError_t refuse(const Launch *launch, Refusal refusal) {
    if (!refusal) return cudaSuccess;
    OBSERVE(launch_refused, launch, refusal);
    lose_launch(launch->stream);
    return outcome(error_for(launch, refusal));
}

cudaError_t vet_launch(const Launch *launch) {
    return refuse(launch, judge_launch(launch));
}

cudaError_t run_launch(Launch *launch) {
    static const cudaError_t ERRORS[] = {[ILLEGAL_ADDRESS] = cudaErrorIllegalAddress,
                                         [MISALIGNED_ADDRESS] = cudaErrorMisalignedAddress,
                                         [ILLEGAL_INSTRUCTION] = cudaErrorIllegalInstruction,
                                         [TRAPPED] = cudaErrorLaunchFailure,
                                         [ASSERTION_FAILED] = cudaErrorAssert,
                                         [STOPPED] = cudaErrorLaunchTimeout};
    cudaError_t error = cudaSuccess;
    if (captures(launch->stream, (Task){cudaGraphNodeTypeKernel, .launch = *launch}, &error))
        return error;
    if (has_deferred_fault()) return cudaSuccess;
    count_work(launch->stream);
    int callers_device = current_device; // A graph may have kernels of any.
    current_device = launch->kernel->device;
    hide_foreign_memory();
    defer_fault(ERRORS[run_family(launch)]);
    current_device = callers_device;
    return cudaSuccess;
}

static Sides sides_of(dim3 size) {
    return (Sides){size.x, size.y, size.z};
}

// The real runtime too takes only 32 bits of the size.
Launch launch_of(dim3 grid, dim3 block, size_t shared_bytes, cudaStream_t stream) {
    return (Launch){.grid = sides_of(grid),
                    .block = sides_of(block),
                    .dynamic_shared = (uint32_t)shared_bytes,
                    .stream = stream};
}

void pack_arguments(const Function *kernel, void *const *arguments, char *packed) {
    for (size_t i = 0; i < kernel->argument_count; i++)
        memcpy(packed + kernel->arguments[i]->address, arguments[i], kernel->arguments[i]->bytes);
}

cudaError_t launch_with(const void *stand_in, void **arguments, Launch launch) {
    API_CALL;
    MAY_FAIL(CUEMU_LAUNCH);
    if (!(launch.kernel = kernel_named_by(stand_in))) return no_kernel(stand_in);
    const Function *function = launch.kernel->function;
    if (!arguments && function->argument_count > 0) return valid_if(false);
    if (!launch.origin) launch.origin = call_site();
    Refusal refusal = judge_launch(&launch);
    if (!refusal && !resolve_stream(&launch.stream)) refusal = NO_SUCH_STREAM;
    if (!refusal && device_of(launch.stream) != current_device) refusal = STREAM_OF_OTHER_DEVICE;
    if (refusal) return refuse(&launch, refusal);
    char *packed = new_array(function->argument_bytes, 1);
    pack_arguments(function, arguments, packed);
    launch.arguments = packed;
    cudaError_t error = run_launch(&launch);
    free(packed);
    return error;
}

cudaError_t cudaLaunchKernel(const void *kernel, dim3 grid, dim3 block, void **arguments,
                             size_t shared_bytes, cudaStream_t stream) {
    return launch_with(kernel, arguments, launch_of(grid, block, shared_bytes, stream));
}

cudaError_t cudaLaunchCooperativeKernel(const void *kernel, dim3 grid, dim3 block, void **arguments,
                                        size_t shared_bytes, cudaStream_t stream) {
    Launch launch = launch_of(grid, block, shared_bytes, stream);
    launch.cooperative = true;
    return launch_with(kernel, arguments, launch);
}

// <<<...>>> becomes three calls. They use a stack, since the arguments of one launch may call a
// function that makes another.
typedef struct Configuration {
    dim3 grid, block;
    size_t shared_bytes;
    cudaStream_t stream;
    void *origin;
} Configuration;

enum { MAX_CONFIGURATIONS = 16 };
static _Thread_local Configuration configurations[MAX_CONFIGURATIONS];
static _Thread_local int configuration_count;

unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared_bytes,
                                     cudaStream_t stream) {
    LOCKED;
    if (configuration_count == MAX_CONFIGURATIONS)
        stop_program("cuemu: launches are nested too deeply");
    configurations[configuration_count++] =
        (Configuration){grid, block, shared_bytes, stream, call_site()};
    return 0;
}

cudaError_t __cudaPopCallConfiguration(dim3 *grid, dim3 *block, size_t *shared_bytes,
                                       cudaStream_t *stream) {
    if (configuration_count == 0) return outcome(cudaErrorMissingConfiguration);
    const Configuration *last = &configurations[--configuration_count];
    *grid = last->grid;
    *block = last->block;
    *shared_bytes = last->shared_bytes;
    *stream = last->stream;
    return cudaSuccess;
}

cudaError_t __cudaLaunchKernel(cudaKernel_t kernel, dim3 grid, dim3 block, void **arguments,
                               size_t shared_bytes, cudaStream_t stream) {
    Launch launch = launch_of(grid, block, shared_bytes, stream);
    launch.origin = configurations[configuration_count].origin;
    return launch_with(kernel, arguments, launch);
}
