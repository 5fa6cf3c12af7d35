// What a program can ask of cuemu itself. Include it only where __CUEMU__ is defined.
#pragma once

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

// How many errors the checker has reported so far; 0 in a program built without --check.
extern int cuemu_errors_found;

// The bytes that copies have moved from device memory to the host, and the other way. Managed and
// pinned memory counts as moved to the device when it is allocated.
extern size_t cuemu_bytes_to_host, cuemu_bytes_to_device;

// The bytes of managed memory that have been prefetched, in either direction.
extern size_t cuemu_bytes_prefetched;

// How often a launch, copy or fill has run in another stream than the one before it.
extern size_t cuemu_stream_changes;

// The calls that every program is made of.
typedef enum CuemuCall {
    CUEMU_MALLOC,
    CUEMU_MEMCPY,
    CUEMU_LAUNCH,
    CUEMU_EVENT_CREATE,
    CUEMU_EVENT_RECORD,
    CUEMU_EVENT_SYNCHRONIZE,
    CUEMU_DEVICE_SYNCHRONIZE,
    CUEMU_EVENT_ELAPSED_TIME,
    CUEMU_EVENT_DESTROY,
    CUEMU_FREE,
    CUEMU_CALLS
} CuemuCall;

// If set, it is asked before each of them. Unless it gives 0, the call does nothing but fail with
// cudaErrorUnknown.
extern int (*cuemu_call_fails)(CuemuCall call);

// What cudaEventElapsedTime gave last.
extern float cuemu_elapsed_ms;

// Gives an allocation the name and origin that reports show for it. The texts are not copied.
void cuemu_label(const void *pointer, const char *name, const char *file, int line);

// Tells the checker of a read by host code that it does not watch: C files and libraries.
void cuemu_host_reads(const void *start, size_t bytes);

// A program may define how many devices it finds, unless CUEMU_DEVICES is set.
extern const int cuemu_devices;

// Global memory that a process gets for the first time holds zeros, as it happens to on a GPU.
// Under the checker, or if the program defines this, it holds NaN like all other fresh memory.
extern const int cuemu_wants_poison;

// cudaEventElapsedTime gives predicted times, unless the program defines this.
extern const int cuemu_keeps_own_times;

// An amount of work. The second and third are in instructions of the PTX: those of all warps, and
// those of each launch's longest warp.
typedef struct CuemuEffort {
    double launches, instructions, longest;
} CuemuEffort;

typedef struct CuemuStep {
    // With a name and no `growth`, the work runs as usual but gets no time yet. With both, it is
    // the same work on a problem so many times as large. Only some blocks then run, so its results
    // are wrong.
    const void *rehearsal;
    double growth;
    // Needed with a growth. The time is for so many times the work that runs, the device has the
    // card's SMs from then on, and no other tool watches it.
    CuemuEffort stretch;
    int is_hollow;        // No value matters, so large copies are only timed.
    int takes_any_values; // Kernels may be steered by memory that skipped blocks have not written.
} CuemuStep;

// What a rehearsal has found to be needed at the larger size.
typedef enum CuemuNeed { CUEMU_NEEDS_NOTHING, CUEMU_NEEDS_DATA, CUEMU_NEEDS_EVERY_BLOCK } CuemuNeed;

typedef struct CuemuPrediction {
    double ms;         // NaN if there is no sound prediction.
    const char *bound; // What bounds it, or else why there is none.
    CuemuNeed need;
    CuemuEffort work; // What has run, in a step with a stretch and no rehearsal.
} CuemuPrediction;

// Predicts the time of the work between the two calls, from a cold cache. A kernel's first launch
// must not come before the first call.
void cuemu_begin_step(CuemuStep step);
CuemuPrediction cuemu_end_step(void);

// The emulated card's bytes, FP32 operations and inverse roots a second.
typedef struct CuemuCeilings {
    double bytes, flops, roots;
} CuemuCeilings;

CuemuCeilings cuemu_ceilings(void);

#ifdef __cplusplus
}
#endif
