// The latencies and rates of L2 and DRAM, and of atomics: for the predictor's tables.
#include "probe.cuh"

#include <math.h>

enum { WORDS = 1 << 28, CACHED_WORDS = 1 << 20, TURNS = 1024, BLOCK = 256 };
enum Kind { LOAD, STORE, ADD, ADD_FLOAT };

static unsigned *words;
static int sms;
__device__ double sums[3]; // Of ones, latencies and their squares.

__device__ void note_latency(long long cycles) {
    atomicAdd(&sums[0], 1.0);
    atomicAdd(&sums[1], (double)cycles);
    atomicAdd(&sums[2], (double)(cycles * cycles));
}

static void show_latency(const char *name, int setting) {
    double got[3];
    const double zeros[3] = {0};
    CHECK_CUDA(cudaMemcpyFromSymbol(got, sums, sizeof got));
    CHECK_CUDA(cudaMemcpyToSymbol(sums, zeros, sizeof zeros));
    double mean = got[1] / got[0];
    show_at(name, setting, mean, "cycles");
    show_at("  their deviation", setting, sqrt(got[2] / got[0] - mean * mean), "cycles");
}

// Each block copies its words, and some warps time their load.
__global__ void copy_timed(const unsigned *in, unsigned *out, unsigned mask, bool stores) {
    unsigned i = (blockIdx.x * blockDim.x + threadIdx.x) & mask;
    long long start = clock64();
    unsigned word = __ldcg(&in[i]);
    if (word) out[0] = word;
    __syncwarp();
    long long cycles = clock64() - start + word;
    if (stores) out[i] = word;
    if (threadIdx.x == blockIdx.x / 64 % 8 * 32 && blockIdx.x % 64 == 0) note_latency(cycles);
}

template <int LOADS>
__global__ void stream(const uint4 *in, uint4 *out, bool stores) {
    uint4 values[LOADS];
    size_t first = (size_t)blockIdx.x * blockDim.x * LOADS + threadIdx.x;
    for (int k = 0; k < LOADS; k++) values[k] = in[first + k * blockDim.x];
    for (int k = 0; k < LOADS; k++) {
        if (stores || values[k].x) out[first + k * blockDim.x] = values[k];
    }
}

// Each run of `run` lanes takes the first words of a random line.
template <Kind KIND>
__global__ void scatter(unsigned *words, unsigned mask, unsigned run) {
    unsigned thread = blockIdx.x * blockDim.x + threadIdx.x;
    unsigned seen = 0;
    unsigned lane = thread % run;
    unsigned state = scramble(thread / run);
#pragma unroll 8
    for (unsigned turn = 0; turn < TURNS; turn++) {
        state = state * 1664525 + 1013904223;
        unsigned *word = &words[(state >> 4 & mask & ~31u) | lane];
        if (KIND == LOAD) seen |= __ldcg(word);
        if (KIND == STORE) *word = 0;
        if (KIND == ADD) atomicAdd(word, 0);
    }
    if (seen) *words = seen;
}

template <Kind KIND>
__global__ void count(unsigned *bins, unsigned mask, unsigned spacing) {
    unsigned *bin = &bins[(scramble(blockIdx.x * blockDim.x + threadIdx.x) & mask) * spacing];
    if (KIND == ADD) atomicAdd(bin, 0);
    if (KIND == ADD_FLOAT) atomicAdd((float *)bin, 0.0f);
}

static void show_latencies(void) {
    CHECK_CUDA(cudaFuncSetAttribute(copy_timed, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                    device_attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin)));
    int shared = device_attribute(cudaDevAttrMaxSharedMemoryPerMultiprocessor);
    int blocks = WORDS / 4 / BLOCK;
    for (int kind = 0; kind < 3; kind++) {
        for (int resident = 1; resident <= 8; resident += resident < 2 ? 1 : 2) {
            double ms = time_ms([=] {
                copy_timed<<<blocks, BLOCK, shared / resident - 2048>>>(
                    words, words + WORDS / 2, kind ? ~0u : CACHED_WORDS - 1, kind == 2);
            });
            show_latency(kind == 2 ? "DRAM copy, blocks"
                         : kind    ? "DRAM read, blocks"
                                   : "L2, blocks",
                         resident);
            show_at("  at", resident, (kind == 2 ? 2e-6 : 1e-6) * WORDS / ms, "GB/s");
        }
    }
}

template <Kind KIND>
static void show_scatter(const char *name, unsigned range, int blocks) {
    for (unsigned run = 1; run <= 32; run *= run == 1 ? 8 : 2) {
        double ms = time_ms([=] { scatter<KIND><<<blocks, 1024>>>(words, range - 1, run); });
        show_at(name, (int)run, 1024e-6 * blocks * TURNS / run / ms, "lines/ns");
    }
}

template <Kind KIND>
static void show_counts(const char *name, unsigned spacing) {
    const unsigned counts[] = {1, 2, 8, 32, 64, 256, 1024, 4096, 65536};
    for (unsigned bins : counts) {
        double ms = time_ms([=] { count<KIND><<<8192, BLOCK>>>(words, bins - 1, spacing); });
        show_at(name, (int)bins, 1e6 * ms / 8192 / BLOCK, "ns each");
    }
}

int main(void) {
    words = device_zeros<unsigned>(WORDS);
    sms = device_attribute(cudaDevAttrMultiProcessorCount);
    uint4 *half = (uint4 *)(words + WORDS / 2);
    for (int stores = 0; stores < 2; stores++) {
        double ms = time_ms(
            [=] { stream<2><<<WORDS / 16 / BLOCK, BLOCK>>>((uint4 *)words, half, stores); });
        show(stores ? "DRAM copy" : "DRAM read", (1 + stores) * 2e-6 * WORDS / ms, "GB/s");
    }
    show("DRAM fill", 4e-6 * WORDS / time_ms([] { cudaMemsetAsync(words, 0, 4ull * WORDS); }),
         "GB/s");
    show_latencies();
    show_scatter<LOAD>("DRAM loads, words a line", WORDS, 2 * sms);
    show_scatter<STORE>("DRAM stores, words a line", WORDS, 2 * sms);
    show_scatter<LOAD>("L2 loads, words a line", CACHED_WORDS, 2 * sms);
    show_scatter<STORE>("L2 stores, words a line", CACHED_WORDS, 2 * sms);
    show_scatter<ADD>("L2 atomics, words a line", CACHED_WORDS, 2 * sms);
    show_scatter<LOAD>("one SM's loads, words a line", CACHED_WORDS, 1);
    show_scatter<STORE>("one SM's stores, words a line", CACHED_WORDS, 1);
    for (unsigned mebibytes = 8; mebibytes <= 128; mebibytes *= 2) {
        double ms =
            time_ms([=] { scatter<LOAD><<<2 * sms, 1024>>>(words, (mebibytes << 18) - 1, 1); });
        show_at("random loads, MiB", (int)mebibytes, 2048e-6 * sms * TURNS / ms, "lines/ns");
    }
    show_counts<ADD>("atomics, bins", 1);
    show_counts<ADD>("atomics, bins a line apart", 32);
    show_counts<ADD_FLOAT>("float atomics, bins", 1);
    return 0;
}
