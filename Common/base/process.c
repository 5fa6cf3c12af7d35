#define _GNU_SOURCE
#include "process.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <glob.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

const char *setting(const char *variable, const char *otherwise) {
    const char *value = getenv(variable);
    return value && *value ? value : otherwise;
}

bool exists(const char *path) {
    return access(path, R_OK) == 0;
}

bool mentions(const char *path, const char *text) {
    int file = open(path, O_RDONLY);
    struct stat status;
    size_t bytes = fstat(file, &status) == 0 ? (size_t)status.st_size : 0;
    void *content = mmap(NULL, bytes, PROT_READ, MAP_PRIVATE, file, 0);
    close(file);
    if (content == MAP_FAILED) return false;
    bool found = memmem(content, bytes, text, strlen(text));
    munmap(content, bytes);
    return found;
}

const char *find_program(const char *name) {
    if (strchr(name, '/')) return access(name, X_OK) == 0 ? name : NULL;
    Words folders = {0};
    add_split(&folders, setting("PATH", ""), ":");
    for (size_t i = 0; i < folders.count; i++) {
        const char *path = format("%s/%s", folders.items[i], name);
        if (access(path, X_OK) == 0) return path;
    }
    return NULL;
}

int cores(void) {
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
}

static volatile sig_atomic_t is_interrupted;

static void note_interruption(int number) {
    is_interrupted = number;
}

void catch_interruptions(bool catches) {
    struct sigaction action = {.sa_handler = catches ? note_interruption : SIG_DFL};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    signal(SIGXFSZ, catches ? SIG_IGN : SIG_DFL); // The write fails instead, as on a full disk.
    if (signal(SIGHUP, SIG_IGN) != SIG_IGN) sigaction(SIGHUP, &action, NULL); // Not under nohup.
}

bool was_interrupted(void) {
    return is_interrupted;
}

int start_copy(void) {
    fflush(NULL);
    int child = fork();
    if (child < 0) fail("error: cannot start a process: %s", strerror(errno));
    if (child == 0) prctl(PR_SET_PDEATHSIG, SIGTERM);
    if (child == 0) catch_interruptions(false);
    return child;
}

const char STDERR[] = "";

static void redirect(int stream, const char *path) {
    int flags = stream == STDIN_FILENO ? O_RDONLY : O_WRONLY | O_CREAT | O_APPEND;
    if (path) dup2(path == STDERR ? STDERR_FILENO : open(path, flags | O_CLOEXEC, 0600), stream);
}

int start_program(Words command, const char *output, const char *errors) {
    int child = start_copy();
    if (child) return child;
    redirect(STDIN_FILENO, output && errors ? "/dev/null" : NULL);
    redirect(STDOUT_FILENO, output);
    redirect(STDERR_FILENO, errors);
    execvp(command.items[0], (char **)command.items);
    fprintf(stderr, "error: cannot run %s: %s\n", command.items[0], strerror(errno));
    _exit(127);
}

bool has_ended(int process) {
    siginfo_t found = {0};
    return waitid(P_PID, (id_t)process, &found, WEXITED | WNOHANG | WNOWAIT) != 0 || found.si_pid;
}

int wait_program(int process) {
    int status = 0;
    do {
        if (is_interrupted) kill(process, SIGTERM);
    } while (waitpid(process, &status, 0) != process && errno == EINTR);
    return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

int run_program(Words command, const char *output, const char *errors) {
    return wait_program(start_program(command, output, errors));
}

const char *ask(Words command) {
    const char *path = temporary_file(".txt", "");
    run_program(command, path, "/dev/null");
    char *answer = read_text(path);
    if (ends_with(answer, "\n")) answer[strlen(answer) - 1] = '\0';
    return answer;
}

Words files_like(const char *folder, const char *pattern) {
    Words paths = {0};
    glob_t found = {0};
    glob(format("%s/%s", escaped(folder, "*?[\\"), pattern), 0, NULL, &found);
    for (size_t i = 0; i < found.gl_pathc; i++)
        add_word(&paths, found.gl_pathv[i] + strlen(folder) + 1);
    return paths;
}

void write_text(const char *path, const char *text) {
    FILE *file = fopen(path, "wb");
    if (file) fputs(text, file);
    if (!file || fclose(file) != 0) fail("error: cannot write %s: %s", path, strerror(errno));
}

void copy_file(const char *from, const char *to) {
    if (run_program(WORDS("cp", "--", from, to), NULL, NULL) != 0) exit(1);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status, (void)kind, (void)place;
    remove(path);
    return 0;
}

void remove_folder(const char *path) {
    nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

bool is_plain_path(const char *path) {
    static const char PLAIN[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_./+-";
    return *path != '-' && !path[strspn(path, PLAIN)];
}

static char *folder;
static int owner;

static void remove_temporaries(void) {
    if (getpid() == owner) remove_folder(folder);
}

const char *temporary_folder(void) {
    if (folder) return folder;
    const char *parent = setting("TMPDIR", "/tmp");
    folder = format("%s/pmpp-XXXXXX", is_plain_path(parent) ? parent : "/tmp");
    if (!mkdtemp(folder)) fail("error: %s: %s", folder, strerror(errno));
    owner = getpid();
    atexit(remove_temporaries);
    return folder;
}

const char *temporary_path(const char *suffix) {
    static int count;
    return format("%s/%d-%d%s", temporary_folder(), getpid(), count++, suffix);
}

const char *temporary_file(const char *suffix, const char *text) {
    const char *path = temporary_path(suffix);
    write_text(path, text);
    return path;
}

const char *plain_copy(const char *source) {
    const char *text = read_text(source);
    if (starts_with(text, "\xef\xbb\xbf")) text += 3;
    return temporary_file(".cu", format("#line 1 \"%s\"\n%s", escaped(source, "\"\\"), text));
}
