// The part of the driver API that programs need for TMA: tensor maps.
#include "machine/tensor_map.h"
#include "api.h"
#include "base/words.h"
#include "host.h"

#include <cuda.h>
#include <string.h>

enum { UNIT = 16, LONGEST_STEP = 8 };

static const Type ELEMENTS[] = {U8, U16, U32, S32, U64, S64, F16, F32, F64, BF16, F32, TF32, TF32};

static bool is_start(const void *address) {
    return (uintptr_t)address % UNIT == 0;
}

// Like the driver, it asks nothing of the map's own alignment, nor that `start` is on the device.
CUresult cuTensorMapEncodeTiled(CUtensorMap *out, CUtensorMapDataType type, cuuint32_t rank,
                                void *start, const cuuint64_t *sizes, const cuuint64_t *strides,
                                const cuuint32_t *box, const cuuint32_t *steps,
                                CUtensorMapInterleave interleave, CUtensorMapSwizzle swizzle,
                                CUtensorMapL2promotion promotion, CUtensorMapFloatOOBfill fill) {
    if (ARCHITECTURE < 90) return CUDA_ERROR_NOT_SUPPORTED;
    if (!out || type >= COUNT_OF(ELEMENTS) || rank - 1 >= MAX_RANK || !is_start(start) || !sizes ||
        !strides || !box || !steps || interleave > CU_TENSOR_MAP_INTERLEAVE_32B ||
        (interleave && rank < 3) || swizzle > CU_TENSOR_MAP_SWIZZLE_128B ||
        promotion > CU_TENSOR_MAP_L2_PROMOTION_L2_256B ||
        fill > (TYPES[ELEMENTS[type]].class == FLOATING)) {
        return CUDA_ERROR_INVALID_VALUE;
    }
    if (interleave) cuemu_lacks("interleaved tensor maps");
    TensorMap map = {.start = (uintptr_t)start,
                     .rank = (uint8_t)rank,
                     .type = (uint8_t)ELEMENTS[type],
                     .span = (uint8_t)(UNIT << swizzle),
                     .fills_nan = fill,
                     .flushes = type == CU_TENSOR_MAP_DATA_TYPE_FLOAT32_FTZ ||
                                type == CU_TENSOR_MAP_DATA_TYPE_TFLOAT32_FTZ,
                     .mark = TENSOR_MAP_MARK};
    size_t row_bytes = (size_t)box[0] * TYPES[map.type].bits / 8;
    size_t bytes = row_bytes;
    for (unsigned i = 0; i < rank; i++) {
        if ((sizes[i] - 1) >> 32 || box[i] - 1 >= LONGEST_BOX_SIDE ||
            steps[i] - 1 >= LONGEST_STEP ||
            (i > 0 && (strides[i - 1] % UNIT || strides[i - 1] >> 40)))
            return CUDA_ERROR_INVALID_VALUE;
        map.sizes[i] = sizes[i];
        map.box[i] = (uint16_t)box[i];
        map.steps[i] = (uint8_t)steps[i];
        if (i > 0) map.strides[i - 1] = strides[i - 1];
        if (i > 0) bytes *= (box[i] + steps[i] - 1) / steps[i];
    }
    if (row_bytes % UNIT || (swizzle && row_bytes > map.span) || bytes > SHARED_PER_SM)
        return CUDA_ERROR_INVALID_VALUE;
    memcpy(memset(out, 0, sizeof *out), &map, sizeof map);
    return CUDA_SUCCESS;
}

CUresult cuTensorMapReplaceAddress(CUtensorMap *map, void *start) {
    if (!map || !is_start(start)) return CUDA_ERROR_INVALID_VALUE;
    ((TensorMap *)map)->start = (uintptr_t)start;
    return CUDA_SUCCESS;
}

// A function that the emulator lacks is named only when it is called, since programs may look up
// more than they use.
static const char *last_lacking;

static void lacking(void) {
    cuemu_lacks(format("the driver API (%s)", last_lacking));
}

cudaError_t cudaGetDriverEntryPointByVersion(const char *name, void **function, unsigned version,
                                             unsigned long long flags,
                                             enum cudaDriverEntryPointQueryResult *status) {
    API_CALL;
    if (!name || !function || flags > cudaEnablePerThreadDefaultStream || version > CUDA_VERSION)
        return valid_if(false);
    enum cudaDriverEntryPointQueryResult result = cudaDriverEntryPointSuccess;
    *function = NULL;
    if (!starts_with(name, "cu") || name[2] < 'A' || name[2] > 'Z') {
        result = cudaDriverEntryPointSymbolNotFound;
    } else if (starts_with(name, "cuTensorMap") && version < 12000) {
        result = cudaDriverEntryPointVersionNotSufficent;
    } else if (same(name, "cuTensorMapEncodeTiled")) {
        *function = (void *)cuTensorMapEncodeTiled;
    } else if (same(name, "cuTensorMapReplaceAddress")) {
        *function = (void *)cuTensorMapReplaceAddress;
    } else {
        last_lacking = format("%s", name);
        *function = (void *)lacking;
    }
    if (status) *status = result;
    return cudaSuccess;
}

cudaError_t cudaGetDriverEntryPoint(const char *name, void **function, unsigned long long flags,
                                    enum cudaDriverEntryPointQueryResult *status) {
    return cudaGetDriverEntryPointByVersion(name, function, CUDA_VERSION, flags, status);
}
