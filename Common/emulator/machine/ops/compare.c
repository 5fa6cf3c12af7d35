// Comparisons, whose results are predicates or numbers.
#include "floats.h"

// A comparison is the set of outcomes for which it holds, in the low bits of the op's variant.
enum { LESS = 1, EQUAL = 2, GREATER = 4, UNORDERED = 8, COMBINATION_SHIFT = 4 };

#define COMPARISONS "lt eq le gt ne ge num nan ltu equ leu gtu neu geu"
#define UNSIGNED_COMPARISONS "lo - ls hi - hs"

static bool holds(const Op *op, uint64_t a, uint64_t b) {
    Type type = op->source_type;
    if (TYPES[type].class == FLOATING) {
        double x = decode_float(type, a, op->flags);
        double y = decode_float(type, b, op->flags);
        return op->variant & (x < y ? LESS : x == y ? EQUAL : x > y ? GREATER : UNORDERED);
    }
    __int128 x = integer_of(type, a);
    __int128 y = integer_of(type, b);
    return op->variant & (x < y ? LESS : x == y ? EQUAL : GREATER);
}

static bool combined(const Op *op, bool truth, uint64_t other) {
    const bool results[] = {truth, truth && other, truth || other, truth != (other != 0)};
    return results[op->variant >> COMBINATION_SHIFT];
}

// The second result is that of the upper halves, or else the opposite of the first.
static uint64_t set_predicate(const Op *op, const Inputs *in) {
    unsigned shift = op->offset ? 16 * in->result : 0;
    bool truth = holds(op, in->a >> shift, in->b >> shift);
    return combined(op, truth != (in->result && !op->offset), in->c);
}

static uint64_t set_number(const Op *op, const Inputs *in) {
    Type type = TYPES[op->type].half ? TYPES[op->type].half : op->type;
    uint64_t one =
        TYPES[type].class == FLOATING ? encode_float(type, 1, TO_NEAREST, 0) : UINT32_MAX;
    uint64_t low = combined(op, holds(op, in->a, in->b), in->c) ? one : 0;
    if (!op->offset) return low;
    return (low & 0xffff) | (combined(op, holds(op, in->a >> 16, in->b >> 16), in->c) ? one : 0)
                                << 16;
}

// `offset` says whether the operands are pairs.
static bool bind_comparison(Linker *linker, Op *op) {
    (void)linker;
    op->variant = variant_among(op, COMPARISONS) | variant_among(op, UNSIGNED_COMPARISONS) |
                  variant_among(op, "and or xor") << COMBINATION_SHIFT;
    op->offset = TYPES[op->source_type].half != NO_TYPE;
    if (op->offset) op->source_type = TYPES[op->source_type].half;
    return true;
}

#define MODIFIERS COMPARISONS " " UNSIGNED_COMPARISONS " and or xor ftz"

const Opcode COMPARE_OPCODES[] = {
    {"setp", SCALARS | NARROW_FLOATS, MODIFIERS, set_predicate, bind_comparison, 0, NULL},
    {"set", SCALARS | NARROW_FLOATS, MODIFIERS, set_number, bind_comparison, 0, NULL},
    {0}};
