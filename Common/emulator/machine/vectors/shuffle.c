// Shuffles, ballots and __syncwarp() by a whole warp with the full mask.
#include "vectors.h"

// If so, a tool is told. It finds nothing wrong with the masks, and needs no operands but theirs.
static INLINED bool is_whole(const Op *op, Warp *warp, unsigned mask_slot) {
    const uint32_t *masks = lanes_at(warp, op->slots[mask_slot]);
    Lanes named = warp->lanes;
    FOR_LANES named &= masks[lane];
    if (named != ALL_LANES) return false;
    warp->op = op;
    TELL(call_reached, warp, masks);
    TELL(call_completes, &(Meeting){.warp = warp, .op = op, .lanes = ALL_LANES, .masks = masks});
    return true;
}

static INLINED const Op *shuffle(const Op *op, Warp *warp, unsigned mode) {
    unsigned first = op->instruction->result_count;
    if (!is_whole(op, warp, first + 3)) return meet(op, warp);
    const uint32_t *values = lanes_at(warp, op->slots[first]);
    const uint32_t *operands = lanes_at(warp, op->slots[first + 1]);
    const uint32_t *controls = lanes_at(warp, op->slots[first + 2]);
    _Alignas(32) int sources[WARP];
    _Alignas(32) uint32_t results[WARP];
    Lanes within = 0;
    FOR_LANES {
        int source = shuffle_source(mode, lane, operands[lane], controls[lane]);
        within |= -(Lanes)(source >= 0) & LANE_BITS[lane];
        sources[lane] = source >= 0 ? source : lane;
    }
    FOR_LANES results[lane] = values[sources[lane]];
    memcpy(lanes_at(warp, op->slots[0]), results, sizeof results);
    if (first == 2) set_truths(warp, op->slots[1], ALL_LANES, within);
    return op + 1;
}

#define SHUFFLE(name, mode)                                                                        \
    static VECTORIZED const Op *name(const Op *op, Warp *warp) {                                   \
        return shuffle(op, warp, mode);                                                            \
    }
SHUFFLE(shuffle_up, SHUFFLE_UP)
SHUFFLE(shuffle_down, SHUFFLE_DOWN)
SHUFFLE(shuffle_butterfly, SHUFFLE_BUTTERFLY)
SHUFFLE(shuffle_index, SHUFFLE_INDEX)

static VECTORIZED const Op *ballot(const Op *op, Warp *warp) {
    if (!is_whole(op, warp, 2)) return meet(op, warp);
    Lanes votes = truths_in(warp, op->slots[1]);
    uint32_t *results = lanes_at(warp, op->slots[0]);
    FOR_LANES results[lane] = votes;
    return op + 1;
}

static VECTORIZED const Op *synchronize(const Op *op, Warp *warp) {
    return is_whole(op, warp, 0) ? op + 1 : meet(op, warp);
}

Handler *vector_shuffle(const Op *op) {
    static Handler *const MODES[] = {shuffle_up, shuffle_down, shuffle_butterfly, shuffle_index};
    if (op->flags & SHUFFLES) return MODES[op->variant - 1];
    if (op->flags & ORDERS_LANES) return synchronize;
    return has_part(op->instruction->name, "ballot") ? ballot : NULL;
}
