// What the programs that test PTX opcode by opcode share. A kernel runs many forms of instructions,
// each thread on its own case (a row of operands), and the host prints a line for each form:
//
//     <form> = <hash of every result>
//
// With -v it prints every case instead, in the order of the threads and in hexadecimal:
//
//     <form> <operand> ... -> <result> ...
//
// The operands are the whole row, of which a form may use only the first few.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <vector>

using Bits8 = unsigned char;
using Bits16 = unsigned short;
using Bits32 = unsigned;
using Bits64 = unsigned long long;

constexpr int BLOCK = 109; // three full warps and a ragged one
constexpr int MOST_CASES = 2048;
constexpr int MOST_RESULTS = 512; // of one thread of one kernel
constexpr int NAME_SIZE = 96;

// ---- The device's side ----

struct Slot {
    const char *form; // empty for the later results of a form, null after the last form
    Bits64 value;
};

// Every kernel's first parameter, which the macros below expect to be named `t`.
struct Case {
    const Bits64 *operands;
    Slot *slots;
    int arity, count;

    __device__ int index() const {
        int block = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
        return ((block * blockDim.z + threadIdx.z) * blockDim.y + threadIdx.y) * blockDim.x +
               threadIdx.x;
    }
    __device__ const Bits64 *row() const {
        return operands + index() * arity;
    }
    // Volatile, so that the compiler shares no work between two forms.
    __device__ Bits64 operator[](int operand) const {
        return ((const volatile Bits64 *)row())[operand];
    }
    // All threads must record the same forms in the same order.
    template <class... More>
    __device__ void record(const char *form, Bits64 value, More... more) {
        slots[index()] = {form, value};
        slots += count;
        (record("", more), ...);
    }
};

template <class To, class From>
__host__ __device__ To same_bits(From from) {
    To to{};
    memcpy((void *)&to, &from, sizeof from < sizeof to ? sizeof from : sizeof to);
    return to;
}

// PTX lets an untyped register hold a float, so a width is all that an operand needs.
#define REGISTER16 "h"
#define REGISTER32 "r"
#define REGISTER64 "l"
#define INPUT(width, operand) REGISTER##width((Bits##width)t[operand])
#define INPUTS1(a) INPUT(a, 0)
#define INPUTS2(a, b) INPUTS1(a), INPUT(b, 1)
#define INPUTS3(a, b, c) INPUTS2(a, b), INPUT(c, 2)
#define INPUTS4(a, b, c, d) INPUTS3(a, b, c), INPUT(d, 3)
#define FIFTH(a, b, c, d, fifth, ...) fifth
#define INPUTS(...) FIFTH(__VA_ARGS__, INPUTS4, INPUTS3, INPUTS2, INPUTS1, )(__VA_ARGS__)
#define SOURCES(...) FIFTH(__VA_ARGS__, "%1, %2, %3, %4", "%1, %2, %3", "%1, %2", "%1", )

// The value that `text` leaves in %0, given asm inputs. The predicates p, q and r are free to use.
#define SCOPE(text) "{ .reg .pred p, q, r; " text " }"
#define PTX(width, text, ...)                                                                      \
    ({                                                                                             \
        Bits##width result;                                                                        \
        asm volatile(SCOPE(text) : "=" REGISTER##width(result) : __VA_ARGS__ : "memory");          \
        result;                                                                                    \
    })

// Records both %0 and %1, so the inputs start at %2.
#define PAIR(name, text, width, ...)                                                               \
    ({                                                                                             \
        Bits##width first, second;                                                                 \
        asm volatile(SCOPE(text)                                                                   \
                     : "=" REGISTER##width(first), "=" REGISTER##width(second)                     \
                     : __VA_ARGS__                                                                 \
                     : "memory");                                                                  \
        t.record(name, first, second);                                                             \
    })

// These end with the widths of the registers, the destination's first.
#define SEQUENCE(name, text, width, ...) t.record(name, PTX(width, text, INPUTS(__VA_ARGS__)))
#define FORM(head, tail, width, ...)                                                               \
    SEQUENCE(head tail, head tail " %0, " SOURCES(__VA_ARGS__) ";", width, __VA_ARGS__)

// These end with the widths of the sources. In the result p is bit 0 and q is bit 1.
#define READ_P " selp.b32 %0, 1, 0, p;"
#define READ_P_AND_Q READ_P " @q or.b32 %0, %0, 2;"
#define PREDICATE(head, tail, ...)                                                                 \
    SEQUENCE(head tail, head tail " p, " SOURCES(__VA_ARGS__) ";" READ_P, 32, __VA_ARGS__)
#define PREDICATES(head, tail, ...)                                                                \
    SEQUENCE(head tail " p|q", head tail " p|q, " SOURCES(__VA_ARGS__) ";" READ_P_AND_Q, 32,       \
             __VA_ARGS__)

// Modifiers chain as in the manual's grammar: each appends its choices to the head and hands over
// to the next. ROUNDED("add", FTZ, FORM, ".f32", 32, 32, 32) is the eight add.rnd{.ftz}.f32.
#define FTZ(head, next, ...) next(head, __VA_ARGS__), next(head ".ftz", __VA_ARGS__)
#define SAT(head, next, ...) next(head, __VA_ARGS__), next(head ".sat", __VA_ARGS__)
#define RELU(head, next, ...) next(head, __VA_ARGS__), next(head ".relu", __VA_ARGS__)
#define ROUNDED(head, next, ...)                                                                   \
    next(head ".rn", __VA_ARGS__), next(head ".rz", __VA_ARGS__), next(head ".rm", __VA_ARGS__),   \
        next(head ".rp", __VA_ARGS__)
#define NAN_AND_SIGN(head, next, ...)                                                              \
    next(head, __VA_ARGS__), next(head ".NaN", __VA_ARGS__),                                       \
        next(head ".xorsign.abs", __VA_ARGS__), next(head ".NaN.xorsign.abs", __VA_ARGS__)
#define ORDERED(head, next, ...)                                                                   \
    next(head ".eq", __VA_ARGS__), next(head ".ne", __VA_ARGS__), next(head ".lt", __VA_ARGS__),   \
        next(head ".le", __VA_ARGS__), next(head ".gt", __VA_ARGS__),                              \
        next(head ".ge", __VA_ARGS__)
#define COMPARED(head, next, ...)                                                                  \
    ORDERED(head, next, __VA_ARGS__), next(head ".equ", __VA_ARGS__),                              \
        next(head ".neu", __VA_ARGS__), next(head ".ltu", __VA_ARGS__),                            \
        next(head ".leu", __VA_ARGS__), next(head ".gtu", __VA_ARGS__),                            \
        next(head ".geu", __VA_ARGS__), next(head ".num", __VA_ARGS__),                            \
        next(head ".nan", __VA_ARGS__)
#define SIGNS(head, bits, ...)                                                                     \
    FORM(head ".s", #bits, __VA_ARGS__), FORM(head ".u", #bits, __VA_ARGS__)

// ---- The operands: made with integer arithmetic only, so that every host makes the same ----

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

inline Type one_of(Values values, int width = 64) {
    return {width, 0, values, 1, 0, true};
}

inline Type packed(Type type, int elements) {
    type.elements = elements;
    return type;
}

inline Type finite(Type type, int spread) {
    return {type.width, type.fraction, {}, type.elements, spread};
}

// The floats at which the manual fixes the result of an approximation: zeros, infinities, NaNs.
inline Type extremes(Type type) {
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

// ---- Running and printing ----

inline bool verbose;

// A form's name is a string in device memory, and only the device can find its end.
__global__ void copy_names(const Slot *slots, int count, char *names, int *used) {
    int slot = 0;
    for (; slot < MOST_RESULTS && slots[slot * count].form; slot++) {
        const char *name = slots[slot * count].form;
        for (int i = 0; i < NAME_SIZE - 1 && name[i]; i++) names[slot * NAME_SIZE + i] = name[i];
    }
    *used = slot;
}

template <class T>
struct DeviceArray {
    T *data = nullptr;

    explicit DeviceArray(size_t count) {
        cudaMalloc(&data, count * sizeof(T));
        cudaMemset(data, 0, count * sizeof(T));
    }
    DeviceArray(const DeviceArray &) = delete;
    ~DeviceArray() {
        cudaFree(data);
    }
    std::vector<T> first(size_t count) const {
        std::vector<T> copy(count);
        if (count) cudaMemcpy(copy.data(), data, count * sizeof(T), cudaMemcpyDeviceToHost);
        return copy;
    }
};

inline Values flattened(const Cases &cases) {
    Values operands;
    for (const Values &row : cases.rows)
        for (Bits64 operand : row) operands.push_back(operand);
    return operands;
}

inline void print_form(const char *name, const Cases &cases, const Slot *slots, int results) {
    size_t count = cases.rows.size();
    if (!verbose) {
        Bits64 hash = 0xcbf29ce484222325;
        for (size_t i = 0; i < count * results; i++) {
            hash = (hash ^ slots[i].value) * 0x9e3779b97f4a7c15;
            hash ^= hash >> 29;
        }
        printf("%s%s = %016llx\n", name, cases.note, hash);
        return;
    }
    for (size_t i = 0; i < count; i++) {
        printf("%s%s", name, cases.note);
        for (Bits64 operand : cases.rows[i]) printf(" %llx", operand);
        printf(" ->");
        for (int result = 0; result < results; result++)
            printf(" %llx", slots[result * count + i].value);
        printf("\n");
    }
}

// `launch` takes a Case and starts exactly one thread for each row.
template <class Launch>
void run_with(const Cases &cases, Launch launch) {
    int count = cases.rows.size();
    Values values = flattened(cases);
    DeviceArray<Bits64> operands(values.size());
    DeviceArray<Slot> slots(count * MOST_RESULTS);
    DeviceArray<char> names(MOST_RESULTS * NAME_SIZE);
    DeviceArray<int> used(1);
    cudaMemcpy(operands.data, values.data(), values.size() * 8, cudaMemcpyHostToDevice);
    launch(Case{operands.data, slots.data, (int)cases.rows[0].size(), count});
    copy_names<<<1, 1>>>(slots.data, count, names.data, used.data);

    int total = used.first(1)[0];
    if (total == 0 || total == MOST_RESULTS) printf("a kernel left %d results\n", total);
    std::vector<Slot> results = slots.first(total * count);
    std::vector<char> text = names.first(total * NAME_SIZE);
    for (int first = 0, end = 1; first < total; first = end++) {
        while (end < total && !text[end * NAME_SIZE]) end++;
        print_form(&text[first * NAME_SIZE], cases, &results[first * count], end - first);
    }
}

inline void run(void (*kernel)(Case), const Cases &cases) {
    run_with(cases, [&](Case t) { kernel<<<t.count / cases.block, cases.block>>>(t); });
}

// For results that may differ from the hardware's: -v prints them, and no hash covers them.
inline void show(void (*kernel)(Case), const Cases &cases) {
    if (verbose) run(kernel, cases);
}

// Each program defines this.
void run_forms();

int main(int argc, char **argv) {
    verbose = argc == 2 && strcmp(argv[1], "-v") == 0;
    if (argc > 1 && !verbose) {
        fprintf(stderr, "usage: %s [-v]\n", argv[0]);
        return 2;
    }
    run_forms();
    cudaDeviceSynchronize();
    printf("status = %s\n", cudaGetErrorName(cudaGetLastError()));
}
