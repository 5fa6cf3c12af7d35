// device-query's table and formulas, against the peaks that NVIDIA publishes.
#include "../../../../Exercises/Chapter04/Exercise01-device-query/solution.h"
#include "base/text.h"

#include <math.h>
#include <stdbool.h>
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

// Returns what is wrong, or an empty text.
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

int main(void) {
    Text fault = check_known_gpus();
    printf("%s: the peaks of %d GPUs %s\n", fault.chars[0] ? "FAIL" : "ok", KNOWN_COUNT,
           fault.chars);
    return fault.chars[0] != 0;
}
