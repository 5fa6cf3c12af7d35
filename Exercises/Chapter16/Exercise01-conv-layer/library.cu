// The same job by cuDNN 8 or later, where it is installed, with its fastest algorithm in FP32.
#ifdef HAVE_CUDNN

#include "solution.h"
#include "utils.cuh"
#include "workspace.h"

#include <cudnn.h>
#include <string.h>

#define CHECK_CUDNN(call) check_cudnn((call), #call, __LINE__)

static void check_cudnn(cudnnStatus_t status, const char *what, int line) {
    if (status == CUDNN_STATUS_SUCCESS) return;
    fprintf(stderr, "%s:%d: error: %s failed: %s\n", __FILE__, line, what,
            cudnnGetErrorString(status));
    exit(EXIT_FAILURE);
}

// Made by the first call for a layer, which is not timed.
static struct {
    Layer layer;
    cudnnHandle_t handle;
    cudnnTensorDescriptor_t x, y;
    cudnnFilterDescriptor_t w;
    cudnnConvolutionDescriptor_t convolution;
    cudnnConvolutionFwdAlgo_t algorithm;
    size_t workspace_bytes;
} plan;

static void describe(Layer layer) {
    if (!plan.handle) {
        CHECK_CUDNN(cudnnCreate(&plan.handle));
        CHECK_CUDNN(cudnnCreateTensorDescriptor(&plan.x));
        CHECK_CUDNN(cudnnCreateTensorDescriptor(&plan.y));
        CHECK_CUDNN(cudnnCreateFilterDescriptor(&plan.w));
        CHECK_CUDNN(cudnnCreateConvolutionDescriptor(&plan.convolution));
    }
    plan.layer = layer;
    int halo = layer.filter - 1;
    CHECK_CUDNN(cudnnSetTensor4dDescriptor(plan.x, CUDNN_TENSOR_NCHW, CUDNN_DATA_FLOAT, layer.batch,
                                           layer.channels, layer.height + halo,
                                           layer.width + halo));
    CHECK_CUDNN(cudnnSetTensor4dDescriptor(plan.y, CUDNN_TENSOR_NCHW, CUDNN_DATA_FLOAT, layer.batch,
                                           layer.maps, layer.height, layer.width));
    CHECK_CUDNN(cudnnSetFilter4dDescriptor(plan.w, CUDNN_DATA_FLOAT, CUDNN_TENSOR_NCHW, layer.maps,
                                           layer.channels, layer.filter, layer.filter));
    // No padding, a stride of 1, no dilation, and a filter that is not flipped.
    CHECK_CUDNN(cudnnSetConvolution2dDescriptor(plan.convolution, 0, 0, 1, 1, 1, 1,
                                                CUDNN_CROSS_CORRELATION, CUDNN_DATA_FLOAT));
    // By default cuDNN may round the operands to TF32, which would be another job.
    CHECK_CUDNN(cudnnSetConvolutionMathType(plan.convolution, CUDNN_FMA_MATH));
}

static bool ask_workspace(cudnnConvolutionFwdAlgo_t algorithm, size_t *bytes) {
    return cudnnGetConvolutionForwardWorkspaceSize(plan.handle, plan.x, plan.w, plan.convolution,
                                                   plan.y, algorithm,
                                                   bytes) == CUDNN_STATUS_SUCCESS;
}

// Enough for every algorithm that fits in a quarter of the free memory.
static size_t trial_workspace_bytes() {
    size_t available = 0;
    size_t total = 0;
    CHECK_CUDA(cudaMemGetInfo(&available, &total));
    size_t most = 0;
    for (int i = 0; i < CUDNN_CONVOLUTION_FWD_ALGO_COUNT; i++) {
        size_t bytes = 0;
        if (!ask_workspace((cudnnConvolutionFwdAlgo_t)i, &bytes)) continue;
        if (bytes > most && bytes <= available / 4) most = bytes;
    }
    return most;
}

// Winograd's method loses more digits the larger the filter is.
static bool keeps_precision(const cudnnConvolutionFwdAlgoPerf_t *trial) {
    if (trial->algo == CUDNN_CONVOLUTION_FWD_ALGO_WINOGRAD_NONFUSED && plan.layer.filter > 3) {
        return false;
    }
    return trial->mathType == CUDNN_FMA_MATH || trial->mathType == CUDNN_DEFAULT_MATH;
}

// cuDNN runs each algorithm on this very job, and lists them fastest first.
static void choose_algorithm(const float *x, const float *w, float *y) {
    constexpr int ROOM = 2 * CUDNN_CONVOLUTION_FWD_ALGO_COUNT;
    cudnnConvolutionFwdAlgoPerf_t trials[ROOM];
    int count = 0;
    size_t bytes = trial_workspace_bytes();
    CHECK_CUDNN(cudnnFindConvolutionForwardAlgorithmEx(plan.handle, plan.x, x, plan.w, w,
                                                       plan.convolution, plan.y, y, ROOM, &count,
                                                       trials, library_workspace(bytes), bytes));
    for (int i = 0; i < count; i++) {
        if (trials[i].status != CUDNN_STATUS_SUCCESS || !keeps_precision(&trials[i])) continue;
        plan.algorithm = trials[i].algo;
        if (ask_workspace(plan.algorithm, &plan.workspace_bytes)) return;
    }
    check_cudnn(CUDNN_STATUS_NOT_SUPPORTED, "choosing an algorithm in FP32", __LINE__);
}

void conv_library(const float *x, const float *w, float *y, float * /*scratch*/, Layer layer,
                  dim3 /*block*/) {
    if (pixels_of(layer) == 0) return;
    if (memcmp(&layer, &plan.layer, sizeof layer) != 0) {
        describe(layer);
        choose_algorithm(x, w, y);
    }
    const float one = 1.0f;
    const float zero = 0.0f;
    CHECK_CUDNN(cudnnConvolutionForward(plan.handle, &one, plan.x, x, plan.w, w, plan.convolution,
                                        plan.algorithm, library_workspace(plan.workspace_bytes),
                                        plan.workspace_bytes, &zero, plan.y, y));
}

#endif
