#include "sorting.h"

#include <stdlib.h>

enum { DISTINCT_DUPLICATES = 16, BYTE_VALUES = 256 };

static Buffer *in, *out, *spare, *table;

// The largest key is among them, because sorts fill the end of a tile with it.
static void fill_duplicates(uint32_t *keys, size_t n, Random *random) {
    uint32_t values[DISTINCT_DUPLICATES] = {0, UINT32_MAX};
    for (int i = 2; i < DISTINCT_DUPLICATES; i++) values[i] = (uint32_t)random_bits(random);
    for (size_t i = 0; i < n; i++) keys[i] = values[random_below(random, DISTINCT_DUPLICATES)];
}

// One key from each of n equal parts of the range, so that every bit takes part.
static void fill_ordered(uint32_t *keys, size_t n, Random *random, bool reversed) {
    for (size_t i = 0; i < n; i++) {
        uint32_t part = (uint32_t)(UINT32_MAX / n);
        keys[reversed ? n - 1 - i : i] = (uint32_t)i * part + random_below(random, part);
    }
}

void sort_prepare(Job *job) {
    size_t n = job->size[0];
    size_t blocks = (n + job->block.x - 1) / job->block.x;
    in = job_input(job, "in", UINT32, 1, n);
    out = job_output(job, "out", UINT32, 1, n);
    spare = job_scratch(job, "spare", UINT32, n);
    table = job_scratch(job, "table", UINT32, 32 * blocks + 64);

    int kind = job->parameters[0];
    if (kind == RANDOM_KEYS) {
        for (size_t i = 0; i < n; i++) in->host.u32[i] = (uint32_t)random_bits(&job->random);
    } else if (kind == DUPLICATE_KEYS) {
        fill_duplicates(in->host.u32, n, &job->random);
    } else {
        fill_ordered(in->host.u32, n, &job->random, kind == REVERSED_KEYS);
    }

    // No tolerance: keys are only moved. The least that any sort moves is each key in and out once.
    job->title = text("sort of %s keys", grouped(n).chars);
    job->bytes = 2.0 * sizeof(uint32_t) * (double)n;
}

static void sort_by_byte(const uint32_t *from, uint32_t *to, size_t n, int shift) {
    size_t next[BYTE_VALUES + 1] = {0};
    for (size_t i = 0; i < n; i++) next[(from[i] >> shift) % BYTE_VALUES + 1]++;
    for (int byte = 0; byte < BYTE_VALUES; byte++) next[byte + 1] += next[byte];
    for (size_t i = 0; i < n; i++) to[next[(from[i] >> shift) % BYTE_VALUES]++] = from[i];
}

// A radix sort, because qsort's call for each comparison would make the CPU look needlessly slow.
void sort_reference(Job *job) {
    size_t n = job->size[0];
    uint32_t *between = calloc(n + 1, sizeof *between);
    if (!between) refuse("no memory for the CPU's %s", job->title.chars);
    sort_by_byte(in->host.u32, between, n, 0);
    sort_by_byte(between, out->expected.u32, n, 8);
    sort_by_byte(out->expected.u32, between, n, 16);
    sort_by_byte(between, out->expected.u32, n, 24);
    free(between);
}

void sort_launch(const Job *job, AnyLauncher launcher) {
    ((SortLauncher *)launcher)(in->device, out->device, spare->device, table->device, job->size[0],
                               job->block.x);
}
