// The test driver of transpose: the problem, its reference and its steps.
#include "harness/harness.h"
#include "solution.h"

typedef void Launcher(const float *in, float *out, int width, int height, dim3 block);

static Buffer *in, *out;

static void prepare(Job *job) {
    size_t width = job->size[0];
    size_t height = job->size[1];
    in = job_input(job, "in", FLOAT32, height, width);
    out = job_output(job, "out", FLOAT32, width, height);
    fill_uniform(in, &job->random, -1.0f, 2.0f);

    // No tolerance: nothing is computed.
    job->title = text("%zu rows of %zu floats", height, width);
    job->bytes = 2.0 * sizeof(float) * (double)in->count;
    job->grid_rows = height;
}

// Strips of 16 rows, so that the CPU too writes whole cache lines.
static void reference(Job *job) {
    size_t width = job->size[0];
    size_t height = job->size[1];
    for (size_t top = 0; top < height; top += 16) {
        for (size_t x = 0; x < width; x++) {
            for (size_t y = top; y < top + 16 && y < height; y++)
                out->expected.f32[x * height + y] = in->host.f32[y * width + x];
        }
    }
}

static void launch(const Job *job, AnyLauncher launcher) {
    dim3 block = {job->block.x, job->block.y, 1};
    ((Launcher *)launcher)(in->device, out->device, (int)job->size[0], (int)job->size[1], block);
}

static Text budget(const Job *job, const Usage *usage) {
    Text traffic = at_most("sectors", usage->sectors, 1.25 * job->bytes / 32);
    return traffic.chars[0]
               ? traffic
               : at_most("bank conflicts", usage->bank_conflicts, (double)in->count / 32);
}

const Exercise exercise = {
    .topic = TOPIC,
    .bound = MEMORY_BOUND,
    .size_form = "WxH",
    .gpu_size = "8192x8192",
    .emulator_size = "1000x700",
    .large_sizes = {"530001x3", "3x70001"},
    .counted_size = "256x128",
    .max_elements = 1u << 30,
    .block = "32x32",
    .steps =
        {
            {.name = "naive", .launcher = LAUNCHER(transpose_naive)},
            {"shared-tile", LAUNCHER(transpose_shared_tile), .needs = SQUARE},
            {"padded-tile", LAUNCHER(transpose_padded_tile), .needs = SQUARE},
            {"coarsened", LAUNCHER(transpose_coarsened), .note = "its block is always 32x8"},
            {"tuned", LAUNCHER(transpose_tuned), .needs = OWN_BLOCK,
             .tested_sizes = {"260x131", "129x257"}},
            {"library", .launcher = GPU_LAUNCHER(transpose_library)},
        },
    .mine = {MINE(transpose_mine, transpose_padded_tile), .needs = SQUARE},
    .budget = budget,
    .prepare = prepare,
    .reference = reference,
    .launch = launch,
};
