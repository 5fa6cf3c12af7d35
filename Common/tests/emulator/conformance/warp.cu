// Instructions that join the lanes of a warp or the warps of a block, and the special registers.
// The first operand of every case is the thread's number in its block.
#include "instructions.h"

// The mask names the lanes of this warp that call. The others record zero.
enum Operand { THREAD, MASK, VALUE, SOURCE, CLAMP, VOTE };

__device__ bool names(Bits32 mask, int lane) {
    return mask >> lane & 1;
}

#define CALLING names(t[MASK], threadIdx.x % 32)
#define COLLECTIVE(name, text, ...) t.record(name, CALLING ? PTX(32, text, __VA_ARGS__) : 0)

// The results are the value, and whether the source was in range. `source` is the lane that the
// manual says is read if so; its value is dropped if that lane does not call, being undefined.
#define SHUFFLE(mode, source)                                                                      \
    ({                                                                                             \
        Bits32 value = 0, in_range = 0;                                                            \
        if (CALLING)                                                                               \
            asm volatile(                                                                          \
                SCOPE("shfl.sync" mode ".b32 %0|p, %2, %3, %4, %5; selp.b32 %1, 1, 0, p;")         \
                : "=r"(value), "=r"(in_range)                                                      \
                : INPUT(32, VALUE), INPUT(32, SOURCE), INPUT(32, CLAMP), INPUT(32, MASK));         \
        if (in_range && !names(t[MASK], (source)&31)) value = 0;                                   \
        t.record("shfl.sync" mode ".b32 d|p", value, in_range);                                    \
    })
#define VOTES(form, destination, read)                                                             \
    COLLECTIVE(form, "setp.ne.u32 q, %1, 0; " form " " destination ", q, %2;" read,                \
               INPUT(32, VOTE), INPUT(32, MASK)),                                                  \
        COLLECTIVE(form " !a", "setp.ne.u32 q, %1, 0; " form " " destination ", !q, %2;" read,     \
                   INPUT(32, VOTE), INPUT(32, MASK))
#define ACROSS(form, n) COLLECTIVE(form, form " %0, %1, %2;", INPUT(n, VALUE), INPUT(32, MASK))
#define MATCHES(n)                                                                                 \
    ACROSS("match.any.sync.b" #n, n), ACROSS("match.all.sync.b" #n, n),                            \
        COLLECTIVE("match.all.sync.b" #n " p", "match.all.sync.b" #n " %0|p, %1, %2;" READ_P,      \
                   INPUT(n, VALUE), INPUT(32, MASK))

__global__ void collectives(Case t) {
    int lane = threadIdx.x % 32, offset = t[SOURCE] & 31, segment = t[CLAMP] >> 8 & 31;
    SHUFFLE(".up", lane - offset), SHUFFLE(".down", lane + offset), SHUFFLE(".bfly", lane ^ offset);
    SHUFFLE(".idx", (lane & segment) | (offset & ~segment));
    VOTES("vote.sync.all.pred", "p", READ_P), VOTES("vote.sync.any.pred", "p", READ_P);
    VOTES("vote.sync.uni.pred", "p", READ_P), VOTES("vote.sync.ballot.b32", "%0", "");
    MATCHES(32), MATCHES(64);
    ACROSS("redux.sync.add.s32", 32), ACROSS("redux.sync.add.u32", 32);
    ACROSS("redux.sync.min.s32", 32), ACROSS("redux.sync.min.u32", 32);
    ACROSS("redux.sync.max.s32", 32), ACROSS("redux.sync.max.u32", 32);
    ACROSS("redux.sync.and.b32", 32), ACROSS("redux.sync.or.b32", 32);
    ACROSS("redux.sync.xor.b32", 32);
    COLLECTIVE("activemask.b32", "bar.warp.sync %1; activemask.b32 %0;", INPUT(32, MASK));
    COLLECTIVE("elect.sync d", "elect.sync %0|p, %1;", INPUT(32, MASK));
    COLLECTIVE("elect.sync _|p", "elect.sync _|p, %1;" READ_P, INPUT(32, MASK));
}

// The kernels from here on ignore the mask: every lane calls.
#define FIXED_SHUFFLE(mode, constants)                                                             \
    t.record("shfl.sync" mode ".b32 d,a," constants,                                               \
             PTX(32, "shfl.sync" mode ".b32 %0, %1, " constants ", -1;", INPUT(32, VALUE)))

__global__ void fixed_shuffles(Case t) {
    FIXED_SHUFFLE(".up", "1,0"), FIXED_SHUFFLE(".up", "3,0x1800");
    FIXED_SHUFFLE(".down", "16,31"), FIXED_SHUFFLE(".down", "3,0x181f");
    FIXED_SHUFFLE(".bfly", "5,31"), FIXED_SHUFFLE(".bfly", "16,0x101f");
    FIXED_SHUFFLE(".idx", "0,31"), FIXED_SHUFFLE(".idx", "13,0x1c1f");
    t.record("shfl.sync.bfly.b32 a,a,1,31",
             PTX(32, "mov.b32 %0, %1; shfl.sync.bfly.b32 %0, %0, 1, 31, -1;", INPUT(32, VALUE)));
}

#define REDUCE(name, text, barrier)                                                                \
    t.record(name, PTX(32, "setp.ne.u32 q, %1, 0; " text, INPUT(32, VOTE), "r"(barrier)))
#define REDUCTIONS(head, note, operands, barrier)                                                  \
    REDUCE(head ".popc.u32" note, head ".popc.u32 %0, " operands ";", barrier),                    \
        REDUCE(head ".and.pred" note, head ".and.pred p, " operands ";" READ_P, barrier),          \
        REDUCE(head ".or.pred" note, head ".or.pred p, " operands ";" READ_P, barrier)

__global__ void block_reductions(Case t) {
    REDUCTIONS("bar.red", "", "0, q", 0), REDUCTIONS("bar.red", " !c", "0, !q", 0);
    REDUCTIONS("barrier.red", "", "1, q", 0), REDUCTIONS("barrier.cta.red", "", "0, q", 0);
}

// Four full warps in two teams of 64 threads. Every exchange has its own mailboxes, and every team
// its own barriers, so that a team that runs ahead disturbs nothing.
__global__ void named_barriers(Case t) {
    __shared__ Bits64 mail[4][128];
    int me = threadIdx.x, partner = me ^ 32, team = me / 64;
    bool producer = me % 64 < 32;

    mail[0][me] = t[VALUE];
    asm volatile("bar.sync %0, 64;" ::"r"(1 + team) : "memory");
    t.record("bar.sync a,64", mail[0][partner]);

    mail[1][me] = t[VALUE];
    asm volatile("barrier.sync 15, %0;" ::"r"(blockDim.x) : "memory");
    t.record("barrier.sync 15,b", mail[1][127 - me]);

    mail[2][me] = t[VALUE];
    if (producer)
        asm volatile("bar.arrive %0, 64;" ::"r"(3 + team) : "memory");
    else
        asm volatile("bar.sync %0, 64;" ::"r"(3 + team) : "memory");
    t.record("bar.arrive a,64", producer ? 0 : mail[2][partner]);

    // Three warps arrive for one that waits.
    mail[3][me] = t[VALUE];
    if (me >= 32)
        asm volatile("barrier.arrive 5, 128;" ::: "memory");
    else
        asm volatile("barrier.sync 5, 128;" ::: "memory");
    t.record("barrier.arrive 5,128", me >= 32 ? 0 : mail[3][me + 32] ^ mail[3][me + 96]);

    REDUCTIONS("bar.red", " a,64", "%2, 64, q", 6 + team);
}

#define SPECIAL(name) t.record("%" name, PTX(32, "mov.u32 %0, %%" name ";", "n"(0)))
#define AXES(name) SPECIAL(name ".x"), SPECIAL(name ".y"), SPECIAL(name ".z")

__global__ void special_registers(Case t) {
    SPECIAL("laneid"), SPECIAL("lanemask_eq"), SPECIAL("lanemask_lt"), SPECIAL("lanemask_le");
    SPECIAL("lanemask_gt"), SPECIAL("lanemask_ge"), SPECIAL("dynamic_smem_size");
    AXES("tid"), AXES("ntid"), AXES("ctaid"), AXES("nctaid");
    AXES("clusterid"), AXES("nclusterid"), AXES("cluster_ctaid"), AXES("cluster_nctaid");
    SPECIAL("cluster_ctarank"), SPECIAL("cluster_nctarank");
    t.record("%is_explicit_cluster", PTX(32, "mov.pred p, %%is_explicit_cluster;" READ_P, "n"(0)));
    t.record("WARP_SZ", PTX(32, "mov.u32 %0, WARP_SZ;", "n"(0)));
}

// Fills the rows of one warp. Warps differ in what their lanes have in common.
void fill_warp(Values *rows, int lanes, int number, Xorshift &random) {
    const Bits64 masks[] = {~0ull,      random(),   ~0ull, random() & random(),        ~0ull,
                            0xffff0000, 0x55555555, ~0ull, 1ull << random.below(lanes)};
    Bits64 mask = masks[number % 9] & ones(lanes);
    if (mask == 0) mask = 1ull << (lanes - 1);

    // The second value differs from the first only in its upper half.
    Values values = {random()};
    values.push_back(values[0] ^ 1ull << 40);
    values.push_back(I64.draw(random, MIXED));
    values.push_back(I64.draw(random, MIXED));
    int variety = random.below(6);
    bool same_operands = random.below(2);
    Bits64 source = random.below(2) ? random.below(8) : random.below(70);
    Bits64 clamp = (32 - (32 >> random.below(5))) << 8;
    if (random.below(3)) clamp |= 31;

    for (int lane = 0; lane < lanes; lane++) {
        Values &row = rows[lane];
        row[MASK] = mask;
        row[VALUE] = variety < 3 ? values[random.below(1 << variety)] : random();
        row[SOURCE] = same_operands ? source : (Bits32)random();
        row[CLAMP] = same_operands ? clamp : (Bits32)random();
    }
}

Cases warps(int blocks, int block) {
    Cases cases{std::vector<Values>(blocks * block, Values(VOTE + 1)), block};
    Xorshift random;
    int number = 0;
    for (int b = 0; b < blocks; b++) {
        Values *rows = &cases.rows[b * block];
        for (int first = 0; first < block; first += 32)
            fill_warp(rows + first, block - first < 32 ? block - first : 32, number++, random);
        // Blocks take turns: none votes, all do, all but one, only one, and twice at random.
        int dissenter = random.below(block);
        for (int thread = 0; thread < block; thread++) {
            const int votes[] = {0, 1, thread != dissenter, thread == dissenter};
            rows[thread][THREAD] = thread;
            rows[thread][VOTE] = b % 6 < 4 ? votes[b % 6] : random.below(2);
        }
    }
    return cases;
}

void run_forms() {
    run(collectives, warps(18, BLOCK));
    run(fixed_shuffles, warps(6, 96));
    run(block_reductions, warps(6, BLOCK));
    run(named_barriers, warps(6, 128));
    run_with(warps(2 * 3 * 4, 5 * 3 * 3),
             [](Case t) { special_registers<<<dim3(2, 3, 4), dim3(5, 3, 3), 208>>>(t); });
}
