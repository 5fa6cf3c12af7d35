// A run's results, as a table for people.
#include "base/system.h"
#include "output.h"

enum { BAR_CELLS = 20, MS_COLUMNS = IS_EMULATED ? 12 : 8 };

const char *status_word(Status status) {
    static const char *const plain[] = {"skip ", "ok   ", "FAIL "};
    static const char *const coloured[] = {"\033[33mskip\033[0m ", "\033[32mok\033[0m   ",
                                           "\033[1;31mFAIL\033[0m "};
    return (wants_colour() ? coloured : plain)[status];
}

int name_width(void) {
    size_t width = 12;
    for (int i = 0; i < step_count(); i++) {
        if (strlen(all_steps()[i].name) > width) width = strlen(all_steps()[i].name);
    }
    return (int)width + 2;
}

static int width_in(const Ladder *ladder) {
    int width = name_width();
    for (int i = 0; i < ladder->count; i++) {
        int own = (int)strlen(ladder->results[i].step->name) + 2;
        if (own > width) width = own;
    }
    return width;
}

void print_header(const Job *job, const Options *options) {
    printf("%s: %s · %s · block %s\n\n", exercise.topic, job->title.chars,
           describe_backend(options->device.chars).chars, block_text(job->block).chars);
    fflush(stdout);
}

void print_bar(double share, int cells) {
    static const char *const eighths[] = {" ", "▏", "▎", "▍", "▌", "▋", "▊", "▉", "█"};
    int left = (int)lround(fmin(share, 1.0) * cells * 8);
    for (int cell = 0; cell < cells; cell++, left -= 8) {
        fputs(eighths[left < 0 ? 0 : left > 8 ? 8 : left], stdout);
    }
}

static void print_share(double share) {
    fputs("   ", stdout);
    print_bar(isfinite(share) ? share : 0.0, BAR_CELLS);
    printf(" %4s", isfinite(share) ? text("%.0f%%", 100 * share).chars : "");
}

static void print_row(const Job *job, const Ladder *ladder, const Result *result) {
    printf("%-*s %s", width_in(ladder), result->step->name, status_word(result->status));
    if (result->status != PASS) {
        printf("  %s\n", result->status == SKIP ? result->reason.chars : "see below");
        return;
    }
    if (IS_EMULATED && isnan(result->predicted.ms)) {
        printf("  no prediction: %s\n", result->predicted.bound);
        return;
    }
    printf(" %*s", MS_COLUMNS, rounded(IS_EMULATED ? result->predicted.ms : result->ms).chars);
    Figures figures = figures_of(job, ladder, result);
    if (IS_EMULATED || isfinite(figures.vs_cpu)) {
        printf(" %9s", isfinite(figures.rate) ? rounded(figures.rate).chars : "");
        if (bound_names()->name) print_share(figures.of_peak);
    }
    if (IS_EMULATED) printf("  %s", result->predicted.bound);
    if (isfinite(figures.vs_cpu)) {
        printf(" %8sx", rounded(figures.vs_cpu).chars);
        if (isfinite(figures.vs_library))
            printf(" %11.*fx", figures.vs_library < 0.1 ? 3 : 2, figures.vs_library);
    }
    puts(result->step->slower ? " *" : "");
}

static bool has_prediction(const Ladder *ladder) {
    for (const Result *result = ladder->results; result < ladder->results + ladder->count;
         result++) {
        if (result->status == PASS && !isnan(result->predicted.ms)) return true;
    }
    return false;
}

static void print_columns(const Job *job, const Ladder *ladder) {
    if (has_prediction(ladder))
        printf("%s, not measured: %s\n\n", predicted_for().chars,
               ladder->predicted_job.title.chars);
    printf("%-*s check", width_in(ladder), "step");
    if (IS_EMULATED && !has_prediction(ladder)) {
        putchar('\n');
        return;
    }
    bool compared = ladder->best && isfinite(figures_of(job, ladder, ladder->best).vs_library);
    const char *ceiling = bound_names()->name;
    printf(" %*s %9s", MS_COLUMNS, IS_EMULATED ? "predicted ms" : "ms", rate_unit());
    if (ceiling) printf("   %-*s", BAR_CELLS + 5, text("of %s rate", ceiling).chars);
    printf(" %9s%s\n", IS_EMULATED ? "bound by" : "vs CPU", compared ? "   vs library" : "");
}

static void print_yardsticks(const Job *job, const Ladder *ladder) {
    const char *ceiling = bound_names()->name;
    if (IS_EMULATED) {
        if (!ceiling || !has_prediction(ladder)) return;
        printf("The card's %s rate is %.0f %s.\n", ceiling, ladder->ceiling * 1e-9,
               bound_names()->unit);
        return;
    }
    printf("CPU reference, one core: %s ms", rounded(ladder->cpu_ms).chars);
    double cpu_rate = rate_at(job, ladder->cpu_ms);
    if (isfinite(cpu_rate)) printf(", %s %s", rounded(cpu_rate).chars, rate_unit());
    if (ceiling) {
        printf(". Measured %s rate: %.0f %s.\n", ceiling, ladder->ceiling * 1e-9,
               bound_names()->unit);
    } else {
        puts(". The tensor cores' peak is not measured, so no share of it is shown.");
    }
}

static void print_marks(const Ladder *ladder) {
    const char *title =
        "* marks a step that is slower than the one above it, at the default size.\n";
    for (const Result *result = ladder->results; result < ladder->results + ladder->count;
         result++) {
        if (!result->step->slower || result->status != PASS) continue;
        printf("%s* %s: On an H100, %s.\n", title, result->step->name, result->step->slower);
        title = "";
    }
}

static void print_footer(const Job *job, const Ladder *ladder) {
    putchar('\n');
    print_yardsticks(job, ladder);
    // A ladder that starts with the whole trip has its time in the table. Copies from pageable
    // memory vary by several percent, so a second figure could only seem to contradict it.
    if (ladder->best && isfinite(ladder->best_with_copies_ms) && !ladder->results->step->on_host) {
        printf("With copies to and from the device, %s takes %s ms: %sx the CPU's speed.\n",
               ladder->best->step->name, rounded(ladder->best_with_copies_ms).chars,
               rounded(ladder->cpu_ms / ladder->best_with_copies_ms).chars);
    }
    if (sampling_note(job).chars[0]) puts(sampling_note(job).chars);
    for (const Result *result = ladder->results; result < ladder->results + ladder->count;
         result++) {
        const Step *step = result->step;
        if (step->note && result->status == PASS) printf("%s: %s.\n", step->name, step->note);
        if ((step->needs & OWN_BLOCK) && result->status == PASS && argument("BLOCK")) {
            printf("%s: it has a block of its own, whatever BLOCK is.\n", step->name);
        }
    }
    print_marks(ladder);
    fputs(ladder->remarks.chars, stdout);
}

void print_failure(Job *job, const Options *options, const Result *result, const char *goal) {
    job->step = result->step;
    fflush(stdout);
    fprintf(stderr, "\n%s, step %s, failed: %s\n  repeat it: %s\n", exercise.topic,
            result->step->name, result->reason.chars, repeat_command(job, options, goal).chars);
}

void print_table(const Job *job, const Ladder *own) {
    static Ladder whole;
    const Ladder *ladder = &whole;
    whole = *own;
    if (own->best) whole.best = whole.results + (own->best - own->results);
    if (argument("ROWS")) take_rows(job, &whole);
    // make try wants only the times.
    if (argument("BRIEF") && !has_prediction(ladder)) return;
    print_columns(job, ladder);
    for (int i = 0; i < ladder->count; i++) print_row(job, ladder, &ladder->results[i]);
    if (!argument("BRIEF")) print_footer(job, ladder);
    if (argument("BRIEF")) putchar('\n');
}
