// Runs a command on one exercise's driver, or on each.
#include "lab.h"

Words driver_command(Backend backend, const char *driver, const char *goal) {
    Words command = both(WORDS(driver, goal), typed_variables());
    if (backend.why_emulated) ADD(&command, format("WHY_EMULATED=%s", backend.why_emulated));
    if (is_among_many()) ADD(&command, "AMONG_MANY=yes");
    if (backend.counted_arch) {
        ADD(&command, format("ARCH=%s", backend.counted_arch),
            "DEVICE=", format("WHY_ARCH=%s", backend.why_counted_arch));
    }
    if (same(backend.tool, "count")) setenv("CUEMU_COUNTS", temporary_path(".counts"), 1);
    return command;
}

int sanitize(Words command, const char *log) {
    if (!is_installed("compute-sanitizer"))
        refuse("compute-sanitizer is not on the PATH; it comes with the toolkit, and BACKEND=cpu "
               "needs none");
    Words tools = WORDS("memcheck", "racecheck", "initcheck", "synccheck");
    EACH_WORD (tool, tools) {
        const char *report = temporary_file(".txt", "");
        Words sanitizer = WORDS("compute-sanitizer", "--tool", *tool, "--error-exitcode", "1",
                                "--log-file", report);
        // The program's own output is the same every time.
        int status = run(both(sanitizer, command), tool == tools.items ? log : "/dev/null", log);
        if (status == 1) run(WORDS("cat", report), log ? log : STDERR, NULL);
        if (status != 0) return status;
        if (!log) say("compute-sanitizer %s: clean", *tool);
    }
    return 0;
}

// The profiler takes one step at a time.
static int profile_steps(Backend backend, const char *driver, const char *folder) {
    begin_stage("steps");
    int status = run(driver_command(backend, driver, "steps"), NULL, NULL);
    Words steps = records_of("steps", "step", "name");
    for (size_t i = 0; i < steps.count && status == 0; i++) {
        Words command = driver_command(backend, driver, "once");
        ADD(&command, format("STEP=%s", steps.items[i]));
        status = profile(command, topic_of(folder), steps.items[i]) != 0;
    }
    return status;
}

static int run_driver(Backend backend, const char *driver, const char *folder) {
    if (goal_is("profile")) return profile_steps(backend, driver, folder);
    Words command = driver_command(backend, driver, command_name());
    return goal_is("check") && !backend.why_emulated ? sanitize(command, NULL)
                                                     : run(command, NULL, NULL);
}

static int run_mine(Backend backend) {
    Mine mine = choose_mine();
    if (!exists(mine.path)) refuse("STEP=mine: there is no %s yet; make try starts one", mine.name);
    const char *object = temporary_path(".o");
    const char *driver = temporary_path("");
    build(backend, "practice", WORDS(mine.folder));
    if (!compile_mine(backend, &mine, object, NULL) ||
        !link_mine(backend, &mine, object, driver, NULL))
        return EXIT_REFUSED;
    return goal_is("all") ? 0 : run_driver(backend, driver, mine.folder);
}

static int test_the_lab(Backend backend) {
    putchar('\n');
    setenv("CC", c_compiler(), 1);
    setenv("CXX", cxx_compiler(), 1);
    Words command = WORDS("sh", rooted("Common/tests/run.sh"),
                          backend.why_emulated ? "BACKEND=cpu" : "BACKEND=gpu");
    EACH_WORD (word, typed_variables()) {
        if (is_among(before(*word, "="), "NVCC ARCH FLAGS WERROR")) ADD(&command, *word);
    }
    return run(command, wants_json() ? STDERR : NULL, NULL);
}

// A few are built at a time, so the first table comes early and no compiler runs beside a timing.
static int run_each(Backend backend, Words folders) {
    int passed = 0;
    Words failed = {0};
    for (size_t i = 0, built = 0; i < folders.count; i++) {
        Words batch = {0};
        while (built == i + batch.count && built < folders.count &&
               batch.count < (i ? 3 * (size_t)cores() : 1))
            ADD(&batch, folders.items[built++]);
        if (batch.count) build(backend, "drivers", batch);
        const char *folder = folders.items[i];
        int status =
            run_driver(backend, rooted("build/%s/%s/driver", variant_of(backend), folder), folder);
        if (!is_among_many() || status == EXIT_REFUSED) return status;
        if (status == EXIT_NOT_APPLICABLE) continue;
        passed += status == 0;
        if (status != 0) ADD(&failed, topic_of(folder));
        if (!wants_json()) putchar('\n');
    }
    if (!passed && !failed.count) refuse("no exercise could run with these variables");
    fprintf(wants_json() ? stderr : stdout, "%d exercises passed%s%s\n", passed,
            failed.count ? "; FAILED: " : "", joined(failed, " "));
    return (goal_is("test") && test_the_lab(backend) != 0) || failed.count;
}

int run_exercises(void) {
    Words folders = chosen_folders();
    if (is_among_many() && (argument("INPUT") || argument("OUTPUT")))
        refuse("INPUT and OUTPUT belong to one exercise; name it, as in EX=grayscale");
    Backend backend = choose_backend();
    if (goal_is("profile")) need_profiler(backend);
    vet_own_variables(backend, folders);
    if (same(argument("STEP"), "mine")) return run_mine(backend);
    if (!goal_is("all")) return run_each(backend, folders);
    build(backend, "drivers", folders);
    say("Built in build/%s%s. Next: make run", variant_of(backend),
        backend.why_emulated ? format(", for the emulator (%s)", backend.why_emulated) : "");
    return 0;
}
