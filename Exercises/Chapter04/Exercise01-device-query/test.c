// The driver of device-query. It has nothing to time, so it has a main of its own.
#include "harness/arguments.h"
#include "harness/json.h"
#include "solution.h"
#include "utils.cuh"

#include <math.h>
#include <string.h>

// What a GPU reports, and the peaks that NVIDIA publishes for it to about three digits.
static const struct KnownGpu {
    const char *name, *architecture;
    int major, minor, sms, clock_mhz, bus_bits, memory_clock_mhz;
    double gflops, gigabytes_per_second;
} known[] = {
    {"Tesla K40", "Kepler", 3, 5, 15, 745, 384, 3004, 4290, 288},
    {"GTX 980", "Maxwell", 5, 2, 16, 1126, 256, 3505, 4612, 224},
    {"P100 SXM2", "Pascal", 6, 0, 56, 1480, 4096, 715, 10600, 732},
    {"GTX 1080", "Pascal", 6, 1, 20, 1733, 256, 5005, 8873, 320},
    {"V100 SXM2", "Volta", 7, 0, 80, 1530, 4096, 877, 15700, 900},
    {"T4", "Turing", 7, 5, 40, 1590, 256, 5001, 8100, 320},
    {"A100 40GB", "Ampere", 8, 0, 108, 1410, 5120, 1215, 19500, 1555},
    {"RTX 3090", "Ampere", 8, 6, 82, 1695, 384, 9751, 35600, 936},
    {"RTX 4090", "Ada Lovelace", 8, 9, 128, 2520, 384, 10501, 82600, 1008},
    {"H100 SXM5", "Hopper", 9, 0, 132, 1980, 5120, 2619, 66900, 3350},
    {"RTX 5090", "Blackwell", 12, 0, 170, 2407, 512, 14001, 104800, 1792},
};
enum { KNOWN_COUNT = sizeof known / sizeof *known };

// Each check returns what is wrong, or an empty text.
static Text check_known_gpus(void) {
    for (const struct KnownGpu *gpu = known; gpu < known + KNOWN_COUNT; gpu++) {
        Architecture found = architecture_of(gpu->major, gpu->minor);
        double gflops = peak_flops(gpu->sms * found.cores_per_sm, gpu->clock_mhz * 1000) / 1e9;
        double rate = peak_bandwidth(gpu->bus_bits, gpu->memory_clock_mhz * 1000) / 1e9;
        bool close = fabs(gflops / gpu->gflops - 1) < 0.01 &&
                     fabs(rate / gpu->gigabytes_per_second - 1) < 0.01;
        if (close && strcmp(found.name, gpu->architecture) == 0) continue;
        return text("%s: got %s, %.0f GFLOP/s, %.0f GB/s; expected %s, %.0f GFLOP/s, %.0f GB/s",
                    gpu->name, found.name, gflops, rate, gpu->architecture, gpu->gflops,
                    gpu->gigabytes_per_second);
    }
    bool guessed = architecture_of(99, 0).cores_per_sm != 0;
    return text("%s",
                guessed ? "compute capability 99.0 has cores, which can only be a guess" : "");
}

static Text check_block_limit(int limit) {
    for (int threads = limit; threads <= limit + 1; threads++) {
        cudaError_t answer = cudaSuccess;
        int ran = launch_block(threads, &answer);
        bool fits = threads <= limit;
        if (fits == (answer == cudaSuccess) && ran == (fits ? threads : 0)) continue;
        return text("the limit is %d threads, but a block of %d ran %d (%s)", limit, threads, ran,
                    cudaGetErrorName(answer));
    }
    return text("%s", "");
}

static void print_json(int index, const Device *device, const char *failure) {
    const struct cudaDeviceProp *properties = &device->properties;
    json_begin("device-query", "query", properties->name);
    json_string("size", "");
    json_string("block", "");
    json_string("status", *failure ? "fail" : "pass");
    if (*failure) json_string("reason", failure);
    json_number("index", index);
    json_string("architecture", device->architecture.name);
    json_string("compute_capability", text("%d.%d", properties->major, properties->minor).chars);
    json_number("sms", properties->multiProcessorCount);
    json_number("cores", device->cores);
    json_number("memory_bytes", (double)properties->totalGlobalMem);
    if (properties->l2CacheSize > 0) json_number("l2_bytes", properties->l2CacheSize);
    json_number("constant_bytes", (double)properties->totalConstMem);
    json_number("shared_bytes_per_sm", (double)properties->sharedMemPerMultiprocessor);
    json_number("shared_bytes_per_block", (double)properties->sharedMemPerBlock);
    json_number("shared_bytes_on_request", (double)properties->sharedMemPerBlockOptin);
    json_number("registers_per_sm", properties->regsPerMultiprocessor);
    json_number("registers_per_block", properties->regsPerBlock);
    json_number("warp_size", properties->warpSize);
    json_number("threads_per_sm", properties->maxThreadsPerMultiProcessor);
    json_number("threads_per_block", properties->maxThreadsPerBlock);
    json_number("blocks_per_sm", properties->maxBlocksPerMultiProcessor);
    for (int axis = 0; axis < 3; axis++) {
        json_number(text("max_block_%c", "xyz"[axis]).chars, properties->maxThreadsDim[axis]);
        json_number(text("max_grid_%c", "xyz"[axis]).chars, properties->maxGridSize[axis]);
    }
    json_number("peak_gb_per_s", device->bandwidth / 1e9);
    json_number("peak_gflop_per_s", device->flops / 1e9);
    json_end();
}

// Returns whether the device passed.
static bool report(int index, bool testing, bool json) {
    Device device = query_device(index);
    if (EMULATED) device.architecture.name = "emulator, with the limits of an sm_90";
    int limit = device.properties.maxThreadsPerBlock;
    Text failure = {""};
    if (testing) {
        CHECK_CUDA(cudaSetDevice(index));
        failure = check_known_gpus();
        if (!failure.chars[0]) failure = check_block_limit(limit);
    }

    Text backend = describe_backend(device.properties.name);
    if (json) {
        print_json(index, &device, failure.chars);
    } else if (testing) {
        printf("device-query: device %d · %s\n", index, backend.chars);
        printf("query          %s  the peaks of %d known GPUs; blocks of %d and %d threads\n",
               failure.chars[0] ? "FAIL " : "ok   ", KNOWN_COUNT, limit, limit + 1);
    } else {
        printf("device-query: device %d · %s\n\n", index, backend.chars);
        print_device(&device);
        if (EMULATED) puts("\nAn emulator has no cores, bandwidth or FLOP/s to show.");
    }
    if (!failure.chars[0]) return true;
    fflush(stdout);
    fprintf(stderr, "\ndevice-query, step query, failed: %s\n", failure.chars);
    fprintf(stderr, "  repeat it: make test EX=device-query BACKEND=%s DEVICE=%d\n", BACKEND_NAME,
            index);
    return false;
}

// Among many exercises, SIZE and BLOCK are meant for the others.
static void vet_variables(void) {
    const char *step = argument("STEP");
    if (step && strcmp(step, "query") != 0) {
        not_applicable("STEP=%s: device-query has no such step; it has query", step);
    }
    static const char *const unused[] = {"INPUT", "OUTPUT", "SIZE", "BLOCK"};
    for (int i = 0; i < (argument("AMONG_MANY") ? 2 : 4); i++) {
        const char *value = argument(unused[i]);
        if (value) not_applicable("%s=%s: device-query takes no %s", unused[i], value, unused[i]);
    }
}

int main(int count, char **arguments) {
    const char *command = read_arguments(count, arguments);
    bool testing = strcmp(command, "test") == 0;
    // `check` only queries: the test's launch beyond the limit is wrong on purpose.
    if (!testing && strcmp(command, "run") != 0 && strcmp(command, "check") != 0) {
        not_applicable("device-query has no kernel to measure; make run shows the devices");
    }
    bool json = wants_json();
    vet_variables();
    select_device();

    int first = 0;
    CHECK_CUDA(cudaGetDevice(&first));
    int end = first + 1;
    if (!argument("DEVICE")) CHECK_CUDA(cudaGetDeviceCount(&end));
    bool passed = true;
    for (int index = first; index < end; index++) {
        if (index > first && !json) putchar('\n');
        passed &= report(index, testing, json);
    }
    return !passed;
}
