// The test driver of flash-attention: the problem, its reference and its steps.
#include "harness/harness.h"
#include "solution.h"

#include <limits.h>
#include <math.h>

typedef void Launcher(Attention job);

enum { CAUSAL, BATCH, HEADS, DIM };
enum { LARGEST_DIM = 128 };

// The largest relative error of one rounding to bfloat16, which has 8 significant bits.
#define BF16_ROUNDOFF (1.0 / 256)

static Buffer *q, *k, *v, *out;

static int heads_of(const Job *job) {
    return job->parameters[BATCH] * job->parameters[HEADS];
}

static void prepare(Job *job) {
    size_t tokens = job->size[0];
    size_t rows = (size_t)heads_of(job) * tokens;
    size_t dim = job->parameters[DIM] ? 128 : 64;
    q = job_input(job, "Q", BFLOAT16, rows, dim);
    k = job_input(job, "K", BFLOAT16, rows, dim);
    v = job_input(job, "V", BFLOAT16, rows, dim);
    out = job_output(job, "out", BFLOAT16, rows, dim);

    // Scores spread by about 3, so a few keys have most of a row's weight. With even weights, every
    // output of a long row would be near 0, and near enough to a wrong one.
    fill_uniform(q, &job->random, -3.0f, 3.0f);
    fill_uniform(k, &job->random, -3.0f, 3.0f);
    fill_uniform(v, &job->random, -1.0f, 1.0f);
    // The last column moves all of a query's scores by 0, or by more than 110 up or down. That
    // changes no weight, but expf of such a score is 0 or infinite.
    for (size_t row = 0; row < rows && !job->is_hollow; row++) {
        q->host.bf16[(row + 1) * dim - 1] = to_bfloat16(36.0f * (float)((int)(row % 3) - 1));
        k->host.bf16[(row + 1) * dim - 1] = to_bfloat16(36.0f);
    }
    // The weights are rounded once. They add up to 1, and no value is beyond 1, so that moves an
    // output by one roundoff at most. Then the output is rounded, and so is the expected one.
    out->tolerance.absolute = BF16_ROUNDOFF;
    out->tolerance.relative = 2 * BF16_ROUNDOFF;

    bool causal = job->parameters[CAUSAL];
    double keys_per_row = causal ? ((double)tokens + 1) / 2 : (double)tokens;
    double flops_per_row = 4.0 * (double)dim * keys_per_row;
    sample_rows(out, flops_per_row);
    job->title = text("%dx%dx%zux%zu (batch, heads, tokens, dim)%s", job->parameters[BATCH],
                      job->parameters[HEADS], tokens, dim, causal ? ", causal mask" : "");
    job->bytes = 4.0 * sizeof(bf16) * (double)out->count;
    job->flops = (double)rows * flops_per_row;
}

// A double holds exp(700), so the reference needs no largest score.
static void reference(Job *job) {
    size_t tokens = job->size[0];
    size_t dim = out->columns;
    for (size_t row = 0; row < out->rows; row = next_row(out, row)) {
        size_t first = row - row % tokens;
        size_t end = job->parameters[CAUSAL] ? row + 1 : first + tokens;
        double sums[LARGEST_DIM] = {0};
        double total = 0;
        for (size_t key = first; key < end; key++) {
            double dot = 0;
            for (size_t d = 0; d < dim; d++) {
                dot += (double)from_bfloat16(q->host.bf16[row * dim + d]) *
                       from_bfloat16(k->host.bf16[key * dim + d]);
            }
            double weight = exp(dot / sqrt((double)dim));
            total += weight;
            for (size_t d = 0; d < dim; d++)
                sums[d] += weight * from_bfloat16(v->host.bf16[key * dim + d]);
        }
        for (size_t d = 0; d < dim; d++)
            out->expected.bf16[row * dim + d] = to_bfloat16((float)(sums[d] / total));
    }
}

static void launch(const Job *job, AnyLauncher launcher) {
    ((Launcher *)launcher)((Attention){q->device, k->device, v->device, out->device, heads_of(job),
                                       (int)job->size[0], (int)out->columns,
                                       job->parameters[CAUSAL]});
}

static Text too_old(const Job *job) {
    (void)job;
    int architecture = compiled_architecture();
    if (architecture >= 80) return text("%s", "");
    return text("needs sm_80 or later for bfloat16, and this build is for sm_%d", architecture);
}

// Q and out, and K and V, are each half of the job's bytes. Without tensor cores, an instruction
// does 32 multiply-adds at most, or 64 on pairs.
static Text budget(const Job *job, const Usage *usage) {
    double readings = ceil((double)job->size[0] / 64);
    Text why =
        at_most("bytes of global traffic", usage->global_bytes, (1 + readings) * job->bytes / 2);
    return why.chars[0] ? why : at_most("instructions", usage->instructions, job->flops / 2 / 64);
}

const Exercise exercise = {
    .topic = TOPIC,
    .bound = TENSOR_BOUND,
    .size_form = "N",
    .gpu_size = "4096",
    .emulator_size = "200",
    .large_sizes = {"333"},
    .counted_size = "128",
    .max_elements = INT_MAX,
    .max_tested_size = 131,
    .block = "128",
    // A grid has at most 65,535 rows, one for each head of the batch.
    .parameters = {{"CASE", .choices = {"full", "causal"}},
                   {"BATCH", 4, 1, 255, .tested = {1, 3, 2, 1}, .on_emulator = 1},
                   {"HEADS", 16, 1, 256, .tested = {1, 3, 1, 1}, .on_emulator = 2},
                   {"DIM", 1, .choices = {"64", "128"}, .tested = {1, 0, 0, 1}}},
    .steps =
        {
            {"mma", LAUNCHER(flash_mma), OWN_BLOCK, .cannot = too_old},
            {"padded", LAUNCHER(flash_padded), OWN_BLOCK, .cannot = too_old},
            {"cp-async", LAUNCHER(flash_cp_async), OWN_BLOCK, .cannot = too_old},
            {"portable", LAUNCHER(flash_portable), OWN_BLOCK, .cannot = too_old,
             .tested_sizes = {"48", "130", "192", "257"}},
            {"tuned", LAUNCHER(flash_tuned), OWN_BLOCK, .cannot = too_old, .bulk_stores = true,
             .tested_sizes = {"256", "257", "300", "385"}},
        },
    .mine = {MINE(flash_mine, flash_mma), .needs = OWN_BLOCK, .cannot = too_old,
             .tested_sizes = {"64", "65", "65", "129"}},
    .budget = budget,
    .prepare = prepare,
    .reference = reference,
    .launch = launch,
};
