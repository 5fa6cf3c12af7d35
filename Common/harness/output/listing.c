#include "base/file.h"
#include "output.h"

Text describe_architecture(void) {
    const char *why = argument("WHY_ARCH");
    return text("sm_%d%s%s", chosen_architecture()->number, why ? ", " : "", why ? why : "");
}

Text predicted_for(void) {
    const Card *card = emulated_card();
    return text("Predicted for the %s%s", card->title,
                card->is_checked ? "" : ", from its data sheet alone");
}

void json_prediction(Prediction prediction) {
    json_number("predicted_ms", prediction.ms);
    if (!isnan(prediction.ms)) json_string("predicted_for", emulated_card()->name);
    json_string(isnan(prediction.ms) ? "unpredicted" : "bound", prediction.bound);
}

// The line without its end, a byte order mark or tabs; empty if the file cannot be read.
static Text source_line(const char *path, int number) {
    Text line = {""};
    Bytes file = {0};
    if (file_read(path, &file)) return line;
    size_t at = bytes_match(file, 0, "\xef\xbb\xbf") ? 3 : 0;
    for (int current = 1; at < file.size && current <= number; current += file.data[at++] == '\n') {
        if (current < number) continue;
        if (file.data[at] == '\t') append(&line, "    ");
        if (file.data[at] >= ' ') append(&line, "%c", file.data[at]);
    }
    free(file.data);
    return line;
}

static void print_line(const Kernel *kernel, const char *path, int number,
                       const CuemuLineCounts *line) {
    const char *blank = "";
    const CuemuCounters *c = line && line->counters.warp_instructions ? &line->counters : NULL;
    double share = line ? time_share(kernel, line->ms) : 0;
    printf("%4s ", share >= 0.005 ? text("%.0f%%", 100 * share).chars : blank);
    // An atomic counts as a store here.
    uint64_t stores = c ? global_requests(c) - c->global_load_requests : 0;
    printf("%7s", c && c->global_load_requests
                      ? text("%.1f", ratio(c->global_load_sectors, c->global_load_requests)).chars
                      : blank);
    printf(" %7s",
           stores ? text("%.1f", ratio(global_sectors(c) - c->global_load_sectors, stores)).chars
                  : blank);
    printf(" %10s", c && shared_requests(c) ? grouped(bank_conflicts(c)).chars : blank);
    printf(" %6s", c ? text("%.0f%%", 100 * lanes_active_on_line(c)).chars : blank);
    printf(" %8s", c && c->atomics
                       ? text("%.0f%%", 100 * ratio(c->atomic_collisions, c->atomics)).chars
                       : blank);
    printf(" %5d | %s\n", number, source_line(path, number).chars);
}

// The compiler gives the line of the kernel's name, which its __launch_bounds__ may come before.
static int first_line(const CuemuLaunchCounts *counts) {
    int line = counts->first_line;
    return line - (!strstr(source_line(counts->file, line).chars, "__global__") &&
                   strstr(source_line(counts->file, line - 1).chars, "__global__"));
}

static bool is_in_kernel(const Kernel *kernel, const CuemuLineCounts *line) {
    const CuemuLaunchCounts *counts = &kernel->counts;
    return strcmp(line->file, counts->file) == 0 && line->line >= counts->first_line &&
           line->line <= counts->last_line;
}

static void print_source(const Kernel *kernel) {
    const CuemuLaunchCounts *counts = &kernel->counts;
    const CuemuLineCounts *end = kernel->lines + counts->line_count;
    puts("time sectors/request       bank  lanes  atomics\n        load   store  conflicts active  "
         "collide");
    for (int number = first_line(counts); number <= counts->last_line; number++) {
        const CuemuLineCounts *own = NULL;
        for (const CuemuLineCounts *line = kernel->lines; line < end; line++) {
            if (line->line == number && is_in_kernel(kernel, line)) own = line;
        }
        print_line(kernel, counts->file, number, own);
    }
    const char *file = "";
    for (const CuemuLineCounts *line = kernel->lines; line < end; line++) {
        if (is_in_kernel(kernel, line)) continue;
        if (strcmp(file, line->file) != 0)
            printf("%53s in the functions that it calls, in %s:\n", "", file = line->file);
        print_line(kernel, line->file, line->line, line);
    }
}

static Text shape(const uint32_t *sides) {
    Text result = text("%u", sides[0]);
    if (sides[1] > 1 || sides[2] > 1) append(&result, "x%u", sides[1]);
    if (sides[2] > 1) append(&result, "x%u", sides[2]);
    return result;
}

static void print_summary(const Kernel *kernel) {
    const CuemuLaunchCounts *counts = &kernel->counts;
    const CuemuCounters *total = &kernel->total;
    const Occupancy *occupancy = &kernel->occupancy;
    if (isnan(counts->predicted_ms)) {
        printf("\n  time           no prediction: %s\n", counts->bound);
    } else {
        printf("\n  time           %s: %s ms at this size, bound by %s\n", predicted_for().chars,
               rounded(counts->predicted_ms).chars, counts->bound);
    }
    if (counts->lines_fill_card)
        puts("                 the lines' shares are those of a grid that fills the card");
    printf("  global memory  %s requested, moved as %s of sectors; the least is %s\n",
           in_bytes((double)total->global_bytes_requested).chars,
           in_bytes(32.0 * (double)global_sectors(total)).chars,
           in_bytes((double)counts->distinct_bytes).chars);
    if (total->atomics) {
        printf("  atomics        %s; %s at the busiest address of global memory\n",
               grouped(total->atomics).chars, grouped(total->busiest_address_atomics).chars);
    }
    printf("  barriers       %.3g a block\n", ratio(counts->barriers, kernel->blocks));
    printf("  occupancy      %.0f%% on sm_%d: %d block%s, %d of %d warps, limited by %s\n",
           100 * occupancy->share, chosen_architecture()->number, occupancy->blocks,
           occupancy->blocks == 1 ? "" : "s", occupancy->warps, occupancy->max_warps,
           LIMIT_NAMES[occupancy->limit]);
    printf("                 %d registers a thread, %s of shared memory a block\n",
           (int)counts->registers, in_bytes((double)kernel->shared).chars);
}

static void print_kernel(const Kernel *kernel) {
    const CuemuLaunchCounts *counts = &kernel->counts;
    printf("\n%s:%d: %s<<<%s, %s>>>", counts->file, first_line(counts), counts->name,
           shape(counts->grid).chars, shape(counts->block).chars);
    if (kernel->launches > 1)
        printf(", the largest of %s launches, which are added up", grouped(kernel->launches).chars);
    puts("\n");
    print_source(kernel);
    print_summary(kernel);
    printf("\n%s\n", costliest_finding(kernel).sentence.chars);
}

static void json_kernel(const Kernel *kernel) {
    const CuemuLaunchCounts *counts = &kernel->counts;
    json_string("kernel", counts->name);
    json_string("symbol", counts->symbol);
    json_number("line", first_line(counts));
    json_number("launches", (double)kernel->launches);
    json_string("launch_grid", shape(counts->grid).chars);
    json_string("launch_block", shape(counts->block).chars);
#define FIELD(name) json_number(#name, (double)kernel->total.name);
    CUEMU_COUNTERS(FIELD)
    json_number("global_bytes_moved", 32.0 * (double)global_sectors(&kernel->total));
    json_number("global_bytes_least", (double)counts->distinct_bytes);
    json_number("lanes_active", lanes_active(&kernel->total));
    json_number("threads", (double)counts->threads);
    json_number("idle_threads", (double)counts->idle_threads);
    json_number("barriers", (double)counts->barriers);
    json_string("arch", text("sm_%d", chosen_architecture()->number).chars);
    json_number("registers", (double)counts->registers);
    json_number("shared_bytes", (double)kernel->shared);
    json_number("dynamic_shared_bytes", (double)counts->dynamic_shared);
    json_number("blocks_per_sm", kernel->occupancy.blocks);
    json_number("occupancy", kernel->occupancy.share);
    json_string("occupancy_limit", LIMIT_NAMES[kernel->occupancy.limit]);
    Prediction prediction = {counts->predicted_ms, ""};
    memcpy(prediction.bound, counts->bound, sizeof prediction.bound);
    json_prediction(prediction);
    json_string("finding", costliest_finding(kernel).sentence.chars);
    json_end();
}

void show_kernel(const Kernel *kernel) {
    (wants_json() ? json_kernel : print_kernel)(kernel);
    offer_for_picture(kernel);
}
