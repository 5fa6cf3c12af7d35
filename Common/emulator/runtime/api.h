// What every function of the runtime API shares: the lock, the error state and the device's limits.
#pragma once

#include "base/arrays.h"
#include "base/gpus.h"
#include "machine/machine.h"

#include <cuda_runtime_api.h>

// The emulated device's limits.
#define ARCHITECTURE (emulated_card()->architecture)
#define THREADS_PER_SM (device_limits()->threads)
#define BLOCKS_PER_SM (device_limits()->blocks)
#define SHARED_PER_SM ((size_t)device_limits()->shared_kib << 10)
#define SHARED_FOR_SYSTEM (ARCHITECTURE >= 80 ? SHARED_RESERVED : 0)
#define SHARED_PER_BLOCK_OPT_IN (SHARED_PER_SM - SHARED_FOR_SYSTEM)
const Architecture *device_limits(void);
enum {
    MAX_BLOCK_Z = 64,
    MAX_GRID_X = 0x7fffffff,
    MAX_GRID_YZ = 65535,
    MAX_PITCH = 0x7fffffff,
    REGISTERS_PER_SM = 65536,
    SHARED_PER_BLOCK = 48 << 10,
    CONSTANT_BYTES = 64 << 10,
    HIGHEST_PRIORITY = -5,
    LARGEST_WINDOW = 1 << 27, // Of an access policy.
    TEXTURE_ALIGNMENT = 512,
    TEXTURE_PITCH_ALIGNMENT = 32,
    MAX_TEXTURE_PITCH = 2097120,
    MAX_PITCHED_HEIGHT = 65000,
    MAX_BUFFER_TEXELS = 1 << 30,
    MAX_DEVICES = 8,
};

// The attributes of a stream or a launch that change no result.
typedef struct Hints {
    struct cudaAccessPolicyWindow window;
    cudaLaunchMemSyncDomainMap domains;
    int priority, domain, waiting, spread, carveout;
} Hints;

// On a card without concurrent access to it: from a launch until the host next waits.
extern bool owns_managed;

// Takes the runtime's lock and gives the sticky error, if a kernel has caused one.
cudaError_t enter_runtime(void);
void leave_runtime(const cudaError_t *entered);

// Holds the lock until the enclosing block ends.
#define LOCKED                                                                                     \
    __attribute__((cleanup(leave_runtime), unused)) const cudaError_t sticky = enter_runtime()

// Opens an API function: after a kernel's fault, every call fails until the device is reset.
#define API_CALL                                                                                   \
    LOCKED;                                                                                        \
    if (sticky != cudaSuccess) return outcome(sticky)

// The same for one that is about a device.
#define DEVICE_CALL(device)                                                                        \
    API_CALL;                                                                                      \
    if (!is_device(device)) return outcome(cudaErrorInvalidDevice)

// In one of those that a test may watch, and make fail.
#define MAY_FAIL(call)                                                                             \
    if (cuemu_call_fails && cuemu_call_fails(call)) return outcome(cudaErrorUnknown)

// Returns `error`, and remembers it for cudaGetLastError unless it is cudaSuccess.
cudaError_t outcome(cudaError_t error);

static inline cudaError_t valid_if(bool valid) {
    return outcome(valid ? cudaSuccess : cudaErrorInvalidValue);
}

static inline cudaError_t give_number(int *place, int value) {
    if (place) *place = value;
    return valid_if(place);
}

// A kernel's fault and its output stay hidden, as on a GPU, until a call that waits for the device.
// No later work runs.
void defer_fault(cudaError_t fault);
bool has_deferred_fault(void);
cudaError_t reveal_results(void);
void clear_faults(void);

// devices.c. The first is the device of the thread that holds the lock, or of the running kernel.
extern int current_device;
extern _Thread_local int chosen_device;
int device_count(void);
static inline bool is_device(int device) {
    return device >= 0 && device < device_count();
}
// Before a launch: closes the memory that the current device may not touch, and opens the rest.
void hide_foreign_memory(void);
cudaError_t wait_for_all_devices(void);

// stream.c. The same stream under its one name, or false if it is none.
bool resolve_stream(cudaStream_t *stream);
// The wait itself, for a resolved stream or for all of the current device's.
#define ALL_STREAMS ((cudaStream_t)-1)
cudaError_t wait_for_stream(cudaStream_t stream);
// Notes that a launch, copy or fill runs in this resolved stream.
void count_work(cudaStream_t stream);

// settings.c. Neither takes the lock.
cudaError_t read_limit(size_t *value, enum cudaLimit limit);
enum cudaFuncCache cache_preference(void);
void reset_settings(void);

// device.c. Takes no lock.
cudaError_t read_attribute(int *value, enum cudaDeviceAttr attribute, int device);
