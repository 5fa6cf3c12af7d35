// FILE=x.cu: builds and runs a program that has its own main.
#include "lab.h"

#include <sys/stat.h>

// Relocatable device code can slow a kernel, so a program gets it only if it fails without. cuemu
// sees to that by itself.
bool build_program(Backend backend, const char *source, const char *program, const char *log) {
    const char *object = temporary_path(".o");
    const char *first = temporary_file(".txt", "");
    bool is_compiled =
        compile(backend, source, (Words){0}, object, backend.why_emulated ? log : first);
    if (is_compiled) run(WORDS("cat", first), log ? log : STDERR, NULL);
    if (!is_compiled && !backend.why_emulated)
        is_compiled = compile(backend, source, WORDS("-rdc=true"), object, log);
    if (backend.why_emulated && number_in(argument_or("DEVICE", "0")))
        refuse("DEVICE=%s: the emulator has only device 0", argument("DEVICE"));
    if (argument("DEVICE") && !backend.why_emulated)
        setenv("CUDA_VISIBLE_DEVICES", argument("DEVICE"), 1);
    return is_compiled && link_program(backend, object, (Words){0}, program, log);
}

// The counts that the program leaves are shown by a part of the harness.
static int explain(Backend backend, const char *file, Words command) {
    const char *folder = "Common/harness/commands/explain-file";
    Backend plain = {.why_emulated = backend.why_emulated};
    if (argument("OUTPUT")) vet_svg_file(argument("OUTPUT"));
    build(plain, "drivers", WORDS(folder));
    Words presenter = driver_command(backend, rooted("build/cpu/%s/driver", folder), "explain");
    if (!build_program(backend, file, *command.items, NULL)) return EXIT_REFUSED;
    int status = run_watched(command, wants_json() ? STDERR : NULL);
    if (run(presenter, NULL, NULL) != 0) return EXIT_REFUSED;
    if (status != 0) say("The program itself failed, with status %d.", status);
    return status;
}

int run_file(void) {
    const char *file = argument("FILE");
    struct stat found;
    if (goal_is("test sweep")) {
        refuse("FILE=%s: make %s is for exercises; FILE goes with run, check, explain and profile",
               file, command_name());
    }
    if (argument("EX")) refuse("FILE=%s and EX=%s: give one of the two", file, argument("EX"));
    if (stat(file, &found) != 0) refuse("FILE=%s: no such file", file);
    if (!S_ISREG(found.st_mode) || !exists(file))
        refuse("FILE=%s: not a readable file; give a .cu file", file);
    Backend backend = choose_backend();
    if (goal_is("profile")) need_profiler(backend);
    if (backend.why_emulated)
        build(backend, format("cuemu-%s", backend.tool ? backend.tool : "plain"), (Words){0});
    Words command = both(WORDS(temporary_path("")), split(argument_or("ARGS", ""), " \t\n"));
    if (goal_is("explain")) return explain(backend, file, command);

    say("%s · %s", file,
        backend.why_emulated ? format("CPU emulator (%s)", backend.why_emulated)
                             : variant_of(backend));
    if (!build_program(backend, file, *command.items, NULL)) return EXIT_REFUSED;
    if (goal_is("all")) return 0;
    if (goal_is("profile")) return profile(command, NULL, NULL);
    bool sanitizes = goal_is("check") && !backend.why_emulated;
    int status = sanitizes ? check_on_gpu(backend, command) : run_watched(command, NULL);
    if (status == 0 && goal_is("check")) say("The checker found no error.");
    return status;
}
