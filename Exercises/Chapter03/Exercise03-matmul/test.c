// The test driver of matmul: its steps, on the problem in problems/matrix_product.c.
#include "problems/matrix_product.h"
#include "solution.h"

typedef ProductLauncher Launcher;

// Warps that lie down the columns of C move more than four times the sectors.
static Text budget(const Job *job, const Usage *usage) {
    double elements = (double)job->size[0] * (double)job->size[1];
    Text too_few = at_least("busy threads", usage->threads, elements / 8);
    return too_few.chars[0] ? too_few
                            : at_most("sectors", usage->sectors, 2 * usage->least_sectors);
}

const Exercise exercise = {
    .topic = TOPIC,
    .bound = COMPUTE_BOUND,
    .size_form = "MxNxK",
    .gpu_size = "3000x2500x2100",
    .emulator_size = "200x150x100",
    .large_sizes = {"3x530001x2", "70001x3x5"},
    .counted_size = "96x64x64",
    .max_elements = MAX_MATRIX_ELEMENTS,
    .block = "16x16",
    .steps =
        {
            {.name = "per-element", .launcher = LAUNCHER(matmul_per_element)},
            {.name = "library", .launcher = GPU_LAUNCHER(matmul_library)},
        },
    .mine = {MINE(matmul_mine, matmul_per_element)},
    .budget = budget,
    .prepare = product_prepare,
    .reference = product_reference,
    .launch = product_launch,
};
