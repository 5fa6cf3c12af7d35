// The test driver of attention: the problem, its reference and its steps.
#include "harness/harness.h"
#include "solution.h"

#include <limits.h>
#include <math.h>

typedef void Launcher(Attention job, int block);

enum { CAUSAL, HEADS };

static Buffer *q, *k, *v, *out, *scores;
static double score_bytes;

static void prepare(Job *job) {
    size_t tokens = job->size[0];
    size_t rows = (size_t)job->parameters[HEADS] * tokens;
    q = job_input(job, "Q", FLOAT32, rows, DIMENSION);
    k = job_input(job, "K", FLOAT32, rows, DIMENSION);
    v = job_input(job, "V", FLOAT32, rows, DIMENSION);
    out = job_output(job, "out", FLOAT32, rows, DIMENSION);
    score_bytes = sizeof(float) * (double)rows * (double)tokens;
    bool fits = rows * tokens <= INT_MAX && score_bytes < 0.9 * job_room(job);
    scores = fits ? job_scratch(job, "scores", FLOAT32, rows * tokens) : NULL;

    fill_uniform(q, &job->random, -2.0f, 2.0f);
    fill_uniform(k, &job->random, -2.0f, 2.0f);
    fill_uniform(v, &job->random, -1.0f, 1.0f);
    // The last column moves all of a query's scores by -112.5, 0 or 112.5. That changes no weight,
    // but expf of such a score is 0 or infinite.
    for (size_t row = 0; row < rows; row++) {
        q->host.f32[(row + 1) * DIMENSION - 1] = 30.0f * (float)((int)(row % 3) - 1);
        k->host.f32[(row + 1) * DIMENSION - 1] = 30.0f;
    }
    // A score near 128 may be rounded 16 times, and its error is its weight's relative error.
    out->tolerance.absolute = 16 * 128 * ROUNDOFF;

    bool causal = job->parameters[CAUSAL];
    double flops_per_row = 4.0 * DIMENSION * (causal ? ((double)tokens + 1) / 2 : (double)tokens);
    sample_rows(out, flops_per_row);
    job->title = text("%s tokens, heads of %d: %d%s", grouped(tokens).chars, DIMENSION,
                      job->parameters[HEADS], causal ? ", causal mask" : "");
    job->bytes = 4.0 * sizeof(float) * (double)out->count;
    job->flops = (double)rows * flops_per_row;
    job->facts[0] = (Fact){"tensor_bytes", job->bytes};
    job->facts[1] = (Fact){"score_bytes", score_bytes};
}

// A double holds exp(700), so the reference needs no largest score.
static void reference(Job *job) {
    size_t tokens = job->size[0];
    for (size_t row = 0; row < out->rows; row = next_row(out, row)) {
        size_t first = row - row % tokens;
        size_t end = job->parameters[CAUSAL] ? row + 1 : first + tokens;
        double sums[DIMENSION] = {0};
        double total = 0;
        for (size_t key = first; key < end; key++) {
            double dot = 0;
            for (int d = 0; d < DIMENSION; d++) {
                dot += (double)q->host.f32[row * DIMENSION + d] * k->host.f32[key * DIMENSION + d];
            }
            double weight = exp(dot / sqrt(DIMENSION));
            total += weight;
            for (int d = 0; d < DIMENSION; d++)
                sums[d] += weight * v->host.f32[key * DIMENSION + d];
        }
        float *expected = &out->expected.f32[row * DIMENSION];
        for (int d = 0; d < DIMENSION; d++) expected[d] = (float)(sums[d] / total);
    }
}

static Text no_room(const Job *job) {
    (void)job;
    if (scores) return text("%s", "");
    return text("its scores would take %s, beyond the memory or an int's range",
                in_bytes(score_bytes).chars);
}

static bool keeps_scores(const Step *step) {
    return step->cannot == no_room;
}

static void launch(const Job *job, AnyLauncher launcher) {
    Attention attention = {q->device,
                           k->device,
                           v->device,
                           out->device,
                           keeps_scores(job->step) ? scores->device : NULL,
                           job->parameters[HEADS],
                           (int)job->size[0],
                           job->parameters[CAUSAL]};
    ((Launcher *)launcher)(attention, job->block.x);
}

static void remark(const Job *job, Text *lines) {
    append(lines, "Memory of %s: %s for Q, K, V and out, and %s for scores.\n", job->step->name,
           in_bytes(job->bytes).chars,
           keeps_scores(job->step) ? in_bytes(score_bytes).chars : "none");
}

static Text other_block(const Job *job) {
    if (job->block.x == TUNED_BLOCK) return text("%s", "");
    return text("needs a block of %d threads", TUNED_BLOCK);
}

// One pass reads a float for every multiply-add.
static Text budget(const Job *job, const Usage *usage) {
    return at_most("bytes of global traffic", usage->global_bytes, 2 * job->flops + job->bytes);
}

const Exercise exercise = {
    .topic = TOPIC,
    .bound = COMPUTE_BOUND,
    .size_form = "N",
    .gpu_size = "4096",
    .emulator_size = "200",
    .counted_size = "64",
    .max_elements = INT_MAX,
    .max_tested_size = 127,
    .block = "128",
    .parameters = {{"CASE", .choices = {"full", "causal"}},
                   {"HEADS", 16, 1, 1024, .tested = {1, 1, 2, 1}, .on_emulator = 2}},
    .steps =
        {
            {"three-kernel", LAUNCHER(attention_three_kernel), WHOLE_WARPS, .cannot = no_room},
            {"online", .launcher = LAUNCHER(attention_online)},
            {"tuned", LAUNCHER(attention_tuned), .cannot = other_block},
        },
    .mine = {MINE(attention_mine, attention_online)},
    .budget = budget,
    .prepare = prepare,
    .reference = reference,
    .launch = launch,
    .remark = remark,
};
