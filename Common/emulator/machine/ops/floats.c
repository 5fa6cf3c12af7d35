#include "floats.h"

typedef struct Format {
    int fraction_bits, exponent_bits, unused_bits;
} Format;

static const Format FORMATS[TYPE_COUNT] = {
    [E4M3] = {3, 4, 0},   [E5M2] = {2, 5, 0}, [F16] = {10, 5, 0}, [BF16] = {7, 8, 0},
    [TF32] = {10, 8, 13}, [F32] = {23, 8, 0}, [F64] = {52, 11, 0}};

static int bias_of(Format format) {
    return (1 << (format.exponent_bits - 1)) - 1;
}

// E4M3 has no infinity, and one NaN in its place.
static uint64_t first_beyond(Type type) {
    Format format = FORMATS[type];
    return type == E4M3 ? 0x7f : low_bits(UINT64_MAX, format.exponent_bits) << format.fraction_bits;
}

double decode_float(Type type, uint64_t bits, unsigned flags) {
    if (type == F64) return double_from(bits);
    Format format = FORMATS[type];
    uint64_t size = low_bits(bits, TYPES[type].bits - 1) >> format.unused_bits;
    double value = 0;
    if (size >= first_beyond(type)) {
        value = size == first_beyond(type) && type != E4M3 ? INFINITY : NAN;
    } else if (size >> format.fraction_bits) {
        value = double_from((size << (52 - format.fraction_bits)) +
                            ((1023ull - bias_of(format)) << 52));
    } else if (!(flags & FLUSHES)) {
        value =
            (double)size * double_from((1024ull - bias_of(format) - format.fraction_bits) << 52);
    }
    return bits & sign_bit(type) ? -value : value;
}

// `size` without its last `dropped` bits.
static uint64_t rounded(uint64_t size, int dropped, bool is_negative, Rounding rounding) {
    if (dropped <= 0) return size << -dropped;
    uint64_t kept = dropped < 64 ? size >> dropped : 0;
    uint64_t rest = dropped <= 64 ? size << (64 - dropped) : 1;
    const uint64_t half = 1ull << 63;
    if (rounding == TO_NEAREST) return kept + (rest > half || (rest == half && kept & 1));
    if (rounding == TIES_AWAY) return kept + (rest >= half);
    return kept + (rest && rounding == (is_negative ? DOWNWARD : UPWARD));
}

uint64_t round_float(Type type, bool is_negative, uint64_t size, int exponent, Rounding rounding,
                     unsigned flags) {
    Format format = FORMATS[type];
    uint64_t sign = is_negative ? sign_bit(type) : 0;
    if (size == 0) return sign;
    int top = 63 - __builtin_clzll(size) + exponent;
    int least = 1 - bias_of(format);
    // Whether a result is denormal is judged as if its exponent had no limit.
    if (flags & FLUSHES && top < least) {
        uint64_t whole =
            rounded(size, top - format.fraction_bits - exponent, is_negative, rounding);
        if (top + (int)(whole >> (format.fraction_bits + 1)) < least) return sign;
    }
    if (top < least) top = least;
    uint64_t bits = ((uint64_t)(top - least) << format.fraction_bits) +
                    rounded(size, top - format.fraction_bits - exponent, is_negative, rounding);
    if (bits >= first_beyond(type)) {
        bool stays = flags & STAYS_FINITE || rounding == TO_ZERO ||
                     rounding == (is_negative ? UPWARD : DOWNWARD);
        bits = first_beyond(type) - stays;
    }
    return sign | bits << format.unused_bits;
}

uint64_t encode_float(Type type, double value, Rounding rounding, unsigned flags) {
    if (flags & SATURATES) value = value > 1 ? 1 : value > 0 ? value : 0;
    if (isnan(value)) return type == TF32 ? 0x7fffe000 : canonical_nan(type);
    if (flags & RECTIFIES && signbit(value)) return 0;
    uint64_t bits = bits_of_double(value);
    if (type == F64) return bits;
    if (isinf(value)) {
        uint64_t size = first_beyond(type) - ((flags & STAYS_FINITE) != 0);
        return (value < 0 ? sign_bit(type) : 0) | size << FORMATS[type].unused_bits;
    }
    int field = (int)(bits >> 52 & 0x7ff);
    uint64_t size = low_bits(bits, 52) | (uint64_t)(field > 0) << 52;
    return round_float(type, bits >> 63, size, (field ? field : 1) - 1075, rounding, flags);
}
