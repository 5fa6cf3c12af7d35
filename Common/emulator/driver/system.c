#define _GNU_SOURCE
#include "system.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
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

bool run_program(const Words *command, const char *error_path) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    if (error_path) {
        posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, error_path,
                                         O_WRONLY | O_CREAT | O_TRUNC, 0600);
    }
    pid_t child = 0;
    const char *program = command->items[0];
    int error = posix_spawnp(&child, program, &actions, NULL, (char **)command->items, environ);
    posix_spawn_file_actions_destroy(&actions);
    if (error) fail("cuemu: cannot run %s: %s", program, strerror(error));
    int status = 0;
    // A signal that this process handles is meant for its child too.
    while (waitpid(child, &status, 0) != child) {
        if (errno != EINTR) return false;
        kill(child, SIGTERM);
    }
    return status == 0;
}

void copy_file(const char *from, const char *to) {
    Words command = {0};
    add_split(&command, "cp --", " ");
    add_word(&command, from);
    add_word(&command, to);
    if (!run_program(&command, NULL)) exit(1);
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

static void remove_temporaries(void) {
    remove_folder(folder);
}

const char *temporary_folder(void) {
    if (folder) return folder;
    const char *parent = setting("TMPDIR", "/tmp");
    folder = format("%s/cuemu-XXXXXX", is_plain_path(parent) ? parent : "/tmp");
    if (!mkdtemp(folder)) fail("cuemu: %s: %s", folder, strerror(errno));
    atexit(remove_temporaries);
    return folder;
}

const char *temporary_path(const char *suffix) {
    static int count;
    return format("%s/%d%s", temporary_folder(), count++, suffix);
}

const char *temporary_file(const char *suffix, const char *text) {
    const char *path = temporary_path(suffix);
    FILE *file = fopen(path, "wb");
    if (file) fputs(text, file);
    if (!file || fclose(file) != 0) fail("cuemu: cannot write %s", path);
    return path;
}

const char *installation_prefix(void) {
    char *path = realpath("/proc/self/exe", NULL);
    if (!path) fail("cuemu: cannot find its own folder: %s", strerror(errno));
    for (int level = 0; level < 2; level++) {
        char *slash = strrchr(path, '/');
        if (slash) *slash = '\0';
    }
    return path;
}
