// The test driver of matmul-rows-columns: its steps, on the problem in problems/matrix_product.c.
#include "problems/matrix_product.h"
#include "solution.h"

typedef ProductLauncher Launcher;

// A thread for each row moves more than six times the sectors.
static Text budget(const Job *job, const Usage *usage) {
    Text too_few = at_least("busy threads", usage->threads, (double)job->size[1] / 4);
    return too_few.chars[0] ? too_few
                            : at_most("sectors", usage->sectors, 2 * usage->least_sectors);
}

const Exercise exercise = {
    .topic = TOPIC,
    .bound = COMPUTE_BOUND,
    .size_form = "MxNxK",
    .gpu_size = "600x500x300",
    .emulator_size = "200x150x100",
    .large_sizes = {"3x2200003x2", "70001x3x5"},
    .counted_size = "128x256x32",
    .max_elements = MAX_MATRIX_ELEMENTS,
    .max_tested_size = 1100,
    .block = "128",
    .steps =
        {
            {.name = "per-row", .launcher = LAUNCHER(matmul_per_row)},
            {.name = "per-column", .launcher = LAUNCHER(matmul_per_column)},
        },
    .mine = {MINE(matmul_mine, matmul_per_column)},
    .budget = budget,
    .prepare = product_prepare,
    .reference = product_reference,
    .launch = product_launch,
};
