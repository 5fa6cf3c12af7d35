// This file is a member of each library by itself, so only a program that asks for times links it,
// and only such a program pays for their prediction.
#include <cuda_runtime_api.h>

cudaError_t cuemu_elapsed_time(float *ms, cudaEvent_t start, cudaEvent_t stop);
void cuemu_predict_events(void);

cudaError_t cudaEventElapsedTime(float *ms, cudaEvent_t start, cudaEvent_t stop) {
    return cuemu_elapsed_time(ms, start, stop);
}

// After the tools have started.
__attribute__((constructor(103))) static void predict_events(void) {
    cuemu_predict_events();
}
