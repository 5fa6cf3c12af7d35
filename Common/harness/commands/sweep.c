// `make sweep`: checks and measures every step over a list of blocks or sizes.
#include "base/system.h"
#include "commands.h"

typedef struct Setting {
    Options options;
    Text label;
} Setting;

static Setting settings[MAX_SETTINGS];
static Point points[MAX_STEPS][MAX_SETTINGS];
static Text predicted_title;

static int list_settings(const Options *options) {
    const List *sizes = &options->sizes;
    static List usual_blocks;
    usual_blocks = split_list("BLOCK", blocks_are_2d() ? "4x4,8x8,16x16,32x8,32x16,32x32"
                                                       : "32,64,128,256,512,1024");
    const List *blocks =
        options->blocks.count == 0 && sizes->count <= 1 ? &usual_blocks : &options->blocks;
    int size_count = sizes->count ? sizes->count : 1;
    int block_count = blocks->count ? blocks->count : 1;
    if (size_count * block_count > MAX_SETTINGS) {
        refuse("SIZE and BLOCK make %d settings, and a sweep takes at most %d",
               size_count * block_count, MAX_SETTINGS);
    }
    for (int i = 0; i < size_count * block_count; i++) {
        const char *size = sizes->count ? sizes->items[i / block_count] : NULL;
        const char *block = blocks->count ? blocks->items[i % block_count] : NULL;
        settings[i].options = *options;
        set_size_and_block(&settings[i].options, size, block);
        settings[i].label = size_count == 1    ? block_text(settings[i].options.block)
                            : block_count == 1 ? text("%s", size)
                                               : text("%s/%s", size, block);
    }
    return size_count * block_count;
}

// The occupancy is that of the kernel with the most threads.
static void add_counts(Point *point, const Job *job) {
    Kernels kernels = take_kernels();
    uint64_t threads = 0;
    uint64_t idle = 0;
    uint64_t most = 0;
    point->limit = "";
    for (const Kernel *kernel = kernels.items; kernel < kernels.items + kernels.count; kernel++) {
        threads += kernel->counts.threads;
        idle += kernel->counts.idle_threads;
        point->traffic += 32.0 * (double)global_sectors(&kernel->total);
        if (kernel->counts.threads <= most) continue;
        most = kernel->counts.threads;
        point->occupancy = kernel->occupancy.share;
        point->limit = LIMIT_NAMES[kernel->occupancy.limit];
    }
    point->idle = ratio(idle, threads);
    point->least_traffic = job->bytes;
    free_kernels(&kernels);
}

static void print_objects(const Job *job, const Options *options, const Ladder *ladder,
                          int setting) {
    for (const Result *result = ladder->results; result < ladder->results + ladder->count;
         result++) {
        const Point *point = &points[result->step - all_steps()][setting];
        json_result(job, options, result);
        json_figures(job, ladder, result);
        if (IS_EMULATED && result->status == PASS) {
            json_number("occupancy", point->occupancy);
            json_string("occupancy_limit", point->limit);
            json_number("idle_share", point->idle);
            json_number("global_bytes_moved", point->traffic);
        }
        json_end();
    }
}

// Returns the job's title.
static Text measure(int setting, double ceiling) {
    static Ladder ladder;
    const Options *options = &settings[setting].options;
    Job job = job_from(options);
    ladder = (Ladder){.cpu_ms = job_open(&job, options), .ceiling = ceiling};
    job.foresight = foresight_for(options);
    for (const Step *step = all_steps(); step < all_steps() + step_count(); step++) {
        if (!step_is_chosen(options, step)) continue;
        Result *result = &ladder.results[ladder.count++];
        *result = try_step(&job, step, IS_EMULATED ? CHECK_ONCE : CHECK_AND_TIME);
        if (IS_EMULATED) add_counts(&points[step - all_steps()][setting], &job);
        if (result->status == FAIL) print_failure(&job, options, result, "run");
    }
    predict_steps(&job, options, &ladder);
    for (const Result *result = ladder.results; result < ladder.results + ladder.count; result++) {
        Point *point = &points[result->step - all_steps()][setting];
        point->label = settings[setting].label;
        point->result = *result;
        point->rate = IS_EMULATED ? rate_at(&ladder.predicted_job, result->predicted.ms)
                                  : rate_at(&job, result->ms);
    }
    if (IS_EMULATED) predicted_title = ladder.predicted_job.title;
    if (options->json) print_objects(&job, options, &ladder, setting);
    job_close(&job);
    return job.title;
}

static void show_progress(int done, int count) {
    if (done < count)
        fprintf(stderr, "%s: %d of %d, %s ...", exercise.topic, done + 1, count,
                settings[done].label.chars);
    if (wants_colour()) {
        fputs(done < count ? "\033[K\r" : "\033[K", stderr);
    } else if (done < count) {
        fputc('\n', stderr);
    }
}

int command_sweep(const Options *options) {
    int count = list_settings(options);
    bool by_size = options->sizes.count > 1;
    double ceiling = measure_ceiling(exercise.bound);
    Text title = {""};
    for (int i = 0; i < count; i++) {
        show_progress(i, count);
        title = measure(i, ceiling);
    }
    show_progress(count, count);

    if (!options->json) {
        printf("%s: %s · %s\n", exercise.topic, by_size ? "a sweep over sizes" : title.chars,
               describe_backend(options->device.chars).chars);
        if (IS_EMULATED)
            printf(
                "%s, not measured%s%s\nThe counts are of the job that ran. Occupancy is for %s.\n",
                predicted_for().chars, by_size ? "." : ": ", by_size ? "" : predicted_title.chars,
                describe_architecture().chars);
    }
    int statuses[3] = {0};
    const Result *skipped = NULL;
    for (int s = 0; s < step_count(); s++) {
        if (!step_is_chosen(options, &all_steps()[s])) continue;
        if (!options->json && all_steps()[s].launcher) print_chart(points[s], count, by_size);
        for (int i = 0; i < count; i++) statuses[points[s][i].result.status]++;
        if (!skipped) skipped = &points[s][0].result;
    }
    if (skipped && !statuses[PASS] && !statuses[FAIL])
        nothing_could_run(skipped->step, skipped->reason.chars);
    return statuses[FAIL] > 0;
}
