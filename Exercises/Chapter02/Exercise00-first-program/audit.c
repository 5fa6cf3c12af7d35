#define _POSIX_C_SOURCE 200809L
#include "audit.h"

#ifndef __CUEMU__
void audit_begins(void) {}

void audit_ends(void) {}

Text missing_part(size_t input_bytes, size_t output_bytes) {
    (void)input_bytes, (void)output_bytes;
    return text("%s", "");
}

Text wrong_timing(float returned_ms) {
    (void)returned_ms;
    return text("%s", "");
}

Text leak(void) {
    return text("%s", "");
}

Text unchecked_call(const Job *job) {
    (void)job;
    return text("%s", "");
}
#else
#include "base/json.h"
#include "utils.cuh"

#include <cuemu.h>
#include <sys/wait.h>
#include <unistd.h>

// Of each kind of call, the first few are made to fail. The last times that were read are kept.
enum { MOST_FAILURES = 4, MOST_TIMES = 8 };
// The status of a process whose step has taken no notice of a failure.
enum { WENT_ON = 42 };

static const char *const NAMES[CUEMU_CALLS] = {
    [CUEMU_MALLOC] = "cudaMalloc",
    [CUEMU_MEMCPY] = "cudaMemcpy",
    [CUEMU_LAUNCH] = "launch",
    [CUEMU_EVENT_CREATE] = "cudaEventCreate",
    [CUEMU_EVENT_RECORD] = "cudaEventRecord",
    [CUEMU_EVENT_SYNCHRONIZE] = "cudaEventSynchronize",
    [CUEMU_DEVICE_SYNCHRONIZE] = "cudaDeviceSynchronize",
    [CUEMU_EVENT_ELAPSED_TIME] = "cudaEventElapsedTime",
    [CUEMU_EVENT_DESTROY] = "cudaEventDestroy",
    [CUEMU_FREE] = "cudaFree",
};

// How far the calls have come through "record, launch, record" with no other work between.
typedef enum Timing { UNTIMED, STARTED, LAUNCHED, STOPPED } Timing;

// The bytes are the emulator's totals at the beginning, and the step's own after the end.
static struct Audit {
    int calls[CUEMU_CALLS];
    size_t to_device, to_host, kept;
    Timing timing;
    float times[MOST_TIMES];
} audit;

// The call that is to fail, counted from 1 among those of its kind; or none, if the number is 0.
static struct {
    CuemuCall call;
    int number;
} failing;

static Timing timing_after(CuemuCall call) {
    if (audit.timing == STOPPED) return STOPPED;
    if (call == CUEMU_EVENT_RECORD) return audit.timing == LAUNCHED ? STOPPED : STARTED;
    if (call == CUEMU_LAUNCH && audit.timing == STARTED) return LAUNCHED;
    bool is_other_work = call == CUEMU_MALLOC || call == CUEMU_MEMCPY || call == CUEMU_FREE;
    return is_other_work ? UNTIMED : audit.timing;
}

static void keep_last_time(void) {
    int read = audit.calls[CUEMU_EVENT_ELAPSED_TIME];
    if (read > 0) audit.times[(read - 1) % MOST_TIMES] = cuemu_elapsed_ms;
}

// After a failure a step may still tidy up. A failed launch may also be asked about some calls
// later, since cudaGetLastError keeps it.
static int see_call(CuemuCall call) {
    bool has_failed = failing.number && audit.calls[failing.call] >= failing.number;
    bool tidies_up = call == CUEMU_FREE || call == CUEMU_EVENT_DESTROY;
    if (has_failed && !tidies_up && failing.call != CUEMU_LAUNCH) _exit(WENT_ON);
    keep_last_time();
    audit.timing = timing_after(call);
    return ++audit.calls[call] == failing.number && call == failing.call;
}

static size_t bytes_in_use(void) {
    size_t available = 0;
    size_t total = 0;
    cudaMemGetInfo(&available, &total); // After a kernel's fault it fails, and so has the step.
    return total - available;
}

void audit_begins(void) {
    audit = (struct Audit){
        .to_device = cuemu_bytes_to_device, .to_host = cuemu_bytes_to_host, .kept = bytes_in_use()};
    cuemu_call_fails = see_call;
}

void audit_ends(void) {
    cuemu_call_fails = NULL;
    keep_last_time();
    audit.to_device = cuemu_bytes_to_device - audit.to_device;
    audit.to_host = cuemu_bytes_to_host - audit.to_host;
    audit.kept = bytes_in_use() - audit.kept;
}

static Text short_copy(size_t copied, size_t wanted, const char *what) {
    return text("It copies only %s of the %s bytes of %s. cudaMemcpy counts bytes, not elements: "
                "each array has n * sizeof(float).",
                grouped(copied).chars, grouped(wanted).chars, what);
}

Text missing_part(size_t input_bytes, size_t output_bytes) {
    if (!audit.calls[CUEMU_MALLOC])
        return text("It allocates no device memory. Get the kernel's arrays from cudaMalloc.");
    if (audit.to_device == 0 || audit.to_device == input_bytes / 2) {
        return text("It copies %s to the device. The kernel needs both x and y there: copy each "
                    "with cudaMemcpy and cudaMemcpyHostToDevice.",
                    audit.to_device ? "the bytes of only one array" : "nothing");
    }
    if (audit.to_device < input_bytes)
        return short_copy(audit.to_device, input_bytes, "x and y to the device");
    if (!audit.calls[CUEMU_LAUNCH])
        return text("It launches no kernel. A launch is kernel<<<blocks, threads>>>(arguments).");
    if (audit.to_host == 0) {
        return text("It never copies the result back. The kernel writes device memory: bring that "
                    "to out with cudaMemcpy and cudaMemcpyDeviceToHost.");
    }
    if (audit.to_host < output_bytes)
        return short_copy(audit.to_host, output_bytes, "out back to the host");
    return text("%s", "");
}

Text wrong_timing(float returned_ms) {
    int read = audit.calls[CUEMU_EVENT_ELAPSED_TIME];
    if (audit.calls[CUEMU_EVENT_RECORD] < 2 || read == 0) {
        return text("It does not time the kernel with events. Record one before the launch and one "
                    "after it, wait for the second, and ask cudaEventElapsedTime.");
    }
    if (audit.timing != STOPPED) {
        return text("Its events do not time the kernel alone. Between the two cudaEventRecord "
                    "belongs the launch, and no copy, cudaMalloc or cudaFree.");
    }
    if (returned_ms < 0)
        return text("Its time is negative. cudaEventElapsedTime takes the earlier event first.");
    for (int i = 0; i < read && i < MOST_TIMES; i++) {
        if (audit.times[i] == returned_ms) return text("%s", "");
    }
    return text("It returns %g, which is not the time that cudaEventElapsedTime gave it.",
                returned_ms);
}

Text leak(void) {
    if (audit.kept > 0) {
        return text("It leaks device memory: it makes %d calls of cudaMalloc and %d of cudaFree. "
                    "Free each array before you return.",
                    audit.calls[CUEMU_MALLOC], audit.calls[CUEMU_FREE]);
    }
    int created = audit.calls[CUEMU_EVENT_CREATE];
    int destroyed = audit.calls[CUEMU_EVENT_DESTROY];
    if (destroyed >= created) return text("%s", "");
    return text("It leaks events: it creates %d and destroys %d. Give each to cudaEventDestroy.",
                created, destroyed);
}

// In place of the harness's report, which a step that ends the program would get.
static void end_quietly(void) {
    _exit(EXIT_SUCCESS);
}

static bool goes_on_after_failure(const Job *job, CuemuCall call, int number) {
    fflush(NULL);
    pid_t child = fork();
    if (child < 0) refuse("the host cannot start another process");
    if (child == 0) {
        failing.call = call;
        failing.number = number;
        unsetenv(RECORDS_VARIABLE);
        atexit(end_quietly);
        if (freopen("/dev/null", "w", stdout) && freopen("/dev/null", "w", stderr))
            exercise.launch(job, job->step->launcher);
        _exit(WENT_ON);
    }
    int status = 0;
    waitpid(child, &status, 0);
    return WIFEXITED(status) && WEXITSTATUS(status) == WENT_ON;
}

Text unchecked_call(const Job *job) {
    static const char *const ORDINALS[MOST_FAILURES] = {"first", "second", "third", "fourth"};
    for (CuemuCall call = 0; call < CUEMU_CALLS; call++) {
        for (int i = 0; i < audit.calls[call] && i < MOST_FAILURES; i++) {
            if (!goes_on_after_failure(job, call, i + 1)) continue;
            return text("It does not check its %s %s: the test made that fail, and your code went "
                        "on. %s, and end the program with a message unless it is cudaSuccess.",
                        ORDINALS[i], NAMES[call],
                        call == CUEMU_LAUNCH ? "A launch returns nothing, so ask cudaGetLastError()"
                                             : "Look at the value that the call returns");
        }
    }
    return text("%s", "");
}
#endif
