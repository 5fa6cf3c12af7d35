// The test driver of register-matmul: its steps, on the problem in problems/matrix_product.c.
#include "problems/matrix_product.h"
#include "solution.h"

typedef ProductLauncher Launcher;

static Text other_block(const Job *job) {
    bool is_built = job->block.x == job->block.y && (job->block.x == 8 || job->block.x == 16);
    return text("%s", is_built ? "" : "needs a block of 8x8 or 16x16");
}

// Plain tiles of 16x16 load half a byte for each multiply-add, and `coarsened` loads 5/16.
static Text budget(const Job *job, const Usage *usage) {
    double multiply_adds = job->flops / 2;
    double c_bytes = sizeof(float) * (double)job->size[0] * (double)job->size[1];
    return at_most("bytes of global traffic", usage->global_bytes, multiply_adds / 8 + c_bytes);
}

const Exercise exercise = {
    .topic = TOPIC,
    .bound = COMPUTE_BOUND,
    .size_form = "MxNxK",
    .gpu_size = "4096x4096x4096",
    .emulator_size = "200x140x52",
    .large_sizes = {"70001x3x5", "3x70001x5"},
    .counted_size = "128x128x32",
    .max_elements = MAX_MATRIX_ELEMENTS,
    .max_tested_size = 129,
    .block = "16x16",
    .steps =
        {
            {.name = "coarsened", .launcher = LAUNCHER(matmul_coarsened), .cannot = other_block},
            {.name = "register-tile",
             .launcher = LAUNCHER(matmul_register_tile),
             .cannot = other_block},
            {.name = "vector-loads",
             .launcher = LAUNCHER(matmul_vector_loads),
             .cannot = other_block},
            {.name = "double-buffer",
             .launcher = LAUNCHER(matmul_double_buffer),
             .cannot = other_block},
            {"tuned", LAUNCHER(matmul_tuned), .needs = OWN_BLOCK,
             .tested_sizes = {"128x128x16", "260x132x36", "131x257x21", "128x129x32"}},
            {.name = "library", .launcher = GPU_LAUNCHER(matmul_library)},
        },
    .mine = {MINE(matmul_mine, matmul_register_tile), .cannot = other_block},
    .budget = budget,
    .prepare = product_prepare,
    .reference = product_reference,
    .launch = product_launch,
};
