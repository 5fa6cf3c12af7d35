// Masks that differ from the lanes that make a warp call. A mask may name lanes that have returned,
// so an absent lane is a fault only if it waits elsewhere or turns out to have merely branched.
#include "kernel_code.h"
#include "order.h"

static void report_absent(Cause cause, const Warp *warp, unsigned lane, Site *call, Lanes absent,
                          Site *where) {
    report((Finding){cause, call, where, .party = party_of(thread_of(warp, lane), READ),
                     .figures = {count_lanes(absent), first_lane(absent)}});
}

// The intrinsics put 32 less the width in the second byte of the instruction's third operand.
static int width_of(const Warp *warp, unsigned lane) {
    const Op *op = warp->op;
    const int32_t *controls = values_in(warp, op->slots[op->instruction->result_count + 2]);
    return WARP - (controls[lane] >> 8);
}

static void call_reached(const Warp *warp, const uint32_t *masks) {
    CheckedWarp *checked = checked_warp(warp);
    Site *site = site_of(warp);
    checked->remembering |= warp->lanes;
    EACH_LANE(lane, warp->lanes) {
        int width = warp->op->flags & SHUFFLES ? width_of(warp, lane) : WARP;
        bool is_named = masks[lane] >> lane & 1;
        checked->lanes[lane].call = site;
        if (is_named && width >= 1 && width <= WARP && !(width & (width - 1))) continue;
        report((Finding){is_named ? BAD_WIDTH : NOT_IN_OWN_MASK, site,
                         .party = party_of(thread_of(warp, lane), READ),
                         .figures = {lane, masks[lane], (unsigned)width}});
    }
}

// While lanes wait at a call, the others show where they have gone.
void note_access_for_masks(const Warp *warp, Site *site) {
    CheckedWarp *checked = checked_warp(warp);
    if (warp->calling) checked->remembering |= warp->lanes;
    EACH_LANE(lane, warp->live == warp->present && !warp->calling
                        ? 0
                        : warp->lanes & checked->remembering) {
        LaneCalls *own = &checked->lanes[lane];
        if (site == own->their_access)
            report_absent(LANES_BRANCH_AROUND, warp, lane, own->lonely_call, own->absent, site);
        own->last_access = warp->calling ? site : NULL;
    }
}

static void call_deadlock(const Warp *warp, unsigned lane, Lanes absent) {
    Site *where = NULL;
    for (const Path *path = warp->paths; path < warp->paths + warp->path_count; path++) {
        if (path->lanes & absent & -absent) where = site_in(path->frame, path->op);
    }
    report_absent(LANES_NEVER_CALL, warp, lane, checked_warp(warp)->lanes[lane].call, absent,
                  where);
}

// `group` are the lanes of a meeting that have one mask.
static void group_completes(const Meeting *meeting, Lanes group) {
    const Warp *warp = meeting->warp;
    LaneCalls *lanes = checked_warp(warp)->lanes;
    unsigned first = first_lane(group);
    Lanes named = meeting->masks[first] & warp->present & ~group;
    if (named & meeting->lanes) {
        Lanes unlike = named & meeting->lanes;
        report_absent(LANES_NEVER_CALL, warp, first, lanes[first].call, unlike,
                      lanes[first_lane(unlike)].call);
    }
    Lanes absent = named & ~warp->live;
    const LaneCalls *last = &lanes[31 - __builtin_clz(group)];
    EACH_LANE(lane, group) {
        LaneCalls *own = &lanes[lane];
        if (absent && own->call == own->their_call) {
            // Its last partners were already at this call, and have gone on since.
            report_absent(LANES_BRANCH_AROUND, warp, lane, own->lonely_call, absent,
                          own->their_call);
        } else if (absent) {
            own->absent = absent;
            own->their_access = lanes[first_lane(absent)].last_access;
        } else {
            const LaneCalls *other = last->call != own->call ? last : &lanes[first];
            own->their_call = other->call != own->call ? other->call : NULL;
            own->their_access = NULL;
        }
        own->lonely_call = own->call;
    }
    // The other warp calls exchange values, but promise nothing about memory.
    if (meeting->op->flags & ORDERS_LANES) order_syncwarp(warp, group);
}

static void call_completes(const Meeting *meeting) {
    for (Lanes left = meeting->lanes, group = 0; left; left &= ~group) {
        uint32_t mask = meeting->masks[first_lane(left)];
        group = 0;
        EACH_LANE(lane, left) group |= (Lanes)(meeting->masks[lane] == mask) << lane;
        group_completes(meeting, group);
    }
}

static void matrix_fault(const Warp *warp, MatrixFault fault) {
    report((Finding){fault >= TILE_MISALIGNED ? TILE_NOT_ALIGNED : TILE_NOT_BY_WARP, site_of(warp),
                     .party = party_of(thread_of(warp, first_lane(warp->lanes)), READ),
                     .reason = describe_matrix_fault(fault)});
}

void watch_masks(MachineObserver *observer) {
    observer->call_reached = call_reached;
    observer->call_completes = call_completes;
    observer->call_deadlock = call_deadlock;
    observer->matrix_fault = matrix_fault;
    observer->shuffle_undefined = probe_shuffle;
}
