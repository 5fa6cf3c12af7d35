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

// Null if there is none. `exact` is a frame that stands at its instruction, and not behind a call.
static const Source *own_host_source(const char *exact) {
    const void *frames[MAX_HOST_FRAMES];
    const Source *source = exact ? own_source(host_source(exact + 1)) : NULL;
    for (int i = 0, count = host_frames(frames); i < count && !source; i++)
        source = own_source(host_source(frames[i]));
    return source;
}

void cuemu_lacks(const char *what) {
    LOCKED;
    const Source *source = own_host_source(NULL);
    stop_for_lack(source ? source->file->path : NULL, source ? source->line : 0, what);
}

static const char *cause_of(int number, const char *address, const char *stack) {
    enum { NULL_PAGES = 1 << 20, NEAR_STACK = 1 << 16 };
    if (number == SIGABRT)
        return "called abort(), failed an assert, or damaged or misused malloc's memory";
    if (number == SIGFPE) return "divided an integer by zero";
    if (number == SIGILL || number == SIGTRAP)
        return "ran into a trap, as it may after a null pointer or a missing return";
    if (address && (uintptr_t)address - (uintptr_t)stack + NEAR_STACK < 2 * NEAR_STACK)
        return "ran out of stack, by recursion or a large local array";
    return (uintptr_t)address < NULL_PAGES ? "followed a null or invalid pointer"
                                           : "touched memory that is not its own";
}

static void on_crash(int number, siginfo_t *info, void *context) {
    const mcontext_t *machine = &((const ucontext_t *)context)->uc_mcontext;
#ifdef __x86_64__
    const char *counter = (const char *)machine->gregs[REG_RIP];
    const char *stack = (const char *)machine->gregs[REG_RSP];
#else
    const char *counter = (const char *)machine->pc;
    const char *stack = (const char *)machine->sp;
#endif
    const void *address = number == SIGSEGV || number == SIGBUS ? info->si_addr : NULL;
    if (address) OBSERVE(crashed, info->si_addr);
    const Source *source = own_host_source(counter);
    Text place =
        source ? text("%s:%d: error", short_path(source->file->path), source->line) : text("cuemu");
    if (is_device_address(address))
        stop_program(
            "%s: host code touched device memory, which only kernels and cudaMemcpy can reach",
            place.chars);
    if (owns_managed && allocation_at(address))
        stop_program("%s: host code touched managed memory before it had waited for the kernels, "
                     "which this card forbids",
                     place.chars);
    fflush(stdout);
    fprintf(stderr, "%s: host code %s\n", place.chars, cause_of(number, address, stack));
    raise(number);
}

// The handler has a stack of its own, and the signal then takes its usual course.
__attribute__((constructor)) static void watch_for_crashes(void) {
    static char stack[1 << 18];
    static const int SIGNALS[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT};
    struct sigaction action = {.sa_sigaction = on_crash,
                               .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESETHAND};
    host_frames((const void *[MAX_HOST_FRAMES]){0}); // Its first call loads a library.
    sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
    for (size_t i = 0; i < COUNT_OF(SIGNALS); i++) {
        struct sigaction earlier;
        if (sigaction(SIGNALS[i], NULL, &earlier) == 0 && earlier.sa_handler == SIG_DFL)
            sigaction(SIGNALS[i], &action, NULL);
    }
}
