#define _GNU_SOURCE
#include "host.h"
#include "base/words.h"
#include "events.h"
#include "ptx/table.h"

#include <execinfo.h>
#include <fcntl.h>
#include <link.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

// The input and output of addr2line. One answers every question, since it takes long to start.
static FILE *answers;

int host_frames(const void *frames[MAX_HOST_FRAMES]) {
    return backtrace((void **)frames, MAX_HOST_FRAMES);
}

void forget_host_sources(void) {
    answers = NULL;
}

// It inherits the open file, which is the right one even if it has been replaced, or if qemu runs
// it.
static void start_addr2line(void) {
    int own = open("/proc/self/exe", O_RDONLY);
    char *command[] = {"addr2line", "-a", "-i", "-e", format("/proc/self/fd/%d", own), NULL};
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        stop_program("cuemu: no file descriptor is left");
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    if (posix_spawnp(&(pid_t){0}, command[0], &actions, NULL, command, environ) != 0)
        stop_program("cuemu: finding source lines needs addr2line, which is part of binutils");
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    close(own);
    answers = fdopen(ends[0], "r");
}

static char *next_answer(void) {
    static char *text;
    static size_t capacity;
    if (getline(&text, &capacity, answers) < 0)
        stop_program("cuemu: addr2line has stopped answering");
    return text;
}

// The first object is the program itself. Leaves 0 unless the address is in it.
static int find_offset(struct dl_phdr_info *program, size_t size, void *address) {
    uintptr_t offset = *(uintptr_t *)address - program->dlpi_addr;
    (void)size;
    *(uintptr_t *)address = 0;
    for (const ElfW(Phdr) *part = program->dlpi_phdr;
         part < program->dlpi_phdr + program->dlpi_phnum; part++) {
        if (part->p_type == PT_LOAD && offset - part->p_vaddr < part->p_memsz)
            *(uintptr_t *)address = offset;
    }
    return 1;
}

// Each answer opens with its address, so that of a second question, 0, marks where the first ends.
static const Source *ask(uintptr_t offset) {
    if (!answers) start_addr2line();
    dprintf(fileno(answers), "%zx\n0\n", (size_t)offset);
    next_answer();
    const Source *innermost = NULL;
    const Source **link = &innermost;
    for (char *text = NULL; !starts_with(text = next_answer(), "0x");) {
        char *colon = strrchr(text, ':');
        int line = colon ? (int)strtol(colon + 1, NULL, 10) : 0;
        if (line == 0) continue;
        File *file = NEW(File);
        file->path = format("%.*s", (int)(colon - text), text);
        file->is_library = is_library_path(file->path);
        Source *source = NEW(Source);
        *source = (Source){.file = file, .line = line};
        *link = source;
        link = &source->inlined_at;
    }
    next_answer();
    return innermost;
}

const Source *host_source(const void *pc) {
    static Table known;
    static const Source none;
    uintptr_t offset = (uintptr_t)pc - 1;
    dl_iterate_phdr(find_offset, &offset);
    if (!offset) return NULL;
    if (!table_get(&known, offset)) {
        const Source *source = ask(offset);
        table_add(&known, offset)->pointer = (void *)(source ? source : &none);
    }
    const Source *source = table_pointer(&known, offset);
    return source == &none ? NULL : source;
}

// Null if there is none.
static const Source *own_host_source(void) {
    const void *frames[MAX_HOST_FRAMES];
    const Source *source = NULL;
    for (int i = 0, count = host_frames(frames); i < count && !source; i++)
        source = own_source(host_source(frames[i]));
    return source;
}

void cuemu_lacks(const char *what) {
    LOCKED;
    const Source *source = own_host_source();
    stop_for_lack(source ? source->file->path : NULL, source ? source->line : 0, what);
}

static struct sigaction earlier;

static void on_crash(int number, siginfo_t *info, void *context) {
    (void)context;
    OBSERVE(crashed, info->si_addr);
    if (is_device_address(info->si_addr)) {
        const Source *source = own_host_source();
        stop_program(
            "%s: host code touched device memory, which only kernels and cudaMemcpy can reach",
            source ? format("%s:%d: error", short_path(source->file->path), source->line)
                   : "cuemu");
    }
    sigaction(number, &earlier, NULL); // The instruction is tried again.
}

void watch_for_crashes(void) {
    sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = on_crash, .sa_flags = SA_SIGINFO},
              &earlier);
}
