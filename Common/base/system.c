#define _DEFAULT_SOURCE
#include "system.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#ifndef _WIN32

#include <sys/mman.h>
#include <unistd.h>

size_t physical_memory(void) {
    return (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE);
}

void prepare_terminal(void) {}

bool wants_colour(void) {
    return isatty(STDOUT_FILENO) && !getenv("NO_COLOR");
}

bool same_file(const char *path, const char *other_path) {
    struct stat one;
    struct stat other;
    return stat(path, &one) == 0 && stat(other_path, &other) == 0 && one.st_dev == other.st_dev &&
           one.st_ino == other.st_ino;
}

size_t folder_length(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? (size_t)(slash + 1 - path) : 0;
}

long process_number(void) {
    return (long)getpid();
}

bool find_status(const char *path, FileStatus *status) {
    struct stat found;
    if (stat(path, &found) != 0) return false;
    *status = (FileStatus){S_ISDIR(found.st_mode), S_ISREG(found.st_mode), (uint64_t)found.st_size,
                           found.st_mode & 0777};
    return true;
}

bool find_writable_target(const char *path, char target[LONGEST_PATH]) {
    return access(path, W_OK) == 0 && realpath(path, target);
}

FILE *create_new_file(const char *path, const FileStatus *like) {
    FILE *file = fopen(path, "wbx");
    if (file && like) fchmod(fileno(file), (mode_t)like->permissions);
    return file;
}

bool flush_to_disk(FILE *file) {
    return fflush(file) == 0 && fsync(fileno(file)) == 0;
}

bool rename_over(const char *path, const char *target) {
    return rename(path, target) == 0;
}

#else

#define WIN32_LEAN_AND_MEAN
#include <io.h>
#include <windows.h>

size_t physical_memory(void) {
    MEMORYSTATUSEX memory = {.dwLength = sizeof memory};
    GlobalMemoryStatusEx(&memory);
    return (size_t)memory.ullTotalPhys;
}

void prepare_terminal(void) {
    SetConsoleOutputCP(CP_UTF8);
}

bool wants_colour(void) {
    HANDLE console = GetStdHandle(STD_OUTPUT_HANDLE);
    DWORD mode = 0;
    return !getenv("NO_COLOR") && GetConsoleMode(console, &mode) &&
           SetConsoleMode(console, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

static HANDLE open_to_ask(const char *path) {
    return CreateFileA(path, 0, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL,
                       OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, NULL);
}

static bool identify(const char *path, BY_HANDLE_FILE_INFORMATION *identity) {
    HANDLE file = open_to_ask(path);
    if (file == INVALID_HANDLE_VALUE) return false;
    bool known = GetFileInformationByHandle(file, identity);
    CloseHandle(file);
    return known;
}

// Here stat gives every file the same number.
bool same_file(const char *path, const char *other_path) {
    BY_HANDLE_FILE_INFORMATION one;
    BY_HANDLE_FILE_INFORMATION other;
    return identify(path, &one) && identify(other_path, &other) &&
           one.dwVolumeSerialNumber == other.dwVolumeSerialNumber &&
           one.nFileIndexHigh == other.nFileIndexHigh && one.nFileIndexLow == other.nFileIndexLow;
}

size_t folder_length(const char *path) {
    size_t length = strlen(path);
    while (length > 0 && !strchr("/\\:", path[length - 1])) length--;
    return length;
}

long process_number(void) {
    return (long)GetCurrentProcessId();
}

bool find_status(const char *path, FileStatus *status) {
    struct _stat64 found;
    if (_stat64(path, &found) != 0) return false;
    int kind = found.st_mode & _S_IFMT;
    *status = (FileStatus){kind == _S_IFDIR, kind == _S_IFREG, (uint64_t)found.st_size, 0};
    return true;
}

bool find_writable_target(const char *path, char target[LONGEST_PATH]) {
    enum { MAY_WRITE = 2 };
    if (_access(path, MAY_WRITE) != 0) return false;
    HANDLE file = open_to_ask(path);
    DWORD length = GetFinalPathNameByHandleA(file, target, LONGEST_PATH, 0);
    CloseHandle(file);
    errno = EACCES;
    return length > 0 && length < LONGEST_PATH;
}

// A new file takes its permissions from its folder.
FILE *create_new_file(const char *path, const FileStatus *like) {
    (void)like;
    int descriptor = _open(path, _O_WRONLY | _O_BINARY | _O_CREAT | _O_EXCL, _S_IREAD | _S_IWRITE);
    return descriptor < 0 ? NULL : _fdopen(descriptor, "wb");
}

bool flush_to_disk(FILE *file) {
    return fflush(file) == 0 && _commit(_fileno(file)) == 0;
}

// Here rename refuses a target that exists. This fails if another program has the target open.
bool rename_over(const char *path, const char *target) {
    errno = EACCES;
    return MoveFileExA(path, target, MOVEFILE_REPLACE_EXISTING);
}

#endif

void *with_large_pages(void *memory, size_t bytes) {
#ifdef MADV_HUGEPAGE
    const size_t page = 2 << 20;
    size_t before = -(uintptr_t)memory % page;
    if (memory && bytes >= 2 * page)
        madvise((char *)memory + before, (bytes - before) / page * page, MADV_HUGEPAGE);
#else
    (void)bytes;
#endif
    return memory;
}
