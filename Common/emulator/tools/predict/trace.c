// Records the landmarks that a block's warps pass, and what their requests ask of memory.
#include "sample.h"
#include "tools/requests.h"

#include <stdlib.h>

enum { LINES_A_TURN = 4 };

static bool is_full(const BlockTrace *trace, const Warp *warp) {
    return trace->is_cut || trace->warps[warp->index].effort > trace->most_effort;
}

static void add_note(BlockTrace *trace, const Warp *warp, Landmark *landmark, size_t request) {
    WarpTrace *own = &trace->warps[warp->index];
    *PUSH(own->notes, own->note_count) = (Note){landmark, (uint32_t)request};
}

static uint32_t add_request(BlockTrace *trace, const Warp *warp, Landmark *landmark,
                            Request request) {
    *PUSH(trace->requests, trace->request_count) = request;
    add_note(trace, warp, landmark, trace->request_count);
    return (uint32_t)trace->request_count;
}

void trace_stretch(const Code *code, BlockTrace *trace, const Warp *warp) {
    const Trait *trait = trait_of(code, warp->op);
    WarpTrace *own = &trace->warps[warp->index];
    // How often a wait comes round again depends on the host's threads, and says nothing of a GPU.
    own->waits = own->polls && own->stretch == warp->op && warp->repeats >= 2 && warp->turns == 0;
    own->stretch = warp->op;
    own->polls = false;
    if (own->waits) return;
    own->instructions += trait->length;
    if (is_full(trace, warp)) {
        trace->is_cut |= trace->has_bulks; // Or a producer's trace would outlast its consumers'.
        return;
    }
    own->traced += trait->length;
    own->effort += trait->length;
    if (trait->stretch) add_note(trace, warp, trait->stretch, 0);
}

// The warps of a block that has barriers end their traces together, as the last comes to one.
void trace_barrier(const Code *code, BlockTrace *trace, const Warp *warp) {
    Landmark *landmark = trait_of(code, warp->op)->own;
    bool is_last = (warp->at_barrier | warp->lanes) == warp->live;
    if (landmark && is_last && !is_full(trace, warp)) add_note(trace, warp, landmark, 1);
    trace->has_full_warp |= is_full(trace, warp);
    trace->is_cut |= trace->has_full_warp && warp->block->live >> warp->index == 1;
}

unsigned merge_region(Region *regions, unsigned *count, const Region *like) {
    unsigned index = 0;
    while (index < *count && (regions[index].allocation != like->allocation ||
                              regions[index].is_written != like->is_written))
        index++;
    if (index == MAX_REGIONS) return index - 1;
    Region *region = &regions[index];
    if (index == *count) regions[(*count)++] = *like;
    if (like->low < region->low) region->low = like->low;
    if (like->high > region->high) region->high = like->high;
    region->is_scattered |= like->is_scattered;
    return index;
}

static unsigned region_at(BlockTrace *trace, uint64_t low, uint64_t high, bool is_written,
                          const Trait *trait) {
    Region like = {NULL, low, high, is_written, .is_scattered = trait->is_scattered};
    for (const Region *known = trace->regions; known < trace->regions + trace->region_count;
         known++) {
        if (known->allocation &&
            low - (uintptr_t)known->allocation->start < known->allocation->bytes)
            like.allocation = known->allocation;
    }
    if (!like.allocation) like.allocation = allocation_at((void *)(uintptr_t)low);
    return merge_region(trace->regions, &trace->region_count, &like);
}

bool wants_access(const Code *code, BlockTrace *trace, const Warp *warp) {
    WarpTrace *own = &trace->warps[warp->index];
    own->polls |= warp->op->action == VOLATILE_READ;
    if (trace->is_count || own->waits) return false;
    const Trait *trait = trait_of(code, warp->op);
    if (!trait->own || !is_full(trace, warp)) return trait->own;
    if (warp->op->space > GLOBAL) return false;
    uint64_t address = first_address(warp);
    if (space_of(address) == GLOBAL)
        region_at(trace, address, address + LINE_BYTES, writes(warp->op->action), trait);
    return false;
}

// The most lanes on one value of address / unit % modulus.
static unsigned depth_of(const Access *access, Lanes lanes, unsigned unit, unsigned modulus) {
    uint8_t counts[256] = {0};
    unsigned most = 0;
    EACH_LANE(lane, lanes) {
        if (++counts[access->addresses[lane] / unit % modulus] > most) most++;
    }
    return most;
}

static bool lanes_pair_up(const Access *access, unsigned distance) {
    EACH_LANE(lane, access->lanes) {
        if (access->lanes >> (lane ^ distance) & 1 &&
            access->addresses[lane] != access->addresses[lane ^ distance])
            return false;
    }
    return true;
}

// Where neighbours want the same wide value of shared memory, twice as many lanes are served
// together.
static unsigned turns_of(const Access *access, unsigned bytes) {
    uint64_t first = access->addresses[first_lane(access->lanes)];
    uint64_t spread = 0;
    EACH_LANE(lane, access->lanes) spread |= access->addresses[lane] - first;
    if (bytes <= 4 && spread < LINE_BYTES) return 1;
    unsigned together = bytes <= 4 ? WARP : LINE_BYTES / bytes;
    if (bytes > 4 && space_of(first) == SHARED &&
        (lanes_pair_up(access, 1) || lanes_pair_up(access, 2)))
        together *= 2;
    return spread ? bank_turns(access, bytes, together) : WARP / together;
}

// An L2 slice takes a request's sectors in turn, and again for each lane on the same address.
static unsigned queue_in_line(const Access *access, uint64_t line) {
    Lanes sectors[LINE_BYTES / SECTOR_BYTES] = {0};
    EACH_LANE(lane, access->lanes) {
        if (access->addresses[lane] / LINE_BYTES == line)
            sectors[access->addresses[lane] % LINE_BYTES / SECTOR_BYTES] |= 1u << lane;
    }
    unsigned turns = 0;
    for (size_t i = 0; i < COUNT_OF(sectors); i++)
        turns += sectors[i] ? depth_of(access, sectors[i], 4, SECTOR_BYTES) : 0;
    return turns;
}

static void add_touches(BlockTrace *trace, const Access *access, const Trait *trait,
                        Request *request) {
    uint64_t sectors[WARP];
    unsigned count = distinct(access, access->lanes, SECTOR_BYTES, sectors);
    uint64_t low = UINT64_MAX;
    uint64_t high = 0;
    for (unsigned i = 0; i < count; i++) {
        size_t at = trace->touch_count;
        while (at > request->first && trace->touches[at - 1].line != sectors[i] / 4) at--;
        if (at == request->first) {
            *PUSH(trace->touches, trace->touch_count) = (Touch){.line = sectors[i] / 4};
            at = trace->touch_count;
        }
        trace->touches[at - 1].sectors |= 1u << sectors[i] % 4;
        if (sectors[i] < low) low = sectors[i];
        if (sectors[i] > high) high = sectors[i];
    }
    request->count = (uint8_t)(trace->touch_count - request->first);
    unsigned region = region_at(trace, low * SECTOR_BYTES, (high + 1) * SECTOR_BYTES,
                                writes(access->action), trait);
    for (Touch *touch = &trace->touches[request->first];
         touch < trace->touches + trace->touch_count; touch++) {
        touch->region = region;
        if (access->action >= BLOCK_ATOMIC)
            touch->depth = trait->is_joint ? 1 : queue_in_line(access, touch->line);
    }
}

void trace_access(const Code *code, BlockTrace *trace, const Access *access) {
    const Warp *warp = access->warp;
    const Trait *trait = trait_of(code, warp->op);
    if (!trait->own || !access->lanes || is_full(trace, warp) || trace->warps[warp->index].waits)
        return;
    Space space = space_of(access->addresses[first_lane(access->lanes)]);
    if (warp->op->space == CONSTANT || space == PARAMETER) space = CONSTANT;
    // Of an asynchronous copy, the read counts.
    if (space == SHARED && writes(access->action) && is_named(warp->op->instruction->name, "cp"))
        return;
    unsigned bytes = trait->bytes > access->bytes ? trait->bytes : access->bytes;
    Request request = {(uint32_t)trace->touch_count, .bytes = bytes * count_lanes(access->lanes),
                       .passes_l1 = trait->passes_l1, .is_real = trait->is_real};
    uint64_t values[WARP];
    if (space == CONSTANT || space == LOCAL) {
        unsigned places = distinct(access, access->lanes, 1, values);
        request.depth = places;
        request.turns = space == CONSTANT ? places : (places + LINES_A_TURN - 1) / LINES_A_TURN;
    } else if (space == SHARED && access->action >= BLOCK_ATOMIC && !trait->counts_lanes) {
        request.turns = trait->is_joint ? 1 : depth_of(access, access->lanes, 4, WARP);
    } else {
        request.turns = turns_of(access, bytes > 16 ? 16 : bytes);
    }
    if (access->action >= BLOCK_ATOMIC)
        request.depth = trait->is_joint ? 1 : depth_of(access, access->lanes, 4, 251);
    if (space == GLOBAL) add_touches(trace, access, trait, &request);
    trace->warps[warp->index].effort += request.count;
    add_request(trace, warp, trait->own, request);
}

void trace_bulk(const Code *code, BlockTrace *trace, const Bulk *bulk) {
    Landmark *landmark = trait_of(code, bulk->warp->op)->own;
    if (!landmark || bulk->repeats || is_full(trace, bulk->warp)) return;
    trace->has_bulks = true;
    trace->warps[bulk->warp->index].effort += bulk->bytes / LINE_BYTES;
    uint32_t note = add_request(
        trace, bulk->warp, landmark,
        (Request){(uint32_t)trace->touch_count, (uint32_t)bulk->bytes, .passes_l1 = true});
    if (bulk->barrier) trace->last_bulks[bulk->barrier / 8 % MBARRIERS] = note;
}

void trace_bulk_range(const Code *code, BlockTrace *trace, const Bulk *bulk, Action action,
                      uint64_t address, size_t bytes) {
    const Trait *trait = trait_of(code, bulk->warp->op);
    if (!trait->own || trace->is_count || space_of(address) != GLOBAL) return;
    unsigned region = region_at(trace, address, address + bytes, writes(action), trait);
    if (bulk->repeats || is_full(trace, bulk->warp)) return;
    Request *request = &trace->requests[trace->request_count - 1];
    for (uint64_t sector = address / SECTOR_BYTES; sector * SECTOR_BYTES < address + bytes;
         sector++) {
        if (!request->count || trace->touches[trace->touch_count - 1].line != sector / 4) {
            *PUSH(trace->touches, trace->touch_count) =
                (Touch){.line = sector / 4, .region = region};
            request->count++;
        }
        trace->touches[trace->touch_count - 1].sectors |= 1u << sector % 4;
    }
}

// It waits for the mbarrier's last copy. Other warps' arrivals are taken to be there.
void trace_phase(const Code *code, BlockTrace *trace, const Warp *warp, uint64_t mbarrier) {
    Landmark *landmark = trait_of(code, warp->op)->own;
    if (landmark && !is_full(trace, warp))
        add_note(trace, warp, landmark, trace->last_bulks[mbarrier / 8 % MBARRIERS]);
}

// A narrow one waits for shared memory to deliver A.
void trace_product(const Code *code, BlockTrace *trace, const GroupProduct *product) {
    Landmark *landmark = trait_of(code, product->warp->op)->own;
    unsigned tiles = product->columns / 8;
    unsigned reads = (tiles + product->a_pieces / 4) / 2;
    trace->product_effort += tiles * product->depth;
    if (landmark && !is_full(trace, product->warp))
        add_request(trace, product->warp, landmark,
                    (Request){.turns = tiles > reads ? tiles : reads});
}

void end_trace(BlockTrace *trace, unsigned warps) {
    for (const WarpTrace *warp = trace->warps; warp < trace->warps + warps; warp++) {
        trace->instructions += (double)warp->instructions;
        trace->traced += (double)warp->traced;
        trace->effort += (double)warp->effort;
        if ((double)warp->instructions > trace->longest_warp)
            trace->longest_warp = (double)warp->instructions;
    }
}

static void free_trace(BlockTrace *trace) {
    for (size_t i = 0; trace && i < COUNT_OF(trace->warps); i++) {
        free(trace->warps[i].notes);
        free(trace->warps[i].course);
    }
    if (trace) free(trace->requests), free(trace->touches);
    free(trace);
}

void free_sample(Sample *sample) {
    for (size_t i = 0; i < sample->count; i++) free_trace(sample->traces[i]);
    free_trace(sample->first);
    free(sample->traces);
    free(sample);
}
