// Copies and fills in one, two and three dimensions: kinds, kinds of memory, bounds and pitches.
// Each case starts from the same bytes and runs in a child process, so a crash is only a result.
#include "calls.h"
#include <initializer_list>

// SIZE is no multiple of an allocator's granule, so that a check against a rounded size shows.
constexpr size_t SIZE = 1000, LARGE = 8 << 20, GIANT = (size_t)1 << 40, MAX_PITCH = 0x7fffffff;
constexpr cudaMemcpyKind IN = cudaMemcpyHostToDevice, OUT = cudaMemcpyDeviceToHost;
constexpr cudaMemcpyKind WITHIN = cudaMemcpyDeviceToDevice, ANY = cudaMemcpyDefault;
const cudaMemcpyKind BAD = (cudaMemcpyKind)5;
constexpr int MEMORIES = 5, CALLS = 8, KINDS = 5;

// `pageable`, `registered` and `large` have LARGE bytes behind them, to take accepted overruns.
static char *pageable, *pinned, *registered, *managed, *device, *large;
static char **const memories[] = {&pageable, &pinned, &registered, &managed, &device};
static const char *const names[] = {"pageable", "pinned", "registered", "managed", "device"};
static char before[MEMORIES][SIZE], after[MEMORIES][SIZE];
static cudaStream_t stream;

static void allocate() {
    pageable = (char *)calloc(LARGE, 1);
    registered = (char *)memset(aligned_alloc(4096, LARGE), 0, LARGE);
    cudaHostRegister(registered, SIZE, 0);
    cudaMallocHost(&pinned, SIZE);
    cudaMallocManaged(&managed, SIZE);
    cudaMalloc(&device, SIZE);
    cudaMalloc(&large, LARGE);
    if (cudaStreamCreate(&stream) != cudaSuccess) _exit(1);
    for (int memory = 0; memory < MEMORIES; memory++)
        for (size_t i = 0; i < SIZE; i++) before[memory][i] = i * 7 + i / 256 * 3 + memory * 41;
}

static void restore() {
    for (int i = 0; i < MEMORIES - 1; i++) memcpy(*memories[i], before[i], SIZE);
    cudaMemcpy(device, before[MEMORIES - 1], SIZE, IN);
    cudaMemset(large, 0, 2 * SIZE);
    cudaDeviceSynchronize();
    cudaGetLastError();
}

// Fills `after` and returns how many of its bytes differ from `before`.
static int collect() {
    int changed = 0;
    cudaDeviceSynchronize();
    for (int i = 0; i < MEMORIES - 1; i++) memcpy(after[i], *memories[i], SIZE);
    cudaMemcpy(after[MEMORIES - 1], device, SIZE, OUT);
    for (int memory = 0; memory < MEMORIES; memory++)
        for (size_t i = 0; i < SIZE; i++) changed += before[memory][i] != after[memory][i];
    return changed;
}

static void effect(const char *key, cudaError_t error) {
    const char *name = cudaGetErrorName(error), *last = cudaGetErrorName(cudaGetLastError());
    const char *wait = cudaDeviceSynchronize() == cudaSuccess ? "" : ", a wait fails";
    int changed = collect();
    unsigned sum = changed ? hash(after, sizeof after) : 0;
    line(key, "%s, last %s%s, %d changed, hash %x", name, last, wait, changed, sum);
    end_case();
}
#define CASE(...) (begin_case(#__VA_ARGS__) ? restore(), effect(#__VA_ARGS__, __VA_ARGS__) : void())

// SIZE bytes are ten slices of the default shape.
static cudaPitchedPtr box(char *memory, size_t pitch = 20, size_t width = 16, size_t rows = 5) {
    return {memory, pitch, width, rows};
}

static cudaError_t copy3d(cudaPitchedPtr to, cudaPos to_corner, cudaPitchedPtr from,
                          cudaPos from_corner, cudaExtent extent, cudaMemcpyKind kind,
                          cudaStream_t queue = nullptr) {
    cudaMemcpy3DParms copy = {nullptr, from_corner, from, nullptr, to_corner, to, extent, kind};
    return queue ? cudaMemcpy3DAsync(&copy, queue) : cudaMemcpy3D(&copy);
}

static cudaError_t peer3d(char *to, int to_device, char *from, int from_device, cudaExtent extent) {
    cudaMemcpy3DPeerParms copy = {nullptr, {},      box(from), from_device, nullptr,
                                  {},      box(to), to_device, extent};
    return cudaMemcpy3DPeer(&copy);
}

static cudaError_t copy_by(int call, char *to, char *from, cudaMemcpyKind kind) {
    switch (call) {
    case 0: return cudaMemcpy(to, from, 64, kind);
    case 1: return cudaMemcpyAsync(to, from, 64, kind, stream);
    case 2: return cudaMemcpy2D(to, 24, from, 20, 16, 4, kind);
    case 3: return cudaMemcpy2DAsync(to, 24, from, 20, 16, 4, kind, stream);
    case 4: return copy3d(box(to), {}, box(from), {}, {16, 2, 2}, kind);
    case 5: return copy3d(box(to), {}, box(from), {}, {16, 2, 2}, kind, stream);
    case 6: return cudaMemcpyPeer(to, 0, from, 0, 64);
    default: return peer3d(to, 0, from, 0, {16, 2, 2});
    }
}

// A letter for each cudaMemcpyKind, in their order: c copied, n succeeded with the wrong bytes,
// v invalid value, d invalid direction, e another error, x ended the process.
using Outcomes = char[MEMORIES * MEMORIES][CALLS][KINDS + 1];

static void try_pair(int from, int to, int call, int kind, char &outcome) {
    if (!begin_case("")) return;
    outcome = 'x';
    restore();
    cudaError_t error = copy_by(call, *memories[to] + 500, *memories[from], (cudaMemcpyKind)kind);
    bool arrived = collect() == 64 && memcmp(after[to] + 500, before[from], 16) == 0;
    switch (error) {
    case cudaSuccess: outcome = arrived ? 'c' : 'n'; break;
    case cudaErrorInvalidValue: outcome = 'v'; break;
    case cudaErrorInvalidMemcpyDirection: outcome = 'd'; break;
    default: outcome = 'e';
    }
    end_case();
}

static void every_pair() {
    Outcomes &outcomes = *shared_with_children<Outcomes>();
    resuming([&] {
        allocate();
        for (int pair = 0; pair < MEMORIES * MEMORIES; pair++)
            for (int call = 0; call < CALLS; call++)
                for (int kind = 0; kind < (call < 6 ? KINDS : 1); kind++)
                    try_pair(pair / MEMORIES, pair % MEMORIES, call, kind,
                             outcomes[pair][call][kind]);
    });
    for (int pair = 0; pair < MEMORIES * MEMORIES; pair++) {
        const auto &seen = outcomes[pair];
        printf("%s to %s = 1D %s, async %s, 2D %s, async %s, 3D %s, async %s, peer %s, 3D %s\n",
               names[pair / MEMORIES], names[pair % MEMORIES], seen[0], seen[1], seen[2], seen[3],
               seen[4], seen[5], seen[6], seen[7]);
    }
}

static char *freed() {
    char *memory = nullptr;
    cudaMalloc(&memory, SIZE);
    cudaFree(memory);
    return memory;
}

static void lines() {
    CASE(cudaMemcpy(device + 3, pageable + 1, 997, IN));
    CASE(cudaMemcpy(device, device, 16, WITHIN));
    CASE(cudaMemcpy(device, pageable, 16, BAD));
    CASE(cudaMemcpyAsync(device, pageable, 16, BAD, stream));
    CASE(cudaMemcpy(nullptr, nullptr, 0, IN));
    CASE(cudaMemcpyAsync(nullptr, nullptr, 0, ANY, stream));
    CASE(cudaMemcpy(device, pageable, 0, BAD));
    CASE(cudaMemcpyAsync(device, pageable, 0, BAD, stream));
    CASE(cudaMemcpy(nullptr, nullptr, 16, BAD));
    CASE(cudaMemcpy(nullptr, pageable, 16, IN));
    CASE(cudaMemcpy(device, nullptr, 16, IN));
    CASE(cudaMemcpy(nullptr, device, 16, OUT));
    CASE(cudaMemcpy(pageable, nullptr, 16, ANY));
    CASE(cudaMemcpy(nullptr, pageable, 16, cudaMemcpyHostToHost));
    CASE(cudaMemcpy(device, pageable, SIZE + 1, IN));
    CASE(cudaMemcpy(pageable, device + 999, 2, ANY));
    CASE(cudaMemcpy(device + SIZE, pageable, 1, IN));
    CASE(cudaMemcpy(large, device, LARGE, WITHIN));
    CASE(cudaMemcpyAsync(device, pageable, LARGE, IN, stream));
    CASE(cudaMemcpy(pinned, large, SIZE + 1, OUT));
    CASE(cudaMemcpyAsync(large, pinned, LARGE, IN, stream));
    CASE(cudaMemcpy(pageable, pinned, SIZE + 1, cudaMemcpyHostToHost));
    CASE(cudaMemcpy(registered, large, SIZE + 1, OUT));
    CASE(cudaMemcpy(large, registered, LARGE, IN));
    CASE(cudaMemcpy(managed, large, SIZE + 1, WITHIN));
    CASE(cudaMemcpy(freed(), pageable, 16, IN));
    CASE(cudaMemcpy(pageable, freed(), 16, OUT));
    CASE(cudaMemcpyPeer(device, 0, large, 99, 16));
    CASE(cudaMemcpyPeer(nullptr, -1, nullptr, 0, 0));
    CASE(cudaMemcpyPeerAsync(device + 1, 0, large, 0, SIZE, stream));
    CASE(cudaMemcpyPeerAsync(device + 1, 0, large, 0, 999, stream));
    CASE(cudaMemset(device + 1, 0x1234, 7));
    CASE(cudaMemsetAsync(device + 2, -2, 998, stream));
    CASE(cudaMemset(device, 1, SIZE + 1));
    CASE(cudaMemsetAsync(device + 8, 1, GIANT, stream));
    CASE(cudaMemset(nullptr, 1, 0));
    CASE(cudaMemset(nullptr, 1, 16));
    CASE(cudaMemset(freed(), 1, 16));
    CASE(cudaMemset(pageable, 1, 16));
    CASE(cudaMemset(pinned + 1, 1, 16));
    CASE(cudaMemset(pinned, 1, SIZE + 1));
    CASE(cudaMemset(registered, 1, 16));
    CASE(cudaMemsetAsync(managed + 1, 1, 16, stream));
}

static void rectangles() {
    CASE(cudaMemcpy2D(device + 1, 13, pageable + 2, 17, 11, 9, IN));
    CASE(cudaMemcpy2D(device + 84, 100, pageable, 16, 16, 10, IN));
    CASE(cudaMemcpy2D(device + 85, 100, pageable, 16, 16, 10, IN));
    CASE(cudaMemcpy2DAsync(pinned + 85, 100, device, 16, 16, 10, OUT, stream));
    for (size_t height : {0, 1, 2}) {
        topic = height == 0 ? "height 0: " : height == 1 ? "height 1: " : "height 2: ";
        CASE(cudaMemcpy2D(device, 15, pageable, 16, 16, height, IN));
        CASE(cudaMemcpy2DAsync(device, 16, pageable, 0, 16, height, IN, stream));
        CASE(cudaMemcpy2D(device, MAX_PITCH + 1, pageable, 16, 16, height, IN));
        CASE(cudaMemcpy2D(device, 15, pageable, 16, 16, height, BAD));
        CASE(cudaMemcpy2D(nullptr, 16, nullptr, 16, 16, height, IN));
        CASE(cudaMemset2D(device, 15, 1, 16, height));
        CASE(cudaMemset2D(device, GIANT, 1, 16, height));
        CASE(copy3d(box(device, 15), {}, box(pageable), {}, {16, height, 1}, IN));
        CASE(cudaMemset3D(box(device, 15), 1, {16, height, 1}));
    }
    topic = "";
    CASE(cudaMemcpy2D(nullptr, 0, nullptr, 0, 0, 4, IN));
    CASE(cudaMemcpy2D(device, 16, pageable, 16, 16, 2, BAD));
    CASE(cudaMemcpy2D(device, 16, pageable, GIANT, 16, 1, IN));
    CASE(cudaMemcpy2D(freed(), 16, pageable, 16, 16, 2, IN));
    CASE(cudaMemset2D(device + 1, 13, 0x1ff, 11, 9));
    CASE(cudaMemset2DAsync(device + 84, 100, 1, 16, 10, stream));
    CASE(cudaMemset2D(device + 85, 100, 1, 16, 10));
    CASE(cudaMemset2D(nullptr, 0, 1, 0, 4));
    CASE(cudaMemset2D(pageable, 20, 1, 16, 4));
    CASE(cudaMemset2D(pinned, 20, 1, 16, 4));
}

static void boxes() {
    CASE(copy3d(box(device), {1, 2, 3}, box(pageable, 31, 31, 7), {4, 1, 2}, {9, 3, 2}, IN));
    CASE(copy3d(box(device), {}, box(pageable), {}, {20, 5, 10}, IN));
    CASE(copy3d(box(device), {}, box(pageable), {}, {20, 5, 11}, IN));
    CASE(copy3d(box(device), {}, box(pageable), {}, {16, 6, 1}, IN));
    CASE(copy3d(box(device), {}, box(pageable), {}, {16, 6, 2}, IN));
    CASE(copy3d(box(device), {5, 0, 0}, box(pageable), {}, {16, 1, 1}, IN));
    CASE(copy3d(box(device), {5, 0, 0}, box(pageable), {}, {16, 2, 2}, IN));
    CASE(copy3d(box(device), {0, 4, 0}, box(pageable), {}, {16, 2, 1}, IN));
    CASE(copy3d(box(device), {0, 4, 0}, box(pageable), {}, {16, 2, 2}, IN));
    CASE(copy3d(box(pinned), {}, box(device), {0, 0, 10}, {16, 1, 1}, OUT, stream));
    CASE(copy3d(box(device, 20, 0, 0), {}, box(pageable), {}, {16, 2, 1}, IN));
    CASE(copy3d(box(device, 20, 0, 0), {}, box(pageable), {}, {16, 2, 2}, IN));
    CASE(copy3d(box(device, 15), {}, box(pageable), {}, {16, 1, 2}, IN));
    CASE(copy3d(box(device), {99, 99, 99}, box(pageable), {}, {16, 2, 0}, IN));
    CASE(copy3d(box(nullptr), {}, box(pageable), {}, {0, 0, 0}, IN));
    CASE(copy3d(box(device), {}, box(pageable), {}, {0, 0, 0}, BAD));
    CASE(copy3d(box(device, 15), {}, box(pageable), {}, {16, 2, 2}, BAD));
    CASE(copy3d(box(nullptr), {}, box(pageable), {}, {16, 2, 2}, BAD));
    CASE(cudaMemcpy3D(nullptr));
    CASE(peer3d(device, 99, large, 0, {16, 2, 2}));
    CASE(cudaMemset3D(box(device + 1), 0x101, {9, 3, 4}));
    CASE(cudaMemset3DAsync(box(managed), 1, {20, 5, 10}, stream));
    CASE(cudaMemset3D(box(device), 1, {20, 5, 11}));
    CASE(cudaMemset3D(box(device), 1, {16, 6, 1}));
    CASE(cudaMemset3D(box(device), 1, {16, 6, 2}));
    CASE(cudaMemset3D(box(nullptr), 1, {16, 2, 0}));
}

static void pitches() {
    cudaPitchedPtr made = {};
    for (size_t width : {1, 512, 513, 5000}) {
        cudaError_t error = cudaMallocPitch(&made.ptr, &made.pitch, width, 3);
        printf("pitch of %zu bytes = %s, %zu\n", width, cudaGetErrorName(error), made.pitch);
    }
    ASK(cudaMallocPitch(&made.ptr, &made.pitch, 100, 3), made.pitch);
    AS("fill the last row's padding", cudaMemset(made.ptr, 0, 3 * made.pitch));
    AS("fill one byte more", cudaMemset(made.ptr, 0, 3 * made.pitch + 1));
    ASK(cudaMallocPitch(&made.ptr, &made.pitch, 100, 0), made.pitch);
    TRY(cudaMallocPitch(&made.ptr, &made.pitch, 1 << 20, GIANT));
    TRY(cudaMallocPitch(&made.ptr, &made.pitch, GIANT, 1));
    TRY(cudaMallocPitch(&made.ptr, nullptr, 100, 3));
    ASK(cudaMalloc3D(&made, {600, 3, 2}), made.pitch);
    line("its size", "%zu by %zu", made.xsize, made.ysize);
    ASK(cudaMalloc3D(&made, {600, 3, 0}), made.ptr == nullptr);
    TRY(cudaMalloc3D(&made, {1 << 20, 1 << 15, 1 << 15}));
    TRY(cudaMalloc3D(nullptr, {600, 3, 2}));
}

// With pageable memory the host's side of a copy is over when the call returns, async or not.
static void reuse() {
    for (size_t count : {SIZE, LARGE}) {
        topic = count == SIZE ? "small: " : "large: ";
        memset(pageable, 5, count);
        cudaMemcpyAsync(large, pageable, count, IN, stream);
        memset(pageable, 6, count);
        cudaMemcpy(pageable, large, count, OUT);
        VALUE("a source overwritten after the call", pageable[count - 1]);
        cudaMemsetAsync(large, 7, count, stream);
        cudaMemcpyAsync(pageable, large, count, OUT, stream);
        VALUE("a destination read with no wait", pageable[count - 1]);
        cudaStreamSynchronize(stream);
    }
    topic = "";
}

int main() {
    every_pair();
    resuming([] {
        allocate();
        lines();
        rectangles();
        boxes();
    });
    apart("reuse and pitches", [] {
        allocate();
        reuse();
        pitches();
    });
}
