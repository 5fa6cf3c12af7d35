// The test driver of quantized-matvec: the problem, its reference and its steps.
#include "problems/matrix_product.h"
#include "solution.h"

typedef void Launcher(Matvec job, int block);

static Buffer *x, *y, *halves, *bytes, *row_scales, *nibbles, *group_scales;

// All three formats hold such a group exactly, so all steps have the same answer: a level of 3
// bits, times a factor of 4, times a row's scale of 4, fits a half's 11.
static void fill_group(size_t group, float row_scale, Random *random) {
    int factor = 1 + (int)random_below(random, 15);
    uint16_t as_half[16];
    for (int i = 0; i < 16; i++) as_half[i] = to_float16((float)((i - 8) * factor) * row_scale);
    group_scales->host.f16[group] = as_half[9];
    for (size_t c = group * GROUP; c < (group + 1) * GROUP; c++) {
        if (c % 8 == 0) nibbles->host.u32[c / 8] = (uint32_t)random_bits(random);
        int nibble = (int)(nibbles->host.u32[c / 8] >> 4 * (c % 8) & 15);
        bytes->host.i8[c] = (int8_t)((nibble - 8) * factor);
        halves->host.f16[c] = as_half[nibble];
    }
}

static void prepare(Job *job) {
    size_t rows = job->size[0];
    size_t columns = job->size[1];
    size_t groups = (columns + GROUP - 1) / GROUP;
    x = job_input(job, "x", FLOAT16, 1, groups * GROUP);
    y = job_output(job, "y", FLOAT32, 1, rows);
    halves = job_input(job, "halves", FLOAT16, rows, groups * GROUP);
    bytes = job_input(job, "bytes", INT8, rows, groups * GROUP);
    row_scales = job_input(job, "row_scales", FLOAT32, 1, rows);
    nibbles = job_input(job, "nibbles", UINT32, rows, groups * GROUP / 8);
    group_scales = job_input(job, "group_scales", FLOAT16, rows, groups);
    fill_uniform(x, &job->random, -1.0f, 1.0f);
    for (size_t c = columns; c < x->count; c++) x->host.f16[c] = 0;
    for (size_t row = 0; row < rows && !job->is_hollow; row++) {
        float scale = row_scales->host.f32[row] = (float)(8 + random_below(&job->random, 8)) / 2048;
        for (size_t g = 0; g < groups; g++) fill_group(row * groups + g, scale, &job->random);
    }

    // No weight is above 1, and only the sums round.
    y->tolerance.absolute = dot_product_tolerance(columns);
    job->title = text("a %zux%zu matrix times a vector", rows, columns);
    job->bytes =
        2.0 * (double)(group_scales->count + columns) + (double)rows * (4 + (double)columns / 2);
    job->flops = 2.0 * (double)rows * (double)columns;
}

static void reference(Job *job) {
    for (size_t row = 0; row < job->size[0]; row++) {
        const int8_t *weights = &bytes->host.i8[row * bytes->columns];
        double sum = 0;
        for (size_t c = 0; c < x->count; c++)
            sum += (double)weights[c] * from_float16(x->host.f16[c]);
        y->expected.f32[row] = (float)(sum * row_scales->host.f32[row]);
    }
}

static void launch(const Job *job, AnyLauncher launcher) {
    Matvec matvec = {(int)y->count,       (int)job->size[1],  (int)group_scales->columns,
                     x->device,           y->device,          halves->device,
                     bytes->device,       row_scales->device, nibbles->device,
                     group_scales->device};
    ((Launcher *)launcher)(matvec, job->block.x);
}

// Eight weights take a word, a scale and eight halves of x: 22 bytes.
static Text budget(const Job *job, const Usage *usage) {
    Text why = at_most("distinct bytes", usage->distinct_bytes, 1.1 * job->bytes);
    if (why.chars[0]) return why;
    why = at_most("bytes of global traffic", usage->global_bytes, 3.0 * (double)halves->count);
    return why.chars[0] ? why : at_most("sectors", usage->sectors, 1.25 * usage->least_sectors);
}

const Exercise exercise = {
    .topic = TOPIC,
    .bound = MEMORY_BOUND,
    .size_form = "MxN",
    .gpu_size = "16384x16384",
    .emulator_size = "200x3000",
    .large_sizes = {"70001x3", "3x70001"},
    .counted_size = "64x4096",
    .max_elements = 1 << 30,
    .max_tested_size = 1100,
    .block = "256",
    .steps =
        {
            {"half", LAUNCHER(matvec_half), WHOLE_WARPS,
             .note = "it reads 3.9 times int4's bytes, which the rate counts"},
            {"int8", LAUNCHER(matvec_int8), WHOLE_WARPS,
             .note = "it reads 1.9 times int4's bytes, which the rate counts"},
            {"int4", LAUNCHER(matvec_int4), .needs = WHOLE_WARPS},
            {"tuned", LAUNCHER(matvec_tuned), OWN_BLOCK, .tested_sizes = {"19x8192", "9x9001"}},
        },
    .mine = {MINE(matvec_mine, matvec_int4), .needs = WHOLE_WARPS},
    .budget = budget,
    .prepare = prepare,
    .reference = reference,
    .launch = launch,
};
