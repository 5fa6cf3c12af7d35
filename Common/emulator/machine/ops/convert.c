// Conversions between all the types.
#include "floats.h"

// .ftz concerns only float, and not even that on its way to half.
static unsigned flags_for(const Op *op, Type type) {
    return type == F32 && op->type != F16 ? op->flags : op->flags & ~(unsigned)FLUSHES;
}

static double to_whole(double value, Rounding rounding) {
    static double (*const WAYS[])(double) = {nearbyint, trunc, floor, ceil, round};
    return WAYS[rounding](value);
}

// A NaN gives 0, or only the top bit if either side has 64.
static uint64_t float_to_integer(const Op *op, Type from, double value) {
    unsigned bits = TYPES[op->type].bits;
    if (isnan(value)) return from == F64 || bits == 64 ? extend(op->type, sign_bit(op->type)) : 0;
    return saturate(op->type, (__int128)fmax(fmin(to_whole(value, op->rounding), 0x1p65), -0x1p65));
}

// To and from double, a NaN keeps its sign and what fits of its payload.
static uint64_t convert_nan(const Op *op, Type to, Type from, uint64_t bits) {
    static const unsigned FRACTION[TYPE_COUNT] = {[F16] = 10, [BF16] = 7, [F32] = 23, [F64] = 52};
    if (op->rounding == TIES_AWAY)
        return (bits & 0xffffe000) - (op->flags & STAYS_FINITE ? 0x2000 : 0);
    if (op->flags & FLUSHES && from != F64) bits = canonical_nan(from);
    if (from == BF16 && to == F32 && !(op->flags & FLUSHES)) return bits << 16;
    if (from == to && TYPES[to].bits > 16 && !(op->flags & TO_INTEGER)) return bits;
    if (from != F64 && to != F64) return encode_float(to, NAN, TO_NEAREST, 0);
    uint64_t payload = bits << (64 - FRACTION[from]) >> (64 - FRACTION[to]);
    return encode_float(to, bits & sign_bit(from) ? -INFINITY : INFINITY, TO_NEAREST, 0) | payload |
           1ull << (FRACTION[to] - 1);
}

static uint64_t convert_one(const Op *op, Type to, Type from, uint64_t bits) {
    if (TYPES[from].class != FLOATING) {
        __int128 value = integer_of(from, bits);
        if (TYPES[to].class != FLOATING)
            return op->flags & SATURATES ? saturate(to, value) : extend(to, (uint64_t)value);
        if (op->flags & SATURATES) return encode_float(to, value > 0, TO_NEAREST, 0);
        return round_float(to, value < 0, (uint64_t)(value < 0 ? -value : value), 0, op->rounding,
                           0);
    }
    double value = decode_float(from, bits, flags_for(op, from));
    if (TYPES[to].class != FLOATING) return float_to_integer(op, from, value);
    if (isnan(value) && !(op->flags & SATURATES)) return convert_nan(op, to, from, bits);
    if (op->flags & TO_INTEGER) value = to_whole(value, op->rounding);
    return encode_float(to, value, op->rounding, flags_for(op, to));
}

// A pair is made of two operands, the first for its upper half, or of another pair.
static uint64_t convert(const Op *op, const Inputs *in) {
    Type to = TYPES[op->type].half;
    if (!to) return convert_one(op, op->type, op->source_type, in->a);
    Type from = TYPES[op->source_type].half;
    uint64_t high = from ? in->a >> TYPES[from].bits : in->a;
    uint64_t low = from ? in->a : in->b;
    if (!from) from = op->source_type;
    return convert_one(op, to, from, high) << TYPES[to].bits |
           low_bits(convert_one(op, to, from, low), TYPES[to].bits);
}

static uint64_t pack(const Op *op, const Inputs *in) {
    unsigned bits = TYPES[op->type].bits;
    uint64_t high = low_bits(saturate(op->type, (int32_t)in->a), bits);
    return (in->c << bits | high) << bits | low_bits(saturate(op->type, (int32_t)in->b), bits);
}

#define TINY (ONE(U2) | ONE(S2) | ONE(U4) | ONE(S4))

const Opcode CONVERT_OPCODES[] = {
    {"cvt", INTEGERS | BYTES | FLOATS | NARROW_FLOATS | ONE(TF32) | ONE(E4M3X2) | ONE(E5M2X2),
     "rn rz rm rp rna rni rzi rmi rpi ftz sat relu satfinite", convert, NULL, 0, NULL},
    {"cvt.pack.sat", INTEGERS | BYTES | TINY | ONE(B32), NULL, pack, NULL, 0, NULL},
    {0}};
