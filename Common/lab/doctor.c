// make doctor: what this machine has, what keeps it from using a GPU, and whether a kernel runs.
#include "lab.h"

// The words may have several lines.
static const char *labelled(const char *label, const char *words) {
    return format("%-14s%s\n", label, joined(split(words, "\n"), "\n              "));
}

static void fact(const char *label, const char *words) {
    fputs(labelled(label, words), stdout);
}

// Findings are kept for the end of the report.
static void find(Words *findings, Trouble trouble) {
    ADD(findings, "\n", labelled("cause", trouble.cause), labelled("fix", trouble.fix));
}

static const char *version_of(const char *program) {
    return before(ask(both(split(program, " "), WORDS("--version"))), "\n");
}

static bool examine_compilers(Words *findings) {
    if (missing_compiler()) {
        fact("compilers", "missing");
        find(findings,
             (Trouble){format("%s not found", missing_compiler()),
                       "install a C and a C++ compiler: apt install g++ or dnf install gcc-c++"});
        return false;
    }
    fact("C compiler", version_of(c_compiler()));
    fact("C++ compiler", version_of(cxx_compiler()));
    const char *macros = ask(split(format("%s -dM -E -x c++ /dev/null", cxx_compiler()), " "));
    const char *gcc = strstr(macros, "__clang__") ? NULL : after(macros, "__GNUC__ ", "\n");
    if (!gcc || number_in(gcc) >= 11) return true;
    const char *lack = number_in(gcc) < 7
                           ? "lacks C++17"
                           : "runs the exercises, but is too old for make check and try";
    find(findings, (Trouble){format("gcc %s %s", gcc, lack),
                             "install gcc 11 or later, or clang, and name it with CC="});
    return true;
}

static void examine_gpu(const Machine *machine, Words *findings) {
    const char *release = after(ask(WORDS(nvcc(), "--version")), "release ", ",");
    fact("toolkit", release ? format("CUDA %s, %s", release, find_program(nvcc())) : "none");
    const char *smi =
        ask(WORDS("nvidia-smi", "--query-gpu=driver_version", "--format=csv,noheader"));
    Words driver = WORDS(number_in(smi) && *smi <= '9' ? before(smi, "\n") : NULL);
    if (!same(machine->driver, "0.0")) ADD(&driver, format("for CUDA up to %s", machine->driver));
    fact("driver", driver.count ? joined(driver, ", ") : "none");
    fact("devices", *WORDS(machine->gpus, gpus_without_toolkit(true), "none").items);

    if (machine->trouble.cause) find(findings, machine->trouble);
    // Where nvcc could not ask, the driver may be missing as well.
    if (!machine->error && !gpus_without_toolkit(false))
        find(findings, blame_runtime(machine, "cudaErrorInsufficientDriver", ""));
    if (machine->target && !same(machine->target, machine->arch) && !argument("ARCH")) {
        find(findings,
             (Trouble){format("the GPU's %s is newer than CUDA %s, so the driver compiles PTX at "
                              "each first start",
                              machine->arch, machine->toolkit),
                       format("none is needed; the CUDA %s toolkit builds for the GPU itself",
                              machine->driver)});
    }
}

static void examine_libraries(void) {
    Words asks_for_stb = WORDS("sh", rooted("Common/make/find-stb.sh"), c_compiler(), "ask");
    fact("stb",
         exists(rooted("build/deps/stb/stb_image_write.h")) ? "fetched into build/deps"
         : run(asks_for_stb, NULL, NULL) == 0
             ? "installed"
             : "not installed; the first image exercise fetches it, or apt install libstb-dev");
    fact("MPI", is_installed(argument_or("MPICC", "mpicc")) && is_installed("mpirun")
                    ? find_program("mpirun")
                    : "none, so steps that need it are skipped; apt install mpich libmpich-dev");
}

static void examine_profiler(const char *program, Words *findings) {
    const char *log = temporary_file(".txt", "");
    Words ncu = split("ncu --clock-control none --metrics sm__cycles_elapsed.max", " ");
    bool works = is_installed("ncu") && run(both(ncu, WORDS(program)), log, log) == 0;
    bool is_forbidden = mentions(log, "ERR_NVGPUCTRPERM");
    fact("profiler", !is_installed("ncu") ? "no ncu on the PATH; make profile needs Nsight Compute"
                     : works              ? "ncu can read the counters"
                     : is_forbidden       ? "not permitted"
                                          : format("ncu fails: %s", read_text(log)));
    if (is_forbidden) find(findings, NO_COUNTERS);
}

// CUDA 11.5 fails on the library of gcc 11, as Ubuntu 22.04 has them.
static void examine_standard_library(Backend backend, Words *findings) {
    const char *source = temporary_file(".cu", "#include <functional>\n");
    if (compile(backend, source, (Words){0}, temporary_path(".o"), "/dev/null")) return;
    find(findings, (Trouble){"nvcc cannot compile the host compiler's <functional>, so the library "
                             "steps are skipped",
                             "install a newer toolkit, or g++-10 and name it: export "
                             "NVCC_PREPEND_FLAGS='-ccbin g++-10'"});
}

// If it fails, the kernel's program prints the error's name and then its words.
static bool examine_kernel(const Machine *machine, Words *findings) {
    static const char FIX[] = "check FLAGS, or name other compilers with CC=, CXX= and NVCC=";
    Backend backend = choose_backend();
    const char *program = temporary_path("");
    const char *log = temporary_file(".txt", "");
    fact("back end", backend.why_emulated ? format("CPU emulator (%s)", backend.why_emulated)
                                          : format("GPU %s, built with -arch=%s",
                                                   argument_or("DEVICE", "0"), backend.arch));
    if (backend.why_emulated && !try_to_build(backend, "cuemu-plain", (Words){0})) {
        find(findings, (Trouble){"the emulator could not be built, or could not fetch nvcc",
                                 "see the error above"});
        return false;
    }
    if (backend.why_emulated)
        fact("its compiler", before(read_text(rooted("build/emulator/toolkit")), "\n"));
    if (!build_program(backend, rooted("Common/make/doctor.cu"), program, log)) {
        fact("kernel", "does not compile");
        find(findings, (Trouble){read_text(log), FIX});
        return false;
    }
    write_text(log, "");
    bool ran = run(WORDS(program), log, log) == 0;
    const char *said = read_text(log);
    fact("kernel", ran ? "compiled, ran and gave the right result" : "compiled, but failed");
    if (ran && !backend.why_emulated) examine_standard_library(backend, findings);
    if (ran && !backend.why_emulated) examine_profiler(program, findings);
    if (ran) return true;
    find(findings, backend.why_emulated ? (Trouble){said, FIX}
                                        : blame_runtime(machine, before(said, "\n"), said));
    return false;
}

int doctor(void) {
    Words findings = {0};
    fact("system", ask(WORDS("uname", "-srm")));
    bool is_healthy = examine_compilers(&findings);
    if (is_healthy) {
        Machine machine = examine_machine();
        examine_gpu(&machine, &findings);
        examine_libraries();
        if (machine.gpus &&
            number_in(argument_or("DEVICE", "0")) >= (int)split(machine.gpus, "\n").count)
            refuse("DEVICE=%s: there is no such GPU", argument("DEVICE"));
        is_healthy = examine_kernel(&machine, &findings);
    }
    printf("%s%s", joined(findings, ""),
           is_healthy ? "\nReady. Next: make run EX=vector-multiply\n" : "");
    return !is_healthy;
}
