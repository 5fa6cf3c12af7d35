// The test driver of grayscale: the problem, its reference and its steps.
#include "problems/picture.h"
#include "solution.h"

typedef void Launcher(const uint8_t *rgb, uint8_t *gray, size_t width, size_t height, dim3 block);

static Buffer *rgb, *gray;

// The exact gray level, times 100.
static int hundredths(const uint8_t *pixel) {
    return 21 * pixel[0] + 72 * pixel[1] + 7 * pixel[2];
}

// One level too low passes only where truncating floats gives it, as the book's kernel does.
static double truncation(const Job *job, size_t i) {
    (void)job;
    if (gray->got.u8[i] >= gray->expected.u8[i]) return 0;
    int fraction = hundredths(&rgb->host.u8[3 * i]) % 100;
    return fraction >= 50 || fraction == 0; // A whole number may come out as 126.99999.
}

static void prepare(Job *job) {
    size_t width = job->size[0];
    size_t height = job->size[1];
    rgb = picture_input(job);
    gray = job_output(job, "gray", UINT8, height, width);
    gray->tolerance.at = truncation;

    job->title = text("%zux%zu pixels from RGB to gray", width, height);
    job->bytes = (double)(rgb->count + gray->count);
    job->flops = 5.0 * (double)gray->count;
}

static void reference(Job *job) {
    const uint8_t *in = rgb->host.u8;
    uint8_t *out = gray->expected.u8;
    size_t n = job->size[0] * job->size[1];
    for (size_t i = 0; i < n; i++) out[i] = (uint8_t)((hundredths(&in[3 * i]) + 50) / 100);
}

static void launch(const Job *job, AnyLauncher launcher) {
    dim3 block = {job->block.x, job->block.y, 1};
    ((Launcher *)launcher)(rgb->device, gray->device, job->size[0], job->size[1], block);
}

// Warps that lie along the rows move under half a sector a pixel, and down the columns about two.
static Text budget(const Job *job, const Usage *usage) {
    double pixels = (double)job->size[0] * (double)job->size[1];
    Text too_few = at_least("busy threads", usage->threads, pixels / 32);
    return too_few.chars[0] ? too_few : at_most("sectors", usage->sectors, 1.5 * pixels);
}

const Exercise exercise = {
    .topic = TOPIC,
    .bound = MEMORY_BOUND,
    .size_form = "WxH",
    .gpu_size = "8192x8192",
    .emulator_size = "1024x768",
    .large_sizes = {"1100001x3", "3x70001"},
    .counted_size = "512x256",
    .block = "16x16",
    .steps =
        {
            {.name = "per-pixel", .launcher = LAUNCHER(grayscale_per_pixel)},
            {.name = "tuned", .launcher = LAUNCHER(grayscale_tuned)},
        },
    .mine = {MINE(grayscale_mine, grayscale_per_pixel)},
    .budget = budget,
    .prepare = prepare,
    .reference = reference,
    .launch = launch,
    .load = picture_load,
    .picture = "png",
    .vet_output = picture_vet_output,
    .save = picture_save,
};
