// The addresses of an access. One in shared or local memory may have only 32 bits.
#include "machine/memory.h"
#include "vectors.h"

// Its body is built once for any processor, and once with vectors.
#define EITHER_WAY static inline __attribute__((always_inline))

EITHER_WAY uint64_t offset_of(const Op *op, const Warp *warp) {
    bool is_in_frame =
        op->space == LOCAL && op->instruction->operands[op->address].kind == VARIABLE;
    return op->offset + (is_in_frame ? warp->frame->local_start : 0);
}

EITHER_WAY void add_up(const Op *op, const Warp *warp, uint64_t *addresses) {
    Slot slot = op->slots[op->address];
    uint64_t start = start_of_space(op->space);
    uint64_t offset = offset_of(op, warp);
    if (slot.bytes == 4) {
        const uint32_t *given = lanes_at(warp, slot);
        FOR_LANES addresses[lane] = start + (uint32_t)(given[lane] + (uint32_t)offset);
    } else {
        const uint64_t *given = lanes_at(warp, slot);
        FOR_LANES addresses[lane] = given[lane] + (start + offset);
    }
}

static VECTORIZED void add_up_vectors(const Op *op, const Warp *warp, uint64_t *addresses) {
    add_up(op, warp, addresses);
}

void find_addresses(const Op *op, const Warp *warp, uint64_t *addresses) {
    if (has_vectors) {
        add_up_vectors(op, warp, addresses);
    } else {
        add_up(op, warp, addresses);
    }
}

uint64_t first_address(const Warp *warp) {
    const Op *op = warp->op;
    Slot slot = op->slots[op->address];
    uint64_t sum = value_of(warp, slot, first_lane(warp->lanes)) + offset_of(op, warp);
    return start_of_space(op->space) + (slot.bytes == 4 ? (uint32_t)sum : sum);
}

void keep_spread(const Warp *warp, Spread *spread) {
    Slot slot = warp->op->slots[warp->op->address];
    uint64_t first = value_of(warp, slot, first_lane(warp->lanes));
    EACH_LANE(lane, warp->lanes) {
        if (slot.bytes == 4) spread->narrow[lane] = (uint32_t)(value_of(warp, slot, lane) - first);
        if (slot.bytes == 8) spread->wide[lane] = value_of(warp, slot, lane) - first;
    }
}

// NOLINTBEGIN(bugprone-macro-parentheses): the first argument is a type.
#define COMPARE(Word, distances)                                                                   \
    const Word *given = lanes_at(warp, slot);                                                      \
    Word first = given[first_lane(warp->lanes)];                                                   \
    Word differences = 0;                                                                          \
    if (warp->lanes == ALL_LANES) {                                                                \
        FOR_LANES differences |= given[lane] - first - distances[lane];                            \
    } else {                                                                                       \
        EACH_LANE(lane, warp->lanes) differences |= given[lane] - first - distances[lane];         \
    }                                                                                              \
    return differences == 0
// NOLINTEND(bugprone-macro-parentheses)

EITHER_WAY bool compare(const Warp *warp, const Spread *spread) {
    Slot slot = warp->op->slots[warp->op->address];
    if (slot.bytes == 4) {
        COMPARE(uint32_t, spread->narrow);
    }
    COMPARE(uint64_t, spread->wide);
}

static VECTORIZED bool compare_vectors(const Warp *warp, const Spread *spread) {
    return compare(warp, spread);
}

bool has_spread(const Warp *warp, const Spread *spread) {
    return has_vectors ? compare_vectors(warp, spread) : compare(warp, spread);
}
