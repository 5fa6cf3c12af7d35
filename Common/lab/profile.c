// make profile: a few of Nsight Compute's metrics, under the names that make explain uses. Counts
// are added over a kernel's launches, and shares are weighted by time.
#include "lab.h"

#include <math.h>

enum { MS, LOADS, LOAD_SECTORS, STORES, STORE_SECTORS, LOAD_CONFLICTS, STORE_CONFLICTS, LANES };
enum { OCCUPANCY = LANES + 1, MEMORY, METRIC_COUNT };

// Each launch is replayed several times, and some steps have thousands.
enum { MOST_LAUNCHES = 64 };

// From LANES on they are shares of `unit`.
static const struct {
    const char *name, *nvidia;
    double unit;
} METRICS[METRIC_COUNT] = {
    {"ms", "gpu__time_duration.sum", 1e6},
    {"global_load_requests", "l1tex__t_requests_pipe_lsu_mem_global_op_ld.sum", 1},
    {"global_load_sectors", "l1tex__t_sectors_pipe_lsu_mem_global_op_ld.sum", 1},
    {"global_store_requests", "l1tex__t_requests_pipe_lsu_mem_global_op_st.sum", 1},
    {"global_store_sectors", "l1tex__t_sectors_pipe_lsu_mem_global_op_st.sum", 1},
    {"shared_load_conflicts", "l1tex__data_bank_conflicts_pipe_lsu_mem_shared_op_ld.sum", 1},
    {"shared_store_conflicts", "l1tex__data_bank_conflicts_pipe_lsu_mem_shared_op_st.sum", 1},
    {"lanes_active", "smsp__thread_inst_executed_per_inst_executed.ratio", 32},
    {"occupancy_achieved", "sm__warps_active.avg.pct_of_peak_sustained_active", 100},
    {"memory_busy", "dram__throughput.avg.pct_of_peak_sustained_elapsed", 100}};

// One launch, or the sum of a kernel's. A metric that the chip lacks is NaN.
typedef struct Measured {
    const char *id, *kernel;
    int launches;
    double values[METRIC_COUNT];
} Measured;

void need_profiler(Backend backend) {
    if (backend.why_emulated) {
        refuse("make profile needs a GPU (%s); make explain counts on the emulator instead",
               backend.why_emulated);
    }
    if (!is_installed("ncu"))
        refuse("ncu is not on the PATH; install Nsight Compute, or use make explain, which needs "
               "nothing");
}

// Every cell of the CSV is in quotes. The value is the last that matters, two after the metric.
static const char *cell(const char *row, const char *heading, const char *title) {
    const char *wanted = strstr(heading, format("\"%s\"", title));
    for (heading = strstr(heading, "\",\""); wanted && row && heading && heading < wanted;
         heading = strstr(heading + 1, "\",\""))
        row = strstr(row + 1, "\",\"") ? strstr(row + 1, "\",\"") + 2 : NULL;
    return wanted && row ? before(row + 1, "\"") : "";
}

static Measured *read_launches(const char *csv, size_t *count) {
    Measured *launches = NULL;
    const char *heading = "";
    EACH_WORD (row, split(csv, "\r\n")) {
        if (starts_with(*row, "\"ID\"")) heading = *row;
        for (int m = 0; m < METRIC_COUNT; m++) {
            if (!same(cell(*row, heading, "Metric Name"), METRICS[m].nvidia)) continue;
            const char *id = cell(*row, heading, "ID");
            if (!launches || !same(launches[*count - 1].id, id)) {
                Measured launch = {id, cell(*row, heading, "Kernel Name"), 1, {0}};
                for (int each = 0; each < METRIC_COUNT; each++) launch.values[each] = NAN;
                *PUSH(launches, *count) = launch;
            }
            char *end = NULL;
            const char *digits = joined(split(cell(*row, heading, "Metric Value"), ","), "");
            double value = strtod(digits, &end);
            launches[*count - 1].values[m] = end == digits ? NAN : value / METRICS[m].unit;
        }
    }
    return launches;
}

// Adds the later launches of the first one's kernel to it, and takes them away.
static void add_up(Measured *sum, size_t count) {
    for (Measured *later = sum + 1; later < sum + count; later++) {
        if (!later->launches || !same(later->kernel, sum->kernel)) continue;
        double weight = later->values[MS] / (sum->values[MS] + later->values[MS]);
        for (int m = 0; m < METRIC_COUNT; m++)
            sum->values[m] +=
                m < LANES ? later->values[m] : weight * (later->values[m] - sum->values[m]);
        sum->launches++;
        later->launches = 0;
    }
}

static const char *shown(const char *pattern, double value) {
    return isfinite(value) ? format(pattern, value) : "none";
}

static void print_kernel(const Measured *sum, const char *topic, const char *step) {
    const double *values = sum->values;
    if (wants_json()) {
        json_begin(stdout);
        json_string("exercise", topic);
        json_string("step", step);
        json_string("backend", "gpu");
        json_string("kernel", sum->kernel);
        json_number("launches", sum->launches);
        for (int m = 0; m < METRIC_COUNT; m++) json_number(METRICS[m].name, values[m]);
        json_end();
        return;
    }
    printf("%s%s%s\n", topic ? format("%s, step %s: ", topic, step) : "", sum->kernel,
           sum->launches > 1 ? format(", %d launches added up", sum->launches) : "");
    printf("  time             %s\n  memory           %s\n", shown("%.4f ms", values[MS]),
           shown("%.0f%% of the peak bandwidth", 100 * values[MEMORY]));
    printf("  sectors/request  loads %s, stores %s\n",
           shown("%.1f", values[LOAD_SECTORS] / values[LOADS]),
           shown("%.1f", values[STORE_SECTORS] / values[STORES]));
    printf("  bank conflicts   loads %s, stores %s\n", shown("%.0f", values[LOAD_CONFLICTS]),
           shown("%.0f", values[STORE_CONFLICTS]));
    printf("  lanes active     %s\n  occupancy        %s\n\n", shown("%.0f%%", 100 * values[LANES]),
           shown("%.0f%% achieved", 100 * values[OCCUPANCY]));
}

// The profiler leaves the GPU's clocks as they are.
int profile(Words command, const char *topic, const char *step) {
    const char *log = temporary_file(".csv", "");
    Words metrics = {0};
    for (int m = 0; m < METRIC_COUNT; m++) ADD(&metrics, METRICS[m].nvidia);
    Words ncu = split("env LC_ALL=C ncu --csv --print-units base --print-kernel-base function "
                      "--clock-control none",
                      " ");
    begin_stage("profile", 0);
    ADD(&ncu, format("--launch-count=%d", MOST_LAUNCHES), "--log-file", log, "--metrics",
        joined(metrics, ","));
    int status = run(both(ncu, command), STDERR, NULL);
    if (mentions(log, "ERR_NVGPUCTRPERM")) refuse("%s: %s", NO_COUNTERS.cause, NO_COUNTERS.fix);
    if (records_of("profile", "unfit", "reason").count) return EXIT_NOT_APPLICABLE;
    run(WORDS("grep", "^==ERROR==", log), STDERR, NULL);

    size_t count = 0;
    Measured *launches = read_launches(read_text(log), &count);
    for (size_t i = 0; i < count; i++) {
        if (!launches[i].launches) continue;
        add_up(&launches[i], count - i);
        print_kernel(&launches[i], topic, step);
    }
    if (count == MOST_LAUNCHES) say("Only the first %d launches were measured.", MOST_LAUNCHES);
    if (!count) say("error: the profiler measured no kernel");
    return count ? status : 1;
}
