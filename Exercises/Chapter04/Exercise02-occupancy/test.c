// The test driver of occupancy: the problem, its reference, its steps, and each one's occupancy.
#include "base/gpus.h"
#include "harness/harness.h"
#include "solution.h"
#include "utils.cuh"

typedef void Launcher(const float *in, float *out, size_t n, int block);

static Buffer *in, *out;

static void prepare(Job *job) {
    size_t n = job->size[0];
    in = job_input(job, "in", FLOAT32, 1, n);
    out = job_output(job, "out", FLOAT32, 1, n);
    fill_uniform(in, &job->random, -1.0f, 2.0f);

    // No tolerance: nothing is computed.
    job->title = text("%s floats, reversed block by block", grouped(n).chars);
    job->bytes = 2.0 * sizeof(float) * (double)n;
}

static void reference(Job *job) {
    size_t n = job->size[0];
    for (size_t first = 0, end = 0; first < n; first = end) {
        end = first + job->block.x < n ? first + job->block.x : n;
        for (size_t i = first; i < end; i++) {
            out->expected.f32[i] = in->host.f32[first + end - 1 - i];
        }
    }
}

static void launch(const Job *job, AnyLauncher launcher) {
    ((Launcher *)launcher)(in->device, out->device, job->size[0], job->block.x);
}

// An SM has 65,536 registers, and a block must fit in them.
static Text needs_small_block(const Job *job) {
    return text("%s", job->block.x > 512 ? "needs a block of at most 512 threads, for its registers"
                                         : "");
}

#ifndef PMPP_MINE
static void remark(const Job *job, Text *lines) {
    int device = 0;
    struct cudaDeviceProp gpu;
    CHECK_CUDA(cudaGetDevice(&device));
    CHECK_CUDA(cudaGetDeviceProperties(&gpu, device));
    Architecture sm = {10 * gpu.major + gpu.minor, gpu.maxThreadsPerMultiProcessor,
                       gpu.maxBlocksPerMultiProcessor, (int)(gpu.sharedMemPerMultiprocessor >> 10),
                       gpu.regsPerMultiprocessor};
    Residence reported = last_residence(job->block.x);
    Occupancy predicted =
        occupancy_of(&sm, job->block.x, reported.registers, reported.shared_bytes);
    if (!lines->chars[0]) {
        append(lines, "\nstep             registers  shared bytes  blocks per SM: predicted  "
                      "reported  occupancy\n");
    }
    append(lines, "%-16s %9d %13zu %25d %9d %9.0f%%, limited by %s\n", job->step->name,
           reported.registers, reported.shared_bytes, predicted.blocks, reported.blocks_per_sm,
           100 * predicted.share, LIMIT_NAMES[predicted.limit]);
}
#endif

static Text budget(const Job *job, const Usage *usage) {
    Text threads = at_least("busy threads", usage->threads, (double)job->size[0] / 8);
    return threads.chars[0] ? threads : at_least("percent occupancy", 100 * usage->occupancy, 100);
}

const Exercise exercise = {
    .topic = TOPIC,
    .bound = MEMORY_BOUND,
    .size_form = "N",
    .gpu_size = "2^26",
    .emulator_size = "2^19",
    .large_sizes = {"2200003"},
    .counted_size = "2^14",
    .max_tested_size = 10007,
    .block = "256",
    .steps =
        {
            {.name = "lean", .launcher = LAUNCHER(mirror_lean)},
            {.name = "shared-32k",
             .launcher = LAUNCHER(mirror_shared_32k),
             .slower =
                 "with blocks of 256, its shared memory leaves an SM 48 warps of 64, on purpose"},
            {.name = "shared-48k",
             .launcher = LAUNCHER(mirror_shared_48k),
             .slower =
                 "with blocks of 256, its shared memory leaves an SM 32 warps of 64, on purpose"},
            {"some-registers", LAUNCHER(mirror_registers_some), .cannot = needs_small_block},
            {"many-registers", LAUNCHER(mirror_registers_many), .cannot = needs_small_block,
             .slower = "its registers leave an SM 16 warps of 64, on purpose"},
        },
    .mine = {MINE(mirror_mine, mirror_lean)},
    .budget = budget,
    .prepare = prepare,
    .reference = reference,
    .launch = launch,
#ifndef PMPP_MINE
    .remark = remark,
#endif
};
