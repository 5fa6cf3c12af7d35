// Starts mpirun so that MPICH and Open MPI behave alike on one machine.
#define _DEFAULT_SOURCE
#ifndef _WIN32
#include "base/arguments.h"
#include "harness/harness.h"
#include "team.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#ifdef __linux__
#include <sys/prctl.h>
#endif

// Each library ignores the others' names, and a value in the user's environment wins.
static const char *const SETTINGS[][2] = {
    // Containers often have no user but root, and laptops fewer cores than ranks.
    {"OMPI_ALLOW_RUN_AS_ROOT", "1"},
    {"OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1"},
    {"OMPI_MCA_rmaps_base_oversubscribe", "1"},
    {"PRTE_MCA_rmaps_default_mapping_policy", ":oversubscribe"},
    {"OMPI_MCA_hwloc_base_binding_policy", "none"},
    // Shared memory and loopback only, without ssh or the right to read another process's memory.
    {"OMPI_MCA_pml", "ob1"},
    {"OMPI_MCA_btl", "self,vader"},
    {"OMPI_MCA_btl_vader_single_copy_mechanism", "none"},
    {"OMPI_MCA_oob_tcp_if_include", "127.0.0.0/8"},
#if defined(OMPI_MAJOR_VERSION) && OMPI_MAJOR_VERSION < 5
    {"OMPI_MCA_plm", "isolated"},
#endif
    {"UCX_TLS", "self,posix,sysv"},
    {"NCCL_SOCKET_IFNAME", "lo"},
    {"NCCL_IB_DISABLE", "1"},
    // The emulator has its own handler, which explains a crash.
    {"UCX_ERROR_SIGNALS", ""},
};

// The twin of the mpicc that built this test driver: "MPICC" on make's command line.
Text mpirun_name(void) {
    const char *mpicc = getenv("PMPP_TYPED_MPICC");
    const char *base = mpicc && strrchr(mpicc, '/') ? strrchr(mpicc, '/') : mpicc;
    const char *at = base ? strstr(base, "mpicc") : NULL;
    if (!at) return text("mpirun");
    return text("%.*smpirun%s", (int)(at - mpicc), mpicc, at + strlen("mpicc"));
}

bool mpirun_is_installed(void) {
    static int status = -1;
    if (status == -1)
        status = system(text("command -v %s >/dev/null", quoted(mpirun_name().chars).chars).chars);
    return status == 0;
}

int start_mpirun(int ranks, const char *folder, int log) {
    for (size_t i = 0; i < sizeof SETTINGS / sizeof *SETTINGS; i++)
        setenv(SETTINGS[i][0], SETTINGS[i][1], 0);
    Text name = mpirun_name();
    Text count = text("%d", ranks);
    Text where = text("FOLDER=%s", folder);
    Text device = text("DEVICE=%s", argument("DEVICE") ? argument("DEVICE") : "0");
    pid_t child = fork();
    if (child != 0) return child;

#ifdef __linux__
    prctl(PR_SET_PDEATHSIG, SIGTERM); // Even a test driver that is killed leaves no rank running.
#endif
    int nothing = open("/dev/null", O_RDONLY);
    if (nothing >= 0) dup2(nothing, STDIN_FILENO);
    dup2(log, STDOUT_FILENO);
    dup2(log, STDERR_FILENO);
    execlp(name.chars, name.chars, "-n", count.chars, program_path(), "worker", where.chars,
           device.chars, (char *)NULL);
    perror(name.chars);
    _exit(EXIT_FAILURE);
}
#endif
