// Your task: attention as solution.h defines it, with no memory for the scores. Some scores are
// above 100, and some below -100. The launcher is ready; write its kernel.
//
// `make try` tests this file, and `make hint` helps.
// Budget: a thread reads its query once, reads each key and value that it sees once, and writes its
// row of the output once.
#include "solution.h"
#include "utils.cuh"

#include <math.h>

// A thread has one query of the head blockIdx.y. The bound tells the compiler to use so few
// registers that a block of that size can launch.
template <int MOST_THREADS>
__global__ void __launch_bounds__(MOST_THREADS, 1) online(Attention job) {
    // TODO: go through the keys once, with the largest score, the total weight and 64 accumulators.
    (void)job; // Keeps the compiler quiet until you use it.
}

void attention_mine(Attention job, int block) {
    if (job.tokens == 0) return;
    dim3 grid(ceil_div(job.tokens, block), job.heads);
    if (block <= 256) online<256><<<grid, block>>>(job);
    if (block > 256) online<1024><<<grid, block>>>(job);
    CHECK_LAST_CUDA_ERROR();
}
