// atom and red in each state space. A thread works on a cell of its own, which starts as its first
// operand. The results are what atom returned (red returns nothing) and then the whole cell.
#include "instructions.h"

// An operation narrower than 64 bits must leave these bits of the cell alone.
constexpr Bits64 NEIGHBOURS = 0xa1b2c3d4e5f60718;

__device__ __align__(16) Bits64 global_cells[2 * MOST_CASES];
__shared__ __align__(16) Bits64 shared_cells[2 * BLOCK];

// The last operand sends a generic address to global (0) or shared (1) memory, lane by lane.
#define CELLS()                                                                                    \
    volatile Bits64 *global = &global_cells[2 * t.index()];                                        \
    volatile Bits64 *shared = &shared_cells[2 * threadIdx.x];                                      \
    volatile Bits64 *generic = t[t.arity - 1] ? shared : global
#define ADDRESS_global "l"(__cvta_generic_to_global((void *)global))
#define ADDRESS_shared "r"((Bits32)__cvta_generic_to_shared((void *)shared))
#define ADDRESS_generic "l"(generic)

#define FILL(cell, n) *cell = t[0] | NEIGHBOURS << (n - 1) << 1
#define EXCHANGE(form, sources, cell, n)                                                           \
    ({                                                                                             \
        FILL(cell, n);                                                                             \
        Bits64 old =                                                                               \
            PTX(n, form " %0, [%1], " sources ";", ADDRESS_##cell, INPUT(n, 1), INPUT(n, 2));      \
        t.record(form, old, *cell);                                                                \
    })
#define ATOM(tail, cell, n) EXCHANGE("atom" tail, "%2", cell, n)
#define CAS(tail, cell, n) EXCHANGE("atom" tail, "%2, %3", cell, n)
#define RED(tail, cell, n)                                                                         \
    ({                                                                                             \
        FILL(cell, n);                                                                             \
        asm volatile("red" tail " [%0], %1;" ::ADDRESS_##cell, INPUT(n, 1) : "memory");            \
        t.record("red" tail, *cell);                                                               \
    })
#define BOTH(tail, cell, n) ATOM(tail, cell, n), RED(tail, cell, n)
#define EVERYWHERE(next, operation, n)                                                             \
    next(".global" operation, global, n), next(".shared" operation, shared, n),                    \
        next(operation, generic, n)
#define INTEGERS(n)                                                                                \
    EVERYWHERE(BOTH, ".add.u" #n, n), EVERYWHERE(BOTH, ".min.s" #n, n),                            \
        EVERYWHERE(BOTH, ".min.u" #n, n), EVERYWHERE(BOTH, ".max.s" #n, n),                        \
        EVERYWHERE(BOTH, ".max.u" #n, n), EVERYWHERE(BOTH, ".and.b" #n, n),                        \
        EVERYWHERE(BOTH, ".or.b" #n, n), EVERYWHERE(BOTH, ".xor.b" #n, n),                         \
        EVERYWHERE(ATOM, ".exch.b" #n, n), EVERYWHERE(CAS, ".cas.b" #n, n)

__global__ void integers16(Case t) {
    CELLS();
    EVERYWHERE(CAS, ".cas.b16", 16);
}

__global__ void integers32(Case t) {
    CELLS();
    INTEGERS(32), EVERYWHERE(BOTH, ".add.s32", 32);
    EVERYWHERE(BOTH, ".inc.u32", 32), EVERYWHERE(BOTH, ".dec.u32", 32);
    BOTH(".relaxed.cta.shared::cta.add.u32", shared, 32), BOTH(".relaxed.gpu.max.s32", generic, 32);
    BOTH(".release.sys.global.or.b32", global, 32),
        ATOM(".acquire.gpu.global.exch.b32", global, 32);
    ATOM(".acq_rel.cluster.add.u32", generic, 32), CAS(".acq_rel.sys.cas.b32", generic, 32);
    ATOM(".add.acq_rel.gpu.u32", generic, 32), ATOM(".global.cta.inc.u32", global, 32);
}

__global__ void integers64(Case t) {
    CELLS();
    INTEGERS(64);
    BOTH(".relaxed.sys.global.add.u64", global, 64), CAS(".acquire.cta.shared.cas.b64", shared, 64);
}

// For pairs in shared memory, ptxas 13.0 builds a loop that loses the upper half of these operands.
#define IN_GLOBAL(next, operation, n) next(".global" operation, global, n)
#define FLOAT_KERNEL(name, where, operation, n)                                                    \
    __global__ void name(Case t) {                                                                 \
        CELLS();                                                                                   \
        where(BOTH, operation, n);                                                                 \
    }

FLOAT_KERNEL(add_f16, EVERYWHERE, ".add.noftz.f16", 16)
FLOAT_KERNEL(add_f16x2, IN_GLOBAL, ".add.noftz.f16x2", 32)
FLOAT_KERNEL(add_bf16, EVERYWHERE, ".add.noftz.bf16", 16)
FLOAT_KERNEL(add_bf16x2, IN_GLOBAL, ".add.noftz.bf16x2", 32)
FLOAT_KERNEL(add_f32, EVERYWHERE, ".add.f32", 32)
FLOAT_KERNEL(add_f64, EVERYWHERE, ".add.f64", 64)

// Vector forms exist for global memory only. The cell starts as the first two operands and the
// vector as the next two. The results are those 128 bits of registers afterwards, then the cell.
#define VECTOR(form, text)                                                                         \
    ({                                                                                             \
        volatile Bits64 *global = &global_cells[2 * t.index()];                                    \
        global[0] = t[0];                                                                          \
        global[1] = t[1];                                                                          \
        PAIR(form, "mov.b64 %0, %3; mov.b64 %1, %4; " text, 64, ADDRESS_global, INPUT(64, 2),      \
             INPUT(64, 3));                                                                        \
        t.record("", global[0], global[1]);                                                        \
    })
#define SPLIT(n, form, operands, low, high)                                                        \
    VECTOR(form, ".reg .b" #n " e<8>; mov.b64 " low ", %0; mov.b64 " high ", %1; " form            \
                 " " operands "; mov.b64 %0, " low "; mov.b64 %1, " high ";")
#define VECTORS(tail, vector, n, low, high)                                                        \
    SPLIT(n, "atom" tail, vector ", [%2], " vector, low, high),                                    \
        SPLIT(n, "red" tail, "[%2], " vector, low, high)
#define OF_WORDS(tail, vector) VECTORS(tail, vector, 32, "{e0,e1}", "{e2,e3}")
#define OF_HALVES(tail, vector) VECTORS(tail, vector, 16, "{e0,e1,e2,e3}", "{e4,e5,e6,e7}")

__global__ void vectors_f32(Case t) {
    OF_WORDS(".global.add.v2.f32", "{e0,e1}"), OF_WORDS(".global.add.v4.f32", "{e0,e1,e2,e3}");
}

__global__ void vectors_f16(Case t) {
    OF_HALVES(".global.add.noftz.v2.f16", "{e0,e1}");
    OF_HALVES(".global.min.noftz.v4.f16", "{e0,e1,e2,e3}");
    OF_HALVES(".global.max.noftz.v8.f16", "{e0,e1,e2,e3,e4,e5,e6,e7}");
    OF_WORDS(".global.add.noftz.v4.f16x2", "{e0,e1,e2,e3}");
}

__global__ void vectors_bf16(Case t) {
    OF_HALVES(".global.add.noftz.v4.bf16", "{e0,e1,e2,e3}");
    OF_WORDS(".global.max.noftz.v2.bf16x2", "{e0,e1}");
}

// All lanes of a warp meet on one cell, which starts as lane 0's first operand. The final value
// does not depend on the order of the lanes, but what each lane got back does, so it is left open.
#define CONTEND(key, tail, cell, n, value)                                                         \
    ({                                                                                             \
        if (lane == 0) *cell = t[0];                                                               \
        __syncthreads();                                                                           \
        Bits64 old =                                                                               \
            PTX(n, "atom" tail " %0, [%1], %2;", ADDRESS_##cell, REGISTER##n((Bits##n)(value)));   \
        __syncthreads();                                                                           \
        t.record(key "atom" tail " on one cell", *cell);                                           \
        if (n == 32) t.record("open: atom" tail " on one cell returns", old);                      \
        __syncthreads();                                                                           \
    })
#define CONTEND_IN_BOTH(key, operation, n, value)                                                  \
    CONTEND(key, ".global" operation, global, n, value),                                           \
        CONTEND(key, ".shared" operation, shared, n, value)

__global__ void contended(Case t) {
    int lane = threadIdx.x % 32;
    volatile Bits64 *global = &global_cells[t.index() - lane];
    volatile Bits64 *shared = &shared_cells[threadIdx.x - lane];
    CONTEND_IN_BOTH("", ".add.u32", 32, t[1]), CONTEND_IN_BOTH("", ".add.u64", 64, t[1]);
    CONTEND_IN_BOTH("", ".min.s32", 32, t[1]), CONTEND_IN_BOTH("", ".max.u32", 32, t[1]);
    CONTEND_IN_BOTH("", ".max.s64", 64, t[1]), CONTEND_IN_BOTH("", ".xor.b32", 32, t[1]);
    // One bit a lane, since 32 random words would set or clear every bit.
    CONTEND_IN_BOTH("", ".or.b32", 32, 1u << t[1] % 32);
    CONTEND_IN_BOTH("", ".and.b32", 32, ~(1u << t[1] % 32));
    // The order is irrelevant only while all lanes wrap at the same limit.
    CONTEND_IN_BOTH("", ".inc.u32", 32, 10), CONTEND_IN_BOTH("", ".dec.u32", 32, 10);
    CONTEND_IN_BOTH("open: ", ".exch.b32", 32, t[1]);
}

// The operands are the cell, the value, what cas stores, and the space of a generic address.
Cases on_cells(const Type &type) {
    return crossed({type, type, Type{type.width * type.elements}, FLAG});
}

// The specials are crossed in the first 64 bits, and the rest is random.
Cases on_vectors(const Type &element) {
    Type type = packed(element, 64 / element.width), rest = type;
    rest.specials.clear();
    return crossed({type, rest, type, rest});
}

void run_forms() {
    run(integers16, on_cells(I16));
    run(integers32, on_cells(I32));
    run(integers64, on_cells(I64));
    run(add_f16, on_cells(F16));
    run(add_f16x2, on_cells(packed(F16, 2)));
    run(add_bf16, on_cells(BF16));
    run(add_bf16x2, on_cells(packed(BF16, 2)));
    run(add_f32, on_cells(F32));
    run(add_f64, on_cells(F64));
    run(vectors_f32, on_vectors(F32));
    run(vectors_f16, on_vectors(F16));
    run(vectors_bf16, on_vectors(BF16));
    run(contended, random_cases({I64, I64}, 5 * BLOCK));
}
