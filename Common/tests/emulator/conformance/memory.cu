// Loads, stores and copies in every state space, then indirect branches and calls. A thread's two
// operands are the 16 bytes of its cell. No result holds an address.
#include "instructions.h"

constexpr int CASES = 5 * BLOCK;
constexpr int PARAMETER_CASES = 2 * BLOCK;
constexpr Bits64 UNTOUCHED = 0xa1b2c3d4e5f60718;

struct __align__(16) Cell {
    Bits64 low, high;
};

struct Parameters {
    Cell cells[PARAMETER_CASES];
};

__constant__ Cell constant_cells[CASES];
__device__ Cell global_cells[CASES];
__shared__ Cell shared_cells[BLOCK];

// The macros below use the 64-bit `address` in scope, plus an offset that goes with the width.
#define OFFSET8 "+13"
#define OFFSET16 "+6"
#define OFFSET32 "+12"
#define OFFSET64 "+8"
#define LOAD(head, kind, bits, n)                                                                  \
    t.record(head kind #bits " b" #n,                                                              \
             PTX(n, head kind #bits " %0, [%1" OFFSET##bits "];", "l"(address)))
#define EXTENDED(head, bits, n) LOAD(head, ".s", bits, n), LOAD(head, ".u", bits, n)
// The results are always four registers, of which a .v2 leaves two zero.
#define LOAD_VECTOR(form, vector, n)                                                               \
    ({                                                                                             \
        Bits##n x = 0, y = 0, z = 0, w = 0;                                                        \
        asm volatile(form " " vector ", [%4];"                                                     \
                     : "+" REGISTER##n(x), "+" REGISTER##n(y), "+" REGISTER##n(z),                 \
                       "+" REGISTER##n(w)                                                          \
                     : "l"(address)                                                                \
                     : "memory");                                                                  \
        t.record(form " b" #n, x, y, z, w);                                                        \
    })
#define TWO "{%0, %1}"
#define FOUR "{%0, %1, %2, %3}"
#define VECTORS(next, head)                                                                        \
    next(head ".v2.u8", TWO, 16), next(head ".v4.s8", FOUR, 32), next(head ".v2.s16", TWO, 32),    \
        next(head ".v4.u16", FOUR, 16), next(head ".v2.f32", TWO, 32),                             \
        next(head ".v4.u32", FOUR, 32), next(head ".v2.s32", TWO, 64),                             \
        next(head ".v2.f64", TWO, 64)
#define LOADS(head)                                                                                \
    EXTENDED(head, 8, 16), EXTENDED(head, 8, 32), EXTENDED(head, 8, 64), EXTENDED(head, 16, 16),   \
        EXTENDED(head, 16, 32), EXTENDED(head, 16, 64), EXTENDED(head, 32, 32),                    \
        EXTENDED(head, 32, 64), EXTENDED(head, 64, 64), LOAD(head, ".b", 8, 32),                   \
        LOAD(head, ".b", 16, 32), LOAD(head, ".b", 32, 64), LOAD(head, ".f", 32, 32),              \
        LOAD(head, ".f", 64, 64), VECTORS(LOAD_VECTOR, head)
#define LOAD_WORD(head) LOAD(head, ".u", 32, 32)

// The results are the two halves of `cell` afterwards. A vector is a, b, ~a, ~b.
#define WRITE(name, text, n)                                                                       \
    ({                                                                                             \
        *cell = {UNTOUCHED, UNTOUCHED};                                                            \
        asm volatile(text ::INPUTS(n, n), REGISTER##n((Bits##n) ~t[0]),                            \
                     REGISTER##n((Bits##n) ~t[1]), "l"(address)                                    \
                     : "memory");                                                                  \
        t.record(name, cell->low, cell->high);                                                     \
    })
#define STORE(head, kind, bits, n)                                                                 \
    WRITE(head kind #bits " b" #n, head kind #bits " [%4" OFFSET##bits "], %0;", n)
#define STORE_VECTOR(form, vector, n) WRITE(form " b" #n, form " [%4], " vector ";", n)
#define STORES(head)                                                                               \
    STORE(head, ".u", 8, 16), STORE(head, ".s", 8, 32), STORE(head, ".b", 8, 64),                  \
        STORE(head, ".u", 16, 16), STORE(head, ".s", 16, 32), STORE(head, ".u", 32, 32),           \
        STORE(head, ".s", 32, 64), STORE(head, ".f", 32, 32), STORE(head, ".b", 64, 64),           \
        STORE(head, ".f", 64, 64), VECTORS(STORE_VECTOR, head)
#define STORE_WORD(head) STORE(head, ".u", 32, 32)

#define READ(name, text) t.record(name, PTX(32, text, "l"(address)))
#define THEN_LOAD(form, operands) READ(form, form " " operands "; ld.u32 %0, [%1];")
#define WITH_POLICY(policy, operands)                                                              \
    READ("createpolicy" policy " and ld.global.L2::cache_hint.u32",                                \
         ".reg .b64 policy; createpolicy" policy ".b64 policy" operands                            \
         "; ld.global.L2::cache_hint.u32 %0, [%1], policy;")

// These read the operands in place, since .nc and ldu need memory that the kernel never writes.
__global__ void read_only(Case t) {
    size_t address = __cvta_generic_to_global(t.row());
    LOADS("ld.global"), LOADS("ld.global.nc");
    LOAD_WORD("ld.global.ca"), LOAD_WORD("ld.global.cg"), LOAD_WORD("ld.global.cs");
    LOAD_WORD("ld.global.cv"), LOAD_WORD("ld.weak.global"), LOAD_WORD("ld.global.L2::128B");
    LOAD_WORD("ld.global.L1::evict_last"), LOAD_WORD("ld.global.nc.L1::no_allocate.L2::256B");
    LOAD_WORD("ld.volatile.global"), LOAD_WORD("ld.relaxed.gpu.global");
    LOAD_WORD("ld.acquire.sys.global");
    WITH_POLICY(".fractional.L2::evict_last", ", 0.5"),
        WITH_POLICY(".fractional.L2::evict_first", "");
    READ("ld.global.u32 [a+-4]", ".reg .b64 end; add.s64 end, %1, 16; ld.global.u32 %0, [end+-4];");
    address = (size_t)t.row();
    THEN_LOAD("prefetch.L1", "[%1]"), THEN_LOAD("prefetch.global.L2", "[%1]");
    THEN_LOAD("prefetch.global.L2::evict_last", "[%1]"), THEN_LOAD("membar.gl", "");
    THEN_LOAD("fence.sc.sys", ""), THEN_LOAD("fence.acq_rel.cta", "");
    // ldu needs one address for the whole warp: lane 0's.
    address = (size_t)(t.row() - 2 * (threadIdx.x % 32));
    LOAD("ldu.global", ".s", 8, 32), LOAD_WORD("ldu.global"), LOAD("ldu", ".f", 64, 64);
    LOAD_VECTOR("ldu.global.v4.f32", FOUR, 32), THEN_LOAD("prefetchu.L1", "[%1]");
    address = __cvta_generic_to_constant(&constant_cells[t.index()]);
    LOADS("ld.const");
}

// Unmangled, so that the asm can name the parameter.
extern "C" __global__ void in_parameters(Case t, Parameters) {
    size_t address = PTX(64, "mov.u64 %0, in_parameters_param_1; add.u64 %0, %0, %1;",
                         "l"(t.index() * sizeof(Cell)));
    LOADS("ld.param");
}

__global__ void in_global(Case t) {
    Cell *cell = &global_cells[t.index()];
    size_t address = __cvta_generic_to_global(cell);
    STORES("st.global");
    STORE_WORD("st.global.wb"), STORE_WORD("st.global.cg"), STORE_WORD("st.global.cs");
    STORE_WORD("st.global.wt"), STORE_WORD("st.global.L1::no_allocate");
    STORE_WORD("st.volatile.global"), STORE_WORD("st.relaxed.sys.global");
    STORE_WORD("st.release.gpu.global");
    WRITE("st.global.s16 -2", "st.global.s16 [%4], -2;", 32);
    WRITE("st.global.v2.f32 {a,0f3F800000}", "st.global.v2.f32 [%4], {%0, 0f3F800000};", 32);
    WRITE("st.global.L2::cache_hint.u32",
          SCOPE(".reg .b64 policy; createpolicy.fractional.L2::evict_first.b64 policy; "
                "st.global.L2::cache_hint.u32 [%4], %0, policy;"),
          32);
}

__global__ void in_shared(Case t) {
    Cell *cell = &shared_cells[threadIdx.x];
    size_t address = __cvta_generic_to_shared(cell);
    *cell = {t[0], t[1]};
    LOADS("ld.shared"), LOAD_WORD("ld.volatile.shared"), LOAD_WORD("ld.acquire.cta.shared::cta");
    STORES("st.shared"), STORE_WORD("st.volatile.shared"), STORE_WORD("st.release.cta.shared::cta");
}

__global__ void in_local(Case t) {
    Cell own[3], *cell = &own[threadIdx.x % 3];
    size_t address = __cvta_generic_to_local(cell);
    *cell = {t[0], t[1]};
    LOADS("ld.local"), LOAD_WORD("ld.local.lu"), STORES("st.local");
}

#define IS_IN(space) READ("isspacep" space, "isspacep" space " p, %1;" READ_P)
// Through the space's own address and back: the word found there, and 1 if the address survived.
#define ROUND_TRIP(space, pointer)                                                                 \
    PAIR("cvta.to" space " and cvta" space,                                                        \
         ".reg .b64 x; cvta.to" space ".u64 x, %2; ld" space ".u32 %0, [x]; cvta" space            \
         ".u64 x, x; setp.eq.u64 p, x, %2; selp.b32 %1, 1, 0, p;",                                 \
         32, "l"(pointer))

// The threads of a block take global, shared and local memory in turn.
__global__ void in_generic(Case t) {
    Cell own, *global = &global_cells[t.index()], *shared = &shared_cells[threadIdx.x];
    Cell *cell = threadIdx.x % 3 == 0 ? global : threadIdx.x % 3 == 1 ? shared : &own;
    size_t address = (size_t)cell;
    own = *global = *shared = {t[0], t[1]};
    IS_IN(".global"), IS_IN(".shared"), IS_IN(".local"), IS_IN(".const");
    ROUND_TRIP(".global", global), ROUND_TRIP(".shared", shared), ROUND_TRIP(".local", &own);
    ROUND_TRIP(".const", &constant_cells[t.index()]);
    LOADS("ld"), STORES("st");
    address = (size_t)(threadIdx.x % 2 ? shared : global);
    LOAD_WORD("ld.volatile"), LOAD_WORD("ld.acquire.gpu");
    address = (size_t)(threadIdx.x % 2 ? &constant_cells[t.index()] : (const Cell *)t.row());
    READ("ld.u32 from const or global", "ld.u32 %0, [%1];");
}

// %2 is how many bytes to read: the first operand modulo one more than the size of the copy.
#define COPY(name, text, size)                                                                     \
    ({                                                                                             \
        *cell = {UNTOUCHED, UNTOUCHED};                                                            \
        asm volatile(SCOPE(text)::"r"((Bits32)__cvta_generic_to_shared(cell)),                     \
                     "l"(__cvta_generic_to_global(t.row())), "r"((Bits32)(t[0] % (size + 1)))      \
                     : "memory");                                                                  \
        t.record(name, cell->low, cell->high);                                                     \
    })
#define COPIES(form, size)                                                                         \
    COPY(form " size=" #size, form " [%0], [%1], " #size "; cp.async.wait_all;", size),            \
        COPY(form " size=" #size ",src-size",                                                      \
             form " [%0], [%1], " #size ", %2; cp.async.commit_group; cp.async.wait_group 0;",     \
             size)

__global__ void asynchronous(Case t) {
    Cell *cell = &shared_cells[threadIdx.x];
    COPIES("cp.async.ca.shared.global", 4), COPIES("cp.async.ca.shared.global", 8);
    COPIES("cp.async.ca.shared.global", 16), COPIES("cp.async.cg.shared::cta.global.L2::128B", 16);
    COPY("cp.async.cg.shared.global size=16,ignore-src",
         "setp.ne.u32 p, %2, 0; cp.async.cg.shared.global [%0], [%1], 16, p; cp.async.wait_all;",
         1);
    COPY("cp.async.wait_group 1 after an empty group",
         "cp.async.ca.shared.global [%0+8], [%1], 8; cp.async.commit_group; "
         "cp.async.commit_group; cp.async.wait_group 1;",
         8);
}

// A block is one warp. Lane i owns cell i, and gives cell (5 * i + 3) % 32 as its row.
#define LOAD_MATRIX(form, vector) LOAD_VECTOR("ldmatrix.sync.aligned.m8n8" form, vector, 32)
#define STORE_MATRIX(form, vector)                                                                 \
    ({                                                                                             \
        __syncwarp();                                                                              \
        *cell = {UNTOUCHED, UNTOUCHED};                                                            \
        __syncwarp();                                                                              \
        asm volatile("stmatrix.sync.aligned.m8n8" form " [%4], " vector ";" ::INPUTS(32, 32),      \
                     "r"((Bits32)~t[0]), "r"((Bits32)~t[1]), "l"(address)                          \
                     : "memory");                                                                  \
        __syncwarp();                                                                              \
        t.record("stmatrix.sync.aligned.m8n8" form, cell->low, cell->high);                        \
    })
#define MATRICES(next, tail) next(".x1" tail, "{%0}"), next(".x2" tail, TWO), next(".x4" tail, FOUR)

__global__ void matrices(Case t) {
    Cell *cell = &shared_cells[threadIdx.x], *row = &shared_cells[(5 * threadIdx.x + 3) % 32];
    size_t address = __cvta_generic_to_shared(row);
    *cell = {t[0], t[1]};
    __syncwarp();
    MATRICES(LOAD_MATRIX, ".shared.b16"), MATRICES(LOAD_MATRIX, ".trans.shared.b16");
    address = (size_t)row;
    LOAD_MATRIX(".x4.b16", FOUR), STORE_MATRIX(".x4.b16", FOUR);
    address = __cvta_generic_to_shared(row);
    MATRICES(STORE_MATRIX, ".shared.b16"), MATRICES(STORE_MATRIX, ".trans.shared.b16");
    FORM("movmatrix.sync.aligned.m8n8.trans", ".b16", 32, 32);
}

struct Mixed {
    signed char tiny;
    short small[3];
    double real;
    Bits32 words[3];
};

__device__ __noinline__ Mixed stirred(signed char by, Mixed in, bool flip, Cell cell) {
    in.tiny += by;
    in.small[cell.low % 3] -= by;
    in.real = flip ? -in.real : in.real + in.tiny;
    in.words[cell.high % 3] ^= cell.low >> 8;
    return in;
}

template <int SHIFT>
__device__ __noinline__ Bits64 combined(Bits64 a, short b) {
    return (a >> SHIFT) + b;
}

__device__ Bits64 (*functions[])(Bits64, short) = {combined<1>, combined<9>, combined<33>};

// The array is indexed at run time, so each level has a frame that must outlive its two calls.
__device__ __noinline__ Bits32 recursive(int depth, Bits32 seed) {
    Bits32 frame[3] = {seed, seed * 3, ~seed};
    if (depth <= 0) return seed;
    frame[seed % 3] += recursive(depth - 1, seed / 2 + 1);
    Bits32 second = recursive(depth - 2, frame[1]);
    return frame[second % 3] * 5 + second;
}

__global__ void control(Case t) {
    Bits64 a = t[0], b = t[1];
    t.record("brx.idx", PTX(32,
                            "mov.b32 %0, %2; targets: .branchtargets one, two, three, two, out; "
                            "brx.idx %1, targets; one: not.b32 %0, %0; bra out; "
                            "two: add.u32 %0, %0, 7; three: brev.b32 %0, %0; out:",
                            "r"((Bits32)(a % 5)), "r"((Bits32)b)));
    t.record("call through a pointer", functions[a % 3](a, b));
    t.record("call recursively", recursive(a % 6, b));

    Mixed in = {(signed char)a, {(short)b, -2, 3}, (double)(int)a, {1, (Bits32)b, 3}};
    Mixed out = stirred(b >> 8, in, a >> 8 & 1, {a, b});
    t.record("call with structs by value", out.tiny, out.small[0], out.small[1], out.small[2],
             same_bits<Bits64>(out.real), out.words[0], out.words[1], out.words[2]);
}

void run_forms() {
    const Type bytes = packed(I8, 8);
    Cases cases = random_cases({bytes, bytes}, CASES);
    Values cells = flattened(cases);
    cudaMemcpyToSymbol(constant_cells, cells.data(), sizeof(Cell) * CASES);
    for (auto kernel :
         {read_only, in_global, in_shared, in_local, in_generic, asynchronous, control})
        run(kernel, cases);
    run(matrices, random_cases({Type{64}, Type{64}}, 4 * 32, 32));

    Parameters parameters;
    memcpy(&parameters, cells.data(), sizeof parameters);
    cases.rows.resize(PARAMETER_CASES);
    run_with(cases, [&](Case t) { in_parameters<<<t.count / BLOCK, BLOCK>>>(t, parameters); });
}
