// What the conformance programs share: `key = value` lines, hashes, child processes for calls that
// may crash, and a sheet on which kernels write their results. A key that starts with `open: ` has
// a value that CUDA does not promise, though the hardware gives the same one on every run.
#pragma once

#include <cstdarg>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

// A crash must lose no line, and a forked child must inherit none.
inline const int line_buffering = setvbuf(stdout, nullptr, _IOLBF, 0);

// FNV-1a. Pass a hash as `sum` to extend it.
inline unsigned hash(const void *bytes, size_t count, unsigned sum = 2166136261u) {
    for (size_t i = 0; i < count; i++) sum = (sum ^ ((const unsigned char *)bytes)[i]) * 16777619u;
    return sum;
}

// SplitMix64, so that the inputs depend on no library.
inline uint64_t random_bits() {
    static uint64_t state = 0;
    uint64_t bits = state += 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
}

// Goes before every key, and after its `open: `.
inline const char *topic = "";

// A key that comes again gets a number, so that each line can be named.
__attribute__((format(printf, 2, 3))) inline void line(const char *key, const char *format, ...) {
    static unsigned seen[1024];
    static int seen_count;
    unsigned identity = hash(key, strlen(key), hash(topic, strlen(topic)));
    int turn = 1;
    for (int i = 0; i < seen_count; i++) turn += seen[i] == identity;
    if (seen_count < 1024) seen[seen_count++] = identity;

    int open = strncmp(key, "open: ", 6) == 0 ? 6 : 0;
    printf("%.*s%s%s", open, key, topic, key + open);
    if (turn > 1) printf(" (%d)", turn);
    printf(" = ");
    va_list values;
    va_start(values, format);
    vprintf(format, values);
    va_end(values);
    printf("\n");
}

// Prints what a call returns and what it leaves for cudaGetLastError, and clears that.
inline void report(const char *key, cudaError_t error) {
    line(key, "%s, last %s", cudaGetErrorName(error), cudaGetErrorName(cudaGetLastError()));
}

// The value is read only after a success, since a failed call may leave anything there.
template <class Read>
void answer(const char *key, cudaError_t error, const char *name, Read read) {
    if (error != cudaSuccess) return report(key, error);
    const char *last = cudaGetErrorName(cudaGetLastError());
    line(key, "cudaSuccess, last %s, %s is %lld", last, name, (long long)read());
}

#define TRY(...) report(#__VA_ARGS__, __VA_ARGS__)
#define AS(key, ...) report(key, __VA_ARGS__)
#define ASK(call, ...) answer(#call, call, #__VA_ARGS__, [&] { return __VA_ARGS__; })
#define SHOW(...) line(#__VA_ARGS__, "%lld", (long long)(__VA_ARGS__))
#define VALUE(key, ...) line(key, "%lld", (long long)(__VA_ARGS__))
// A <<<...>>> launch returns nothing, so its result is the error that it leaves.
#define LAUNCH(...) (__VA_ARGS__, report(#__VA_ARGS__, cudaPeekAtLastError()))

inline void describe(const char *key, const void *pointer) {
    cudaPointerAttributes found = {};
    cudaError_t error = cudaPointerGetAttributes(&found, pointer);
    line(key, "%s, type %d, device %d, device pointer %d, host pointer %d", cudaGetErrorName(error),
         found.type, found.device, found.devicePointer == pointer, found.hostPointer == pointer);
    cudaGetLastError();
}

constexpr int CHILD_SECONDS = 60;

// Returns the child's wait status. CUDA does not survive a fork, so a process calls this, `apart`
// and `resuming` only before its own first CUDA call.
template <class Body>
int in_child(Body body) {
    pid_t child = fork();
    if (child == 0) {
        const rlimit no_core_file = {0, 0};
        setrlimit(RLIMIT_CORE, &no_core_file);
        alarm(CHILD_SECONDS);
        body();
        fflush(stdout);
        _exit(0);
    }
    int status = 0;
    if (child < 0 || waitpid(child, &status, 0) != child) {
        perror("child process");
        exit(1);
    }
    return status;
}

inline void report_ending(const char *key, int status) {
    if (WIFSIGNALED(status)) return line(key, "process ended by signal %d", WTERMSIG(status));
    line(key, "process ended with status %d", WEXITSTATUS(status));
}

// Runs `body` with a context of its own, and prints how it ended.
template <class Body>
void apart(const char *key, Body body) {
    report_ending(key, in_child(body));
}

// Zeroed memory in which a child's writes reach its parent.
template <class T>
T *shared_with_children(size_t count = 1) {
    const int access = PROT_READ | PROT_WRITE;
    return (T *)mmap(nullptr, count * sizeof(T), access, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
}

struct Progress {
    int begun, met;
    char key[256];
};
inline Progress *progress;

// Runs `body` in a child. If a case ends that child, prints so under the case's key (unless the key
// is empty) and runs `body` in a new child, which skips the cases already begun. So a case may
// depend on what `body` does outside its cases, but not on another case.
template <class Body>
void resuming(Body body) {
    progress = shared_with_children<Progress>();
    for (;;) {
        int before = progress->begun;
        progress->met = 0;
        progress->key[0] = 0;
        int status = in_child(body);
        if (status == 0) return;
        if (progress->begun == before) return report_ending("between cases", status);
        if (progress->key[0]) report_ending(progress->key, status);
    }
}

inline bool begin_case(const char *key) {
    if (progress->met++ < progress->begun) return false;
    progress->begun++;
    snprintf(progress->key, sizeof progress->key, "%s%s", topic, key);
    alarm(CHILD_SECONDS);
    return true;
}

// A case that breaks the context must not decide the cases after it.
inline void end_case() {
    bool broken = cudaDeviceSynchronize() != cudaSuccess;
    progress->key[0] = 0;
    if (broken) _exit(1);
}

// TRY as a case of `resuming`.
#define RISKY(...)                                                                                 \
    (begin_case(#__VA_ARGS__) ? (report(#__VA_ARGS__, __VA_ARGS__), end_case()) : void())

// A row for each expression and a column for each thread. A kernel takes the sheet by value, under
// the name `sheet`, and all its threads PUT the same rows in the same order.
struct Sheet {
    static constexpr int ROWS = 160, KEY_BYTES = 128;
    const char **keys;
    uint64_t *cells;
    int columns, row;

    __device__ int column() const {
        int block = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
        return ((block * blockDim.z + threadIdx.z) * blockDim.y + threadIdx.y) * blockDim.x +
               threadIdx.x;
    }

    // Has no branch, so that it splits no warp whose convergence is being measured.
    template <class T>
    __device__ void put(const char *key, T value) {
        static_assert(sizeof value <= sizeof *cells);
        uint64_t bits = 0;
        memcpy(&bits, (const void *)&value, sizeof value);
        keys[row] = key;
        cells[row++ * columns + column()] = bits;
    }
};
#define PUT(...) sheet.put(#__VA_ARGS__, __VA_ARGS__)

// The host cannot read a kernel's string literals. As a template, this kernel is absent from the
// programs that use no sheet.
template <int BYTES>
__global__ void spell_keys(const char **keys, char (*texts)[BYTES]) {
    const char *key = keys[threadIdx.x];
    for (int i = 0; key && key[i] && i < BYTES - 1; i++) texts[threadIdx.x][i] = key[i];
}

// Set by the argument -v: every cell of a sheet is printed, and not only each row's hash.
inline bool verbose;

inline void read_arguments(int count, char **arguments) {
    verbose = count == 2 && strcmp(arguments[1], "-v") == 0;
    if (count == 1 || verbose) return;
    fprintf(stderr, "usage: %s [-v]\n", arguments[0]);
    exit(2);
}

// The first `inputs` rows are the arguments of the others.
inline void print_cells(const char *key, const uint64_t *cells, int row, int columns, int inputs) {
    for (int column = 0; column < columns; column++) {
        printf("%s%s @ %d", topic, key, column);
        for (int i = 0; i < inputs; i++) printf(" %lx", cells[i * columns + column]);
        printf(" = %lx\n", cells[row * columns + column]);
    }
}

// `launch` starts `columns` threads on the sheet that it is given. Prints a line for each row.
template <class Launch>
void tabulate(const char *name, int columns, int inputs, Launch launch) {
    char texts[Sheet::ROWS][Sheet::KEY_BYTES] = {}, (*device_texts)[Sheet::KEY_BYTES] = nullptr;
    size_t bytes = sizeof(uint64_t) * Sheet::ROWS * columns;
    uint64_t *cells = (uint64_t *)calloc(bytes, 1);
    Sheet sheet = {nullptr, nullptr, columns, 0};
    cudaMalloc(&sheet.keys, Sheet::ROWS * sizeof *sheet.keys);
    cudaMalloc(&sheet.cells, bytes);
    cudaMalloc(&device_texts, sizeof texts);
    cudaMemset(sheet.keys, 0, Sheet::ROWS * sizeof *sheet.keys);
    cudaMemset(device_texts, 0, sizeof texts);
    launch(sheet);
    spell_keys<<<1, Sheet::ROWS>>>(sheet.keys, device_texts);
    cudaMemcpy(texts, device_texts, sizeof texts, cudaMemcpyDeviceToHost);

    topic = name;
    AS("status", cudaMemcpy(cells, sheet.cells, bytes, cudaMemcpyDeviceToHost));
    for (int row = 0; row < Sheet::ROWS && texts[row][0]; row++) {
        const uint64_t *values = cells + row * columns;
        unsigned sum = hash(values, columns * sizeof *values);
        line(texts[row], "hash %08x, last %lx", sum, values[columns - 1]);
        if (verbose && row >= inputs) print_cells(texts[row], cells, row, columns, inputs);
    }
    topic = "";
    cudaFree(sheet.keys);
    cudaFree(sheet.cells);
    cudaFree(device_texts);
    free(cells);
}

template <class T>
T *on_device(const T *values, size_t count) {
    T *copy = nullptr;
    cudaMalloc(&copy, count * sizeof(T));
    cudaMemcpy(copy, values, count * sizeof(T), cudaMemcpyHostToDevice);
    return copy;
}
