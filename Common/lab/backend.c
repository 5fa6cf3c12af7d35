// Chooses between a GPU and the emulator.
#include "lab.h"

// The emulator's nvcc starts at the first, and the emulator is the second.
enum { OLDEST_COMPILED = 75, EMULATED_ARCH = 90 };

// ARCH as nvcc spells it, or null.
static const char *typed_arch(void) {
    const char *typed = argument_or("ARCH", "native");
    if (same(typed, "native")) return NULL;
    return starts_with(typed, "sm_") ? typed : format("sm_%s", joined(split(typed, "."), ""));
}

static void need_compilers(void) {
    if (!missing_compiler()) return;
    refuse("%s not found: the lab needs a C and a C++ compiler (Debian: apt install g++)",
           missing_compiler());
}

// It presents CARD or ARCH. The counters show the installed GPU's occupancy unless told otherwise.
Backend emulator(const char *why) {
    need_compilers();
    Backend backend = {.why_emulated = why, .card = argument("CARD"), .counted_arch = typed_arch()};
    backend.tool = goal_is("explain sweep") ? "count" : goal_is("check") ? "check" : NULL;
    backend.why_counted_arch = backend.card ? "as CARD asks" : "as ARCH asks";
    if (backend.card) backend.counted_arch = format("sm_%d", find_card(backend.card).architecture);
    if (!backend.counted_arch && goal_is("explain sweep")) {
        Machine machine = examine_machine();
        backend.counted_arch = machine.gpus ? machine.arch : format("sm_%d", EMULATED_ARCH);
        backend.why_counted_arch =
            machine.gpus ? "the installed GPU" : "since no GPU was found; ARCH= chooses another";
    }
    int number =
        backend.counted_arch ? find_architecture(backend.counted_arch)->number : EMULATED_ARCH;
    if (number != EMULATED_ARCH)
        backend.arch = format("sm_%d", number < OLDEST_COMPILED ? OLDEST_COMPILED : number);
    if (!backend.card) backend.card = backend.arch;
    return backend;
}

static void vet_arch(const char *arch) {
    Words targets = nvcc_targets();
    if (targets.count && !is_among(format("sm_%d", number_in(arch)), joined(targets, " ")))
        refuse("ARCH=%s: this nvcc builds for %s", arch, joined(targets, " "));
}

// Whether code that is built for one runs on the other: as it is, or else through its PTX.
static bool fits(const char *arch, const char *gpu) {
    int built = number_in(arch);
    int own = number_in(gpu);
    if (ends_with(arch, "a")) return built == own;
    return built <= own && (!ends_with(arch, "f") || built / 10 == own / 10);
}

// Whoever has a GPU must not take the emulator's run for its.
static Backend fall_back(const Machine *machine) {
    bool has_gpu = (!same(machine->driver, "0.0") && !same(machine->error, "cudaErrorNoDevice")) ||
                   gpus_without_toolkit(true);
    if (has_gpu && !goal_is("doctor")) {
        say("warning: there is a GPU, but the emulator is used: %s.", machine->trouble.cause);
        say("To use the GPU, %s. make doctor tells more, and BACKEND=cpu hides this warning.",
            machine->trouble.fix);
    }
    return emulator(machine->trouble.cause);
}

Backend choose_backend(void) {
    const char *typed = argument("BACKEND");
    if (argument("CARD") && (typed_arch() || same(typed, "gpu")))
        refuse("CARD=%s: it is for the emulator, and sets the architecture; leave out ARCH and "
               "BACKEND=gpu",
               argument("CARD"));
    if (argument("CARD")) return emulator(format("CARD=%s", argument("CARD")));
    if (same(typed, "cpu")) return emulator("BACKEND=cpu");
    if (goal_is("explain")) return emulator("only it can count by line");
    if (goal_is("check") && !typed) return emulator("BACKEND=gpu uses compute-sanitizer");
    if (typed && !is_installed(nvcc()))
        refuse("BACKEND=gpu: %s is not on the PATH; BACKEND=cpu needs no toolkit", nvcc());

    need_compilers();
    Machine machine = examine_machine();
    const char *arch = typed_arch();
    if (machine.trouble.cause && !typed) return fall_back(&machine);
    if (arch) vet_arch(arch);
    if (machine.trouble.cause && !goal_is("all")) {
        refuse("BACKEND=gpu: %s; BACKEND=cpu runs on the emulator, and plain make only compiles",
               machine.trouble.cause);
    }
    if (arch && !goal_is("all doctor") && !fits(arch, machine.arch)) {
        Trouble trouble = blame_runtime(&machine, "cudaErrorNoKernelImageForDevice", "");
        refuse("%s; %s", trouble.cause, trouble.fix);
    }
    return (Backend){.arch = arch ? arch : machine.target};
}
