// The test driver of tensor-matmul: its steps, on the problem in problems/matrix_product.c.
#include "harness/harness.h"
#include "problems/matrix_product.h"
#include "solution.h"

typedef Bfloat16ProductLauncher Launcher;

static Text too_old(const Job *job) {
    (void)job;
    int architecture = compiled_architecture();
    if (architecture >= 80) return text("%s", "");
    return text("needs sm_80 or later for bfloat16, and this build is for sm_%d", architecture);
}

static Text too_old_or_other_block(const Job *job) {
    if (job->block.x != TILED_BLOCK) return text("needs a block of %d threads", TILED_BLOCK);
    return too_old(job);
}

// Two fragments are 1,024 bytes, and serve 4,096 multiply-adds.
static Text budget(const Job *job, const Usage *usage) {
    double multiply_adds = job->flops / 2;
    double c_bytes = sizeof(float) * (double)job->size[0] * (double)job->size[1];
    return at_most("bytes of global traffic", usage->global_bytes, multiply_adds / 4 + c_bytes);
}

const Exercise exercise = {
    .topic = TOPIC,
    .bound = TENSOR_BOUND,
    .size_form = "MxNxK",
    .gpu_size = "4096x4096x4096",
    .emulator_size = "200x136x72",
    .large_sizes = {"70001x3x5", "3x70001x5"},
    .counted_size = "128x128x64",
    .max_elements = MAX_MATRIX_ELEMENTS,
    .max_tested_size = 131,
    .block = "256",
    .steps =
        {
            {.name = "wmma",
             .launcher = LAUNCHER(matmul_wmma),
             .needs = WHOLE_WARPS,
             .cannot = too_old},
            {.name = "shared-tiles",
             .launcher = LAUNCHER(matmul_shared_tiles),
             .cannot = too_old_or_other_block},
            {.name = "padded-tiles",
             .launcher = LAUNCHER(matmul_padded_tiles),
             .cannot = too_old_or_other_block},
            {"portable", LAUNCHER(matmul_portable), .cannot = too_old, .needs = OWN_BLOCK,
             .tested_sizes = {"136x264x40", "257x131x67"}},
            {"tuned", LAUNCHER(matmul_tuned), .bulk_stores = true, .cannot = too_old,
             .needs = OWN_BLOCK, .tested_sizes = {"264x260x72", "130x257x330"}},
            {.name = "library",
             .launcher = GPU_LAUNCHER(matmul_library),
             .cannot = too_old,
             .note = "where N or K is no multiple of 8, it takes the rows as they are, with a "
                     "slower kernel, while portable and tuned pad them first"},
        },
    .mine = {MINE(matmul_mine, matmul_wmma), .needs = WHOLE_WARPS, .cannot = too_old},
    .budget = budget,
    .prepare = product_prepare_bfloat16,
    .reference = product_reference,
    .launch = product_launch_bfloat16,
};
