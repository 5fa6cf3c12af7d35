// device-query: what a device is, what it allows, and how fast it could be.
#pragma once

#include <cuda_runtime.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct Architecture {
    const char *name;
    int cores_per_sm; // FP32 cores; 0 where the architecture is unknown.
} Architecture;

typedef struct Device {
    struct cudaDeviceProp properties;
    Architecture architecture;
    int clock_khz, memory_clock_khz, bus_bits;
    double cores, flops, bandwidth; // NaN where the device does not tell enough to work them out.
} Device;

Architecture architecture_of(int major, int minor);

// In FP32 operations a second, and in bytes a second.
double peak_flops(double cores, int clock_khz);
double peak_bandwidth(int bus_bits, int memory_clock_khz);

Device query_device(int index);
void print_device(const Device *device);

// Launches one block on the current device. Returns how many of its threads ran, and leaves the
// runtime's answer to the launch in `answer`.
int launch_block(int threads, cudaError_t *answer);

#ifdef __cplusplus
}
#endif
