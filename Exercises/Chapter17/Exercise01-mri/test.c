// The test driver of mri: the problem, its reference and its steps.
#define _XOPEN_SOURCE 700
#include "formats/image.h"
#include "phantom.h"

#include <math.h>
#include <string.h>

// As for a picture 128 voxels wide. Positions reach 0.5, so an angle reaches 2 pi times this.
#define LARGEST_K 64.0f

static Buffer *k, *phi, *d, *position, *image, *scratch;

// Noise, in which every sample counts alike. A head's outer samples are too faint to be missed.
static void prepare(Job *job) {
    size_t voxels = job->size[0];
    size_t samples = job->size[1];
    k = job_input(job, "k", FLOAT32, samples, 2);
    phi = job_input(job, "phi", FLOAT32, samples, 2);
    d = job_input(job, "d", FLOAT32, samples, 2);
    position = job_input(job, "position", FLOAT32, voxels, 2);
    image = job_output(job, "image", FLOAT32, voxels, 2);
    scratch = job_scratch(job, "scratch", FLOAT32, 4 * samples);
    fill_uniform(k, &job->random, -LARGEST_K, LARGEST_K);
    fill_uniform(phi, &job->random, -1.0f, 1.0f);
    fill_uniform(d, &job->random, -1.0f, 1.0f);
    fill_uniform(position, &job->random, -0.5f, 0.5f);
    sample_rows(image, 100.0 * (double)samples);

    // An angle is off by at most 8 roundings of the largest, and the additions by a few
    // sqrt(samples). The terms' errors have random signs, so they add as squares, and |mu| is at
    // most 2.
    double root = sqrt((double)samples);
    image->tolerance.absolute = 8 * (TWO_PI * LARGEST_K + root) * ROUNDOFF * fmax(root, 2.0);

    job->title = text("%s voxels from %s samples", grouped(voxels).chars, grouped(samples).chars);
    job->work = (double)voxels * (double)samples;
    job->flops = 14.0 * job->work; // As the loop is written, with a sine or cosine as one.
    job->bytes = sizeof(float2) * (2.0 * (double)voxels + 3.0 * (double)samples);
}

static void reference(Job *job) {
    const float2 *all_k = k->host.any;
    const float2 *all_phi = phi->host.any;
    const float2 *all_d = d->host.any;
    for (size_t v = 0; v < job->size[0]; v = next_row(image, v)) {
        const float *at = &position->host.f32[2 * v];
        double real = 0.0;
        double imaginary = 0.0;
        for (size_t s = 0; s < job->size[1]; s++) {
            double mu_real = (double)all_phi[s].x * all_d[s].x + (double)all_phi[s].y * all_d[s].y;
            double mu_imaginary =
                (double)all_phi[s].x * all_d[s].y - (double)all_phi[s].y * all_d[s].x;
            double angle = 2 * M_PI * ((double)all_k[s].x * at[0] + (double)all_k[s].y * at[1]);
            double cosine = cos(angle);
            double sine = sin(angle);
            real += mu_real * cosine - mu_imaginary * sine;
            imaginary += mu_imaginary * cosine + mu_real * sine;
        }
        image->expected.f32[2 * v] = (float)real;
        image->expected.f32[2 * v + 1] = (float)imaginary;
    }
}

static void launch(const Job *job, AnyLauncher launcher) {
    Scan scan = {(int)job->size[1], k->device, phi->device, d->device};
    ((Launcher *)launcher)(scan, position->device, image->device, (int)job->size[0],
                           scratch->device, job->block.x);
}

// The last two steps add in the same order, so only sines and cosines set their errors apart.
static void remark(const Job *job, Text *lines) {
    bool hardware = strcmp(job->step->name, "hardware-trig") == 0;
    if (job->work == 0 || (!hardware && strcmp(job->step->name, "constant") != 0)) return;
    double errors = 0.0;
    double values = 0.0;
    for (size_t v = 0; v < job->size[0]; v = next_row(image, v)) {
        for (size_t i = 2 * v; i < 2 * v + 2; i++) {
            errors += pow((double)image->got.f32[i] - image->expected.f32[i], 2);
            values += pow(image->expected.f32[i], 2);
        }
    }
    append(lines, "%s differs from the sum in double by %.1e of its size (root mean square).\n",
           job->step->name, sqrt(errors / values));
}

static Text budget(const Job *job, const Usage *usage) {
    return at_most("bytes of global loads and stores", usage->global_bytes, job->work);
}

const Exercise exercise = {
    .topic = TOPIC,
    .bound = COMPUTE_BOUND,
    .unit = "Gpairs/s",
    .size_form = "VOXELSxSAMPLES",
    .gpu_size = "262144x2048",
    .emulator_size = "2048x256",
    .large_sizes = {"70001x3", "3x70001"},
    .counted_size = "256x128",
    .max_elements = 1 << 24, // The scatter step's runs must fit the grid's y dimension.
    .max_tested_size = 2100,
    .block = "512",
    .steps =
        {
            {"scatter", .launcher = LAUNCHER(mri_scatter)},
            {"gather", .launcher = LAUNCHER(mri_gather)},
            {"registers", .launcher = LAUNCHER(mri_registers)},
            {"constant", .launcher = LAUNCHER(mri_constant)},
            {"hardware-trig", .launcher = LAUNCHER(mri_hardware_trig)},
        },
    .mine = {MINE(mri_mine, mri_constant)},
    .budget = budget,
    .prepare = prepare,
    .reference = reference,
    .launch = launch,
    .picture = "png",
    .vet_output = image_vet_output,
    .save = reconstruct_phantom,
    .remark = remark,
};
