// Integer arithmetic.
#include "ops.h"

typedef unsigned __int128 Wide;

static __int128 own(const Op *op, uint64_t value) {
    return integer_of(op->type, value);
}

static uint64_t limited(const Op *op, __int128 value) {
    if (op->flags & RECTIFIES && value < 0) return 0;
    return op->flags & SATURATES ? saturate(op->type, value) : (uint64_t)value;
}

static uint64_t add(const Op *op, const Inputs *in) {
    return limited(op, own(op, in->a) + own(op, in->b));
}

static uint64_t subtract(const Op *op, const Inputs *in) {
    return limited(op, own(op, in->a) - own(op, in->b));
}

static Wide product(const Op *op, const Inputs *in) {
    return (Wide)own(op, in->a) * (Wide)own(op, in->b);
}

// These serve mul too, whose third operand reads as 0.
static uint64_t multiply_low(const Op *op, const Inputs *in) {
    return (uint64_t)product(op, in) + in->c;
}

static uint64_t multiply_high(const Op *op, const Inputs *in) {
    return limited(op,
                   own(op, (uint64_t)(product(op, in) >> TYPES[op->type].bits)) + own(op, in->c));
}

static int64_t product_of_24(const Op *op, const Inputs *in) {
    if (op->type == S32) return ((int64_t)(in->a << 40) >> 40) * ((int64_t)(in->b << 40) >> 40);
    return (int64_t)(low_bits(in->a, 24) * low_bits(in->b, 24));
}

static uint64_t multiply_24_low(const Op *op, const Inputs *in) {
    return (uint64_t)product_of_24(op, in) + in->c;
}

static uint64_t multiply_24_high(const Op *op, const Inputs *in) {
    return limited(op, own(op, (uint64_t)(product_of_24(op, in) >> 16)) + own(op, in->c));
}

static uint64_t add_distance(const Op *op, const Inputs *in) {
    __int128 difference = own(op, in->a) - own(op, in->b);
    return (uint64_t)(difference < 0 ? -difference : difference) + in->c;
}

// By zero, a GPU gives all ones.
static uint64_t divide(const Op *op, const Inputs *in) {
    uint64_t a = extend(op->type, in->a);
    uint64_t b = extend(op->type, in->b);
    if (b == 0) return UINT64_MAX;
    if (TYPES[op->type].class != SIGNED) return a / b;
    return b == UINT64_MAX ? -a : (uint64_t)((int64_t)a / (int64_t)b);
}

static uint64_t take_remainder(const Op *op, const Inputs *in) {
    return extend(op->type, in->b) ? in->a - divide(op, in) * in->b : UINT64_MAX;
}

static const Op *divide_observed(const Op *op, Warp *warp) {
    warp->op = op;
    EACH_LANE(lane, warp->lanes) {
        if (!extend(op->type, value_of(warp, op->slots[2], lane)))
            TELL(divides_by_zero, warp, lane);
    }
    return each_lane(op, warp);
}

static bool bind_division(Linker *linker, Op *op) {
    (void)linker;
    if (machine_observer.divides_by_zero && op->instruction->operands[2].kind != IMMEDIATE)
        op->run = divide_observed;
    return true;
}

static uint64_t absolute(const Op *op, const Inputs *in) {
    return own(op, in->a) < 0 ? -in->a : in->a;
}

static uint64_t negate(const Op *op, const Inputs *in) {
    (void)op;
    return -in->a;
}

static uint64_t minimum(const Op *op, const Inputs *in) {
    return limited(op, own(op, own(op, in->a) < own(op, in->b) ? in->a : in->b));
}

static uint64_t maximum(const Op *op, const Inputs *in) {
    return limited(op, own(op, own(op, in->a) > own(op, in->b) ? in->a : in->b));
}

// One of the bytes or halves of a word, which has the type's sign.
static int64_t part_of(Type type, uint64_t word, unsigned index, unsigned bits) {
    Type part = TYPES[type].class == SIGNED ? (bits == 8 ? S8 : S16) : (bits == 8 ? U8 : U16);
    return (int64_t)extend(part, word >> index * bits);
}

static uint64_t dot_product(const Op *op, const Inputs *in) {
    unsigned parts = op->opcode->name[2] == '4' ? 4 : 2;
    unsigned first = op->variant == 2 ? 2 : 0;
    int64_t sum = (int64_t)(uint32_t)in->c;
    for (unsigned i = 0; i < parts; i++)
        sum +=
            part_of(op->type, in->a, i, 32 / parts) * part_of(op->source_type, in->b, first + i, 8);
    return (uint64_t)sum;
}

// The SIMD instructions, without selectors. Their variant says whether the parts are summed.
static uint64_t part_distances(const Op *op, const Inputs *in) {
    unsigned bits = op->opcode->name[8] == '4' ? 8 : 16;
    uint64_t result = op->variant ? in->c : 0;
    for (unsigned i = 0; i < 32 / bits; i++) {
        int64_t difference =
            part_of(op->source_type, in->a, i, bits) - part_of(op->source_type, in->b, i, bits);
        uint64_t distance = (uint64_t)(difference < 0 ? -difference : difference);
        uint64_t most = low_bits(UINT64_MAX, bits - (op->type == S32));
        if (op->flags & SATURATES && distance > most) distance = most;
        result += op->variant ? distance : low_bits(distance, bits) << i * bits;
    }
    return result;
}

static bool bind_distances(Linker *linker, Op *op) {
    (void)linker;
    op->variant = variant_among(op, "add");
    return type_in(op->instruction->name, 2) == op->source_type;
}

enum { CARRIES_IN = 1, CARRIES_OUT = 2, BORROWS = 4, ADDS_PRODUCT = 8 };

// As in the hardware, a subtraction adds the complement, so its carry is set unless it borrows.
static const Op *with_carry(const Op *op, Warp *warp) {
    unsigned bits = TYPES[op->type].bits;
    EACH_LANE(lane, warp->lanes) {
        Inputs in = {value_of(warp, op->slots[1], lane), value_of(warp, op->slots[2], lane), 0, 0,
                     0};
        if (op->variant & ADDS_PRODUCT)
            in =
                (Inputs){op->opcode->compute(op, &in), value_of(warp, op->slots[3], lane), 0, 0, 0};
        bool borrows = op->variant & BORROWS;
        unsigned carry = op->variant & CARRIES_IN ? warp->carry >> lane & 1 : borrows;
        Wide sum = (Wide)low_bits(in.a, bits) + low_bits(borrows ? ~in.b : in.b, bits) + carry;
        set_value(warp, op->slots[0], lane, (uint64_t)sum);
        if (op->variant & CARRIES_OUT)
            warp->carry = (warp->carry & ~(1u << lane)) | (Lanes)(sum >> bits) << lane;
    }
    return op + 1;
}

static bool bind_carry(Linker *linker, Op *op) {
    const char *name = op->instruction->name;
    (void)linker;
    op->variant = (name[3] == 'c' ? CARRIES_IN : 0) | (has_part(name, "cc") ? CARRIES_OUT : 0) |
                  (name[0] == 's' ? BORROWS : 0) | (name[0] == 'm' ? ADDS_PRODUCT : 0);
    op->run = with_carry;
    return true;
}

#define PAIRS (ONE(U16X2) | ONE(S16X2))
#define WORDS (ONE(U32) | ONE(S32))

const Opcode INTEGER_OPCODES[] = {
    {"add", INTEGERS | PAIRS, "sat", add, NULL, BY_HALVES, NULL},
    {"sub", INTEGERS, "sat", subtract, NULL, 0, NULL},
    {"mul.lo", INTEGERS, NULL, multiply_low, NULL, 0, NULL},
    {"mul.wide", INTEGERS, NULL, multiply_low, NULL, 0, NULL},
    {"mul.hi", INTEGERS, NULL, multiply_high, NULL, 0, NULL},
    {"mad.lo", INTEGERS, NULL, multiply_low, NULL, 0, NULL},
    {"mad.wide", INTEGERS, NULL, multiply_low, NULL, 0, NULL},
    {"mad.hi", INTEGERS, "sat", multiply_high, NULL, 0, NULL},
    {"mul24.lo", WORDS, NULL, multiply_24_low, NULL, 0, NULL},
    {"mul24.hi", WORDS, NULL, multiply_24_high, NULL, 0, NULL},
    {"mad24.lo", WORDS, NULL, multiply_24_low, NULL, 0, NULL},
    {"mad24.hi", WORDS, "sat", multiply_24_high, NULL, 0, NULL},
    {"sad", INTEGERS, NULL, add_distance, NULL, 0, NULL},
    {"div", INTEGERS, NULL, divide, bind_division, 0, NULL},
    {"rem", INTEGERS, NULL, take_remainder, bind_division, 0, NULL},
    {"abs", INTEGERS, NULL, absolute, NULL, 0, NULL},
    {"neg", INTEGERS, NULL, negate, NULL, 0, NULL},
    {"min", INTEGERS | PAIRS, "relu", minimum, NULL, BY_HALVES, NULL},
    {"max", INTEGERS | PAIRS, "relu", maximum, NULL, BY_HALVES, NULL},
    {"dp4a", WORDS, NULL, dot_product, NULL, 0, NULL},
    {"dp2a", WORDS, "lo hi", dot_product, bind_variant, 0, "lo hi"},
    {"vabsdiff2", WORDS, "sat add", part_distances, bind_distances, 0, NULL},
    {"vabsdiff4", WORDS, "sat add", part_distances, bind_distances, 0, NULL},
    {"add.cc", INTEGERS, NULL, NULL, bind_carry, 0, NULL},
    {"sub.cc", INTEGERS, NULL, NULL, bind_carry, 0, NULL},
    {"addc", INTEGERS, "cc", NULL, bind_carry, 0, NULL},
    {"subc", INTEGERS, "cc", NULL, bind_carry, 0, NULL},
    {"mad.lo.cc", INTEGERS, NULL, multiply_low, bind_carry, 0, NULL},
    {"mad.hi.cc", INTEGERS, NULL, multiply_high, bind_carry, 0, NULL},
    {"madc.lo", INTEGERS, "cc", multiply_low, bind_carry, 0, NULL},
    {"madc.hi", INTEGERS, "cc", multiply_high, bind_carry, 0, NULL},
    {0}};
