#include "sorting.h"

#include <stdlib.h>
#include <string.h>

enum { DISTINCT_DUPLICATES = 16 };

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

void sort_reference(Job *job) {
    uint32_t *sorted = sorted_copy(in->host.u32, job->size[0]);
    memcpy(out->expected.u32, sorted, job->size[0] * sizeof *sorted);
    free(sorted);
}

void sort_launch(const Job *job, AnyLauncher launcher) {
    ((SortLauncher *)launcher)(in->device, out->device, spare->device, table->device, job->size[0],
                               job->block.x);
}
