// make grade: stages a lab without answers, and has a judge on each core take the submissions.
#include "base/system.h"
#include "teaching.h"

#include <sys/stat.h>

enum { MOST_JUDGES = 128, LONGEST_FEEDBACK = 100000, BAR_WIDTH = 30 };
static const size_t MEMORY_FOR_A_JUDGE = (size_t)2 << 30;

typedef struct Judge {
    int process; // 0 while it is free.
    Submission *submission;
    const char *folder;
} Judge;

static const char *staged_lab(void) {
    return format("%s/lab", temporary_folder());
}

static void stage_lab(Backend backend, const char *folder, Class class) {
    build(backend, "build/cpu/Common/harness/commands/seal/seal.c.o", WORDS(folder));
    bool wants_libraries = false;
    EACH_SUBMISSION (one, class) {
        const char *source = one->main ? one->main->source : "";
        wants_libraries |= strstr(source, "cublas") || strstr(source, "curand");
    }
    if (wants_libraries) try_to_build(backend, "cuemu-libraries", (Words){0});
    Words command =
        WORDS("sh", rooted("Common/lab/teaching/stage.sh"), rooted("."), folder, staged_lab());
    if (run(both(command, split(c_compiler(), " ")), STDERR, NULL) != 0)
        refuse("make grade could not prepare the test driver of %s", topic_of(folder));
}

// A name that cannot be a file's is passed over, and the compiler says so if it is needed.
static void write_source(const char *folder, const char *name, const char *source) {
    char *path = format("%s/%s", folder, name);
    for (char *slash = path + strlen(folder); (slash = strchr(slash, '/')); *slash++ = '/') {
        *slash = '\0';
        mkdir(path, 0755);
    }
    FILE *file = fopen(path, "wx");
    if (file) fputs(source, file);
    if (file) fclose(file);
}

// The judged file is called mine.cu. What lies beside it comes along, for it to include.
static void lay_out(const Submission *one, const char *folder) {
    const char *main = one->main->path;
    const char *home = format("%.*s", (int)(file_name(main) - main), main);
    write_source(folder, "source/mine.cu", one->main->source);
    EACH_FILE (file, one->files) {
        if (file == one->main || !file->source || !starts_with(file->path, home)) continue;
        write_source(folder, format("source/%s", file->path + strlen(home)), file->source);
    }
}

static void start_judge(Judge *judge, int slot, Submission *one, const Marking *marking) {
    char *folder = format("%s/XXXXXX", temporary_folder());
    if (!mkdtemp(folder)) fail("error: cannot make a folder in %s", temporary_folder());
    chmod(folder, 0711);
    lay_out(one, folder);
    Words command = WORDS("env", "-C", staged_lab(), format("TMPDIR=%s", folder), "PMPP_GOALS=try",
                          format("PMPP_SANDBOX_SLOT=%d", slot), "build/bin/teach", "try",
                          "FILE=mine.cu", "BACKEND=cpu", "FORMAT=json",
                          format("EX=%s", marking->topic), format("SEED=%s", marking->seed));
    EACH_WORD (word, typed_variables()) {
        if (is_among(before(*word, "="), "PREDICT FLAGS CC CXX")) ADD(&command, *word);
    }
    *judge =
        (Judge){start_program(command, format("%s/verdict", folder), format("%s/said", folder)),
                one, folder};
}

static void hear_verdict(Judge *judge) {
    Submission *one = judge->submission;
    wait_program(judge->process);
    const char *verdict = read_text(format("%s/verdict", judge->folder));
    const char *said = read_text(format("%s/said", judge->folder));
    const char *cause = json_field(verdict, "cause");
    one->feedback = printable(as_text(printable(said, "\n\t", LONGEST_FEEDBACK)), "\n\t", SIZE_MAX);
    one->reason = json_field(verdict, "status")
                      ? json_field(verdict, "reason")
                      : "it could not be judged: see its feedback, and grade it again";
    if (one->reason && cause)
        one->reason = format("%s: %s", one->reason, as_text(printable(cause, "", 300)));
    one->predicted_ms = json_field(verdict, "predicted_ms");
    for (int stage = 0; stage < STAGES; stage++)
        one->marks[stage] = json_field(verdict, STAGE_NAMES[stage]);
    remove_folder(judge->folder);
    judge->process = 0;
}

// A bar on a terminal, and else a line for each.
static void show_progress(size_t done, size_t count, const Submission *last) {
    if (!isatty(STDERR_FILENO) || getenv("NO_COLOR")) {
        if (last)
            say("[%zu/%zu] %s  %s", done, count, last->reason ? "fail" : "pass",
                printable(last->name, "", 200));
        return;
    }
    fputc('\r', stderr);
    for (size_t i = 0; i < BAR_WIDTH; i++) fputs(i * count < done * BAR_WIDTH ? "█" : "░", stderr);
    fprintf(stderr, " %zu of %zu%s", done, count, done == count ? "\n" : "");
}

static int judge_count(void) {
    size_t count = physical_memory() / MEMORY_FOR_A_JUDGE;
    if (count > (size_t)cores()) count = (size_t)cores();
    return count < 1 ? 1 : count > MOST_JUDGES ? MOST_JUDGES : (int)count;
}

static void judge_all(Class class, const Marking *marking, bool is_shown) {
    Judge judges[MOST_JUDGES] = {{0}};
    int count = judge_count();
    if (is_shown) show_progress(0, class.count, NULL);
    for (size_t started = 0, done = 0; done < class.count && !was_interrupted(); usleep(10000)) {
        for (int slot = 0; slot < count; slot++) {
            Judge *judge = &judges[slot];
            Submission *ended = NULL;
            if (judge->process && has_ended(judge->process)) {
                hear_verdict(judge);
                ended = judge->submission;
            } else if (!judge->process && started < class.count) {
                Submission *next = &class.items[started++];
                next->reason = next->trouble;
                if (next->main) start_judge(judge, slot, next, marking);
                if (!next->main) ended = next;
            }
            done += ended != NULL;
            if (ended && is_shown) show_progress(done, class.count, ended);
        }
    }
    if (!was_interrupted()) return;
    for (int slot = 0; slot < count; slot++) {
        if (judges[slot].process) wait_program(judges[slot].process);
    }
    exit(EXIT_INTERRUPTED);
}

// If nothing builds, the sandbox may be to blame.
static void vet_sandbox(Class class, const Marking *marking, const char *starter) {
    bool has_tried = false;
    EACH_SUBMISSION (one, class) {
        if (same(one->marks[BUILDS], "pass")) return;
        has_tried |= one->main != NULL;
    }
    if (!has_tried) return;
    File file = {.path = "mine.cu", .source = starter};
    Submission control = {.name = "the starter", .main = &file};
    setenv(ONLY_BUILDS, "yes", 1);
    judge_all((Class){&control, 1}, marking, false);
    if (control.reason)
        refuse("not even the starter builds in the sandbox, so nothing is graded: %s",
               control.reason);
}

static const char *seed(void) {
    uint32_t drawn = 0;
    if (getentropy(&drawn, sizeof drawn) != 0) fail("error: there are no random numbers");
    return format("%zu", whole_argument("SEED", drawn, 0, UINT32_MAX));
}

int grade(void) {
    const char *folder = choose_mine("mine").folder;
    const char *submissions = argument("SUBMISSIONS");
    const char *output = argument_or("OUTPUT", "grades.csv");
    bool is_for_gradescope = same(file_name(output), "results.json");
    if (!submissions) refuse("make grade needs SUBMISSIONS=, the class's folder or zip");
    if (access(submissions, R_OK) != 0)
        refuse("SUBMISSIONS=%s: no such folder or zip", submissions);
    if (!is_for_gradescope && !has_ending(output, ".csv"))
        refuse("OUTPUT=%s: the sheet is a .csv file", output);
    if (argument("CARD") || argument("ARCH") || same(argument("BACKEND"), "gpu"))
        refuse("make grade runs on the emulated H100; leave out CARD, ARCH and BACKEND=gpu");
    vet_output_file(output);
    Marking marking = {topic_of(folder), seed(), {0}};
    read_weights(marking.points);
    choose_sandbox();
    unsetenv(ONLY_BUILDS);

    Backend backend = emulator("make grade");
    build(backend, "practice", WORDS(folder));
    Class class = read_class(submissions, is_for_gradescope, marking.topic,
                             fact_of(backend, folder, "launcher"));
    if (!class.count) refuse("SUBMISSIONS=%s: there is no submission in it", submissions);
    mode_t usual = umask(022); // Root's tools run as other users.
    stage_lab(backend, folder, class);
    furnish_sandbox(WORDS(rooted("."), submissions, "."));
    const char *starter = read_text(rooted("%s/starter.cu", folder));
    judge_all(class, &marking, true);
    vet_sandbox(class, &marking, starter);
    umask(usual);

    find_twins(class, starter);
    if (is_for_gradescope) write_gradescope_results(output, class.items, &marking);
    if (!is_for_gradescope) write_sheet(output, class, &marking);
    return 0;
}
