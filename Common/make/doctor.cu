// The kernel that make doctor runs. If it fails, it prints the error's name and then its words.
#include <stdio.h>

enum { THREADS = 64 };

static __global__ void write_squares(unsigned *squares) {
    squares[threadIdx.x] = threadIdx.x * threadIdx.x;
}

int main() {
    unsigned squares[THREADS];
    unsigned *on_device = NULL;
    cudaMalloc(&on_device, sizeof squares);
    write_squares<<<1, THREADS>>>(on_device);
    cudaMemcpy(squares, on_device, sizeof squares, cudaMemcpyDeviceToHost);
    cudaError_t error = cudaGetLastError();
    if (error != cudaSuccess)
        printf("%s\n%s\n", cudaGetErrorName(error), cudaGetErrorString(error));
    for (unsigned i = 0; i < THREADS && error == cudaSuccess; i++) {
        if (squares[i] == i * i) continue;
        printf("thread %u wrote %u instead of %u\n", i, squares[i], i * i);
        return 1;
    }
    return error != cudaSuccess;
}
