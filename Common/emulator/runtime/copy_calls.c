// The many names of copies and fills.
#include "copy.h"
#include "modules.h"

cudaError_t cudaMemcpy(void *to, const void *from, size_t bytes, enum cudaMemcpyKind kind) {
    return perform_copy(plain_copy(to, from, bytes, kind));
}

cudaError_t cudaMemcpyAsync(void *to, const void *from, size_t bytes, enum cudaMemcpyKind kind,
                            cudaStream_t stream) {
    return perform_copy(in_stream(plain_copy(to, from, bytes, kind), stream));
}

cudaError_t cudaMemcpy2D(void *to, size_t to_pitch, const void *from, size_t from_pitch,
                         size_t width, size_t height, enum cudaMemcpyKind kind) {
    return perform_copy(pitched_copy(to, to_pitch, from, from_pitch, width, height, kind));
}

cudaError_t cudaMemcpy2DAsync(void *to, size_t to_pitch, const void *from, size_t from_pitch,
                              size_t width, size_t height, enum cudaMemcpyKind kind,
                              cudaStream_t stream) {
    return perform_copy(
        in_stream(pitched_copy(to, to_pitch, from, from_pitch, width, height, kind), stream));
}

cudaError_t cudaMemcpy3D(const struct cudaMemcpy3DParms *box) {
    return perform_copy(box_copy(box));
}

cudaError_t cudaMemcpy3DAsync(const struct cudaMemcpy3DParms *box, cudaStream_t stream) {
    return perform_copy(in_stream(box_copy(box), stream));
}

static Copy between(int to_device, int from_device, Copy copy) {
    if (to_device != 0 || from_device != 0) copy.objection = cudaErrorInvalidDevice;
    return copy;
}

cudaError_t cudaMemcpyPeer(void *to, int to_device, const void *from, int from_device,
                           size_t bytes) {
    return perform_copy(
        between(to_device, from_device, plain_copy(to, from, bytes, cudaMemcpyDeviceToDevice)));
}

cudaError_t cudaMemcpyPeerAsync(void *to, int to_device, const void *from, int from_device,
                                size_t bytes, cudaStream_t stream) {
    Copy copy =
        between(to_device, from_device, plain_copy(to, from, bytes, cudaMemcpyDeviceToDevice));
    return perform_copy(in_stream(copy, stream));
}

static Copy peer_box(const struct cudaMemcpy3DPeerParms *box) {
    if (!box) return box_copy(NULL);
    struct cudaMemcpy3DParms local = {
        NULL,        box->srcPos, box->srcPtr, NULL,
        box->dstPos, box->dstPtr, box->extent, cudaMemcpyDeviceToDevice};
    return between(box->dstDevice, box->srcDevice, box_copy(&local));
}

cudaError_t cudaMemcpy3DPeer(const struct cudaMemcpy3DPeerParms *box) {
    return perform_copy(peer_box(box));
}

cudaError_t cudaMemcpy3DPeerAsync(const struct cudaMemcpy3DPeerParms *box, cudaStream_t stream) {
    return perform_copy(in_stream(peer_box(box), stream));
}

// `direction` is the one between host and device that suits the symbol's end.
static Copy with_symbol(Copy copy, enum cudaMemcpyKind direction, size_t offset) {
    LOCKED;
    End *end = direction == cudaMemcpyHostToDevice ? &copy.to : &copy.from;
    const Allocation *variable = variable_named_by(end->start);
    if (!variable) {
        copy.objection = cudaErrorInvalidSymbol;
    } else if (offset > variable->bytes || copy.width > variable->bytes - offset) {
        copy.objection = cudaErrorInvalidValue;
    } else if (copy.kind != direction && copy.kind < cudaMemcpyDeviceToDevice) {
        copy.objection = cudaErrorInvalidMemcpyDirection;
    }
    if (variable) end->start = variable->start + offset;
    return copy;
}

static Copy to_symbol(const void *symbol, const void *from, size_t bytes, size_t offset,
                      enum cudaMemcpyKind kind) {
    return with_symbol(plain_copy((void *)symbol, from, bytes, kind), cudaMemcpyHostToDevice,
                       offset);
}

static Copy from_symbol(void *to, const void *symbol, size_t bytes, size_t offset,
                        enum cudaMemcpyKind kind) {
    return with_symbol(plain_copy(to, symbol, bytes, kind), cudaMemcpyDeviceToHost, offset);
}

cudaError_t cudaMemcpyToSymbol(const void *symbol, const void *from, size_t bytes, size_t offset,
                               enum cudaMemcpyKind kind) {
    return perform_copy(to_symbol(symbol, from, bytes, offset, kind));
}

cudaError_t cudaMemcpyToSymbolAsync(const void *symbol, const void *from, size_t bytes,
                                    size_t offset, enum cudaMemcpyKind kind, cudaStream_t stream) {
    return perform_copy(in_stream(to_symbol(symbol, from, bytes, offset, kind), stream));
}

cudaError_t cudaMemcpyFromSymbol(void *to, const void *symbol, size_t bytes, size_t offset,
                                 enum cudaMemcpyKind kind) {
    return perform_copy(from_symbol(to, symbol, bytes, offset, kind));
}

cudaError_t cudaMemcpyFromSymbolAsync(void *to, const void *symbol, size_t bytes, size_t offset,
                                      enum cudaMemcpyKind kind, cudaStream_t stream) {
    return perform_copy(in_stream(from_symbol(to, symbol, bytes, offset, kind), stream));
}

cudaError_t cudaMemset(void *to, int byte, size_t bytes) {
    return perform_copy(pitched_fill(to, bytes, byte, bytes, 1));
}

cudaError_t cudaMemsetAsync(void *to, int byte, size_t bytes, cudaStream_t stream) {
    return perform_copy(in_stream(pitched_fill(to, bytes, byte, bytes, 1), stream));
}

cudaError_t cudaMemset2D(void *to, size_t pitch, int byte, size_t width, size_t height) {
    return perform_copy(pitched_fill(to, pitch, byte, width, height));
}

cudaError_t cudaMemset2DAsync(void *to, size_t pitch, int byte, size_t width, size_t height,
                              cudaStream_t stream) {
    return perform_copy(in_stream(pitched_fill(to, pitch, byte, width, height), stream));
}

cudaError_t cudaMemset3D(struct cudaPitchedPtr to, int byte, struct cudaExtent extent) {
    return perform_copy(box_fill(to, byte, extent));
}

cudaError_t cudaMemset3DAsync(struct cudaPitchedPtr to, int byte, struct cudaExtent extent,
                              cudaStream_t stream) {
    return perform_copy(in_stream(box_fill(to, byte, extent), stream));
}
