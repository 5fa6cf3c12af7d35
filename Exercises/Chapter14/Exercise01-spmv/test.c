// The test driver of spmv: the problem, its reference and its steps.
#include "base/file.h"
#include "examples.h"
#include "layouts.h"

#include <limits.h>
#include <math.h>

typedef void Launcher(const Matrix *a, const float *x, float *y, int block);

static SparseMatrix a;
static const char *input;
static Buffer *x, *y;

static void load(Job *job, const char *path) {
    sparse_matrix_free(&a);
    a = matrix_market_read(path, WITH_VALUES);
    input = path;
    job->size[0] = a.rows;
}

// No partial sum of the row, in any order, is larger than this.
static double magnitude(size_t row) {
    double sum = 0.0;
    for (int i = a.row_start[row]; i < a.row_start[row + 1]; i++) {
        sum += fabs((double)a.value[i]) * x->host.f32[a.column[i]];
    }
    return sum;
}

// Each product and sum may round, and a GPU's atomicAdd flushes what is below FLT_MIN to zero.
static double rounding(const Job *job, size_t row) {
    (void)job;
    return (a.row_start[row + 1] - a.row_start[row] + 1) * (ROUNDOFF * magnitude(row) + FLT_MIN);
}

static void prepare(Job *job) {
    if (!input) {
        sparse_matrix_free(&a);
        a = (job->parameters[0] == 0 ? stencil_matrix : power_law_matrix)(job, job->size[0]);
    }
    x = job_input(job, "x", FLOAT32, 1, a.columns);
    y = job_output(job, "y", FLOAT32, 1, a.rows);
    lay_out(job, &a);
    for (size_t j = 0; j < a.columns; j++) x->host.f32[j] = (float)(1 + j % 7);

    // The examples need no tolerance: their sums are small whole numbers, exact in any order.
    if (input) y->tolerance.at = rounding;
    for (size_t row = 0; input && row < a.rows; row++) {
        if (magnitude(row) + rounding(job, row) <= FLT_MAX) continue;
        refuse("%s: the products of row %zu are too large to add up in a float", input, row + 1);
    }
    const char *kind = input ? "" : job->parameters[0] == 0 ? " stencil" : " power-law";
    job->title = text("%s x %s%s matrix, %s nonzeros, at most %s a row", grouped(a.rows).chars,
                      grouped(a.columns).chars, kind, grouped(a.nonzeros).chars,
                      grouped(longest_row()).chars);
    job->bytes = 8.0 * (double)(a.nonzeros + a.rows) + 4.0 * (double)a.columns; // CSR, y and x.
    job->flops = 2.0 * (double)a.nonzeros;
    const char *names[] = {"rows", "cols", "nonzeros"};
    size_t counts[] = {a.rows, a.columns, a.nonzeros};
    for (int i = 0; i < 3; i++) {
        job->facts[i].name = names[i];
        job->facts[i].value = (double)counts[i];
    }
}

static void reference(Job *job) {
    for (size_t row = 0; row < job->size[0]; row++) {
        double sum = 0.0;
        for (int i = a.row_start[row]; i < a.row_start[row + 1]; i++) {
            sum += (double)a.value[i] * x->host.f32[a.column[i]];
        }
        y->expected.f32[row] = (float)sum;
    }
}

static void launch(const Job *job, AnyLauncher launcher) {
    Matrix matrix = matrix_on_device();
    ((Launcher *)launcher)(&matrix, x->device, y->device, job->block.x);
}

static void save(Job *job, const char *path) {
    FILE *file = begin_output(path); // Nine digits read back as the same float.
    for (size_t i = 0; i < job->size[0]; i++) fprintf(file, "%.9g\n", y->got.f32[i]);
    finish_output();
}

static Text budget(const Job *job, const Usage *usage) {
    return at_least("busy threads", usage->threads, 8.0 * (double)job->size[0]);
}

const Exercise exercise = {
    .topic = TOPIC,
    .bound = MEMORY_BOUND,
    .size_form = "N",
    .gpu_size = "2^21",
    .emulator_size = "8000",
    .large_sizes = {"70001"},
    .stretch = 16,
    .counted_size = "4096",
    .max_elements = INT_MAX,
    .max_tested_size = 1100,
    .block = "256",
    .parameters = {{"CASE", .most = 1, .choices = {"stencil", "power-law"}}},
    .steps =
        {
            {"coo", .launcher = LAUNCHER(spmv_coo)},
            {"csr-thread", LAUNCHER(spmv_csr_thread),
             .slower = "the launch waits for the one thread that has the longest row of power-law"},
            {"csr-warp", LAUNCHER(spmv_csr_warp), .needs = WHOLE_WARPS},
            {"ell", LAUNCHER(spmv_ell), .cannot = why_no_ell},
            {"hybrid", LAUNCHER(spmv_hybrid), .needs = WHOLE_WARPS},
            {"jds", LAUNCHER(spmv_jds),
             .slower = "it makes 1.4 times as many requests to L2 as ELL does on stencil"},
            {"tuned", LAUNCHER(spmv_tuned), .needs = OWN_BLOCK, .tested_sizes = {"3001", "30011"}},
            {"library", .launcher = GPU_LAUNCHER(spmv_library)},
        },
    .mine = {MINE(spmv_mine, spmv_csr_warp), .needs = WHOLE_WARPS},
    .budget = budget,
    .prepare = prepare,
    .reference = reference,
    .launch = launch,
    .load = load,
    .vet_output = vet_output_file,
    .save = save,
};
