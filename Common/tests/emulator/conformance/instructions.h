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

#include "operands.h"

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <vector>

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
