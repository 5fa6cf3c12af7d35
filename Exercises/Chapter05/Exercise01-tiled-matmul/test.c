// The test driver of tiled-matmul: its steps, on the problem in problems/matrix_product.c.
#include "problems/matrix_product.h"
#include "solution.h"

typedef ProductLauncher Launcher;

// The naive kernel asks for 4 bytes a flop, and tiles of 16x16 for little more than 0.25.
static Text budget(const Job *job, const Usage *usage) {
    return at_most("bytes of global loads and stores", usage->global_bytes, job->flops);
}

const Exercise exercise = {
    .topic = TOPIC,
    .bound = COMPUTE_BOUND,
    .size_form = "MxNxK",
    .gpu_size = "3000x2500x2100",
    .emulator_size = "100x70x50",
    .large_sizes = {"3x530001x2", "70001x3x5"},
    .counted_size = "96x64x64",
    .max_elements = MAX_MATRIX_ELEMENTS,
    .block = "16x16",
    .steps =
        {
            {.name = "naive", .launcher = LAUNCHER(matmul_naive)},
            {.name = "tiled", .launcher = LAUNCHER(matmul_tiled), .needs = SQUARE},
            {.name = "fixed-tile",
             .launcher = LAUNCHER(matmul_fixed_tile),
             .needs = SQUARE | POWER_OF_TWO},
            {.name = "library", .launcher = GPU_LAUNCHER(matmul_library)},
        },
    .mine = {MINE(matmul_mine, matmul_tiled), .needs = SQUARE},
    .budget = budget,
    .prepare = product_prepare,
    .reference = product_reference,
    .launch = product_launch,
};
