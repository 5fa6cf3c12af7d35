// The test driver of device-query. It has nothing to time, so it has a main of its own.
#include "base/arguments.h"
#include "base/json.h"
#include "harness/harness.h"
#include "solution.h"
#include "utils.cuh"

#include <string.h>

// Returns what is wrong, or an empty text.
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
    json_row("device-query", "query", properties->name);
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
    if (IS_EMULATED) device.architecture.name = "emulator, with the limits of a GPU";
    int limit = device.properties.maxThreadsPerBlock;
    Text failure = {""};
    if (testing) {
        CHECK_CUDA(cudaSetDevice(index));
        failure = check_block_limit(limit);
    }

    Text backend = describe_backend(device.properties.name);
    if (json) {
        print_json(index, &device, failure.chars);
    } else if (testing) {
        printf("device-query: device %d · %s\n", index, backend.chars);
        printf("query          %s  blocks of %d and %d threads\n",
               failure.chars[0] ? "FAIL " : "ok   ", limit, limit + 1);
    } else {
        printf("device-query: device %d · %s\n\n", index, backend.chars);
        print_device(&device);
        if (IS_EMULATED) puts("\nAn emulator has no cores, bandwidth or FLOP/s to show.");
    }
    if (!failure.chars[0]) return true;
    fflush(stdout);
    fprintf(stderr, "\ndevice-query, step query, failed: %s\n", failure.chars);
    fprintf(stderr, "  repeat it: make test EX=device-query BACKEND=%s DEVICE=%d\n",
            IS_EMULATED ? "cpu" : "gpu", index);
    return false;
}

// Among many exercises, SIZE and BLOCK are meant for the others.
static void vet_variables(void) {
    const char *step = argument("STEP");
    if (step && strcmp(step, "query") != 0) {
        not_applicable("STEP=%s: device-query has no such step; it has query", step);
    }
    static const char *const unused[] = {"INPUT", "OUTPUT", "SIZE", "BLOCK", "SEED"};
    for (int i = 0; i < (argument("AMONG_MANY") ? 2 : 5); i++) {
        const char *value = argument(unused[i]);
        if (value) not_applicable("%s=%s: device-query takes no %s", unused[i], value, unused[i]);
    }
}

int main(int count, char **arguments) {
    read_arguments(count, arguments);
    const char *command = command_name();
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
    return checked_status(!passed);
}
