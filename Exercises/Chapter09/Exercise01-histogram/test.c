// The test driver of histogram: the problem, its reference and its steps.
#include "base/file.h"
#include "harness/harness.h"
#include "solution.h"

#include <limits.h>

typedef void Launcher(const uint8_t *bytes, size_t n, unsigned *bins, unsigned *copies, int block);

enum { UNIFORM, SKEWED };

static Buffer *bytes, *bins, *copies;
static Bytes file;
static bool from_file;

static void load(Job *job, const char *path) {
    const char *failure = from_file ? NULL : file_read(path, &file);
    if (failure) refuse("INPUT=%s: %s", path, failure);
    from_file = true;
    job->size[0] = file.size;
}

static void prepare(Job *job) {
    size_t n = job->size[0];
    bytes = job_input(job, "bytes", UINT8, 1, n);
    bins = job_output(job, "bins", UINT32, 1, BINS);
    copies = job_scratch(job, "copies", UINT32, (size_t)COPIES * BINS);
    bool skewed = job->parameters[0] == SKEWED;
    for (size_t i = 0; i < n; i++) {
        uint64_t bits = random_bits(&job->random);
        // Seven in eight of the skewed bytes are the same, like the sky in a photo.
        bytes->host.u8[i] = from_file ? file.data[i] : skewed && bits >> 61 ? 200 : (uint8_t)bits;
    }

    // No tolerance: counts are exact.
    job->title = text("%s %s", grouped(n).chars,
                      from_file ? "bytes of the file"
                      : skewed  ? "skewed bytes"
                                : "uniform bytes");
    job->bytes = (double)n + BINS * sizeof(unsigned);
    job->flops = (double)n;
}

static void reference(Job *job) {
    uint32_t counts[BINS] = {0};
    for (size_t i = 0; i < job->size[0]; i++) counts[bytes->host.u8[i]]++;
    memcpy(bins->expected.u32, counts, sizeof counts);
}

static void launch(const Job *job, AnyLauncher launcher) {
    ((Launcher *)launcher)(bytes->device, job->size[0], bins->device, copies->device, job->block.x);
}

static Text budget(const Job *job, const Usage *usage) {
    double n = (double)job->size[0];
    Text atomics = at_most("global atomics", usage->global_atomics, n / 8);
    return atomics.chars[0] ? atomics : at_least("busy threads", usage->threads, 512);
}

const Exercise exercise = {
    .topic = TOPIC,
    .bound = MEMORY_BOUND,
    .size_form = "N",
    .gpu_size = "2^28",
    .emulator_size = "2^19",
    .large_sizes = {"16842755"},
    .stretch = 2,
    .counted_size = "2^16",
    .max_elements = INT_MAX,
    .max_tested_size = 40000,
    .block = "256",
    .parameters = {{"CASE", .choices = {"uniform", "skewed"}}},
    .steps =
        {
            {.name = "global-atomics", .launcher = LAUNCHER(histogram_global_atomics)},
            {.name = "private-global", .launcher = LAUNCHER(histogram_private_global)},
            {.name = "private-shared", .launcher = LAUNCHER(histogram_private_shared)},
            {.name = "contiguous", .launcher = LAUNCHER(histogram_contiguous)},
            {.name = "interleaved", .launcher = LAUNCHER(histogram_interleaved)},
            {.name = "aggregated",
             .launcher = LAUNCHER(histogram_aggregated),
             .slower = "its test doubles the instructions, and the hardware already combines a "
                       "warp's increments of one bin"},
            {"tuned", LAUNCHER(histogram_tuned), .needs = OWN_BLOCK,
             .tested_sizes = {"600011", "600011"}},
            {.name = "library", .launcher = GPU_LAUNCHER(histogram_library)},
        },
    .mine = {MINE(histogram_mine, histogram_interleaved)},
    .budget = budget,
    .prepare = prepare,
    .reference = reference,
    .launch = launch,
    .load = load,
};
