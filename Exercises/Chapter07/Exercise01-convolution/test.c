// The test driver of convolution: the problem, its filters, its reference and its steps.
#include "problems/picture.h"
#include "solution.h"

#include <math.h>

typedef void Launcher(const float *in, const float *filter, float *out, int width, int height,
                      dim3 block);

typedef enum Filter { GAUSSIAN, BOX, SHARPEN, EDGES, RANDOM } Filter;

static Buffer *in, *filter, *out;
static int width, height;

// A row of Pascal's triangle, scaled to add up to 1: 1 4 6 4 1 over 16 at a radius of 2.
static float bell(int i) {
    double value = ldexp(1.0, 1 - SIDE);
    for (int k = 1; k <= i; k++) value = value * (SIDE - k) / k;
    return (float)value;
}

static float weight(Filter kind, int j, int i, Random *random) {
    float gaussian = bell(j) * bell(i);
    float identity = j == RADIUS && i == RADIUS ? 1.0f : 0.0f;
    switch (kind) {
    case GAUSSIAN: return gaussian;
    case BOX: return 1.0f / (SIDE * SIDE);
    case SHARPEN: return 2 * identity - gaussian;
    case EDGES: return 8 * (identity - gaussian);
    default:
        return random_between(random, -1.0f / (SIDE * SIDE),
                              3.0f / (SIDE * SIDE)); // They add up to about 1.
    }
}

static void prepare(Job *job) {
    width = (int)job->size[0];
    height = (int)job->size[1];
    in = picture_gray_input(job);
    filter = job_input(job, "filter", FLOAT32, SIDE, SIDE);
    out = job_output(job, "out", FLOAT32, in->rows, in->columns);
    double gain = 0.0;
    for (int k = 0; k < SIDE * SIDE; k++) {
        filter->host.f32[k] = weight((Filter)job->parameters[0], k / SIDE, k % SIDE, &job->random);
        gain += fabsf(filter->host.f32[k]);
    }

    // A term is rounded at most SIDE * SIDE times, the reference once, and no pixel is above 255.
    out->tolerance.absolute = (SIDE * SIDE + 1) * ROUNDOFF * 255 * gain;
    job->title = text("%dx%d floats, %dx%d %s filter", width, height, SIDE, SIDE,
                      exercise.parameters[0].choices[job->parameters[0]]);
    job->bytes = 2.0 * sizeof(float) * (double)out->count;
    job->flops = 2.0 * SIDE * SIDE * (double)out->count;
    sample_rows(out, 2.0 * SIDE * SIDE * width);
}

static float convolved(int x, int y) {
    double sum = 0.0;
    for (int j = y < RADIUS ? RADIUS - y : 0; j < SIDE && y + j - RADIUS < height; j++) {
        const float *row = &in->host.f32[(y + j - RADIUS) * width];
        for (int i = x < RADIUS ? RADIUS - x : 0; i < SIDE && x + i - RADIUS < width; i++) {
            sum += (double)filter->host.f32[j * SIDE + i] * row[x + i - RADIUS];
        }
    }
    return (float)sum;
}

static void reference(Job *job) {
    (void)job;
    for (int y = 0; y < height; y = (int)next_row(out, (size_t)y)) {
        for (int x = 0; x < width; x++) out->expected.f32[y * width + x] = convolved(x, y);
    }
}

static void launch(const Job *job, AnyLauncher launcher) {
    dim3 block = {job->block.x, job->block.y, 1};
    ((Launcher *)launcher)(in->device, filter->device, out->device, width, height, block);
}

static Text budget(const Job *job, const Usage *usage) {
    return at_most("bytes of global loads and stores", usage->global_bytes, 2 * job->bytes);
}

const Exercise exercise = {
    .topic = TOPIC,
    .bound = MEMORY_BOUND,
    .size_form = "WxH",
    .gpu_size = "8192x8192",
    .emulator_size = "500x300",
    .large_sizes = {"530001x3", "3x70001"},
    .counted_size = "128x64",
    .max_elements = 2000000000, // Below INT_MAX by more than a tile that overhangs the picture.
    .block = "32x8",
    // Only the random filter has no symmetry to hide a swapped or mirrored index.
    .parameters = {{.name = "FILTER",
                    .usual = RANDOM,
                    .tested = {RANDOM, RANDOM, RANDOM, RANDOM},
                    .choices = {"gaussian", "box", "sharpen", "edges", "random"}}},
    .steps =
        {
            {.name = "basic", .launcher = LAUNCHER(convolve_basic)},
            {.name = "constant", .launcher = LAUNCHER(convolve_constant)},
            {.name = "tiled", .launcher = LAUNCHER(convolve_tiled)},
            {.name = "cached-halo",
             .launcher = LAUNCHER(convolve_cached_halo),
             .slower =
                 "a test for every term makes it execute 1.4 times the instructions of tiled"},
            {"tuned", LAUNCHER(convolve_tuned), .needs = OWN_BLOCK,
             .tested_sizes = {"400x70", "258x34", "257x33"}},
        },
    .mine = {MINE(convolve_mine, convolve_tiled)},
    .budget = budget,
    .prepare = prepare,
    .reference = reference,
    .launch = launch,
    .load = picture_load,
    .picture = "png",
    .vet_output = picture_vet_output,
    .save = picture_save,
};
