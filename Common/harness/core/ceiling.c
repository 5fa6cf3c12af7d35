#include "base/gpus.h"
#include "core.h"
#include "probes.h"
#include "timer.h"

enum { MAX_RUNS = 101, COPY_BYTES = 1 << 30, FMA_ROUNDS = 2048, RSQRT_ROUNDS = 256 };

static int ascending(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

bool median_time(bool (*once)(void *context, double *ms), void *context, double *median,
                 double *spread) {
    int least = IS_EMULATED ? 1 : 5;
    int most = IS_EMULATED ? 3 : MAX_RUNS;
    double times[MAX_RUNS];
    if (!IS_EMULATED && !once(context, times)) return false;
    int runs = 0;
    for (double start = host_ms(); runs < least || (runs < most && host_ms() - start < 200);
         runs++) {
        if (!once(context, &times[runs])) return false;
    }
    qsort(times, (size_t)runs, sizeof *times, ascending);
    *median = times[runs / 2];
    if (spread) *spread = (times[3 * runs / 4] - times[runs / 4]) / 2 / *median;
    return true;
}

#ifdef __CUEMU__ // It has no cache to flush, and its ceilings are its card's.
void flush_cache(void) {}

double measure_ceiling(Bound bound) {
    (void)bound;
    return NAN;
}

int compiled_architecture(void) {
    return emulated_card()->architecture;
}
#else
static void *flush_memory;

static void free_flush_memory(void) {
    cudaFree(flush_memory);
}

// Flushing by reading leaves the cache clean. Writing would leave it full of dirty lines, and
// charge their eviction to the step.
void flush_cache(void) {
    static size_t bytes;
    if (!flush_memory) {
        int device = 0;
        int cache = 0;
        CHECK_CUDA(cudaGetDevice(&device));
        CHECK_CUDA(cudaDeviceGetAttribute(&cache, cudaDevAttrL2CacheSize, device));
        bytes = 4 * (size_t)cache + (16 << 20);
        CHECK_CUDA(cudaMalloc(&flush_memory, bytes));
        CHECK_CUDA(cudaMemset(flush_memory, 0, bytes));
        atexit(free_flush_memory);
    }
    probe_read(flush_memory, bytes);
}

typedef struct Probe {
    enum { BY_MEMCPY, BY_KERNEL, MULTIPLY_ADD, INVERSE_ROOT } method;
    void *to, *from;
    size_t bytes;
    double operations;
} Probe;

static bool time_probe(void *context, double *ms) {
    Probe *probe = context;
    flush_cache();
    DeviceTimer timer = device_timer_start();
    if (probe->method == BY_MEMCPY) {
        CHECK_CUDA(
            cudaMemcpyAsync(probe->to, probe->from, probe->bytes, cudaMemcpyDeviceToDevice, 0));
    } else if (probe->method == BY_KERNEL) {
        probe_copy(probe->to, probe->from, probe->bytes);
    } else if (probe->method == MULTIPLY_ADD) {
        probe->operations = probe_multiply_add(probe->to, FMA_ROUNDS);
    } else {
        probe->operations = probe_inverse_root(probe->to, RSQRT_ROUNDS);
    }
    CHECK_LAST_CUDA_ERROR();
    CHECK_CUDA(device_timer_stop(timer, ms));
    return true;
}

static double seconds_of(Probe *probe) {
    double ms = NAN;
    median_time(time_probe, probe, &ms, NULL);
    return ms * 1e-3;
}

static double measure_copy_rate(void) {
    size_t available = 0;
    CHECK_CUDA(cudaMemGetInfo(&available, &(size_t){0}));
    Probe probe = {.method = BY_MEMCPY, .bytes = COPY_BYTES};
    while (probe.bytes > available / 4) probe.bytes /= 2;
    CHECK_CUDA(cudaMalloc(&probe.to, probe.bytes));
    CHECK_CUDA(cudaMalloc(&probe.from, probe.bytes));
    probe_scramble(probe.from, probe.bytes);
    double seconds = seconds_of(&probe);
    probe.method = BY_KERNEL;
    seconds = fmin(seconds, seconds_of(&probe));
    CHECK_CUDA(cudaFree(probe.to));
    CHECK_CUDA(cudaFree(probe.from));
    return 2.0 * (double)probe.bytes / seconds;
}

static double measure_arithmetic_rate(Probe probe) {
    CHECK_CUDA(cudaMalloc(&probe.to, sizeof(float)));
    double seconds = seconds_of(&probe);
    CHECK_CUDA(cudaFree(probe.to));
    return probe.operations / seconds;
}

double measure_ceiling(Bound bound) {
    switch (bound) {
    case MEMORY_BOUND: return measure_copy_rate();
    case COMPUTE_BOUND: return measure_arithmetic_rate((Probe){.method = MULTIPLY_ADD});
    case RSQRT_BOUND: return measure_arithmetic_rate((Probe){.method = INVERSE_ROOT});
    default: return NAN;
    }
}
#endif
