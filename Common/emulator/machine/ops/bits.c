// Logic, shifts, and the instructions that count or move bits.
#include "ops.h"

static uint64_t truth_or_bits(const Op *op, uint64_t value) {
    return op->type == PRED ? value != 0 : value;
}

static uint64_t both(const Op *op, const Inputs *in) {
    return truth_or_bits(op, in->a) & truth_or_bits(op, in->b);
}

static uint64_t either(const Op *op, const Inputs *in) {
    return truth_or_bits(op, in->a) | truth_or_bits(op, in->b);
}

static uint64_t one_of(const Op *op, const Inputs *in) {
    return truth_or_bits(op, in->a) ^ truth_or_bits(op, in->b);
}

static uint64_t invert(const Op *op, const Inputs *in) {
    return ~truth_or_bits(op, in->a);
}

static uint64_t is_zero(const Op *op, const Inputs *in) {
    return extend(op->type, in->a) == 0;
}

static uint64_t look_up(const Op *op, const Inputs *in) {
    uint64_t result = 0;
    (void)op;
    for (unsigned row = 0; row < 8; row++) {
        if (in->d >> row & 1)
            result |= (row & 4 ? in->a : ~in->a) & (row & 2 ? in->b : ~in->b) &
                      (row & 1 ? in->c : ~in->c);
    }
    return result;
}

static uint64_t shift_left(const Op *op, const Inputs *in) {
    return (uint32_t)in->b < TYPES[op->type].bits ? in->a << (uint32_t)in->b : 0;
}

static uint64_t shift_right(const Op *op, const Inputs *in) {
    return (uint64_t)(integer_of(op->type, in->a) >> ((uint32_t)in->b < 64 ? (uint32_t)in->b : 64));
}

// A count of bits that either wraps or stops at 32.
static unsigned count_in(const Op *op, uint64_t value) {
    return op->variant ? (uint32_t)value % 32 : (uint32_t)value < 32 ? (uint32_t)value : 32;
}

static uint64_t joined(const Inputs *in) {
    return in->b << 32 | (uint32_t)in->a;
}

static uint64_t funnel_left(const Op *op, const Inputs *in) {
    return joined(in) << count_in(op, in->c) >> 32;
}

static uint64_t funnel_right(const Op *op, const Inputs *in) {
    return joined(in) >> count_in(op, in->c);
}

static uint64_t make_mask(const Op *op, const Inputs *in) {
    return low_bits(UINT64_MAX, count_in(op, in->b)) << count_in(op, in->a);
}

static uint64_t field(bool is_signed, uint64_t value, unsigned bits) {
    if (bits == 0) return 0;
    return low_bits(value, bits) |
           (is_signed && value >> (bits - 1) & 1 ? ~low_bits(UINT64_MAX, bits) : 0);
}

static uint64_t extend_field(const Op *op, const Inputs *in) {
    return field(op->type == S32, in->a, count_in(op, in->b));
}

// The position and length of a 32-bit field are taken from their low bytes.
static unsigned field_operand(const Op *op, uint64_t value) {
    uint32_t count = TYPES[op->type].bits == 32 ? value & 0xff : (uint32_t)value;
    return count < 64 ? count : 64;
}

static uint64_t extract(const Op *op, const Inputs *in) {
    uint64_t rest = (uint64_t)(integer_of(op->type, in->a) >> field_operand(op, in->b));
    return field(TYPES[op->type].class == SIGNED, rest, field_operand(op, in->c));
}

static uint64_t insert(const Op *op, const Inputs *in) {
    unsigned position = field_operand(op, in->c);
    if (position == 64) return in->b;
    uint64_t mask = low_bits(UINT64_MAX, field_operand(op, in->d)) << position;
    return (in->b & ~mask) | (in->a << position & mask);
}

static uint64_t count_ones(const Op *op, const Inputs *in) {
    return (uint64_t)__builtin_popcountll(extend(op->type, in->a));
}

static uint64_t count_leading_zeros(const Op *op, const Inputs *in) {
    uint64_t value = extend(op->type, in->a);
    return (value ? (unsigned)__builtin_clzll(value) : 64) - (64 - TYPES[op->type].bits);
}

static uint64_t find_highest(const Op *op, const Inputs *in) {
    uint64_t value =
        integer_of(op->type, in->a) < 0 ? ~extend(op->type, in->a) : extend(op->type, in->a);
    if (value == 0) return UINT32_MAX;
    unsigned position = 63 - (unsigned)__builtin_clzll(value);
    return op->variant ? TYPES[op->type].bits - 1 - position : position;
}

static uint64_t find_nth(const Op *op, const Inputs *in) {
    int64_t wanted = (int32_t)in->c;
    uint32_t position = (uint32_t)in->b;
    (void)op;
    if (wanted == 0) return position < 32 && in->a >> position & 1 ? position : UINT32_MAX;
    for (int step = wanted > 0 ? 1 : -1; position < 32; position += (uint32_t)step) {
        if (in->a >> position & 1 && (wanted -= step) == 0) return position;
    }
    return UINT32_MAX;
}

static uint64_t reverse(const Op *op, const Inputs *in) {
    uint64_t value = __builtin_bswap64(in->a);
    value = (value & 0x0f0f0f0f0f0f0f0fu) << 4 | (value >> 4 & 0x0f0f0f0f0f0f0f0fu);
    value = (value & 0x3333333333333333u) << 2 | (value >> 2 & 0x3333333333333333u);
    value = (value & 0x5555555555555555u) << 1 | (value >> 1 & 0x5555555555555555u);
    return value >> (64 - TYPES[op->type].bits);
}

// Each named mode has four selectors, which are those of the general form.
static uint64_t permute(const Op *op, const Inputs *in) {
    static const uint16_t MODES[][4] = {
        {0x3210, 0x4321, 0x5432, 0x6543}, {0x5670, 0x6701, 0x7012, 0x0123},
        {0x0000, 0x1111, 0x2222, 0x3333}, {0x3210, 0x3211, 0x3222, 0x3333},
        {0x0000, 0x1110, 0x2210, 0x3210}, {0x1010, 0x3232, 0x1010, 0x3232}};
    uint64_t selectors = op->variant ? MODES[op->variant - 1][in->c & 3] : in->c;
    uint64_t result = 0;
    for (unsigned i = 0; i < 4; i++, selectors >>= 4) {
        uint64_t byte = joined(in) >> 8 * (selectors & 7) & 0xff;
        result |= (selectors & 8 ? (byte >> 7) * 0xff : byte) << 8 * i;
    }
    return result;
}

#define MODES "f4e b4e rc8 ecl ecr rc16"

const Opcode BIT_OPCODES[] = {
    {"and", BITS | ONE(PRED), NULL, both, NULL, 0, NULL},
    {"or", BITS | ONE(PRED), NULL, either, NULL, 0, NULL},
    {"xor", BITS | ONE(PRED), NULL, one_of, NULL, 0, NULL},
    {"not", BITS | ONE(PRED), NULL, invert, NULL, 0, NULL},
    {"cnot", BITS, NULL, is_zero, NULL, 0, NULL},
    {"lop3", ONE(B32), NULL, look_up, NULL, 0, NULL},
    {"shl", BITS, NULL, shift_left, NULL, 0, NULL},
    {"shr", BITS | INTEGERS, NULL, shift_right, NULL, 0, NULL},
    {"shf.l", ONE(B32), "wrap clamp", funnel_left, bind_variant, 0, "wrap"},
    {"shf.r", ONE(B32), "wrap clamp", funnel_right, bind_variant, 0, "wrap"},
    {"bmsk", ONE(B32), "wrap clamp", make_mask, bind_variant, 0, "wrap"},
    {"szext", INTEGERS, "wrap clamp", extend_field, bind_variant, 0, "wrap"},
    {"bfe", INTEGERS, NULL, extract, NULL, 0, NULL},
    {"bfi", BITS, NULL, insert, NULL, 0, NULL},
    {"popc", BITS, NULL, count_ones, NULL, 0, NULL},
    {"clz", BITS, NULL, count_leading_zeros, NULL, 0, NULL},
    {"bfind", INTEGERS, "shiftamt", find_highest, bind_variant, 0, "shiftamt"},
    {"fns", ONE(B32), NULL, find_nth, NULL, 0, NULL},
    {"brev", BITS, NULL, reverse, NULL, 0, NULL},
    {"prmt", ONE(B32), MODES, permute, bind_variant, 0, MODES},
    {0}};
