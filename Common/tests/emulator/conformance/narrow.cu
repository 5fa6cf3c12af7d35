// Arithmetic and comparisons on the 16-bit floats f16 and bf16, alone and in pairs.
#include "instructions.h"

// Below, `n` is the width of the register: 16 for one number and 32 for a pair.
#define MAYBE_RN(head, next, ...) next(head, __VA_ARGS__), next(head ".rn", __VA_ARGS__)
#define OPERATIONS(next, ...)                                                                      \
    MAYBE_RN("add", next, __VA_ARGS__), MAYBE_RN("sub", next, __VA_ARGS__),                        \
        MAYBE_RN("mul", next, __VA_ARGS__)

#define UNARY_F16(type, n) FTZ("neg", FORM, type, n, n), FTZ("abs", FORM, type, n, n)
#define UNARY_BF16(type, n) FORM("neg", type, n, n), FORM("abs", type, n, n)

__global__ void unary_f16(Case t) {
    UNARY_F16(".f16", 16);
}

__global__ void unary_f16x2(Case t) {
    UNARY_F16(".f16x2", 32);
}

__global__ void unary_bf16(Case t) {
    UNARY_BF16(".bf16", 16);
}

__global__ void unary_bf16x2(Case t) {
    UNARY_BF16(".bf16x2", 32);
}

#define BINARY_F16(type, n)                                                                        \
    OPERATIONS(FTZ, SAT, FORM, type, n, n, n), FTZ("min", NAN_AND_SIGN, FORM, type, n, n, n),      \
        FTZ("max", NAN_AND_SIGN, FORM, type, n, n, n)
#define BINARY_BF16(type, n)                                                                       \
    OPERATIONS(FORM, type, n, n, n), NAN_AND_SIGN("min", FORM, type, n, n, n),                     \
        NAN_AND_SIGN("max", FORM, type, n, n, n)
// One ordered and one unordered comparison are enough to show how a type spells true and false.
#define SET(types, ...) FORM("set.lt", types, __VA_ARGS__), FORM("set.geu", types, __VA_ARGS__)

__global__ void binary_f16(Case t) {
    BINARY_F16(".f16", 16);
    COMPARED("setp", FTZ, PREDICATE, ".f16", 16, 16);
    COMPARED("set", FTZ, FORM, ".f16.f16", 16, 16, 16);
    SET(".u16.f16", 16, 16, 16), SET(".s16.f16", 16, 16, 16), SET(".bf16.f16", 16, 16, 16);
    SET(".u32.f16", 32, 16, 16), SET(".s32.f16", 32, 16, 16);
}

__global__ void binary_f16x2(Case t) {
    BINARY_F16(".f16x2", 32);
    COMPARED("setp", FTZ, PREDICATES, ".f16x2", 32, 32);
    COMPARED("set", FTZ, FORM, ".f16x2.f16x2", 32, 32, 32);
    COMPARED("set", FORM, ".u32.f16x2", 32, 32, 32);
    SET(".s32.f16x2", 32, 32, 32), SET(".ftz.u32.f16x2", 32, 32, 32);
}

__global__ void binary_bf16(Case t) {
    BINARY_BF16(".bf16", 16);
    COMPARED("setp", PREDICATE, ".bf16", 16, 16);
    COMPARED("set", FORM, ".u32.bf16", 32, 16, 16);
    SET(".u16.bf16", 16, 16, 16), SET(".s16.bf16", 16, 16, 16), SET(".s32.bf16", 32, 16, 16);
}

__global__ void binary_bf16x2(Case t) {
    BINARY_BF16(".bf16x2", 32);
    COMPARED("setp", PREDICATES, ".bf16x2", 32, 32);
    COMPARED("set", FORM, ".bf16x2.bf16x2", 32, 32, 32);
    COMPARED("set", FORM, ".u32.bf16x2", 32, 32, 32);
    SET(".s32.bf16x2", 32, 32, 32);
}

__global__ void set_from_32_bits(Case t) {
    SET(".f16.f32", 16, 32, 32), SET(".bf16.f32", 16, 32, 32), SET(".ftz.f16.f32", 16, 32, 32);
    FORM("set.lt", ".f16.s32", 16, 32, 32), FORM("set.lt", ".bf16.u32", 16, 32, 32);
}

// The third operand is the predicate that joins the comparison.
#define JOINED(name, text, width, n) SEQUENCE(name, "setp.ne.u32 r, %3, 0; " text, width, n, n, 32)
#define JOINED_SET(form, n) JOINED(form " d,a,b,!c", form " %0, %1, %2, !r;", n, n)
#define JOINED_SETP(form) JOINED(form " p,a,b,c", form " p, %1, %2, r;" READ_P, 32, 16)
#define JOINED_SETP2(form) JOINED(form " p|q,a,b,c", form " p|q, %1, %2, r;" READ_P_AND_Q, 32, 32)

__global__ void joined(Case t) {
    JOINED_SETP("setp.lt.and.f16"), JOINED_SETP("setp.gtu.or.ftz.f16");
    JOINED_SETP("setp.le.xor.bf16"), JOINED_SET("set.lt.or.f16.f16", 16);
}

__global__ void joined_pairs(Case t) {
    JOINED_SETP2("setp.lt.and.f16x2"), JOINED_SETP2("setp.gtu.or.ftz.f16x2");
    JOINED_SETP2("setp.le.xor.bf16x2"), JOINED_SET("set.lt.and.f16x2.f16x2", 32);
    JOINED_SET("set.neu.xor.u32.bf16x2", 32);
}

// Without .rn, ptxas may fuse the two.
#define PRODUCT_THEN(operation, type, n)                                                           \
    SEQUENCE("mul" type " x,a,b; " operation " d,x,c",                                             \
             ".reg .b" #n " x; mul" type " x, %1, %2; " operation type " %0, x, %3;", n, n, n, n)
#define TERNARY_BF16(type, n)                                                                      \
    RELU("fma.rn", FORM, type, n, n, n, n), PRODUCT_THEN("add", type, n),                          \
        PRODUCT_THEN("sub", type, n)
#define TERNARY_F16(type, n)                                                                       \
    TERNARY_BF16(type, n), RELU("fma.rn.ftz", FORM, type, n, n, n, n),                             \
        FTZ("fma.rn", FORM, ".sat" type, n, n, n, n)

__global__ void ternary_f16(Case t) {
    TERNARY_F16(".f16", 16);
}

__global__ void ternary_f16x2(Case t) {
    TERNARY_F16(".f16x2", 32);
}

__global__ void ternary_bf16(Case t) {
    TERNARY_BF16(".bf16", 16);
}

__global__ void ternary_bf16x2(Case t) {
    TERNARY_BF16(".bf16x2", 32);
}

__global__ void curves_f16(Case t) {
    FORM("ex2.approx", ".f16", 16, 16), FORM("tanh.approx", ".f16", 16, 16);
}

__global__ void curves_f16x2(Case t) {
    FORM("ex2.approx", ".f16x2", 32, 32), FORM("tanh.approx", ".f16x2", 32, 32);
}

__global__ void curves_bf16(Case t) {
    FORM("ex2.approx.ftz", ".bf16", 16, 16), FORM("tanh.approx", ".bf16", 16, 16);
}

__global__ void curves_bf16x2(Case t) {
    FORM("ex2.approx.ftz", ".bf16x2", 32, 32), FORM("tanh.approx", ".bf16x2", 32, 32);
}

void show_every_value(void (*kernel)(Case)) {
    for (Bits64 first = 0; first < 0x10000; first += MOST_CASES) {
        Cases cases{{}, 128};
        for (int i = 0; i < MOST_CASES; i++) cases.rows.push_back({first + i});
        show(kernel, cases);
    }
}

void run_forms() {
    const Type F16X2 = packed(F16, 2), BF16X2 = packed(BF16, 2);

    run(unary_f16, crossed({F16}));
    run(unary_f16x2, crossed({F16X2}));
    run(unary_bf16, crossed({BF16}));
    run(unary_bf16x2, crossed({BF16X2}));
    run(binary_f16, crossed({F16, F16}));
    run(binary_f16x2, crossed({F16X2, F16X2}));
    run(binary_bf16, crossed({BF16, BF16}));
    run(binary_bf16x2, crossed({BF16X2, BF16X2}));
    run(set_from_32_bits, crossed({F32, F32}));
    run(joined, crossed({F16, F16, FLAG}));
    run(joined_pairs, crossed({F16X2, F16X2, FLAG}));
    run(ternary_f16, crossed({F16, F16, F16}));
    run(ternary_f16x2, crossed({F16X2, F16X2, F16X2}));
    run(ternary_bf16, crossed({BF16, BF16, BF16}));
    run(ternary_bf16x2, crossed({BF16X2, BF16X2, BF16X2}));

    run(curves_f16, crossed({extremes(F16)}));
    run(curves_f16x2, crossed({extremes(F16X2)}));
    run(curves_bf16, crossed({extremes(BF16)}));
    run(curves_bf16x2, crossed({extremes(BF16X2)}));
    show_every_value(curves_f16);
    show_every_value(curves_bf16);
    show(curves_f16x2, crossed({F16X2}));
    show(curves_bf16x2, crossed({BF16X2}));
}
