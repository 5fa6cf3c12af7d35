// Integer arithmetic, logic and bit fields at 16, 32 and 64 bits, and CUDA's SIMD intrinsics.
#include "instructions.h"

#define UNARY(n)                                                                                   \
    FORM("abs.s", #n, n, n), FORM("neg.s", #n, n, n), FORM("not.b", #n, n, n),                     \
        FORM("cnot.b", #n, n, n)
#define BIT_COUNTS(n)                                                                              \
    FORM("popc.b", #n, 32, n), FORM("clz.b", #n, 32, n), FORM("brev.b", #n, n, n),                 \
        SIGNS("bfind", n, 32, n), SIGNS("bfind.shiftamt", n, 32, n)
#define IMMEDIATE(form, value, n) SEQUENCE(form " a," value, form " %0, %1, " value ";", n, n)

__global__ void unary16(Case t) {
    UNARY(16);
    IMMEDIATE("add.s16", "-3", 16), IMMEDIATE("shr.s16", "15", 16);
}

__global__ void unary32(Case t) {
    UNARY(32), BIT_COUNTS(32);
    IMMEDIATE("add.s32", "-3", 32), IMMEDIATE("and.b32", "0xF0F0F0F0U", 32);
    IMMEDIATE("div.s32", "-7", 32), IMMEDIATE("xor.b32", "0b101", 32);
    IMMEDIATE("rem.u32", "017", 32), IMMEDIATE("shl.b32", "32", 32);
}

__global__ void unary64(Case t) {
    UNARY(64), BIT_COUNTS(64);
    IMMEDIATE("add.s64", "-3", 64), IMMEDIATE("min.s64", "-9223372036854775807", 64);
    IMMEDIATE("mul.hi.u64", "0xCCCCCCCCCCCCCCCD", 64);
}

#define BINARY(n)                                                                                  \
    SIGNS("add", n, n, n, n), SIGNS("sub", n, n, n, n), SIGNS("mul.lo", n, n, n, n),               \
        SIGNS("mul.hi", n, n, n, n), SIGNS("div", n, n, n, n), SIGNS("rem", n, n, n, n),           \
        SIGNS("min", n, n, n, n), SIGNS("max", n, n, n, n), FORM("and.b", #n, n, n, n),            \
        FORM("or.b", #n, n, n, n), FORM("xor.b", #n, n, n, n)

__global__ void binary16(Case t) {
    BINARY(16), SIGNS("mul.wide", 16, 32, 16, 16);
}

__global__ void binary32(Case t) {
    BINARY(32), SIGNS("mul.wide", 32, 64, 32, 32);
    FORM("add.sat", ".s32", 32, 32, 32), FORM("sub.sat", ".s32", 32, 32, 32);
    FORM("min.relu", ".s32", 32, 32, 32), FORM("max.relu", ".s32", 32, 32, 32);
    SIGNS("mul24.lo", 32, 32, 32, 32), SIGNS("mul24.hi", 32, 32, 32, 32);
}

__global__ void binary64(Case t) {
    BINARY(64);
}

#define TERNARY(n)                                                                                 \
    SIGNS("mad.lo", n, n, n, n, n), SIGNS("mad.hi", n, n, n, n, n), SIGNS("sad", n, n, n, n, n)
#define LOP3(table)                                                                                \
    SEQUENCE("lop3.b32 lut=" table, "lop3.b32 %0, %1, %2, %3, " table ";", 32, 32, 32, 32)

__global__ void ternary16(Case t) {
    TERNARY(16);
}

__global__ void ternary32(Case t) {
    TERNARY(32), SIGNS("mad24.lo", 32, 32, 32, 32, 32), SIGNS("mad24.hi", 32, 32, 32, 32, 32);
    FORM("mad.hi.sat", ".s32", 32, 32, 32, 32), FORM("mad24.hi.sat", ".s32", 32, 32, 32, 32);
    SIGNS("dp4a.s32", 32, 32, 32, 32, 32), SIGNS("dp4a.u32", 32, 32, 32, 32, 32);
    SIGNS("dp2a.lo.s32", 32, 32, 32, 32, 32), SIGNS("dp2a.lo.u32", 32, 32, 32, 32, 32);
    SIGNS("dp2a.hi.s32", 32, 32, 32, 32, 32), SIGNS("dp2a.hi.u32", 32, 32, 32, 32, 32);
    LOP3("0x00"), LOP3("0x01"), LOP3("0x1a"), LOP3("0x80"), LOP3("0x96"), LOP3("0xca");
    LOP3("0xe8"), LOP3("0xff");
}

__global__ void ternary64(Case t) {
    TERNARY(64);
}

__global__ void wide16(Case t) {
    SIGNS("mad.wide", 16, 32, 16, 16, 32);
}

__global__ void wide32(Case t) {
    SIGNS("mad.wide", 32, 64, 32, 32, 64);
}

// The fourth operand goes into the flag, and the second result is the flag afterwards: 0 or 1 as a
// carry, 0 or all ones as a borrow.
#define CARRY_IN(n) "add.cc.u" #n " %0, %5, -1; "
#define BORROW_IN(n) "sub.cc.u" #n " %0, 0, %5; "
#define LINK(form, sources, flag_in, reader, n)                                                    \
    PAIR(form, flag_in(n) form " %0, " sources "; " reader #n " %1, 0, 0;", n, INPUTS(n, n, n, n))
#define ADD_LINK(form, n) LINK(form, "%2, %3", CARRY_IN, "addc.u", n)
#define SUB_LINK(form, n) LINK(form, "%2, %3", BORROW_IN, "subc.u", n)
#define MAD_LINK(form, n) LINK(form, "%2, %3, %4", CARRY_IN, "addc.u", n)
#define CHAINS(type, n)                                                                            \
    ADD_LINK("add.cc" type, n), ADD_LINK("addc" type, n), ADD_LINK("addc.cc" type, n),             \
        SUB_LINK("sub.cc" type, n), SUB_LINK("subc" type, n), SUB_LINK("subc.cc" type, n),         \
        MAD_LINK("mad.lo.cc" type, n), MAD_LINK("mad.hi.cc" type, n), MAD_LINK("madc.lo" type, n), \
        MAD_LINK("madc.hi" type, n), MAD_LINK("madc.lo.cc" type, n),                               \
        MAD_LINK("madc.hi.cc" type, n)

__global__ void chains32(Case t) {
    CHAINS(".u32", 32), CHAINS(".s32", 32);
}

__global__ void chains64(Case t) {
    CHAINS(".u64", 64), CHAINS(".s64", 64);
}

#define SHIFTS(n)                                                                                  \
    FORM("shl.b", #n, n, n, 32), FORM("shr.b", #n, n, n, 32), SIGNS("shr", n, n, n, 32)
#define LIMITED(head, next, ...) next(head ".wrap", __VA_ARGS__), next(head ".clamp", __VA_ARGS__)

__global__ void shifts16(Case t) {
    SHIFTS(16);
}

__global__ void shifts32(Case t) {
    SHIFTS(32), LIMITED("szext", SIGNS, 32, 32, 32, 32);
}

__global__ void shifts64(Case t) {
    SHIFTS(64);
}

__global__ void funnels(Case t) {
    LIMITED("shf.l", FORM, ".b32", 32, 32, 32, 32), LIMITED("shf.r", FORM, ".b32", 32, 32, 32, 32);
}

__global__ void masks(Case t) {
    LIMITED("bmsk", FORM, ".b32", 32, 32, 32);
}

// The operands are the value, the position, the length, and what bfi inserts the value into.
#define FIELDS(n)                                                                                  \
    SIGNS("bfe", n, n, n, 32, 32),                                                                 \
        SEQUENCE("bfi.b" #n, "bfi.b" #n " %0, %1, %4, %2, %3;", n, n, 32, 32, n)

__global__ void fields32(Case t) {
    FIELDS(32);
}

__global__ void fields64(Case t) {
    FIELDS(64);
}

__global__ void nth_set_bit(Case t) {
    FORM("fns", ".b32", 32, 32, 32, 32);
}

#define PERMUTE(mode) FORM("prmt.b32", mode, 32, 32, 32, 32)

__global__ void permutations(Case t) {
    PERMUTE(""), PERMUTE(".f4e"), PERMUTE(".b4e"), PERMUTE(".rc8"), PERMUTE(".ecl");
    PERMUTE(".ecr"), PERMUTE(".rc16");
}

#define CALL1(function) t.record(#function, (Bits32)function(t[0]))
#define CALL2(function) t.record(#function, (Bits32)function(t[0], t[1]))
#define CALL3(function) t.record(#function, (Bits32)function(t[0], t[1], t[2]))
#define SIGNED_AND_NOT(stem, n) CALL2(stem##s##n), CALL2(stem##u##n)
#define RELATIONS(stem, n)                                                                         \
    CALL2(stem##eq##n), CALL2(stem##ne##n), SIGNED_AND_NOT(stem##lt, n),                           \
        SIGNED_AND_NOT(stem##le, n), SIGNED_AND_NOT(stem##gt, n), SIGNED_AND_NOT(stem##ge, n)
#define SIMD(n)                                                                                    \
    CALL1(__vabs##n), CALL1(__vabsss##n), CALL1(__vneg##n), CALL1(__vnegss##n), CALL2(__vadd##n),  \
        CALL2(__vaddss##n), CALL2(__vaddus##n), CALL2(__vsub##n), CALL2(__vsubss##n),              \
        CALL2(__vsubus##n), CALL2(__vhaddu##n), SIGNED_AND_NOT(__vavg, n),                         \
        SIGNED_AND_NOT(__vabsdiff, n), SIGNED_AND_NOT(__vsad, n), SIGNED_AND_NOT(__vmin, n),       \
        SIGNED_AND_NOT(__vmax, n), RELATIONS(__vcmp, n), RELATIONS(__vset, n)

__global__ void bytes(Case t) {
    SIMD(4);
}

__global__ void halfwords(Case t) {
    SIMD(2), SIGNS("add", 16x2, 32, 32, 32);
    SIGNS("min", 16x2, 32, 32, 32), FORM("min.relu", ".s16x2", 32, 32, 32);
    SIGNS("max", 16x2, 32, 32, 32), FORM("max.relu", ".s16x2", 32, 32, 32);
}

// ptxas merges each of these into one instruction.
__global__ void three_way(Case t) {
    CALL3(__vimax3_s32), CALL3(__vimin3_u32), CALL3(__vimax3_s16x2_relu), CALL3(__vimin3_u16x2);
    CALL3(__viaddmax_s32), CALL3(__viaddmin_s32_relu), CALL3(__viaddmax_s16x2);
}

void run_forms() {
    Type count = {6, 0, {0, 1, 31, 32, 33, 63, 64, 255, 256, 8, 15, 16, 17, 65, 257, 0x10001}};
    count.specials.push_back(0x80000000);
    count.specials.push_back(0xffffffff);
    const Type any32 = {32}, any64 = {64}, halves = packed(I16, 2);
    // The manual leaves fns undefined for a base above 31.
    const Type base = {5, 0, {0, 1, 15, 31}};
    const Type offset = one_of({0, 1, -1u, 2, -2u, 3, -5u, 9, -16u, 31, 32, -32u, 33});

    run(unary16, crossed({I16}));
    run(unary32, crossed({I32}));
    run(unary64, crossed({I64}));
    run(binary16, crossed({I16, I16}));
    run(binary32, crossed({I32, I32}));
    run(binary64, crossed({I64, I64}));
    run(ternary16, crossed({I16, I16, I16}));
    run(ternary32, crossed({I32, I32, I32}));
    run(ternary64, crossed({I64, I64, I64}));
    run(wide16, crossed({I16, I16, I32}));
    run(wide32, crossed({I32, I32, I64}));
    run(chains32, crossed({I32, I32, I32, one_of({0, 1})}));
    run(chains64, crossed({I64, I64, I64, one_of({0, 1})}));
    run(shifts16, crossed({I16, count}));
    run(shifts32, crossed({I32, count}));
    run(shifts64, crossed({I64, count}));
    run(funnels, crossed({I32, I32, count}));
    run(masks, crossed({count, count}));
    run(fields32, crossed({I32, count, count, any32}));
    run(fields64, crossed({I64, count, count, any64}));
    run(nth_set_bit, crossed({I32, base, offset}));
    run(permutations, crossed({any32, any32, I32}));
    run(bytes, crossed({packed(I8, 4), packed(I8, 4)}));
    run(halfwords, crossed({halves, halves}));
    run(three_way, crossed({halves, halves, halves}));
}
