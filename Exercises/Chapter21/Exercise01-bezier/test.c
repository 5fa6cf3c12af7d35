// The test driver of bezier: the problem, its reference and its steps.
#include "device_launches.cuh"
#include "formats/svg.h"
#include "harness/harness.h"
#include "solution.h"

#include <math.h>

typedef void Launcher(Curves curves, int block);

enum { CASE, DETAIL };
enum { EVEN, SKEWED };

static Buffer *controls, *starts, *launch_error, *points;

// An arc of this length, whose middle control point is `bend` away from the middle of its ends.
static void make_arc(Random *random, float *xy, float length, float bend) {
    float margin = fmaxf(length / 2, bend);
    float angle = random_between(random, 0, 6.2831853f);
    float along[] = {cosf(angle), sinf(angle)};
    float across[] = {-along[1], along[0]};
    for (int d = 0; d < 2; d++) {
        float middle = random_between(random, margin, 1 - margin);
        xy[d] = middle - along[d] * length / 2;
        xy[2 + d] = middle + across[d] * bend;
        xy[4 + d] = middle + along[d] * length / 2;
    }
}

static void prepare(Job *job) {
    size_t n = job->size[0];
    controls = job_input(job, "controls", FLOAT32, n, 6);
    starts = job_input(job, "starts", INT32, 1, n + 1);
    bool skewed = job->parameters[CASE] == SKEWED;
    size_t total = 0;
    for (size_t c = 0; c < n; c++) {
        bool large = skewed && c % 64 == 1;
        float bend = random_between(&job->random, 1, 3) * (large ? 0.15f : skewed ? 3e-4f : 0.01f);
        make_arc(&job->random, &controls->host.f32[6 * c],
                 large    ? 0.6f
                 : skewed ? 0.02f
                          : 0.08f,
                 bend);
        starts->host.i32[c] = (int32_t)total;
        total += 2 + (size_t)(bend * (float)job->parameters[DETAIL]);
    }
    launch_error = job_output(job, "launch_error", INT32, 1, 1);
    points = job_output(job, "points", FLOAT32, total, 2);
    starts->host.i32[n] = (int32_t)total;

    // Coordinates are below 1. Rounding t moves one by 2 roundoffs, and the weighted sum by 8.
    points->tolerance.absolute = 10 * ROUNDOFF;
    job->title = text("%s %s curves to %s points", grouped(n).chars, skewed ? "skewed" : "even",
                      grouped(total).chars);
    job->bytes = 28.0 * (double)n + 8.0 * (double)total;
    job->flops = 16.0 * (double)total;
}

// By repeated interpolation, which shares no formula with the kernels.
static void reference(Job *job) {
    launch_error->expected.i32[0] = cudaSuccess;
    for (size_t c = 0; c < job->size[0]; c++) {
        size_t start = (size_t)starts->host.i32[c];
        size_t count = (size_t)starts->host.i32[c + 1] - start;
        for (size_t i = 0; i < count; i++) {
            double t = (double)i / (double)(count - 1);
            for (size_t d = 0; d < 2; d++) {
                const float *p = &controls->host.f32[6 * c + d];
                double early = p[0] + t * ((double)p[2] - p[0]);
                double late = p[2] + t * ((double)p[4] - p[2]);
                points->expected.f32[2 * (start + i) + d] = (float)(early + t * (late - early));
            }
        }
    }
}

static void launch(const Job *job, AnyLauncher launcher) {
    Curves curves = {controls->device, starts->device, (int)job->size[0], points->device,
                     launch_error->device};
    CHECK_CUDA(cudaMemsetAsync(curves.launch_error, 0, sizeof(int), 0));
    ((Launcher *)launcher)(curves, job->block.x);
}

static Text too_many_children(const Job *job) {
    if (job->size[0] <= MOST_PENDING_LAUNCHES) return text("%s", "");
    return text("may launch a child for each curve, and takes at most %s",
                grouped(MOST_PENDING_LAUNCHES).chars);
}

// The first curves, each through at most MOST_CORNERS of its points.
static void save(Job *job, const char *path) {
    enum { MOST_CURVES = 512, MOST_CORNERS = 64 };
    FILE *svg = svg_begin(path);
    for (size_t c = 0; c < job->size[0] && c < MOST_CURVES; c++) {
        size_t start = (size_t)starts->host.i32[c];
        size_t count = (size_t)starts->host.i32[c + 1] - start;
        size_t corners = count < MOST_CORNERS ? count : MOST_CORNERS;
        float xy[2 * MOST_CORNERS];
        for (size_t i = 0; i < corners; i++) {
            size_t point = start + i * (count - 1) / (corners - 1);
            memcpy(&xy[2 * i], &points->got.f32[2 * point], 2 * sizeof(float));
            svg_dot(svg, xy[2 * i], xy[2 * i + 1], "#c2410c");
        }
        svg_line(svg, xy, corners, "#1d4ed8");
    }
    svg_finish(svg);
}

static Text budget(const Job *job, const Usage *usage) {
    return at_least("launches", usage->launches, (double)job->size[0] + 1);
}

const Exercise exercise = {
    .topic = TOPIC,
    .bound = MEMORY_BOUND,
    .size_form = "N",
    .gpu_size = "4096",
    .emulator_size = "256",
    .counted_size = "128",
    .max_elements = 1 << 28,
    .max_tested_size = 131,
    .block = "128",
    .parameters = {{"CASE", .choices = {"even", "skewed"}},
                   {"DETAIL", 65536, 0, 1 << 22, .tested = {700, 0, 60, 2000},
                    .on_emulator = 1024}},
    .steps =
        {
            {"block-per-curve", .launcher = LAUNCHER(bezier_block_per_curve)},
            {"child-per-curve", DYNAMIC_STEP(bezier_child_per_curve), .cannot = too_many_children,
             .slower =
                 "launching a child takes over 100 times as long as drawing an average curve"},
            {"fire-and-forget", DYNAMIC_STEP(bezier_fire_and_forget), .cannot = too_many_children,
             .tested_sizes = {"2049"}},
            {"large-only", DYNAMIC_STEP(bezier_large_only), .cannot = too_many_children},
            {"even-shares", .launcher = LAUNCHER(bezier_even_shares)},
        },
    .mine = {DYNAMIC_MINE(bezier_mine, bezier_fire_and_forget), .cannot = too_many_children,
             .tested_sizes = {"2049"}},
    .budget = budget,
    .prepare = prepare,
    .reference = reference,
    .launch = launch,
    .picture = "svg",
    .vet_output = vet_svg_file,
    .save = save,
};
