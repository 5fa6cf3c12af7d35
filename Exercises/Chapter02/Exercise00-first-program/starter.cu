// Your task: out[i] = a * x[i] + y[i] for every i below n, computed on the GPU, with one thread for
// each element. You write all of it: the kernel, and everything that the host does around it.
//
// `make try` tests this file and names the next thing that is missing. `make hint` helps.
// Budget: at least one busy thread for every 8 elements.
#include "solution.h"

#include <cuda_runtime.h>
#include <stdio.h>
#include <stdlib.h>

// TODO: a CHECK macro, which prints CUDA's message and ends the program if a call has failed.
// Put it around every CUDA call below: `make try` makes each of them fail once, to see.

// TODO: the kernel.

// x, y and out are in the host's memory. `block` is the number of threads per block.
// Returns the time of the kernel alone, in milliseconds, as cudaEventElapsedTime gives it.
float saxpy_mine(float a, const float *x, const float *y, float *out, size_t n, int block) {
    if (n == 0) return 0.0f; // A grid of no blocks is an error.

    // TODO 1: allocate three arrays in device memory.
    // TODO 2: copy x and y to the device.
    // TODO 3: launch the kernel, and check that the launch was accepted.
    // TODO 4: copy the result back into out.
    // TODO 5: time the launch with two events.
    // TODO 6: free the arrays and destroy the events.
    (void)a, (void)x, (void)y, (void)out, (void)block; // Keeps the compiler quiet for now.
    return 0.0f;
}
