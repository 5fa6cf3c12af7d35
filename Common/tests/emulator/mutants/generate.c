// Writes random kernels as cases for the checker: correct ones, or the same ones with one barrier
// deleted or one bound shifted. Usage: generate correct|mutants SEED COUNT
//
// A kernel is a chain of stages, each with a buffer of its own. Every barrier and bound that a
// stage writes is needed, and the stage knows which line goes wrong without it.
#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define COUNT(array) (int)(sizeof(array) / sizeof *(array))

typedef enum Target { NOTHING, BARRIER, BOUND } Target;

typedef struct Kernel {
    char name[40];
    uint64_t random;
    bool silent; // A first pass only counts the targets.
    Target target;
    int chosen, seen; // The one to mutate, and how many have gone by.
    int threads;
    bool has_dynamic, has_scratch;
} Kernel;

static int below(Kernel *kernel, int limit) {
    uint64_t bits = kernel->random += 0x9e3779b97f4a7c15u;
    bits = (bits ^ bits >> 31) * 0xd6e8feb86659fd93u;
    return (int)((bits >> 32) % (uint64_t)limit);
}

static bool mutates(Kernel *kernel, Target target) {
    return target == kernel->target && kernel->seen++ == kernel->chosen;
}

// `kind` is the report that the line must get, or null.
__attribute__((format(printf, 3, 4))) static void line(const Kernel *kernel, const char *kind,
                                                       const char *format, ...) {
    if (kernel->silent) return;
    va_list arguments;
    va_start(arguments, format);
    vprintf(format, arguments);
    va_end(arguments);
    if (kind) printf(" // %s: %s", kernel->name, kind);
    putchar('\n');
}

// Declares `tile`, with an element for each thread. Returns the kind of a race on it.
static const char *declare_tile(Kernel *kernel, bool may_be_global) {
    static const char *const types[] = {"unsigned char", "short", "int", "float", "double"};
    const char *type = types[below(kernel, COUNT(types))];
    int place = below(kernel, 3);
    if (place == 0 && may_be_global && !kernel->has_scratch) {
        kernel->has_scratch = true;
        line(kernel, NULL, "%s *tile = (%s *)scratch + blockIdx.x * THREADS;", type, type);
        return "global-race";
    }
    if (place == 1 && !kernel->has_dynamic) {
        kernel->has_dynamic = true;
        line(kernel, NULL, "extern __shared__ int tile[];");
    } else {
        line(kernel, NULL, "__shared__ %s tile[THREADS];", type);
    }
    return "shared-race";
}

// Rounds in which every thread passes a value to `partner`.
static void write_rounds(Kernel *kernel, const char *partner, const char *barrier) {
    const char *race = declare_tile(kernel, true);
    int rounds = 1 + below(kernel, 3);
    bool no_first = mutates(kernel, BARRIER);
    bool no_second = rounds > 1 && mutates(kernel, BARRIER);
    line(kernel, NULL, "for (int round = 0; round < %d; round++) {", rounds);
    line(kernel, NULL, "tile[t] = value %% 100;");
    if (!no_first) line(kernel, NULL, "%s", barrier);
    line(kernel, no_first || no_second ? race : NULL, "value += (int)tile[%s];", partner);
    if (rounds > 1 && !no_second) line(kernel, NULL, "%s", barrier);
    line(kernel, NULL, "}");
}

static void block_exchange(Kernel *kernel) {
    static const char *const partners[] = {"THREADS - 1 - t",    "(t + 1) % THREADS", "t / 2",
                                           "(t + 33) % THREADS", "THREADS - 1",       "0"};
    write_rounds(kernel, partners[below(kernel, COUNT(partners))], "__syncthreads();");
}

static void warp_exchange(Kernel *kernel) {
    static const char *const partners[] = {"t ^ 1", "t / 32 * 32", "t | 1"};
    write_rounds(kernel, partners[below(kernel, COUNT(partners))], "__syncwarp();");
}

static void stencil(Kernel *kernel) {
    const char *race = declare_tile(kernel, false);
    int radius = 1 + below(kernel, 3);
    bool no_barrier = mutates(kernel, BARRIER);
    bool early = mutates(kernel, BOUND);
    bool late = mutates(kernel, BOUND);
    line(kernel, NULL, "tile[t] = value %% 100;");
    if (!no_barrier) line(kernel, NULL, "__syncthreads();");
    line(kernel, NULL, "for (int j = t - %d; j <= t + %d; j++)", radius, radius);
    const char *kind = early || late ? "out-of-bounds" : NULL;
    line(kernel, no_barrier ? race : kind,
         "if (j >= %d && j < THREADS + %d) value += (int)tile[j];", -early, late);
}

static void tree(Kernel *kernel) {
    const char *race = declare_tile(kernel, false);
    bool no_inner = mutates(kernel, BARRIER);
    bool no_last = mutates(kernel, BARRIER);
    // In a block that is a power of two, the first test alone keeps the index within the tile.
    bool late = kernel->threads & (kernel->threads - 1) && mutates(kernel, BOUND);
    line(kernel, NULL, "tile[t] = value %% 2;");
    int first = 1;
    while (2 * first < kernel->threads) first *= 2;
    line(kernel, NULL, "for (int stride = %d; stride > 0; stride /= 2) {", first);
    if (!no_inner) line(kernel, NULL, "__syncthreads();");
    const char *kind = late ? "out-of-bounds" : NULL;
    line(kernel, no_inner ? race : kind,
         "if (t < stride && t + stride < THREADS + %d) tile[t] += tile[t + stride];", late);
    line(kernel, NULL, "}");
    if (!no_last) line(kernel, NULL, "__syncthreads();");
    line(kernel, no_last ? race : NULL, "value += (int)tile[0];");
}

static void scan(Kernel *kernel) {
    const char *race = declare_tile(kernel, false);
    bool no_first = mutates(kernel, BARRIER);
    bool no_second = mutates(kernel, BARRIER);
    bool early = mutates(kernel, BOUND);
    line(kernel, NULL, "tile[t] = value %% 2;");
    line(kernel, NULL, "for (int stride = 1; stride < THREADS; stride *= 2) {");
    if (!no_first) line(kernel, NULL, "__syncthreads();");
    const char *kind = early ? "out-of-bounds" : NULL;
    line(kernel, no_first || no_second ? race : kind,
         "int left = t >= stride - %d ? (int)tile[t - stride] : 0;", early);
    if (!no_second) line(kernel, NULL, "__syncthreads();");
    line(kernel, NULL, "tile[t] += left;");
    line(kernel, NULL, "}");
    line(kernel, NULL, "value += (int)tile[t];");
}

static void histogram(Kernel *kernel) {
    int bins = 2 + below(kernel, 4);
    bool no_first = mutates(kernel, BARRIER);
    bool no_second = mutates(kernel, BARRIER);
    bool one_more = mutates(kernel, BOUND);
    bool one_fewer = mutates(kernel, BOUND);
    line(kernel, NULL, "__shared__ int bins[%d];", bins);
    line(kernel, one_more ? "out-of-bounds" : NULL, "if (t < %d) bins[t] = 0;",
         bins + one_more - one_fewer);
    if (!no_first) line(kernel, NULL, "__syncthreads();");
    const char *kind = one_fewer ? "uninitialized" : NULL;
    line(kernel, no_first ? "shared-race" : kind, "atomicAdd(&bins[t %% %d], 1);", bins);
    if (!no_second) line(kernel, NULL, "__syncthreads();");
    line(kernel, no_second ? "shared-race" : NULL, "value += bins[t %% %d];", bins);
}

static void write_kernel(Kernel *kernel) {
    static void (*const stages[])(Kernel *) = {block_exchange, warp_exchange, stencil,
                                               tree,           scan,          histogram};
    static const int shapes[][2] = {{8, 1}, {32, 1}, {48, 1}, {64, 1}, {100, 1}, {8, 8}, {6, 7}};
    const int *shape = shapes[below(kernel, COUNT(shapes))];
    int threads = kernel->threads = shape[0] * shape[1];
    int blocks = 1 + below(kernel, 3);
    int count = blocks * threads - 1 - below(kernel, threads - 1);

    line(kernel, NULL, "__global__ void %s(const int *in, int *out, double *scratch, int n) {",
         kernel->name);
    line(kernel, NULL, "constexpr int THREADS = %d;", threads);
    line(kernel, NULL, "int t = threadIdx.y * blockDim.x + threadIdx.x;");
    line(kernel, NULL, "int i = blockIdx.x * THREADS + t;");
    bool late = mutates(kernel, BOUND);
    line(kernel, late ? "out-of-bounds" : NULL, "int value = i < n + %d ? in[i] : 0;", late);
    for (int left = 1 + below(kernel, 4); left > 0; left--) {
        line(kernel, NULL, "{");
        stages[below(kernel, COUNT(stages))](kernel);
        line(kernel, NULL, "}");
    }
    late = mutates(kernel, BOUND);
    line(kernel, late ? "out-of-bounds" : NULL, "if (i < n + %d) out[i] = value;", late);
    line(kernel, NULL, "}\nCASE(%s) {", kernel->name);
    line(kernel, NULL,
         "%s<<<%d, dim3(%d, %d), %d>>>(ramp(%d), unwritten(%d), unwritten<double>(%d), %d);\n}",
         kernel->name, blocks, shape[0], shape[1], threads * (int)sizeof(int), count, count,
         blocks * threads, count);
}

static void write_case(uint64_t seed, Target target) {
    static const char *const names[] = {"original", "barrier", "bound"};
    Kernel survey = {.random = seed, .silent = true, .target = target, .chosen = -1};
    write_kernel(&survey);
    Kernel kernel = {.random = seed, .target = target};
    if (target != NOTHING) kernel.chosen = below(&survey, survey.seen);
    snprintf(kernel.name, sizeof kernel.name, "%s_%llu", names[target], (unsigned long long)seed);
    write_kernel(&kernel);
}

int main(int count, char **arguments) {
    if (count != 4) {
        fputs("usage: generate correct|mutants SEED COUNT\n", stderr);
        return EXIT_FAILURE;
    }
    bool correct = strcmp(arguments[1], "correct") == 0;
    uint64_t first = strtoull(arguments[2], NULL, 10);
    uint64_t end = first + strtoull(arguments[3], NULL, 10);
    puts("#include \"cases.h\"");
    for (uint64_t seed = first; seed < end; seed++) {
        write_case(seed, correct ? NOTHING : BARRIER);
        if (!correct) write_case(seed, BOUND);
    }
    return EXIT_SUCCESS;
}
