// make check on a GPU: NVIDIA's compute-sanitizer.
#include "lab.h"

static int run_tool(const char *tool, Words command, const char *report, const char *output,
                    const char *errors) {
    Words sanitizer =
        WORDS("compute-sanitizer", "--tool", tool, "--error-exitcode", "1", "--log-file", report);
    return run(both(sanitizer, command), output, errors);
}

// On WSL2 and Jetson it fails every program until it is allowed to attach, so it gets a right one.
static bool works_here(Backend backend, const char *tool) {
    const char *program = temporary_path("");
    return !build_program(backend, rooted("Common/make/doctor.cu"), program, "/dev/null") ||
           run_tool(tool, WORDS(program), "/dev/null", "/dev/null", "/dev/null") == 0;
}

const char NO_SANITIZER[] =
    "compute-sanitizer is missing, or fails even a right program on this machine. On WSL2, run "
    "EnableDebuggerInterface.bat of the Windows toolkit; on a Jetson, join the group debug";

int sanitize(Backend backend, Words command, const char *log) {
    if (!is_installed("compute-sanitizer")) return CANNOT_SANITIZE;
    // The other three tools refuse launches from a kernel.
    bool has_children = mentions(*command.items, "cudaCDP2LaunchDevice");
    Words tools = split(has_children ? "memcheck" : "memcheck racecheck initcheck synccheck", " ");
    EACH_WORD (tool, tools) {
        const char *report = temporary_file(".txt", "");
        // The program's own output is the same every time.
        int status = run_tool(*tool, command, report, tool == tools.items ? log : "/dev/null", log);
        if (status != 0 && !works_here(backend, *tool)) return CANNOT_SANITIZE;
        if (status != 0 && status != EXIT_REFUSED && status != EXIT_NOT_APPLICABLE)
            run(WORDS("cat", report), log ? log : STDERR, NULL);
        if (status != 0) return status;
        if (!log) say("compute-sanitizer %s: clean", *tool);
    }
    if (has_children && !log)
        say("Its other tools cannot follow launches from a kernel; make check BACKEND=cpu can.");
    return 0;
}

int check_on_gpu(Backend backend, Words command) {
    int status = sanitize(backend, command, NULL);
    if (status == CANNOT_SANITIZE) refuse("%s; make check BACKEND=cpu needs none", NO_SANITIZER);
    return status;
}
