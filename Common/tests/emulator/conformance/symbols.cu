// Variables in device, constant and managed memory: their initializers, the calls that take a
// symbol, and what cudaDeviceReset makes of them.
#include "calls.h"

constexpr cudaMemcpyKind IN = cudaMemcpyHostToDevice, OUT = cudaMemcpyDeviceToHost;
constexpr cudaMemcpyKind WITHIN = cudaMemcpyDeviceToDevice, ANY = cudaMemcpyDefault;

struct Record {
    char letter;
    double real;
    short pair[2];
    const char *name;
    const int *number;
};
struct Fields {
    unsigned low : 3;
    int middle : 7;
    unsigned long long high : 40;
};
struct Link {
    int value;
    const Link *next;
};

__device__ int twice(int value) {
    return 2 * value;
}
__device__ int negated(int value) {
    return -value;
}

__device__ int numbers[4] = {1, 2, 3, 4};
__constant__ int table[4] = {5, 6, 7, 8};
__managed__ int everywhere[4] = {9, 8, 7, 6};
__device__ char zeros[100001];
__device__ short partial[40] = {-1, 2};
__device__ char text[] = "tab\t\"quote\" \xff";
__device__ double reals[] = {-0.0, 0.1, 5e-324, __builtin_inf()};
__device__ float singles[] = {-0.0f, 0.1f, 1e-45f, __builtin_nanf("")};
__device__ long long extremes[] = {INT64_MIN, INT64_MAX};
__device__ bool flags[3] = {true, false, true};
__device__ Fields fields = {5, -3, 1ull << 39};
__device__ __align__(1024) char aligned[3] = {1, 2, 3};
__device__ const int read_only[2] = {11, 12};
__device__ int never_in_a_kernel = 13;
__device__ int *to_global = &numbers[2];
__device__ const int *to_constant = &table[1];
__constant__ int *from_constant = numbers + 3;
__device__ int **to_pointer = &to_global;
__device__ const char *words[] = {"zero", "one", nullptr};
__device__ Record record = {'r', 2.5, {-7, 7}, "record", &numbers[1]};
__constant__ Record constant_record = {'c', -1.5, {3, 4}, "constant", &table[3]};
__device__ Link tail = {22, nullptr};
__device__ Link head = {21, &tail};
__device__ int (*operations[])(int) = {twice, negated};
__constant__ int (*constant_operation)(int) = negated;
static __device__ int internal = 14;
namespace inner {
__device__ int numbers = 15;
}
template <class T>
__device__ T templated = T(16);

template <int START>
__device__ int count_calls() {
    static int calls = START;
    return ++calls;
}

// `one` comes from the host, so that no read is folded into its initializer.
__global__ void read_all(int one, int (*from_host)(int)) {
    static const short squares[] = {0, 1, 4, 9};
    const Record &fixed = constant_record;
    printf("pointers to variables = %d %d %d %d\n", *to_global, *to_constant, *from_constant,
           **to_pointer);
    printf("their spaces = global %u, constant %u\n", __isGlobal(to_global),
           __isConstant(to_constant));
    printf("strings = %s %s %d\n", words[0], words[one], words[one + 1] == nullptr);
    printf("record = %c %g %d %s %d\n", record.letter, record.real, record.pair[one], record.name,
           *record.number);
    printf("constant record = %c %g %d %s %d\n", fixed.letter, fixed.real, fixed.pair[one],
           fixed.name, *fixed.number);
    printf("list = %d %d %d\n", head.value, head.next->value, head.next->next == nullptr);
    printf("functions = %d %d %d\n", operations[0](5), operations[one](5), constant_operation(6));
    printf("a function's address that went through the host = %d, equal %d\n", from_host(8),
           from_host == twice);
    printf("bit fields = %d %d %llx\n", (int)fields.low, (int)fields.middle,
           (unsigned long long)fields.high);
    printf("scopes = %d %d %d %g\n", internal, inner::numbers, templated<char>, templated<double>);
    printf("read-only arrays = %d %d\n", read_only[one], squares[one + 2]);
}

__global__ void step(int turn) {
    int first = count_calls<0>(), second = count_calls<100>();
    printf("step %d = statics %d %d, device %d, constant %d, managed %d, through a pointer %d\n",
           turn, first, second, numbers[0]++, table[0], everywhere[0]++, *to_global);
}

template <class T>
void inspect(const char *key, const T &symbol) {
    static char bytes[sizeof symbol];
    size_t size = 0;
    void *address = nullptr;
    cudaGetSymbolSize(&size, symbol);
    cudaGetSymbolAddress(&address, symbol);
    cudaMemcpy(bytes, address, sizeof bytes, OUT);
    line(key, "%s, %zu bytes, hash %08x", cudaGetErrorName(cudaGetLastError()), size,
         hash(bytes, sizeof bytes));
}
#define INSPECT(symbol) inspect("contents of " #symbol, symbol)

// `host` has room for every overrun that is tried.
static int host[64], *device;
static const int START[4] = {1, 2, 3, 4}, OUTSIDE[4] = {91, 92, 93, 94};

template <class T>
void restore(const T &symbol) {
    cudaMemcpyToSymbol(symbol, START, sizeof START);
    cudaMemcpy(device, OUTSIDE, sizeof OUTSIDE, IN);
    memcpy(host, OUTSIDE, sizeof OUTSIDE);
    cudaDeviceSynchronize();
    cudaGetLastError();
}

template <class T>
void effect(const char *key, const T &symbol, cudaError_t error) {
    const char *last = cudaGetErrorName(cudaGetLastError());
    int inside[4] = {}, copy[4] = {};
    cudaDeviceSynchronize();
    cudaMemcpyFromSymbol(inside, symbol, sizeof inside);
    cudaMemcpy(copy, device, sizeof copy, OUT);
    line(key, "%s, last %s, symbol %d %d %d %d, host %d %d, device %d %d", cudaGetErrorName(error),
         last, inside[0], inside[1], inside[2], inside[3], host[0], host[1], copy[0], copy[1]);
    end_case();
}
#define CASE(...)                                                                                  \
    (begin_case(#__VA_ARGS__) ? restore(symbol), effect(#__VA_ARGS__, symbol, __VA_ARGS__) : void())

static void copies(const char *name, const int (&symbol)[4]) {
    char prefix[32];
    topic = prefix;
    for (int number = 0; number < 6; number++) {
        cudaMemcpyKind kind = (cudaMemcpyKind)number;
        snprintf(prefix, sizeof prefix, "%skind %d: ", name, number);
        CASE(cudaMemcpyToSymbol(symbol, host, 8, 4, kind));
        CASE(cudaMemcpyFromSymbol(host, symbol, 8, 4, kind));
        CASE(cudaMemcpyToSymbolAsync(symbol, device, 8, 8, kind));
        CASE(cudaMemcpyFromSymbolAsync(device, symbol, 8, 8, kind));
    }
    topic = name;
    CASE(cudaMemcpyToSymbol(symbol, host, 1, 5));
    CASE(cudaMemcpyToSymbol(symbol, host, 17));
    CASE(cudaMemcpyFromSymbol(host, symbol, 4, 16));
    CASE(cudaMemcpyFromSymbolAsync(host, symbol, 256, 0, OUT));
    CASE(cudaMemcpyFromSymbol(host, symbol, 8, (size_t)-4));
    CASE(cudaMemcpyToSymbol(symbol, nullptr, 0, 99));
    CASE(cudaMemcpyToSymbol(symbol, nullptr, 4));
    CASE(cudaMemcpyFromSymbol(nullptr, symbol, 4));
    CASE(cudaMemcpyToSymbol(symbol, host, 0, 0, OUT));
    CASE(cudaMemcpyToSymbol(symbol, host, 17, 0, OUT));
    CASE(cudaMemcpyToSymbol(symbol[1], host, 4));
    topic = "";
}

static void doubtful() {
    void *address = nullptr, *unused = nullptr;
    size_t size = 0;
    if (cudaMalloc(&device, sizeof host) != cudaSuccess) _exit(1);
    copies("device: ", numbers);
    copies("constant: ", table);
    copies("managed: ", everywhere);
    cudaGetSymbolAddress(&address, numbers);
    RISKY(cudaMemcpyToSymbol(host, OUTSIDE, 4));
    RISKY(cudaMemcpyToSymbol(host, OUTSIDE, 0));
    RISKY(cudaMemcpyToSymbol(host, OUTSIDE, 4, 0, OUT));
    RISKY(cudaMemcpyToSymbol("numbers", OUTSIDE, 4));
    RISKY(cudaMemcpyToSymbol((const void *)nullptr, OUTSIDE, 4));
    RISKY(cudaMemcpyFromSymbol(host, (const void *)address, 4));
    RISKY(cudaMemcpyFromSymbolAsync(host, (const void *)step, 4, 0, ANY));
    RISKY(cudaGetSymbolAddress(&unused, host));
    RISKY(cudaGetSymbolAddress(&unused, (const void *)nullptr));
    RISKY(cudaGetSymbolSize(&size, (const void *)device));
    RISKY(cudaMemcpy((void *)numbers, host, 4, IN));
    RISKY(cudaMemcpy(device, address, 17, WITHIN));
    RISKY(cudaMemset(address, 0, 17));
    RISKY(cudaFree(address));
}

static void initializers() {
    int (*function)(int) = nullptr;
    void *address = nullptr, *pointer = nullptr;
    INSPECT(table);
    INSPECT(everywhere);
    INSPECT(zeros);
    INSPECT(partial);
    INSPECT(text);
    INSPECT(reals);
    INSPECT(singles);
    INSPECT(extremes);
    INSPECT(flags);
    INSPECT(read_only);
    INSPECT(never_in_a_kernel);
    INSPECT(internal);
    INSPECT(inner::numbers);
    INSPECT(templated<double>);
    if (cudaMemcpyFromSymbol(&function, operations, sizeof function) != cudaSuccess) _exit(1);
    read_all<<<1, 1>>>(1, function);
    TRY(cudaDeviceSynchronize());

    ASK(cudaGetSymbolAddress(&address, aligned), (uintptr_t)address % 1024);
    cudaGetSymbolAddress(&address, numbers);
    ASK(cudaMemcpyFromSymbol(&pointer, to_global, sizeof pointer), (int *)pointer - (int *)address);
    describe("a device variable", address);
    describe("its name on the host", (const void *)numbers);
    cudaGetSymbolAddress(&address, table);
    describe("a constant variable", address);
    ASK(cudaGetSymbolAddress(&address, everywhere), address == everywhere);
    describe("a managed variable", everywhere);
}

static void reset() {
    void *address = nullptr;
    step<<<1, 1>>>(1);
    cudaGetSymbolAddress(&address, table);
    AS("a fill at a constant's address", cudaMemset(address, 1, 2));
    cudaMemcpyToSymbol(numbers, OUTSIDE, sizeof OUTSIDE);
    ASK(cudaDeviceSynchronize(), everywhere[0]);
    everywhere[0] = 50;
    step<<<1, 1>>>(2);
    ASK(cudaDeviceSynchronize(), everywhere[0]);
    TRY(cudaDeviceReset());
    ASK(cudaMemcpyFromSymbol(host, numbers, 4), host[0]);
    step<<<1, 1>>>(3);
    TRY(cudaDeviceSynchronize());
    VALUE("open: a managed variable on the host after a reset", everywhere[0]);
}

int main() {
    apart("a managed variable before any call", [] { SHOW(everywhere[1]); });
    apart("initializers", initializers);
    resuming(doubtful);
    apart("reset", reset);
}
