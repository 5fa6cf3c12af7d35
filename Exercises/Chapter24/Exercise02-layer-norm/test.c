// The test driver of layer-norm: the problem and its steps.
#include "harness/harness.h"
#include "reference.h"

#include <math.h>

typedef void Launcher(Norm job, int block, cudaStream_t stream);

// `second` is the residual or dy, and `out` is y or dx. What a pass lacks has no rows.
static Buffer *x, *second, *weight, *bias, *out, *sum, *dweight, *dbias;

// A row lies up to 100 times its spread from 0, and some spreads are so small that the epsilon
// counts. The outlier keeps even a short row's deviation above 0.4 spreads.
static void roughen(size_t start, Random *random) {
    float spread = random_below(random, 4) ? 1.0f : 1.0f / 512;
    float centre = 100.0f * powf(random_between(random, -1.0f, 1.0f), 3);
    x->host.f32[start] += 5.0f;
    for (size_t i = start; i < start + x->columns; i++) {
        x->host.f32[i] = (x->host.f32[i] + centre) * spread;
        if (second->rows) second->host.f32[i] *= spread;
    }
}

static void prepare(Job *job) {
    size_t rows = job->size[0];
    size_t columns = job->size[1];
    bool adds = job->parameters[0] == NORM_RESIDUAL;
    bool back = job->parameters[0] == NORM_BACKWARD;
    x = job_input(job, "x", FLOAT32, rows, columns);
    second = job_input(job, back ? "dy" : "residual", FLOAT32, adds || back ? rows : 0, columns);
    weight = job_input(job, "weight", FLOAT32, 1, columns);
    bias = job_input(job, "bias", FLOAT32, !back && job->parameters[0] != NORM_RMS, columns);
    out = job_output(job, back ? "dx" : "y", FLOAT32, rows, columns);
    sum = job_output(job, "sum", FLOAT32, adds ? rows : 0, columns);
    dweight = job_output(job, "dweight", FLOAT32, back, columns);
    dbias = job_output(job, "dbias", FLOAT32, back, columns);
    for (Buffer *buffer = x; buffer <= dbias; buffer++) {
        if (buffer->role == INPUT) fill_uniform(buffer, &job->random, -1.0f, 1.0f);
        job->bytes += sizeof(float) * (double)buffer->count;
    }
    for (size_t i = 0; i < x->count && !job->is_hollow; i += columns) roughen(i, &job->random);

    // A sum's roundings grow with the root of its terms. In `normal`, the mean's are magnified by
    // centre / deviation, up to 250. dx takes that error twice, and dweight once from each row.
    double normal_error = (8 + sqrt((double)columns)) * 250 * ROUNDOFF;
    out->tolerance.absolute = back ? 2 * normal_error : normal_error;
    dbias->tolerance.absolute = 8 * (double)rows * ROUNDOFF;
    dweight->tolerance.absolute = sqrt((double)rows) * normal_error + 8 * dbias->tolerance.absolute;
    job->title = text("%s of %s rows of %s floats",
                      (const char *[]){"layer norm", "RMS norm", "residual and layer norm",
                                       "layer norm's gradients"}[job->parameters[0]],
                      grouped(rows).chars, grouped(columns).chars);
    job->flops = (back ? 16.0 : 8.0) * (double)x->count;
}

static float *in_host(const Buffer *buffer) {
    return buffer->host.f32;
}

static float *in_device(const Buffer *buffer) {
    return buffer->device;
}

static Norm norm_of(const Job *job, float *(*at)(const Buffer *)) {
    return (Norm){
        job->parameters[0], (int)x->rows, (int)x->columns, at(x),   at(second), at(second),
        at(weight),         at(bias),     at(out),         at(sum), at(out),    at(dweight),
        at(dbias)};
}

static void reference(Job *job) {
    norm_on_host(norm_of(job, in_host));
}

static void launch(const Job *job, AnyLauncher launcher) {
    ((Launcher *)launcher)(norm_of(job, in_device), job->block.x, NULL);
}

static Text row_too_long(const Job *job) {
    size_t bytes = fused_shared_bytes(norm_of(job, in_host)) + 128;
    if (bytes <= (size_t)device_attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin))
        return text("%s", "");
    return text("needs %s of shared memory, more than a block can have",
                in_bytes((double)bytes).chars);
}

// Three reads, the weight, the bias and the write make six floats for the job's two.
static Text budget(const Job *job, const Usage *usage) {
    if (job->parameters[0] != NORM_FORWARD) return text("%s", "");
    Text why = at_most("bytes of global traffic", usage->global_bytes, 3.1 * job->bytes);
    return why.chars[0] ? why : at_most("sectors", usage->sectors, 1.25 * usage->least_sectors);
}

const Exercise exercise = {
    .topic = TOPIC,
    .bound = MEMORY_BOUND,
    .size_form = "MxN",
    .gpu_size = "16384x4096",
    .emulator_size = "100x768",
    .large_sizes = {"70001x3", "3x70001"},
    .counted_size = "64x2048",
    .max_elements = 1 << 30,
    .max_tested_size = 300,
    .block = "256",
    .parameters = {{"CASE", .choices = {"forward", "rms", "residual", "backward"}}},
    .steps =
        {
            {"block-per-row", LAUNCHER(layer_norm_block_per_row), .needs = WHOLE_WARPS},
            {"fused", LAUNCHER(layer_norm_fused), .needs = WHOLE_WARPS, .cannot = row_too_long},
            // The cases take these in turn.
            {"tuned", LAUNCHER(layer_norm_tuned), .needs = OWN_BLOCK,
             .tested_sizes = {"3x16353", "3x16384", "3x16385", "41x8191", "9x4100"}},
        },
    .mine = {MINE(layer_norm_mine, layer_norm_block_per_row), .needs = WHOLE_WARPS},
    .mine_has_one_case = true,
    .budget = budget,
    .prepare = prepare,
    .reference = reference,
    .launch = launch,
};
