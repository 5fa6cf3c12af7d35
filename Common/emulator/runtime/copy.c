// The runtime API's copies and fills.
#include "copy.h"
#include "arrays.h"
#include "capture.h"
#include "cuemu.h"
#include "cuemu_checked.h"
#include "events.h"
#include "repeats.h"

#include <string.h>

size_t cuemu_bytes_to_host, cuemu_bytes_to_device;

// `on_device` is what the copy's kind says of this end. Like the real runtime, this lets device
// memory pass where the kind says host, and pinned memory where it says device.
static bool end_is_valid(const Copy *copy, const End *end, bool on_device, bool in_graph) {
    const Allocation *near = allocation_near(end->start);
    size_t offset = near ? (size_t)(end->start - near->start) : 0;
    if (near && offset < near->bytes && (!near->freed || (in_graph && near->keepers)))
        return span_of(copy, end) <= near->bytes - offset;
    return end->start && !on_device && !is_reserved(end->start);
}

cudaError_t vet_copy(const Copy *copy, bool in_graph) {
    if (copy->objection) return copy->objection;
    if (copy->kind > cudaMemcpyDefault) return cudaErrorInvalidMemcpyDirection;
    bool both = copy->kind == cudaMemcpyDeviceToDevice;
    bool valid =
        end_is_valid(copy, &copy->to, both || copy->kind == cudaMemcpyHostToDevice, in_graph) &&
        (copy->fills ||
         end_is_valid(copy, &copy->from, both || copy->kind == cudaMemcpyDeviceToHost, in_graph));
    return valid ? cudaSuccess : cudaErrorInvalidValue;
}

bool host_waits_for(const Copy *copy) {
    bool stays_on_device =
        is_device_address(copy->to.start) && (copy->fills || is_device_address(copy->from.start));
    return !copy->asynchronous && !stays_on_device;
}

static void move_rows(const Copy *copy) {
    Allocation *target = allocation_at(copy->to.start);
    if (target && (copy->fills || allocation_at(copy->from.start) != target))
        expect_overwrite(target, copy->to.start, copy->width);
    for (size_t row = 0; row < copy->height * copy->depth; row++) {
        char *to = storage_of(row_of(copy, &copy->to, row));
        if (copy->element_bytes > 1) {
            for (size_t at = 0; at < copy->width; at += copy->element_bytes)
                memcpy(to + at, &copy->byte, copy->element_bytes);
        } else if (copy->fills) {
            memset(to, copy->byte, copy->width);
        } else {
            memmove(to, storage_of(row_of(copy, &copy->from, row)), copy->width);
        }
    }
}

// A copy in a default stream also takes its turn in those of the other devices that it touches.
static void meet_other_devices(const Copy *copy, bool has_ended) {
    const End *ends[] = {&copy->to, &copy->from};
    for (size_t i = 0; i < COUNT_OF(ends) && device_count() > 1 && is_default(copy->stream); i++) {
        const Allocation *memory =
            is_device_address(ends[i]->start) ? allocation_at(ends[i]->start) : NULL;
        cudaStream_t theirs = memory ? default_stream(memory->device) : copy->stream;
        if (theirs != copy->stream)
            await_stream(has_ended ? theirs : copy->stream, has_ended ? copy->stream : theirs);
    }
}

static bool is_captured(Copy copy, cudaError_t *error) {
    if (!copy.asynchronous && capture_of(copy.stream))
        return (*error =
                    vet_uncaptured(copy.stream, "a blocking copy is made in a captured stream"));
    return captures(copy.stream, capture_of(copy.stream) ? copy_task(copy) : (Task){0}, error);
}

cudaError_t perform_copy(Copy copy) {
    if (is_empty(&copy)) return cudaSuccess;
    API_CALL;
    if (!copy.fills) MAY_FAIL(CUEMU_MEMCPY);
    cudaError_t error = resolve_stream(&copy.stream) ? vet_copy(&copy, capture_of(copy.stream))
                                                     : cudaErrorInvalidResourceHandle;
    if (error == cudaSuccess && is_captured(copy, &error)) return error;
    if (error == cudaSuccess) meet_other_devices(&copy, false);
    OBSERVE(copying, &copy, error);
    if (error != cudaSuccess) return outcome(error);
    meet_other_devices(&copy, true);
    if (host_waits_for(&copy) && (error = wait_for_stream(copy.stream))) return error;
    if (has_deferred_fault()) return cudaSuccess;

    bool to_device = is_device_address(copy.to.start);
    if (!copy.fills && to_device != is_device_address(copy.from.start))
        *(to_device ? &cuemu_bytes_to_device : &cuemu_bytes_to_host) +=
            copy.width * copy.height * copy.depth;
    count_work(copy.stream);
    if (!runtime_observer.spares_large_copies || copy.fills || copy.width < 1 << 20)
        move_unless_idle(&copy, move_rows);
    return cudaSuccess;
}

// What cuemu_checked.h has said of the next copy's ends.
static _Thread_local size_t known_rooms[2];

void cuemu_note_rooms(size_t to, size_t from) {
    known_rooms[0] = to == SIZE_MAX ? 0 : to;
    known_rooms[1] = from == SIZE_MAX ? 0 : from;
}

Copy plain_copy(void *to, const void *from, size_t bytes, enum cudaMemcpyKind kind) {
    Copy copy = {.to = {to, bytes, 0, known_rooms[0]},
                 .from = {(char *)from, bytes, 0, known_rooms[1]},
                 .width = bytes,
                 .height = 1,
                 .depth = 1,
                 .kind = kind};
    cuemu_note_rooms(0, 0);
    return copy;
}

// A single row may have the pitch 0.
Copy pitched_copy(void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t width,
                  size_t height, enum cudaMemcpyKind kind) {
    Copy copy = plain_copy(to, from, width, kind);
    copy.height = height;
    if (to_pitch || height > 1) copy.to.pitch = to_pitch;
    if (from_pitch || height > 1) copy.from.pitch = from_pitch;
    bool is_narrow = copy.to.pitch < width || copy.from.pitch < width;
    if (is_narrow && height > 1) {
        copy.objection = cudaErrorInvalidPitchValue;
    } else if (kind <= cudaMemcpyDefault &&
               (is_narrow || (height > 1 && (to_pitch > MAX_PITCH || from_pitch > MAX_PITCH)))) {
        copy.objection = cudaErrorInvalidValue;
    }
    return copy;
}

static End end_of_box(struct cudaPitchedPtr box, struct cudaPos corner) {
    size_t slice = box.pitch * box.ysize;
    return (End){(char *)box.ptr + corner.x + corner.y * box.pitch + corner.z * slice, box.pitch,
                 slice, 0};
}

static cudaError_t vet_box(struct cudaPitchedPtr box, struct cudaPos corner,
                           struct cudaExtent extent) {
    if ((box.pitch < extent.width && extent.height * extent.depth > 1) ||
        (box.ysize < extent.height && extent.depth > 1)) {
        return cudaErrorInvalidPitchValue;
    }
    bool fits = corner.x + extent.width <= box.pitch &&
                (!box.ysize || corner.y + extent.height <= box.ysize);
    return fits ? cudaSuccess : cudaErrorInvalidValue;
}

// With an array at either end, the extent counts texels, and so do both corners.
static Copy array_box_copy(struct cudaMemcpy3DParms box) {
    LOCKED;
    size_t texel = texel_bytes(box.srcArray ? box.srcArray : box.dstArray);
    box.extent.width *= texel;
    box.srcPos.x *= texel;
    box.dstPos.x *= texel;
    Copy copy = {end_of_box(box.dstPtr, box.dstPos),
                 end_of_box(box.srcPtr, box.srcPos),
                 box.extent.width,
                 box.extent.height,
                 box.extent.depth,
                 .kind = box.kind};
    bool is_valid = box.srcArray ? !box.srcPtr.ptr : !vet_box(box.srcPtr, box.srcPos, box.extent);
    is_valid &= box.dstArray ? !box.dstPtr.ptr && texel_bytes(box.dstArray) == texel
                             : !vet_box(box.dstPtr, box.dstPos, box.extent);
    if (box.srcArray) copy = with_array(copy, false, box.srcArray, box.srcPos, false);
    if (box.dstArray) copy = with_array(copy, true, box.dstArray, box.dstPos, false);
    if (copy.objection == cudaErrorInvalidMemcpyDirection || (!copy.objection && !is_valid))
        copy.objection = cudaErrorInvalidValue;
    return copy;
}

Copy box_copy(const struct cudaMemcpy3DParms *box) {
    if (!box) return plain_copy(NULL, NULL, 1, cudaMemcpyDefault);
    if (box->srcArray || box->dstArray) return array_box_copy(*box);
    Copy copy = {end_of_box(box->dstPtr, box->dstPos),
                 end_of_box(box->srcPtr, box->srcPos),
                 box->extent.width,
                 box->extent.height,
                 box->extent.depth,
                 .kind = box->kind};
    if (box->kind > cudaMemcpyDefault) return copy;
    copy.objection = vet_box(box->srcPtr, box->srcPos, box->extent);
    if (!copy.objection) copy.objection = vet_box(box->dstPtr, box->dstPos, box->extent);
    return copy;
}

Copy box_fill(struct cudaPitchedPtr to, int byte, struct cudaExtent extent) {
    bool fits = (to.pitch >= extent.width || extent.height * extent.depth == 1) &&
                (to.ysize >= extent.height || (extent.depth == 1 && !to.ysize));
    return (Copy){end_of_box(to, (struct cudaPos){0}),
                  {0},
                  extent.width,
                  extent.height,
                  extent.depth,
                  cudaMemcpyHostToDevice,
                  .fills = true,
                  .byte = byte,
                  .element_bytes = 1,
                  .objection = fits ? cudaSuccess : cudaErrorInvalidValue};
}

Copy pitched_fill(void *to, size_t pitch, int byte, size_t width, size_t height) {
    return box_fill((struct cudaPitchedPtr){to, height == 1 ? width : pitch, width, height}, byte,
                    (struct cudaExtent){width, height, 1});
}
