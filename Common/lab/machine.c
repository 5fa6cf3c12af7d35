// Finds whether a GPU can be used, and if not, what would mend that.
#include "lab.h"

const Trouble NO_COUNTERS = {
    "this user may not read the GPU's counters",
    "run as root, or load the driver with NVreg_RestrictProfilingToAdminUsers=0 (Windows and WSL2: "
    "allow it under Developer in the NVIDIA Control Panel); make explain needs no permission"};

const char *gpus_without_toolkit(bool or_on_bus) {
    Words gpus = {0};
    Words lines = split(ask(WORDS("nvidia-smi", "-L")), "\n");
    EACH_WORD (line, lines) {
        if (starts_with(*line, "GPU ")) ADD(&gpus, before(*line + strlen("GPU "), " (UUID"));
    }
    lines = split(or_on_bus && !gpus.count ? ask(WORDS("lspci")) : "", "\n");
    EACH_WORD (line, lines) {
        if (strstr(*line, "VGA compatible controller: NV") || strstr(*line, "3D controller: NV"))
            ADD(&gpus, strstr(*line, "NVIDIA"));
    }
    return gpus.count ? joined(gpus, "\n") : NULL;
}

static Trouble blame_missing_nvcc(void) {
    EACH_WORD (home,
               WORDS(getenv("CUDA_HOME"), getenv("CUDA_PATH"), "/usr/local/cuda", "/opt/cuda")) {
        if (**home && find_program(format("%s/bin/nvcc", *home)))
            return (Trouble){"no nvcc on the PATH", format("add %s/bin to the PATH", *home)};
    }
    return (Trouble){"no nvcc on the PATH",
                     "install a CUDA toolkit no newer than the CUDA version that nvidia-smi shows"};
}

static Trouble blame_nvcc(const char *log) {
    const char *said = read_text(log);
    const char *newest = after(said, "gcc versions later than ", " ");
    if (!newest && !strstr(said, "unsupported clang version"))
        return (Trouble){"nvcc cannot build a program", format("see what it says in %s", log)};
    return (Trouble){
        format("nvcc refuses the host compiler%s%s", newest ? ", as it takes none after gcc " : "",
               newest ? newest : ""),
        format("install an older one, and name it: export NVCC_PREPEND_FLAGS='-ccbin g++-%s'",
               newest ? newest : "12")};
}

static Trouble blame_no_device(const char *error) {
    bool in_wsl = strstr(ask(WORDS("uname", "-r")), "icrosoft");
    if (getenv("CUDA_VISIBLE_DEVICES") && same(error, "cudaErrorNoDevice"))
        return (Trouble){"CUDA_VISIBLE_DEVICES hides every GPU", "unset CUDA_VISIBLE_DEVICES"};
    if (gpus_without_toolkit(false)) {
        return (Trouble){"nvidia-smi sees a GPU, but CUDA programs do not",
                         in_wsl ? "remove any Linux NVIDIA driver from WSL2, and add "
                                  "/usr/lib/wsl/lib to LD_LIBRARY_PATH"
                                : "install the driver's libcuda.so.1, and check LD_LIBRARY_PATH "
                                  "and who may open /dev/nvidia*"};
    }
    if (in_wsl) {
        return (Trouble){"WSL2 has no NVIDIA driver",
                         "if the PC has an NVIDIA GPU, install its driver in Windows, never inside "
                         "WSL2; then wsl --update"};
    }
    if (gpus_without_toolkit(true)) {
        return (Trouble){"the GPU has no working driver",
                         "install NVIDIA's driver and reboot; a container needs --gpus all"};
    }
    return (Trouble){
        "no GPU found",
        "none is needed to use the emulator. Without a GPU, CUDA programs say \"driver "
        "version is insufficient\", but no driver will help; a container needs --gpus all"};
}

static Trouble blame_old_driver(const Machine *machine) {
    static const char *const LEAST[] = {" to 450 or later", " to 525 or later", " to 580 or later"};
    int major = number_in(machine->toolkit);
    bool is_known = major >= 11 && major <= 13 && major != number_in(machine->driver);
    return (Trouble){format("the driver is for CUDA %s, older than the toolkit's %s",
                            machine->driver, machine->toolkit),
                     format("update the driver%s, or install the CUDA %s toolkit",
                            is_known ? LEAST[major - 11] : "", machine->driver)};
}

Trouble blame_runtime(const Machine *machine, const char *error, const char *words) {
    static const char *const FIXES[][2] = {
        {"cudaErrorStubLibrary", "take the toolkit's stubs folder out of LD_LIBRARY_PATH"},
        {"cudaErrorSystemDriverMismatch", "reboot, so that the updated driver is loaded"},
        {"cudaErrorCompatNotSupportedOnDevice",
         "remove the cuda-compat package, or reboot after an update"},
        {"cudaErrorDevicesUnavailable cudaErrorMemoryAllocation",
         "nvidia-smi shows which program holds the GPU; DEVICE= chooses another"}};
    // Without any driver, the runtime blames the driver's version.
    bool is_old = is_among(error, "cudaErrorInsufficientDriver cudaErrorUnsupportedPtxVersion");
    if (is_old && !same(machine->driver, "0.0")) return blame_old_driver(machine);
    if (is_old || same(error, "cudaErrorNoDevice")) return blame_no_device(error);
    if (same(error, "cudaErrorNoKernelImageForDevice")) {
        return (Trouble){
            format("no kernel image: the build for %s has no code that the GPU's %s can run",
                   argument_or("ARCH", "it"), machine->arch),
            format("leave ARCH out, and any -arch or -gencode in FLAGS or NVCC_APPEND_FLAGS; or "
                   "give ARCH=%s",
                   machine->arch)};
    }
    const char *fix = "see whether nvidia-smi works; if not, reboot or reinstall the driver";
    for (size_t i = 0; i < COUNT_OF(FIXES); i++) {
        if (is_among(error, FIXES[i][0])) fix = FIXES[i][1];
    }
    return (Trouble){format("the GPU cannot be used: %s", words), fix};
}

static int by_number(const void *one, const void *other) {
    return number_in(*(const char *const *)one) - number_in(*(const char *const *)other);
}

Words nvcc_targets(void) {
    Words targets = split(ask(WORDS(nvcc(), "--list-gpu-code")), "\n");
    if (targets.count) qsort((void *)targets.items, targets.count, sizeof(char *), by_number);
    return targets;
}

// A GPU that is newer than the toolkit compiles the newest PTX for itself.
static void choose_target(Machine *machine) {
    Words targets = nvcc_targets();
    int own = number_in(machine->arch);
    machine->target = targets.count ? NULL : machine->arch;
    EACH_WORD (target, targets) {
        if (number_in(*target) < own) machine->target = format("compute_%d", number_in(*target));
        if (number_in(*target) == own) machine->target = machine->arch;
    }
    if (machine->target) return;
    machine->trouble =
        (Trouble){format("CUDA %s starts at %s, and has dropped the GPU's %s", machine->toolkit,
                         targets.items[0], machine->arch),
                  own >= 50   ? "install a CUDA 12 toolkit, which starts at sm_50"
                  : own >= 35 ? "install the CUDA 11.4 toolkit, with a driver of the 470 series"
                              : "use the emulator: the lab needs CUDA 11, which starts at sm_35"};
}

// It is compiled as CUDA, since only then does nvcc judge the host compiler.
static const char *built_probe(void) {
    const char *source = format("%s/probe.c", plainly(rooted("Common/make")));
    Words command = WORDS(nvcc(), "-Wno-deprecated-gpu-targets");
    EACH_WORD (flag, split(argument_or("FLAGS", ""), " \t")) {
        if (strstr(*flag, "ccbin") || strstr(*flag, "compiler-bindir") || strstr(*flag, "-allow-"))
            ADD(&command, *flag, is_among(*flag, "-ccbin --compiler-bindir") ? flag[1] : NULL);
    }
    Words facts = WORDS(find_program(nvcc()), ask(WORDS(nvcc(), "--version")), read_text(source),
                        ask(WORDS("gcc", "-dumpversion")), getenv("NVCC_PREPEND_FLAGS"),
                        getenv("NVCC_APPEND_FLAGS"), getenv("NVCC_CCBIN"));
    const char *identity = fingerprint(temporary_file("", joined(both(facts, command), " ")));
    const char *probe = format("%s/probe-%s", plainly(rooted("build/bin")), before(identity, " "));
    const char *log = temporary_path("");
    if (exists(probe) || !run(both(command, WORDS("-x", "cu", source, "-o", probe)), log, log))
        return probe;
    copy_file(log, rooted("build/probe.log"));
    return NULL;
}

Machine examine_machine(void) {
    Machine machine = {.driver = "0.0"};
    const char *probe = is_installed(nvcc()) ? built_probe() : NULL;
    if (!probe) {
        machine.trouble =
            is_installed(nvcc()) ? blame_nvcc(rooted("build/probe.log")) : blame_missing_nvcc();
        return machine;
    }
    const char *answer = ask(WORDS(probe, argument_or("DEVICE", "0")));
    Words first = split(before(answer, "\n"), " ");
    if (first.count != 4 || !starts_with(answer, "cuda")) {
        machine.trouble =
            (Trouble){"a program that nvcc built does not start",
                      format("see whether nvidia-smi works, and what %s says", probe)};
        return machine;
    }
    machine = (Machine){.error = first.items[0],
                        .driver = first.items[1],
                        .toolkit = first.items[2],
                        .arch = first.items[3]};
    const char *rest = answer + strcspn(answer, "\n") + 1;
    if (same(machine.error, "cudaSuccess")) {
        machine.gpus = rest;
        choose_target(&machine);
    } else {
        machine.trouble = blame_runtime(&machine, machine.error, rest);
    }
    return machine;
}
