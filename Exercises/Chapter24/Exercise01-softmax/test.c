// The test driver of softmax: the problem, its reference and its steps.
#include "harness/harness.h"
#include "solution.h"

#include <math.h>

typedef void Launcher(const float *in, float *out, int rows, int columns, int block,
                      cudaStream_t stream);

static Buffer *in, *out;

// Most rows are of a kind that breaks some shortcut.
static void roughen(float *row, size_t columns, Random *random) {
    enum { HIGH, LOW, END_HIDDEN, START_HIDDEN, ALL_HIDDEN, ONE_PEAK, KINDS = 8 };
    uint32_t kind = random_below(random, KINDS);
    size_t place = random_below(random, (uint32_t)columns);
    for (size_t c = 0; c < columns; c++) {
        row[c] += kind == HIGH ? 1000.0f : kind == LOW ? -1000.0f : 0.0f;
        if (kind == END_HIDDEN ? c > place : kind == START_HIDDEN ? c < place : kind == ALL_HIDDEN)
            row[c] = -INFINITY;
    }
    if (kind == ONE_PEAK) row[place] = 200.0f;
}

static void prepare(Job *job) {
    size_t columns = job->size[1];
    in = job_input(job, "in", FLOAT32, job->size[0], columns);
    out = job_output(job, "out", FLOAT32, job->size[0], columns);
    fill_uniform(in, &job->random, -8.0f, 8.0f);
    for (size_t i = 0; i < in->count && !job->is_hollow; i += columns)
        roughen(&in->host.f32[i], columns, &job->random);

    // The total may round once for each term. A difference of up to 16 is rounded before expf,
    // which makes that a relative error; with expf's own, in the term and the total, 128 cover it.
    out->tolerance = (Tolerance){FLT_MIN, ((double)columns + 128) * ROUNDOFF, NULL};
    sample_rows(out, 40.0 * (double)columns);
    job->title = text("%s rows of %s floats", grouped(in->rows).chars, grouped(columns).chars);
    job->bytes = 2.0 * sizeof(float) * (double)in->count;
    job->flops = 5.0 * (double)in->count;
}

static void reference(Job *job) {
    size_t columns = job->size[1];
    for (size_t row = 0; row < out->rows; row = next_row(out, row)) {
        const float *x = &in->host.f32[row * columns];
        double largest = -DBL_MAX;
        double total = 0;
        for (size_t c = 0; c < columns; c++) largest = x[c] > largest ? x[c] : largest;
        for (size_t c = 0; c < columns; c++) total += exp(x[c] - largest);
        for (size_t c = 0; c < columns; c++)
            out->expected.f32[row * columns + c] = (float)(total ? exp(x[c] - largest) / total : 0);
    }
}

static void launch(const Job *job, AnyLauncher launcher) {
    ((Launcher *)launcher)(in->device, out->device, (int)in->rows, (int)in->columns, job->block.x,
                           NULL);
}

static Text budget(const Job *job, const Usage *usage) {
    Text why = at_most("bytes of global traffic", usage->global_bytes, 1.6 * job->bytes);
    return why.chars[0] ? why : at_most("sectors", usage->sectors, 1.25 * usage->least_sectors);
}

const Exercise exercise = {
    .topic = TOPIC,
    .bound = MEMORY_BOUND,
    .size_form = "MxN",
    .gpu_size = "16384x4096",
    .emulator_size = "200x1000",
    .large_sizes = {"70001x3", "3x70001"},
    .counted_size = "64x2048",
    .max_elements = 1 << 30,
    .max_tested_size = 300,
    .block = "256",
    .steps =
        {
            {.name = "three-pass", .launcher = LAUNCHER(softmax_three_pass)},
            {.name = "online", .launcher = LAUNCHER(softmax_online)},
            {"warp-per-row", LAUNCHER(softmax_warp_per_row), .needs = WHOLE_WARPS},
            {"block-per-row", LAUNCHER(softmax_block_per_row), .needs = WHOLE_WARPS},
            {"tuned", LAUNCHER(softmax_tuned), .needs = OWN_BLOCK,
             .tested_sizes = {"9x4100", "5x16381", "5x20000", "9x50257", "3x66000"}},
        },
    .mine = {MINE(softmax_mine, softmax_block_per_row), .needs = WHOLE_WARPS},
    .budget = budget,
    .prepare = prepare,
    .reference = reference,
    .launch = launch,
};
