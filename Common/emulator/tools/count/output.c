// Hands a launch's counts over: to the file named by CUEMU_COUNTS, or else as a line on stderr.
#include "count.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>

CuemuLineCounts *line_of(Sheet *sheet, const Source *source) {
    uint64_t key = source ? mix((uintptr_t)source->file, (uint64_t)source->line) | 1 : 1;
    Entry *place = table_add(&sheet->places, key);
    if (!place->value) {
        CuemuLineCounts *line =
            memset(PUSH(sheet->lines, sheet->launch.line_count), 0, sizeof *line);
        if (source) snprintf(line->file, sizeof line->file, "%s", short_path(source->file->path));
        line->line = source ? source->line : 0;
        place->value = sheet->launch.line_count;
    }
    return &sheet->lines[place->value - 1];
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
    counts->registers = (uint64_t)kernel->resources.registers;
    counts->static_shared = kernel->resources.shared_bytes;
    counts->dynamic_shared = launch->dynamic_shared;
}

static void print_totals(const char *name, const Sheet *sheet) {
    CuemuCounters total = {0};
    for (size_t i = 0; i < sheet->launch.line_count; i++)
        cuemu_add_counters(&total, &sheet->lines[i].counters);
    fprintf(stderr, "%s:", name);
#define PRINT(counter)                                                                             \
    if (total.counter) fprintf(stderr, " " #counter "=%llu", (unsigned long long)total.counter);
    CUEMU_COUNTERS(PRINT)
    fputc('\n', stderr);
}

void write_counts(const Launch *launch, Sheet *sheet) {
    const char *path = getenv("CUEMU_COUNTS");
    if (!path) {
        print_totals(launch->kernel->name, sheet);
        return;
    }
    CuemuLaunchCounts *counts = &sheet->launch;
    const CuemuLineCounts *lines = sheet->lines;
    describe(launch, counts);
    FILE *file = fopen(path, "ab");
    if (file) flock(fileno(file), LOCK_EX); // MPI ranks share the file.
    bool written =
        file && fwrite(counts, sizeof *counts, 1, file) == 1 &&
        (!lines || fwrite(lines, sizeof *lines, counts->line_count, file) == counts->line_count);
    if (!written || fclose(file) != 0) stop_program("cuemu: cannot write the counts to %s", path);
}
