#include "counts.h"
#include "base/arguments.h"
#include "base/arrays.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static uint64_t blocks_of(const CuemuLaunchCounts *launch) {
    return (uint64_t)launch->grid[0] * launch->grid[1] * launch->grid[2];
}

static Kernel *add_launch(Kernels *kernels, const CuemuLaunchCounts *launch) {
    size_t i = 0;
    while (i < kernels->count && (strcmp(kernels->items[i].counts.symbol, launch->symbol) != 0 ||
                                  kernels->items[i].counts.first_line != launch->first_line))
        i++;
    if (i == kernels->count) {
        kernels->items = grow_array(kernels->items, i, sizeof(Kernel));
        kernels->items[kernels->count++] = (Kernel){0};
    }
    Kernel *kernel = &kernels->items[i];
    CuemuLaunchCounts earlier = kernel->counts;
    if (blocks_of(launch) > blocks_of(&earlier)) kernel->counts = *launch;
    kernel->counts.threads = earlier.threads + launch->threads;
    kernel->counts.idle_threads = earlier.idle_threads + launch->idle_threads;
    kernel->counts.barriers = earlier.barriers + launch->barriers;
    kernel->counts.distinct_bytes = earlier.distinct_bytes + launch->distinct_bytes;
    kernel->counts.longest_warp =
        earlier.longest_warp > launch->longest_warp ? earlier.longest_warp : launch->longest_warp;
    kernel->counts.line_count = earlier.line_count;
    kernel->counts.predicted_ms = earlier.predicted_ms + launch->predicted_ms;
    if (isnan(launch->predicted_ms))
        memcpy(kernel->counts.bound, launch->bound, sizeof launch->bound);
    kernel->launches++;
    kernel->blocks += blocks_of(launch);
    return kernel;
}

static int by_place(const void *a, const void *b) {
    const CuemuLineCounts *one = a;
    const CuemuLineCounts *other = b;
    int files = strcmp(one->file, other->file);
    return files ? files : one->line - other->line;
}

static void add_line(Kernel *kernel, const CuemuLineCounts *line) {
    size_t i = 0;
    while (i < kernel->counts.line_count && by_place(&kernel->lines[i], line) != 0) i++;
    cuemu_add_counters(&kernel->total, &line->counters);
    if (i == kernel->counts.line_count) {
        kernel->lines = grow_array(kernel->lines, kernel->counts.line_count++, sizeof *line);
        kernel->lines[i] = *line;
        qsort(kernel->lines, i + 1, sizeof *line, by_place);
        return;
    }
    cuemu_add_counters(&kernel->lines[i].counters, &line->counters);
    kernel->lines[i].ms += line->ms;
    kernel->lines[i].memory_ms += line->memory_ms;
    kernel->lines[i].barrier_ms += line->barrier_ms;
    if (line->worst.waste > kernel->lines[i].worst.waste) kernel->lines[i].worst = line->worst;
}

const Architecture *chosen_architecture(void) {
    return find_architecture(argument_or("ARCH", "sm_90"));
}

static void find_occupancy(Kernel *kernel) {
    const CuemuLaunchCounts *counts = &kernel->counts;
    kernel->shared = counts->static_shared + counts->dynamic_shared;
    int threads = (int)(counts->block[0] * counts->block[1] * counts->block[2]);
    kernel->occupancy =
        occupancy_of(chosen_architecture(), threads, (int)counts->registers, kernel->shared);
}

Kernels take_kernels(void) {
    static long taken;
    Kernels kernels = {0};
    const char *path = getenv("CUEMU_COUNTS");
    FILE *file = path ? fopen(path, "rb") : NULL;
    if (!file) return kernels;
    fseek(file, taken, SEEK_SET);
    CuemuLaunchCounts launch;
    CuemuLineCounts line;
    while (fread(&launch, sizeof launch, 1, file) == 1) {
        Kernel *kernel = add_launch(&kernels, &launch);
        for (uint64_t i = 0; i < launch.line_count && fread(&line, sizeof line, 1, file) == 1; i++)
            add_line(kernel, &line);
    }
    taken = ftell(file);
    fclose(file);
    for (size_t i = 0; i < kernels.count; i++) find_occupancy(&kernels.items[i]);
    return kernels;
}

void free_kernels(Kernels *kernels) {
    for (size_t i = 0; i < kernels->count; i++) free(kernels->items[i].lines);
    free(kernels->items);
    *kernels = (Kernels){0};
}
