// Copies, fills and the managed pages that move between the host and the device.
#include "constants.h"
#include "predict.h"
#include "runtime/stream.h"

#include <math.h>

#define SHORTEST_MS 0.0009

static const char PAGE_FAULTS[] = "page faults";
// An allocation's `observed`, once its managed pages have left the host.
static char on_device, written_on_device;

void add_copy(const Copy *copy, double stretch) {
    const Speeds *speeds = card_speeds();
    double bytes = stretch * (double)copy->width * (double)copy->height * (double)copy->depth;
    bool to_device = is_device_address(copy->to.start);
    if (to_device) pass_through_l2(allocation_at(copy->to.start), bytes);
    if (copy->fills || to_device == is_device_address(copy->from.start)) {
        double ms = 1e-6 * bytes * (copy->fills ? 1 : 2) / speeds->dram_rate;
        add_work(copy->stream, COMPUTES_OR_FILLS, SHORTEST_MS + ms,
                 ms > SHORTEST_MS ? DRAM_NAME : KERNEL_LAUNCHES);
        return;
    }
    bool is_pinned = allocation_at(to_device ? copy->from.start : copy->to.start);
    double ms = 1e-6 * bytes /
                (is_pinned ? speeds->pinned_rate
                           : speeds->pageable_rate * (to_device ? 1 : PAGEABLE_DOWNLOADS));
    add_work(copy->stream, to_device ? UPLOADS : DOWNLOADS, SHORTEST_MS + ms,
             ms > SHORTEST_MS ? HOST_LINK : KERNEL_LAUNCHES);
    // A few bytes travel with the command. Otherwise the host stages pageable memory itself.
    if (!is_pinned && (!to_device || ms > SHORTEST_MS))
        hold_back(ALL_STREAMS, stamp_stream(copy->stream));
}

// The time that these bytes take to move, if they are managed and on the other side.
static double move_pages(Allocation *allocation, double bytes, bool to_device, double share) {
    if (!allocation || allocation->kind != MANAGED_MEMORY || !allocation->observed != to_device)
        return 0;
    allocation->observed = to_device ? &on_device : NULL;
    return 1e-6 * bytes / (share * card_speeds()->pinned_rate);
}

void add_page_faults(cudaStream_t stream, const Sample *sample) {
    double ms = 0;
    for (const Region *each = sample->regions; each < sample->regions + sample->region_count;
         each++) {
        Allocation *allocation = each->allocation;
        ms += move_pages(allocation, span_of_region(sample, each), true, DEVICE_FAULT_SHARE);
        if (allocation && allocation->observed && each->is_written)
            allocation->observed = &written_on_device;
    }
    if (ms > 0) add_work(stream, COMPUTES_OR_FILLS, ms, PAGE_FAULTS);
}

void add_prefetch(const void *start, size_t bytes, bool to_device, cudaStream_t stream) {
    double share = to_device ? DEVICE_PREFETCH_SHARE : HOST_PREFETCH_SHARE;
    add_work(stream, to_device ? UPLOADS : DOWNLOADS,
             move_pages(allocation_at(start), (double)bytes, to_device, share), HOST_LINK);
}

static void add_host_faults(Allocation *allocation, size_t bytes) {
    double ms = move_pages(allocation, (double)bytes, false, HOST_FAULT_SHARE);
    if (ms > 0) add_work(NULL, DOWNLOADS, ms, PAGE_FAULTS);
}

void add_host_read(const void *start, size_t bytes) {
    add_host_faults(allocation_at(start), bytes);
}

void add_last_read(Allocation *allocation, const Warp *warp, unsigned lane) {
    (void)lane;
    if (!warp && allocation->observed == &written_on_device)
        add_host_faults(allocation, allocation->bytes);
}
