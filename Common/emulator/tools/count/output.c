// Hands a launch's counts over: to the file named by CUEMU_COUNTS, or else as a line on stderr.
#include "count.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>

static CuemuLineCounts *line_at(CuemuLineCounts **lines, uint64_t *count, const Source *source) {
    const char *path = source ? short_path(source->file->path) : "";
    int number = source ? source->line : 0;
    for (uint64_t i = 0; i < *count; i++) {
        if ((*lines)[i].line == number && strcmp((*lines)[i].file, path) == 0) return &(*lines)[i];
    }
    CuemuLineCounts *line = memset(PUSH(*lines, *count), 0, sizeof *line);
    snprintf(line->file, sizeof line->file, "%s", path);
    line->line = number;
    return line;
}

static void describe(const Launch *launch, CuemuLaunchCounts *counts) {
    const Kernel *kernel = launch->kernel;
    const Source *source = kernel->function->source;
    snprintf(counts->name, sizeof counts->name, "%s", kernel->name);
    snprintf(counts->symbol, sizeof counts->symbol, "%s", kernel->symbol);
    snprintf(counts->file, sizeof counts->file, "%s", source ? short_path(source->file->path) : "");
    counts->first_line = source ? source->line : 0;
    counts->last_line = kernel->function->last_line;
    memcpy(counts->grid, &launch->grid, sizeof counts->grid);
    memcpy(counts->block, &launch->block, sizeof counts->block);
    counts->static_shared = kernel->resources.shared_bytes;
    counts->dynamic_shared = launch->dynamic_shared;
}

static void print_totals(const char *name, Tally *const *tallies, size_t tally_count) {
    CuemuCounters total = {0};
    for (size_t i = 0; i < tally_count; i++) cuemu_add_counters(&total, &tallies[i]->counters);
    fprintf(stderr, "%s:", name);
#define PRINT(counter)                                                                             \
    if (total.counter) fprintf(stderr, " " #counter "=%llu", (unsigned long long)total.counter);
    CUEMU_COUNTERS(PRINT)
    fputc('\n', stderr);
}

void write_counts(const Launch *launch, CuemuLaunchCounts *counts, Tally *const *tallies,
                  size_t tally_count) {
    const char *path = getenv("CUEMU_COUNTS");
    if (!path) {
        print_totals(launch->kernel->name, tallies, tally_count);
        return;
    }
    describe(launch, counts);
    CuemuLineCounts *lines = NULL;
    for (size_t i = 0; i < tally_count; i++) {
        CuemuLineCounts *line = line_at(&lines, &counts->line_count, tallies[i]->source);
        cuemu_add_counters(&line->counters, &tallies[i]->counters);
        keep_worse(&line->worst, &tallies[i]->worst);
    }
    FILE *file = fopen(path, "ab");
    if (file) flock(fileno(file), LOCK_EX); // MPI ranks share the file.
    bool written =
        file && fwrite(counts, sizeof *counts, 1, file) == 1 &&
        (!lines || fwrite(lines, sizeof *lines, counts->line_count, file) == counts->line_count);
    if (!written || fclose(file) != 0) stop_program("cuemu: cannot write the counts to %s", path);
    free(lines);
}
