// The test driver of blur: the problem, its reference and its steps.
#include "problems/picture.h"
#include "solution.h"

#include <limits.h>
#include <stdlib.h>

typedef void Launcher(const uint8_t *rgb, uint8_t *blurred, int width, int height, int radius,
                      dim3 block);

static Buffer *rgb, *blurred;
static int width, height, radius;

static void prepare(Job *job) {
    width = (int)job->size[0];
    height = (int)job->size[1];
    radius = job->parameters[0];
    rgb = picture_input(job);
    blurred = job_output(job, "blurred", UINT8, rgb->rows, rgb->columns);

    // No tolerance: sums and divisions of integers are exact.
    job->title = text("%dx%d RGB pixels, radius %d", width, height, radius);
    job->bytes = (double)(rgb->count + blurred->count);
    job->flops = (double)blurred->count * (2 * radius + 1) * (2 * radius + 1); // The additions.
}

// How many of the positions from center - radius to center + radius exist.
static int span(int center, int length) {
    int before = center < radius ? center : radius;
    int after = length - 1 - center < radius ? length - 1 - center : radius;
    return before + 1 + after;
}

// Slides the window along one row. `columns` holds each byte's sum over the window's rows.
static void blur_row(const int *columns, int rows, uint8_t *out) {
    int sums[3] = {0, 0, 0};
    for (int x = -radius; x < width; x++) {
        for (int c = 0; c < 3; c++) {
            if (x + radius < width) sums[c] += columns[3 * (x + radius) + c];
            if (x > radius) sums[c] -= columns[3 * (x - radius - 1) + c];
            if (x >= 0) out[3 * x + c] = (uint8_t)(sums[c] / (rows * span(x, width)));
        }
    }
}

// Running sums add what enters the window and subtract what leaves, so any radius costs the same.
static void reference(Job *job) {
    if (rgb->count == 0) return;
    const uint8_t *in = rgb->host.u8;
    int pitch = 3 * width;
    int *columns = calloc((size_t)pitch, sizeof *columns);
    if (!columns) refuse("the host has no room for a row of %zu pixels", job->size[0]);
    for (int y = -radius; y < height; y++) {
        for (int i = 0; i < pitch; i++) {
            if (y + radius < height) columns[i] += in[(y + radius) * pitch + i];
            if (y > radius) columns[i] -= in[(y - radius - 1) * pitch + i];
        }
        if (y >= 0) blur_row(columns, span(y, height), &blurred->expected.u8[y * pitch]);
    }
    free(columns);
}

static void launch(const Job *job, AnyLauncher launcher) {
    dim3 block = {job->block.x, job->block.y, 1};
    ((Launcher *)launcher)(rgb->device, blurred->device, width, height, radius, block);
}

// At radius 1, warps along the rows move about 4 sectors a pixel, and down the columns about 16.
static Text budget(const Job *job, const Usage *usage) {
    double pixels = (double)job->size[0] * (double)job->size[1];
    Text too_few = at_least("busy threads", usage->threads, pixels / 16);
    return too_few.chars[0] ? too_few : at_most("sectors", usage->sectors, 10 * pixels);
}

const Exercise exercise = {
    .topic = TOPIC,
    .bound = MEMORY_BOUND,
    .size_form = "WxH",
    .gpu_size = "8192x8192",
    .emulator_size = "1024x768",
    .large_sizes = {"530001x3", "3x70001"},
    .counted_size = "256x128",
    .max_elements = INT_MAX,
    .block = "16x16",
    .parameters = {{.name = "RADIUS", .usual = 1, .least = 0, .most = 100, .tested = {1, 0, 2, 9}}},
    .steps =
        {
            {.name = "per-pixel",
             .launcher = LAUNCHER(blur_per_pixel),
             .note = "it adds up every window, while the CPU keeps running sums"},
            {"tuned", LAUNCHER(blur_tuned),
             .tested_sizes = {"16x8", "704x21", "693x14", "21x9", "22x31", "23x12"}},
        },
    .mine = {MINE(blur_mine, blur_per_pixel)},
    .budget = budget,
    .prepare = prepare,
    .reference = reference,
    .launch = launch,
    .load = picture_load,
    .picture = "png",
    .vet_output = picture_vet_output,
    .save = picture_save,
};
