// Comparisons, selections, logic on predicates, guards, and mov between vectors and scalars.
#include "instructions.h"

#define UNSIGNED_ONLY(head, next, ...)                                                             \
    next(head ".lo", __VA_ARGS__), next(head ".ls", __VA_ARGS__), next(head ".hi", __VA_ARGS__),   \
        next(head ".hs", __VA_ARGS__)
#define SET(head, type, n)                                                                         \
    FORM(head, ".u32" type, 32, n, n), FORM(head, ".s32" type, 32, n, n),                          \
        FORM(head, ".f32" type, 32, n, n)

// The third operand is the predicate c that joins the comparison.
#define WITH_C(name, text, n) SEQUENCE(name, "setp.ne.u32 r, %3, 0; " text, 32, n, n, 32)
#define JOINS(head, next, ...)                                                                     \
    next(head ".and", __VA_ARGS__), next(head ".or", __VA_ARGS__), next(head ".xor", __VA_ARGS__)
#define JOINED_SETP(head, type, n)                                                                 \
    WITH_C(head type " p|q,a,b,c", head type " p|q, %1, %2, r;" READ_P_AND_Q, n),                  \
        WITH_C(head type " p|q,a,b,!c", head type " p|q, %1, %2, !r;" READ_P_AND_Q, n),            \
        WITH_C(head type " p,a,b,c", head type " p, %1, %2, r;" READ_P, n)
#define JOINED_SET(head, type, n)                                                                  \
    WITH_C(head ".u32" type " d,a,b,c", head ".u32" type " %0, %1, %2, r;", n),                    \
        WITH_C(head ".f32" type " d,a,b,!c", head ".f32" type " %0, %1, %2, !r;", n)
#define JOINED(comparison, type, n)                                                                \
    JOINS("setp" comparison, JOINED_SETP, type, n), JOINS("set" comparison, JOINED_SET, type, n),  \
        PREDICATES("setp" comparison, type, n, n)
#define SELECT(type, n)                                                                            \
    SEQUENCE("selp" type, "setp.ne.u32 p, %3, 0; selp" type " %0, %1, %2, p;", n, n, n, 32)

#define INTEGERS(n)                                                                                \
    ORDERED("setp", PREDICATE, ".s" #n, n, n), ORDERED("setp", PREDICATE, ".u" #n, n, n),          \
        UNSIGNED_ONLY("setp", PREDICATE, ".u" #n, n, n), PREDICATE("setp.eq", ".b" #n, n, n),      \
        PREDICATE("setp.ne", ".b" #n, n, n), ORDERED("set", FORM, ".u32.s" #n, 32, n, n),          \
        SET("set.lt", ".u" #n, n), SET("set.hs", ".u" #n, n), SET("set.ne", ".b" #n, n),           \
        JOINED(".lt", ".s" #n, n), SELECT(".b" #n, n), SELECT(".s" #n, n), SELECT(".u" #n, n)

__global__ void integers16(Case t) {
    INTEGERS(16);
}

__global__ void integers32(Case t) {
    INTEGERS(32);
    WITH_C("setp.gt.s32 _|q", "setp.gt.s32 _|p, %1, %2;" READ_P, 32);
    WITH_C("setp.gt.xor.s32 c|q,a,b,c",
           "setp.gt.xor.s32 r|q, %1, %2, r; mov.pred p, r;" READ_P_AND_Q, 32);
}

__global__ void integers64(Case t) {
    INTEGERS(64);
}

__global__ void floats32(Case t) {
    COMPARED("setp", FTZ, PREDICATE, ".f32", 32, 32), COMPARED("set", SET, ".f32", 32);
    COMPARED("set", FORM, ".ftz.f32.f32", 32, 32, 32);
    JOINED(".lt", ".f32", 32), JOINS("setp.geu", JOINED_SETP, ".ftz.f32", 32), SELECT(".f32", 32);
}

__global__ void floats64(Case t) {
    COMPARED("setp", PREDICATE, ".f64", 64, 64), COMPARED("set", FORM, ".u32.f64", 32, 64, 64);
    FORM("set.le", ".f32.f64", 32, 64, 64), FORM("set.neu", ".s32.f64", 32, 64, 64);
    JOINED(".gtu", ".f64", 64), SELECT(".f64", 64);
}

// The third operand decides by its sign, read as a float or as an integer.
#define BY_SIGN(type, n)                                                                           \
    FORM("slct", type ".s32", n, n, n, 32), FTZ("slct", FORM, type ".f32", n, n, n, 32)

__global__ void selections(Case t) {
    BY_SIGN(".b16", 16), BY_SIGN(".s16", 16), BY_SIGN(".u32", 32), BY_SIGN(".f32", 32);
    BY_SIGN(".s64", 64), BY_SIGN(".f64", 64);
}

// The first three operands become p, q and r, and the fourth is a number, %4.
#define GIVEN_PREDICATES(name, text)                                                               \
    SEQUENCE(name, "setp.ne.u32 p, %1, 0; setp.ne.u32 q, %2, 0; setp.ne.u32 r, %3, 0; " text, 32,  \
             32, 32, 32, 32)
#define LOGIC(text) GIVEN_PREDICATES(text, text ";" READ_P_AND_Q)
#define GUARDED(name, text) GIVEN_PREDICATES(name, "mov.b32 %0, 7; " text)

__global__ void predicates(Case t) {
    LOGIC("and.pred p,q,r"), LOGIC("or.pred p,q,r"), LOGIC("xor.pred p,q,r");
    LOGIC("not.pred p,r"), LOGIC("mov.pred p,r"), LOGIC("and.pred p,!q,r");
    LOGIC("or.pred p,q,!r"), LOGIC("mov.pred p,0"), LOGIC("mov.pred p,1");
    LOGIC("mov.pred p,-1"), LOGIC("xor.pred p,r,-1"), LOGIC("@q not.pred p,p");
    LOGIC("@!q or.pred p,p,r"), LOGIC("@p not.pred p,r");
    GUARDED("@p add.u32", "@p add.u32 %0, %0, %4;");
    GUARDED("@!p mul.lo.u32", "@!p mul.lo.u32 %0, %0, %4;");
    GUARDED("@p div.u32", "@p div.u32 %0, %4, %0;");
    GUARDED("@p cvt.rn.f32.u32", "@p cvt.rn.f32.u32 %0, %4;");
    GUARDED("@p selp.b32 d,a,-1,!q", "@p selp.b32 %0, %4, -1, !q;");
    GUARDED("@r setp.lt.s32 p|q", "@r setp.lt.s32 p|q, %4, 0;" READ_P_AND_Q);
    GUARDED("@p add.cc.u32",
            "add.cc.u32 %0, %2, -1; @p add.cc.u32 %0, %4, %4; addc.u32 %0, %0, 0;");
    GUARDED("@p bra", "@p bra over; @!q bra out; add.u32 %0, %0, %4; over: not.b32 %0, %0; out:");
}

#define PARTS(n, text) ".reg .b" #n " w, x, y, z; " text
// An unpacking is observed by packing the parts again in another order.
#define UNPACK(whole, part, parts, shuffled)                                                       \
    SEQUENCE("mov.b" #whole " " parts ",a; d=" shuffled,                                           \
             PARTS(part, "mov.b" #whole " " parts ", %1; mov.b" #whole " %0, " shuffled ";"),      \
             whole, whole)

__global__ void moves(Case t) {
    SEQUENCE("mov.b32 d,{a,b}", "mov.b32 %0, {%1, %2};", 32, 16, 16);
    SEQUENCE("mov.b64 d,{a,b}", "mov.b64 %0, {%1, %2};", 64, 32, 32);
    SEQUENCE("mov.b64 d,{a,b,c,d}", "mov.b64 %0, {%1, %2, %3, %4};", 64, 16, 16, 16, 16);
    SEQUENCE("mov.b32 d,{0,a}", "mov.b32 %0, {0, %1};", 32, 16);
    SEQUENCE("mov.b64 d,{a,-2}", "mov.b64 %0, {%1, -2};", 64, 32);
    SEQUENCE("mov.b32 {d,_},a", "mov.b32 {%0, _}, %1;", 16, 32);
    SEQUENCE("mov.b32 {_,d},a", "mov.b32 {_, %0}, %1;", 16, 32);
    SEQUENCE("mov.b64 {d,_},a", "mov.b64 {%0, _}, %1;", 32, 64);
    SEQUENCE("mov.b64 {_,d},a", "mov.b64 {_, %0}, %1;", 32, 64);
    SEQUENCE("mov.b64 {_,_,d,_},a", "mov.b64 {_, _, %0, _}, %1;", 16, 64);
    UNPACK(16, 8, "{x,y}", "{y,x}"), UNPACK(32, 16, "{x,y}", "{y,x}");
    UNPACK(64, 32, "{x,y}", "{y,x}"), UNPACK(32, 8, "{w,x,y,z}", "{x,z,w,y}");
    UNPACK(64, 16, "{w,x,y,z}", "{x,z,w,y}");
}

void run_forms() {
    const Type any32 = {32}, any64 = {64};
    run(integers16, crossed({I16, I16, FLAG}));
    run(integers32, crossed({I32, I32, FLAG}));
    run(integers64, crossed({I64, I64, FLAG}));
    run(floats32, crossed({F32, F32, FLAG}));
    run(floats64, crossed({F64, F64, FLAG}));
    run(selections, crossed({any64, any64, F32}));
    run(predicates, crossed({FLAG, FLAG, FLAG, any32}));
    run(moves, crossed({any64, any64, any64, any64}));
}
