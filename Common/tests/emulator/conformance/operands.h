// The operands of instructions.h, made with integer arithmetic only, so that every host makes the
// same.
#pragma once

#include <vector>

using Bits8 = unsigned char;
using Bits16 = unsigned short;
using Bits32 = unsigned;
using Bits64 = unsigned long long;

constexpr int BLOCK = 109; // three full warps and a ragged one
constexpr int MOST_CASES = 2048;

using Values = std::vector<Bits64>;

inline Bits64 ones(int count) {
    return count < 64 ? (1ull << count) - 1 : ~0ull;
}

struct Xorshift {
    Bits64 state = 0x9e3779b97f4a7c15;

    Bits64 operator()() {
        state ^= state << 13;
        state ^= state >> 7;
        state ^= state << 17;
        return state;
    }
    int below(int limit) {
        return ((*this)() >> 20) % limit;
    }
};

// The operands of a random case are all of one style, so that they are close enough to interact.
enum Style { ANY, NEAR_ONE, SHORT, APART, FAR_APART, TINY, TINY_PRODUCT, SPECIAL, MIXED, STYLES };

// What one operand may hold.
struct Type {
    int width = 0;        // of one element
    int fraction = 0;     // bits; none in an integer
    Values specials = {}; // the most telling first, since a large cross product takes only those
    int elements = 1;     // packed into the operand
    int spread = 0;       // if set, floats are finite and within so many binades of 1
    bool closed = false;  // if set, the specials are the only values

    Bits64 draw_float(Xorshift &random, int style) const {
        int bias = ones(width - fraction - 2);
        int centre = style == TINY ? 0 : style == TINY_PRODUCT ? bias / 2 - 2 : bias;
        int reach = style == APART ? fraction / 2 + 3 : style == FAR_APART ? 66 : 2;
        if (spread) centre = bias;
        if (spread) reach = spread;
        if (reach > bias) reach = bias;
        Bits64 exponent = abs(centre - reach + random.below(2 * reach + 1));
        Bits64 bits = random() & (1ull << (width - 1) | ones(fraction));
        if (style == SHORT && !spread) bits &= ~ones(random.below(fraction));
        return bits | exponent << fraction;
    }
    Bits64 draw_element(Xorshift &random, int style) const {
        bool special = closed || style == SPECIAL || (style == MIXED && random.below(2));
        if (special && !specials.empty()) return specials[random.below(specials.size())];
        if (fraction && (spread || style != ANY)) return draw_float(random, style);
        Bits64 bits = random();
        if (style == ANY || style == NEAR_ONE) return bits & ones(width);
        bits &= ones(1 + random.below(width));
        return (random.below(2) ? -bits : bits) & ones(width);
    }
    Bits64 draw(Xorshift &random, int style) const {
        Bits64 bits = 0;
        for (int i = 0; i < elements; i++) bits |= draw_element(random, style) << i * width;
        return bits;
    }
    // Neighbouring elements differ, so that a swap of two shows.
    Bits64 special(int which) const {
        Bits64 bits = 0;
        for (int i = 0; i < elements; i++)
            bits |= specials[(which + 3 * i) % specials.size()] << i * width;
        return bits;
    }
};

inline Type integers(int width) {
    Bits64 top = 1ull << (width - 1), half = 1ull << width / 2;
    Type type{width, 0, {0, 1, ~0ull, top, top - 1, 2, top + 1, ~1ull, half, half - 1, 3, ~6ull}};
    for (Bits64 value : {top / 2, -half, half / 2, 0x5555555555555555ull, 0xaaaaaaaaaaaaaaaaull,
                         0x7full, 0x80ull, 0xffull, 0x7fffffull, 0x800000ull, 0xffffffull})
        type.specials.push_back(value);
    for (Bits64 &value : type.specials) value &= ones(width);
    return type;
}

inline Type floats(int width, int fraction) {
    Bits64 minus = 1ull << (width - 1), least = 1ull << fraction, quiet = least / 2;
    Bits64 infinity = minus - least, one = infinity / 2 & infinity;
    Bits64 half_ulp = one - (fraction + 1) * least;
    // clang-format off
    return {width, fraction, {
        0, minus, one, infinity, minus | infinity,
        infinity | quiet | 5, minus | infinity | quiet / 2 | 3,              // quiet, signalling
        minus | infinity | quiet | 9, minus | (least - 1), minus | one | 1, infinity | 1,
        minus | one,
        1, minus | 1, least - 1, quiet, least, minus | least, least + 1,     // around the denormals
        infinity - 1, minus | (infinity - 1), infinity - least,              // around overflow
        one + 1, one - 1, half_ulp, minus | half_ulp, half_ulp + 1,          // ties, added to 1
        one - least, one | quiet, one + least, (one + least) | quiet, minus - 1}};
    // clang-format on
}

inline Type one_of(const Values &values, int width = 64) {
    return {width, 0, values, 1, 0, true};
}

inline Type packed(Type type, int elements) {
    type.elements = elements;
    return type;
}

inline Type finite(const Type &type, int spread) {
    return {type.width, type.fraction, {}, type.elements, spread};
}

// The floats at which the manual fixes the result of an approximation: zeros, infinities, NaNs.
inline Type extremes(const Type &type) {
    Values kept;
    for (Bits64 value : type.specials) {
        Bits64 magnitude = value & ones(type.width - 1);
        if (magnitude == 0 || magnitude >= ones(type.width - 1) - ones(type.fraction))
            kept.push_back(value);
    }
    return packed(one_of(kept, type.width), type.elements);
}

inline const Type I8 = integers(8), I16 = integers(16), I32 = integers(32), I64 = integers(64);
inline const Type F16 = floats(16, 10), BF16 = floats(16, 7);
inline const Type F32 = floats(32, 23), F64 = floats(64, 52);
inline const Type FLAG = {1}; // without specials, an operand does not enlarge a cross product

struct Cases {
    std::vector<Values> rows;
    int block = BLOCK;     // divides the number of rows, so no kernel needs a bounds check
    const char *note = ""; // follows the name of each form
};

inline Cases random_cases(const std::vector<Type> &types, int count, int block = BLOCK) {
    Cases cases{std::vector<Values>(count), block};
    Xorshift random;
    for (Values &row : cases.rows) {
        int style = random.below(STYLES);
        for (const Type &type : types) row.push_back(type.draw(random, style));
    }
    return cases;
}

// The cross product of the specials, the longest lists cut until it fits, and then random cases.
inline Cases crossed(const std::vector<Type> &types) {
    size_t longest = 1025, product;
    auto taken = [&](const Type &type) {
        return type.specials.size() < longest ? type.specials.size() : longest;
    };
    do {
        longest--;
        product = 1;
        for (const Type &type : types) product *= taken(type) ? taken(type) : 1;
    } while (product > 1024);

    Cases cases = random_cases(types, (product + 580) / BLOCK * BLOCK);
    for (size_t i = 0; i < product; i++) {
        size_t rest = i;
        for (size_t operand = 0; operand < types.size(); operand++) {
            size_t choices = taken(types[operand]);
            if (choices == 0) continue;
            cases.rows[i][operand] = types[operand].special(rest % choices);
            rest /= choices;
        }
    }
    return cases;
}
