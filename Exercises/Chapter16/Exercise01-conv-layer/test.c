// The test driver of conv-layer: the problem, its reference and its steps.
#include "problems/matrix_product.h"
#include "solution.h"

#include <math.h>
#include <string.h>

typedef void Launcher(const float *x, const float *w, float *y, float *scratch, Layer layer,
                      dim3 block);

enum { BATCH, CHANNELS, MAPS, FILTER };

static Buffer *x, *w, *y, *scratch;
static Layer layer;

// An output is a dot product. The transforms of `tuned` only add and halve, and keep to the same
// bound. cuDNN may use Winograd's method on larger tiles, or an FFT, which costs it a digit or so:
// it gets a quarter of the error that TF32 would make.
static double tolerance(const Job *job, size_t index) {
    (void)index;
    if (job->step->kind == LIBRARY_STEP) return 2048 * ROUNDOFF * sqrt(terms_of(layer));
    return dot_product_tolerance((size_t)terms_of(layer));
}

static void prepare(Job *job) {
    const int *given = job->parameters;
    size_t width = job->size[0];
    size_t height = job->size[1];
    size_t batch = (size_t)given[BATCH];
    size_t halo = (size_t)given[FILTER] - 1;
    layer =
        (Layer){given[BATCH], given[CHANNELS], given[MAPS], (int)width, (int)height, given[FILTER]};
    size_t terms = (size_t)terms_of(layer);
    x = job_input(job, "x", FLOAT32, batch * layer.channels * (height + halo), width + halo);
    w = job_input(job, "w", FLOAT32, layer.maps, terms);
    y = job_output(job, "y", FLOAT32, batch * layer.maps * height, width);
    size_t unrolled = terms * batch * height * width;
    size_t tuned = tuned_scratch(layer);
    scratch = job_scratch(job, "scratch", FLOAT32, unrolled > tuned ? unrolled : tuned);

    fill_uniform(x, &job->random, -1.0f, 1.0f);
    fill_uniform(w, &job->random, -1.0f, 1.0f);
    y->tolerance.at = tolerance;
    sample_rows(y, 2.0 * (double)terms * (double)width);
    job->title = text("a batch of %zu, %d channels to %d maps of %zux%zu, %dx%d filters", batch,
                      layer.channels, layer.maps, width, height, layer.filter, layer.filter);
    job->bytes = sizeof(float) * (double)(x->count + w->count + y->count);
    job->flops = 2.0 * (double)terms * (double)y->count;
}

static double output_at(size_t image, size_t map, size_t row, size_t column) {
    size_t in_height = (size_t)layer.height + layer.filter - 1;
    const float *weight = &w->host.f32[map * w->columns];
    double sum = 0;
    for (int channel = 0; channel < layer.channels; channel++) {
        size_t top = (image * layer.channels + channel) * in_height + row;
        for (int p = 0; p < layer.filter; p++) {
            const float *inputs = &x->host.f32[(top + p) * x->columns + column];
            for (int q = 0; q < layer.filter; q++) sum += (double)inputs[q] * *weight++;
        }
    }
    return sum;
}

static void reference(Job *job) {
    size_t height = job->size[1];
    for (size_t row = 0; row < y->rows; row = next_row(y, row)) {
        size_t plane = row / height;
        for (size_t column = 0; column < y->columns; column++) {
            y->expected.f32[row * y->columns + column] =
                (float)output_at(plane / layer.maps, plane % layer.maps, row % height, column);
        }
    }
}

static void launch(const Job *job, AnyLauncher launcher) {
    dim3 block = {(unsigned)job->block.x, (unsigned)job->block.y, 1};
    ((Launcher *)launcher)(x->device, w->device, y->device, scratch->device, layer, block);
}

static Text other_block(const Job *job) {
    if (job->block.x == TUNED_SIDE && job->block.y == TUNED_SIDE) return text("%s", "");
    return text("needs a block of %dx%d", TUNED_SIDE, TUNED_SIDE);
}

static Text budget(const Job *job, const Usage *usage) {
    return at_most("bytes of global traffic", usage->global_bytes, job->flops / 2);
}

const Exercise exercise = {
    .topic = TOPIC,
    .bound = COMPUTE_BOUND,
    .size_form = "WxH",
    .gpu_size = "64x64",
    .emulator_size = "30x22",
    .counted_size = "16x16",
    .max_elements = 1 << 30,
    .max_tested_size = 33,
    .block = "16x16",
    .parameters = {{"BATCH", 8, 1, 4096, .tested = {1, 2, 1, 3}, .on_emulator = 2},
                   {"CHANNELS", 128, 1, 4096, .tested = {5, 1, 3, 2}, .on_emulator = 8},
                   {"MAPS", 256, 1, 4096, .tested = {3, 2, 9, 1}, .on_emulator = 16},
                   {"FILTER", 3, 1, 11, .tested = {3, 5, 1, 2}}},
    .steps =
        {
            {.name = "direct", .launcher = LAUNCHER(conv_direct)},
            {.name = "tiled", .launcher = LAUNCHER(conv_tiled)},
            {.name = "unrolled", .launcher = LAUNCHER(conv_unrolled), .needs = SQUARE},
            {.name = "implicit", .launcher = LAUNCHER(conv_implicit), .cannot = other_block},
            {.name = "tuned",
             .launcher = LAUNCHER(conv_tuned),
             .cannot = other_block,
             .note =
                 "on 3x3 filters, Winograd's method does 4 in 9 of the multiplications counted"},
#ifdef HAVE_CUDNN
            {.name = "library",
             .launcher = GPU_LAUNCHER(conv_library),
             .note = "may save multiplications by Winograd's method or an FFT, and round more"},
#else
            {.name = "library",
             .missing = "needs a GPU and cuDNN: apt install cudnn9-cuda-13 (or -12), from NVIDIA"},
#endif
        },
    .mine = {MINE(conv_mine, conv_tiled)},
    .budget = budget,
    .prepare = prepare,
    .reference = reference,
    .launch = launch,
};
