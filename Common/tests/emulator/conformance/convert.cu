// cvt between every pair of types. An 8-bit integer lives in a 16-bit register, and a source
// register's bits above its type are not zero, so that a missing truncation shows.
#include "instructions.h"

// Below, `source` is the source's type and `n` is the width of its register.
#define TO_16_AND_MORE(head, source, n)                                                            \
    FORM(head, ".s16" source, 16, n), FORM(head, ".u16" source, 16, n),                            \
        FORM(head, ".s32" source, 32, n), FORM(head, ".u32" source, 32, n),                        \
        FORM(head, ".s64" source, 64, n), FORM(head, ".u64" source, 64, n)
#define TO_INTEGERS(head, source, n)                                                               \
    FORM(head, ".s8" source, 16, n), FORM(head, ".u8" source, 16, n),                              \
        TO_16_AND_MORE(head, source, n)
#define TO_FLOATS(head, source, n)                                                                 \
    FORM(head, ".f16" source, 16, n), FORM(head, ".f32" source, 32, n),                            \
        FORM(head, ".f64" source, 64, n)
#define FROM_BYTE(source, n)                                                                       \
    TO_INTEGERS("cvt", source, n), ROUNDED("cvt", TO_FLOATS, source, n),                           \
        FORM("cvt.rn.sat", ".f32" source, 32, n)
#define FROM_INTEGER(source, n) FROM_BYTE(source, n), ROUNDED("cvt", FORM, ".bf16" source, 16, n)
// Beside a bf16, ptxas wants a byte in a register of exactly 8 bits.
#define BYTE_TO_BF16(head, byte)                                                                   \
    SEQUENCE(head ".bf16" byte, ".reg .b8 x; cvt.u8.u16 x, %1; " head ".bf16" byte " %0, x;", 16,  \
             16)
#define BF16_TO_BYTE(head, byte)                                                                   \
    SEQUENCE(head byte ".bf16", ".reg .b8 x; " head byte ".bf16 x, %1; cvt.u16.u8 %0, x;", 16, 16)
#define IN_REGISTERS(form, width, n) SEQUENCE(form " b" #width ",b" #n, form " %0, %1;", width, n)

// ptxas takes .sat only where the destination cannot hold every value of the source.
#define CLAMP(types, width, n) FORM("cvt.sat", types, width, n)
#define CLAMP_TO_8(source, n) CLAMP(".s8" source, 16, n), CLAMP(".u8" source, 16, n)
#define CLAMP_TO_16(source, n) CLAMP(".s16" source, 16, n), CLAMP(".u16" source, 16, n)
#define CLAMP_TO_32(source, n) CLAMP(".s32" source, 32, n), CLAMP(".u32" source, 32, n)

__global__ void from_8_and_16(Case t) {
    FROM_BYTE(".s8", 16), ROUNDED("cvt", BYTE_TO_BF16, ".s8");
    FROM_BYTE(".u8", 16), ROUNDED("cvt", BYTE_TO_BF16, ".u8");
    FROM_INTEGER(".s16", 16), FROM_INTEGER(".u16", 16);
    CLAMP(".u8.s8", 16, 16), CLAMP(".u16.s8", 16, 16), CLAMP(".u32.s8", 32, 16);
    CLAMP(".u64.s8", 64, 16), CLAMP(".s8.u8", 16, 16);
    CLAMP_TO_8(".s16", 16), CLAMP(".u16.s16", 16, 16), CLAMP(".u32.s16", 32, 16);
    CLAMP(".u64.s16", 64, 16), CLAMP_TO_8(".u16", 16), CLAMP(".s16.u16", 16, 16);
    IN_REGISTERS("cvt.s16.s8", 32, 16), IN_REGISTERS("cvt.u16.s8", 32, 16);
    IN_REGISTERS("cvt.s32.s16", 64, 16), IN_REGISTERS("cvt.u32.s16", 64, 16);
}

#define WIDER(head, source, n)                                                                     \
    IN_REGISTERS(head ".s8" source, 32, n), IN_REGISTERS(head ".u8" source, 32, n),                \
        IN_REGISTERS(head ".s16" source, 32, n), IN_REGISTERS(head ".u16" source, 32, n),          \
        IN_REGISTERS(head ".s8" source, 64, n), IN_REGISTERS(head ".u16" source, 64, n)

__global__ void from_32(Case t) {
    FROM_INTEGER(".s32", 32), FROM_INTEGER(".u32", 32);
    CLAMP_TO_8(".s32", 32), CLAMP_TO_16(".s32", 32), CLAMP(".u32.s32", 32, 32);
    CLAMP_TO_8(".u32", 32), CLAMP_TO_16(".u32", 32), CLAMP(".s32.u32", 32, 32);
    CLAMP(".u64.s32", 64, 32), SAT("cvt", WIDER, ".s32", 32);
    IN_REGISTERS("cvt.s32.s8", 32, 32), IN_REGISTERS("cvt.u32.u8", 32, 32);
    IN_REGISTERS("cvt.s32.s16", 32, 32), IN_REGISTERS("cvt.rn.f32.s8", 32, 32);
    IN_REGISTERS("cvt.rn.f32.u16", 32, 32), FORM("cvt.rn.ftz", ".f32.s32", 32, 32);
}

__global__ void from_64(Case t) {
    FROM_INTEGER(".s64", 64), FROM_INTEGER(".u64", 64);
    CLAMP_TO_8(".s64", 64), CLAMP_TO_16(".s64", 64), CLAMP_TO_32(".s64", 64);
    CLAMP_TO_8(".u64", 64), CLAMP_TO_16(".u64", 64), CLAMP_TO_32(".u64", 64);
    CLAMP(".u64.s64", 64, 64), CLAMP(".s64.u64", 64, 64), WIDER("cvt", ".u64", 64);
    IN_REGISTERS("cvt.s32.u64", 64, 64), IN_REGISTERS("cvt.u32.s64", 64, 64);
    IN_REGISTERS("cvt.s64.s8", 64, 64), IN_REGISTERS("cvt.s64.s16", 64, 64);
    IN_REGISTERS("cvt.s64.s32", 64, 64), IN_REGISTERS("cvt.u64.u32", 64, 64);
}

#define WHOLE(head, next, ...)                                                                     \
    next(head ".rni", __VA_ARGS__), next(head ".rzi", __VA_ARGS__),                                \
        next(head ".rmi", __VA_ARGS__), next(head ".rpi", __VA_ARGS__)
#define FINITE(head, next, ...) next(head, __VA_ARGS__), next(head ".satfinite", __VA_ARGS__)
#define RN_AND_RZ(head, next, ...) next(head ".rn", __VA_ARGS__), next(head ".rz", __VA_ARGS__)
// The forms of .rn and .rz without .relu and .satfinite are among the ROUNDED ones.
#define CLIPPED(head, next, ...)                                                                   \
    next(head ".satfinite", __VA_ARGS__), FINITE(head ".relu", next, __VA_ARGS__)

__global__ void from_f16(Case t) {
    WHOLE("cvt", TO_INTEGERS, ".f16", 16), WHOLE("cvt", SAT, FORM, ".f16.f16", 16, 16);
    SAT("cvt", FORM, ".f16.f16", 16, 16), FTZ("cvt", SAT, FORM, ".f32.f16", 32, 16);
    SAT("cvt", FORM, ".f64.f16", 64, 16), ROUNDED("cvt", FORM, ".bf16.f16", 16, 16);
}

__global__ void from_bf16(Case t) {
    WHOLE("cvt", BF16_TO_BYTE, ".s8"), WHOLE("cvt", BF16_TO_BYTE, ".u8");
    WHOLE("cvt", TO_16_AND_MORE, ".bf16", 16), WHOLE("cvt", FORM, ".bf16.bf16", 16, 16);
    FTZ("cvt", FORM, ".f32.bf16", 32, 16), FORM("cvt", ".f64.bf16", 64, 16);
    ROUNDED("cvt", FORM, ".f16.bf16", 16, 16);
}

__global__ void from_f32(Case t) {
    WHOLE("cvt", FTZ, TO_INTEGERS, ".f32", 32), TO_INTEGERS("cvt.rzi.sat", ".f32", 32);
    WIDER("cvt.rzi", ".f32", 32), WHOLE("cvt", FTZ, SAT, FORM, ".f32.f32", 32, 32);
    FTZ("cvt", SAT, FORM, ".f32.f32", 32, 32), FTZ("cvt", SAT, FORM, ".f64.f32", 64, 32);
    ROUNDED("cvt", FTZ, SAT, FORM, ".f16.f32", 16, 32);
    ROUNDED("cvt", FTZ, FORM, ".bf16.f32", 16, 32);
    RN_AND_RZ("cvt", CLIPPED, FORM, ".f16.f32", 16, 32);
    RN_AND_RZ("cvt", CLIPPED, FORM, ".bf16.f32", 16, 32);
    FINITE("cvt.rna", FORM, ".tf32.f32", 32, 32), RN_AND_RZ("cvt", RELU, FORM, ".tf32.f32", 32, 32);
}

__global__ void from_f64(Case t) {
    WHOLE("cvt", TO_INTEGERS, ".f64", 64), WHOLE("cvt", SAT, FORM, ".f64.f64", 64, 64);
    SAT("cvt", FORM, ".f64.f64", 64, 64), ROUNDED("cvt", FTZ, SAT, FORM, ".f32.f64", 32, 64);
    ROUNDED("cvt", SAT, FORM, ".f16.f64", 16, 64), ROUNDED("cvt", FORM, ".bf16.f64", 16, 64);
}

#define FORMATS_F8(head, source, ...)                                                              \
    FORM(head, ".e4m3x2" source, __VA_ARGS__), FORM(head, ".e5m2x2" source, __VA_ARGS__)

__global__ void from_two_f32(Case t) {
    RN_AND_RZ("cvt", RELU, FINITE, FORM, ".f16x2.f32", 32, 32, 32);
    RN_AND_RZ("cvt", RELU, FINITE, FORM, ".bf16x2.f32", 32, 32, 32);
    RELU("cvt.rn.satfinite", FORMATS_F8, ".f32", 16, 32, 32);
}

__global__ void from_f16x2(Case t) {
    RELU("cvt.rn.satfinite", FORMATS_F8, ".f16x2", 16, 32);
}

__global__ void from_f8x2(Case t) {
    RELU("cvt.rn", FORM, ".f16x2.e4m3x2", 32, 16), RELU("cvt.rn", FORM, ".f16x2.e5m2x2", 32, 16);
}

#define PACK(bits)                                                                                 \
    FORM("cvt.pack.sat.s" #bits, ".s32.b32", 32, 32, 32, 32),                                      \
        FORM("cvt.pack.sat.u" #bits, ".s32.b32", 32, 32, 32, 32)

__global__ void packs(Case t) {
    FORM("cvt.pack.sat.s16", ".s32", 32, 32, 32), FORM("cvt.pack.sat.u16", ".s32", 32, 32, 32);
    PACK(8), PACK(4), PACK(2);
}

// Adds the neighbours of each power of two, which are the limits of the integer types, and of the
// ties in each float type, with both signs.
Type with_integer_limits(Type type) {
    Values centres = {65504, 65520};
    for (int power : {1, 2, 3, 4, 7, 8, 11, 12, 15, 16, 24, 25, 30, 31, 32, 53, 54, 62, 63}) {
        if (power >= type.width) break;
        centres.push_back(1ull << power);
        for (int precision : {8, 11, 24, 53})
            for (Bits64 odd : {1, 3})
                if (power >= precision)
                    centres.push_back((1ull << power) + (odd << (power - precision)));
    }
    for (Bits64 centre : centres)
        for (Bits64 value : {centre - 1, centre, centre + 1, 1 - centre, -centre, ~centre})
            type.specials.push_back(value & ones(type.width));
    return type;
}

// The positive float of this type at or below `value`, or its infinity if `value` is out of range.
Bits64 truncated(double value, const Type &type) {
    Bits64 bits = same_bits<Bits64>(value), significand = (bits & ones(52)) | 1ull << 52;
    int bias = ones(type.width - type.fraction - 2), exponent = (int)(bits >> 52) - 1023 + bias;
    int shift = 52 - type.fraction + (exponent < 1 ? 1 - exponent : 0);
    if (exponent > 2 * bias) return (Bits64)(2 * bias + 1) << type.fraction;
    if (exponent < 1) return shift < 64 ? significand >> shift : 0;
    return ((Bits64)(exponent - 1) << type.fraction) + (significand >> shift);
}

Type with_float_limits(Type type) {
    // clang-format off
    const double centres[] = {
        0.5, 1, 1.5, 2.5, 3.5, 0x1p23, 0x1p52,                             // to a whole number
        127, 127.5, 128, 128.5, 129, 255, 255.5, 256,                      // the ends of integers
        32767, 32767.5, 32768, 32768.5, 32769, 65535, 65535.5, 65536,
        0x1p31 - 1, 0x1p31 - 0.5, 0x1p31, 0x1p31 + 0.5, 0x1p31 + 1, 0x1p32 - 1, 0x1p32 - 0.5,
        0x1p32, 0x1p63, 0x1p64,
        0x1.1p0, 0x1.3p0, 448, 464, 480, 0x1p-6, 0x1.ep-7, 0x1p-9, 0x1p-10, 0x3p-10,       // e4m3
        0x1.2p0, 0x1.6p0, 57344, 61440, 0x1.cp-15, 0x1p-16, 0x1p-17, 0x3p-17,              // e5m2
        0x1.002p0, 0x1.006p0, 65504, 65520, 0x1p-14, 0x1.ffcp-15, 0x1p-24, 0x1p-25, 0x3p-25, // f16
        0x1.01p0, 0x1.03p0, 0x1.fep127, 0x1.ffp127, 0x1.fep-127, 0x1p-133, 0x1p-134,       // bf16
        0x3p-134, 0x1.ffcp127, 0x1.ffep127, 0x1p-137, 0x3p-137,                            // tf32
        0x1.000001p0, 0x1.000003p0, 0x1.fffffep127, 0x1.ffffffp127, 0x1p128, 0x1p-126,     // f32
        0x1.fffffep-127, 0x1.ffffffp-127, 0x1p-149, 0x1p-150, 0x3p-150};
    // clang-format on
    for (double centre : centres) {
        Bits64 bits = truncated(centre, type), minus = 1ull << (type.width - 1);
        if (bits == 0) continue;
        for (Bits64 value : {bits - 1, bits, bits + 1})
            for (Bits64 sign : {0ull, minus}) type.specials.push_back(sign | value);
    }
    return type;
}

// A pack converts its two operands apart, so each needs every limit but not in every combination.
Cases with_mirrored_operand(Cases cases) {
    size_t count = cases.rows.size();
    for (size_t i = 0; i < count; i++) cases.rows[i].push_back(cases.rows[count - 1 - i][0]);
    return cases;
}

void run_forms() {
    Type every_byte = {8};
    for (int byte = 0; byte < 256; byte++) every_byte.specials.push_back(byte);

    run(from_8_and_16, crossed({with_integer_limits(I16)}));
    run(from_32, crossed({with_integer_limits(I32)}));
    run(from_64, crossed({with_integer_limits(I64)}));
    run(from_f16, crossed({with_float_limits(F16)}));
    run(from_bf16, crossed({with_float_limits(BF16)}));
    run(from_f32, crossed({with_float_limits(F32)}));
    run(from_f64, crossed({with_float_limits(F64)}));
    run(from_two_f32, with_mirrored_operand(crossed({with_float_limits(F32)})));
    run(from_f16x2, crossed({packed(with_float_limits(F16), 2)}));
    run(from_f8x2, crossed({packed(every_byte, 2)}));

    Cases words = with_mirrored_operand(crossed({with_integer_limits(I32)}));
    Xorshift random;
    for (Values &row : words.rows) row.push_back((Bits32)random());
    run(packs, words);
}
