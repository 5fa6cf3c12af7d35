// Arithmetic on f32 and f64, the approximate instructions, and when a multiply fuses with an add.
#include "instructions.h"

#define CLASSES(type, n)                                                                           \
    PREDICATE("testp.finite", type, n), PREDICATE("testp.infinite", type, n),                      \
        PREDICATE("testp.number", type, n), PREDICATE("testp.notanumber", type, n),                \
        PREDICATE("testp.normal", type, n), PREDICATE("testp.subnormal", type, n)
#define MAYBE_ROUNDED(head, next, ...) next(head, __VA_ARGS__), ROUNDED(head, next, __VA_ARGS__)

__global__ void unary32(Case t) {
    FTZ("abs", FORM, ".f32", 32, 32), FTZ("neg", FORM, ".f32", 32, 32), CLASSES(".f32", 32);
    ROUNDED("rcp", FTZ, FORM, ".f32", 32, 32), ROUNDED("sqrt", FTZ, FORM, ".f32", 32, 32);
    SEQUENCE("add.rn.f32 a,0fBF800000", "add.rn.f32 %0, %1, 0fBF800000;", 32, 32);
    SEQUENCE("mul.rn.f32 a,0.1", "mul.rn.f32 %0, %1, 0.1;", 32, 32);
}

__global__ void unary64(Case t) {
    FORM("abs", ".f64", 64, 64), FORM("neg", ".f64", 64, 64), CLASSES(".f64", 64);
    ROUNDED("rcp", FORM, ".f64", 64, 64), ROUNDED("sqrt", FORM, ".f64", 64, 64);
    SEQUENCE("mul.rn.f64 a,-1.5e-3", "mul.rn.f64 %0, %1, -1.5e-3;", 64, 64);
}

__global__ void binary32(Case t) {
    MAYBE_ROUNDED("add", FTZ, SAT, FORM, ".f32", 32, 32, 32);
    MAYBE_ROUNDED("sub", FTZ, SAT, FORM, ".f32", 32, 32, 32);
    MAYBE_ROUNDED("mul", FTZ, SAT, FORM, ".f32", 32, 32, 32);
    ROUNDED("div", FTZ, FORM, ".f32", 32, 32, 32);
    FTZ("min", NAN_AND_SIGN, FORM, ".f32", 32, 32, 32);
    FTZ("max", NAN_AND_SIGN, FORM, ".f32", 32, 32, 32);
    FORM("copysign", ".f32", 32, 32, 32);
}

__global__ void binary64(Case t) {
    MAYBE_ROUNDED("add", FORM, ".f64", 64, 64, 64);
    MAYBE_ROUNDED("sub", FORM, ".f64", 64, 64, 64);
    MAYBE_ROUNDED("mul", FORM, ".f64", 64, 64, 64);
    ROUNDED("div", FORM, ".f64", 64, 64, 64);
    FORM("min", ".f64", 64, 64, 64), FORM("max", ".f64", 64, 64, 64);
    FORM("copysign", ".f64", 64, 64, 64);
}

__global__ void ternary32(Case t) {
    ROUNDED("fma", FTZ, SAT, FORM, ".f32", 32, 32, 32, 32);
    ROUNDED("mad", FTZ, SAT, FORM, ".f32", 32, 32, 32, 32);
}

__global__ void ternary64(Case t) {
    ROUNDED("fma", FORM, ".f64", 64, 64, 64, 64), ROUNDED("mad", FORM, ".f64", 64, 64, 64, 64);
}

// ---- Approximations ----

__global__ void curves32(Case t) {
    FTZ("ex2.approx", FORM, ".f32", 32, 32), FTZ("rcp.approx", FORM, ".f32", 32, 32);
    FTZ("sin.approx", FORM, ".f32", 32, 32), FTZ("cos.approx", FORM, ".f32", 32, 32);
    FORM("tanh.approx", ".f32", 32, 32);
}

__global__ void roots32(Case t) {
    FTZ("lg2.approx", FORM, ".f32", 32, 32), FTZ("sqrt.approx", FORM, ".f32", 32, 32);
    FTZ("rsqrt.approx", FORM, ".f32", 32, 32);
}

__global__ void quotients32(Case t) {
    FTZ("div.approx", FORM, ".f32", 32, 32, 32), FTZ("div.full", FORM, ".f32", 32, 32, 32);
}

__global__ void curves64(Case t) {
    FORM("rcp.approx.ftz", ".f64", 64, 64);
}

__global__ void roots64(Case t) {
    FTZ("rsqrt.approx", FORM, ".f64", 64, 64);
}

// A root or logarithm of a negative number is fixed too.
Type extremes_and_negatives(const Type &type) {
    Type fixed = extremes(type);
    for (Bits64 value : type.specials)
        if (value >> (type.width - 1)) fixed.specials.push_back(value);
    return fixed;
}

// A quotient is fixed when either of its operands is extreme.
Cases extreme_quotients() {
    Cases cases = random_cases({extremes(F32), finite(F32, 20)}, 2 * BLOCK);
    for (int i = 0; i < BLOCK; i++) cases.rows[i] = {cases.rows[i][1], cases.rows[i][0]};
    for (const Values &row : crossed({extremes(F32), extremes(F32)}).rows)
        cases.rows.push_back(row);
    return cases;
}

// ---- Fusion. The operands are a, b, c, d and a count n from 0 to 3. ----

#define LOAD(operand) same_bits<Real>(t[operand])
#define STORE(name, value) t.record(name, same_bits<Bits64>(value))
#define IN_CPP(name, statements)                                                                   \
    ({                                                                                             \
        [[maybe_unused]] Real a = LOAD(0), b = LOAD(1), c = LOAD(2), d = LOAD(3);                  \
        [[maybe_unused]] int n = t[4];                                                             \
        const char *form = sizeof(Real) == 4 ? "float " name : "double " name;                     \
        statements;                                                                                \
    })
#define EXPRESSION(expression) IN_CPP(#expression, STORE(form, expression))

template <class Real>
__global__ void fusion_in_cpp(Case t) {
    EXPRESSION(a * b + c), EXPRESSION(c + a * b), EXPRESSION(a * b - c), EXPRESSION(c - a * b);
    EXPRESSION(-(a * b) + c), EXPRESSION(-(a * b) - c), EXPRESSION(-(a * b + c));
    EXPRESSION(a * b + c * d), EXPRESSION(c * d + a * b), EXPRESSION(a * b - c * d);
    EXPRESSION(c * d - a * b), EXPRESSION(a * b - a * b), EXPRESSION(a * 2 + c);
    EXPRESSION(a * 3 - c), EXPRESSION(a / 4 - c), EXPRESSION(a * b * c - d);
    EXPRESSION(a * b + c + d), EXPRESSION(a * b - c * d - a * d), EXPRESSION((a * b - c) * d - a);
    EXPRESSION((a + b) * (c - d) - a), EXPRESSION(fabs(a * b) - c),
        EXPRESSION((a * b - c) / (a * b));
    EXPRESSION((n ? a * b : d) - c);
    IN_CPP("a product in two sums", STORE(form, a * b + c); STORE("", a * b + d));
    IN_CPP("a product in two differences", STORE(form, a * b - c); STORE("", d - a * b));
    IN_CPP("a product stored and added", STORE(form, a * b); STORE("", a * b + c));
    IN_CPP("a product stored and subtracted", STORE(form, a * b); STORE("", c - a * b));
    // The volatile loads keep the branches and the loops from being flattened.
    IN_CPP("a product added in a later block", {
        Real product = a * b;
        STORE(form, n ? product + LOAD(2) : d);
    });
    IN_CPP("a product used in both arms of a branch", {
        Real product = a * b;
        STORE(form, n ? product + LOAD(2) : LOAD(3) - product);
    });
    IN_CPP("a product added in a loop", {
        Real product = a * b;
        for (int i = 0; i < (int)t[4]; i++) c += product;
        STORE(form, c);
    });
    IN_CPP("a product made and subtracted in a loop", {
        for (int i = 0; i < (int)t[4]; i++) c -= LOAD(0) * b;
        STORE(form, c);
    });
}

// Here only ptxas can fuse. Every sequence starts with x = a * b; %2 to %5 are a to d.
#define AFTER_PRODUCT(multiply, name, text, type, n)                                               \
    PAIR(multiply type " x,a,b; " name,                                                            \
         ".reg " type " x, y; mov.b" #n " %1, 0; " multiply type " x, %2, %3; " text, n,           \
         INPUTS(n, n, n, n), INPUT(32, 4))
#define THEN(name, text, type, n) AFTER_PRODUCT("mul", name, text, type, n)
#define FUSIONS(F, n)                                                                              \
    THEN("x+c", "add" F " %0, x, %4;", F, n);                                                      \
    THEN("c+x", "add" F " %0, %4, x;", F, n);                                                      \
    THEN("x-c", "sub" F " %0, x, %4;", F, n);                                                      \
    THEN("c-x", "sub" F " %0, %4, x;", F, n);                                                      \
    THEN("x+c by add.rn", "add.rn" F " %0, x, %4;", F, n);                                         \
    AFTER_PRODUCT("mul.rn", "x+c", "add" F " %0, x, %4;", F, n);                                   \
    THEN("y=c*d; x+y", "mul" F " y, %4, %5; add" F " %0, x, y;", F, n);                            \
    THEN("y=c*d; y+x", "mul" F " y, %4, %5; add" F " %0, y, x;", F, n);                            \
    THEN("y=c*d; x-y", "mul" F " y, %4, %5; sub" F " %0, x, y;", F, n);                            \
    THEN("y=c*d; y-x", "mul" F " y, %4, %5; sub" F " %0, y, x;", F, n);                            \
    THEN("y=x*c; y+d", "mul" F " y, x, %4; add" F " %0, y, %5;", F, n);                            \
    THEN("y=neg(x); y+c", "neg" F " y, x; add" F " %0, y, %4;", F, n);                             \
    THEN("y=abs(x); y+c", "abs" F " y, x; add" F " %0, y, %4;", F, n);                             \
    THEN("y=mov(x); y+c", "mov" F " y, x; add" F " %0, y, %4;", F, n);                             \
    THEN("x+c and d-x", "add" F " %0, x, %4; sub" F " %1, %5, x;", F, n);                          \
    THEN("x+c and x*d", "add" F " %0, x, %4; mul" F " %1, x, %5;", F, n);                          \
    THEN("x+c and x stored", "add" F " %0, x, %4; mov.b" #n " %1, x;", F, n);                      \
    THEN("x+c under a guard", "mov" F " %0, %5; setp.ne.u32 p, %6, 0; @p add" F " %0, x, %4;", F,  \
         n);                                                                                       \
    THEN("x+c in a later block",                                                                   \
         "mov" F " %0, %5; setp.eq.u32 p, %6, 0; @p bra done; nanosleep.u32 0; add" F              \
         " %0, x, %4; done:",                                                                      \
         F, n);                                                                                    \
    THEN("c+=x in a loop, n+1 times",                                                              \
         ".reg .s32 left; mov.s32 left, %6; mov" F " %0, %4; again: .pragma \"nounroll\"; add" F   \
         " %0, %0, x; sub.s32 left, left, 1; setp.ge.s32 p, left, 0; @p bra again;",               \
         F, n)

__global__ void fusion_in_ptx32(Case t) {
    FUSIONS(".f32", 32);
    THEN("x+c by add.sat", "add.sat.f32 %0, x, %4;", ".f32", 32);
    THEN("x+c by add.ftz", "add.ftz.f32 %0, x, %4;", ".f32", 32);
    AFTER_PRODUCT("mul.ftz", "x+c by add.ftz", "add.ftz.f32 %0, x, %4;", ".f32", 32);
    AFTER_PRODUCT("mul.sat", "x+c", "add.f32 %0, x, %4;", ".f32", 32);
}

__global__ void fusion_in_ptx64(Case t) {
    FUSIONS(".f64", 64);
}

Cases fusion_cases(const Type &type) {
    Type real = finite(type, 2);
    return random_cases({real, real, real, real, one_of({0, 1, 2, 3})}, 5 * BLOCK);
}

void run_forms() {
    run(unary32, crossed({F32}));
    run(unary64, crossed({F64}));
    run(binary32, crossed({F32, F32}));
    run(binary64, crossed({F64, F64}));
    run(ternary32, crossed({F32, F32, F32}));
    run(ternary64, crossed({F64, F64, F64}));

    run(curves32, crossed({extremes(F32)}));
    run(roots32, crossed({extremes_and_negatives(F32)}));
    run(quotients32, extreme_quotients());
    run(curves64, crossed({extremes(F64)}));
    run(roots64, crossed({extremes_and_negatives(F64)}));
    show(curves32, crossed({F32}));
    show(roots32, crossed({F32}));
    show(quotients32, crossed({F32, F32}));
    show(curves64, crossed({F64}));
    show(roots64, crossed({F64}));

    run(fusion_in_cpp<float>, fusion_cases(F32));
    run(fusion_in_cpp<double>, fusion_cases(F64));
    run(fusion_in_ptx32, fusion_cases(F32));
    run(fusion_in_ptx64, fusion_cases(F64));
}
