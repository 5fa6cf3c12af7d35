#define _GNU_SOURCE
#include "pages.h"
#include "base/arrays.h"
#include "machine/machine.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum { UNBACKED = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, OPEN = PROT_READ | PROT_WRITE };
enum { POISON_BYTES = 2 << 20, LEAST_RESERVATION = 1 << 26, LEAST_SPARSE = 1 << 20 };

static void *map(void *start, size_t bytes, int access) {
    void *pages = mmap(start, bytes, access, UNBACKED | (start ? MAP_FIXED : 0), -1, 0);
    if (pages == MAP_FAILED) stop_program("cuemu: the system refused to map %zu bytes", bytes);
    return pages;
}

char *reserve_pages(size_t *bytes) {
    for (; *bytes > LEAST_RESERVATION; *bytes /= 2) {
        void *start = mmap(NULL, *bytes, PROT_NONE, UNBACKED, -1, 0);
        if (start != MAP_FAILED) return start;
    }
    return map(NULL, *bytes, PROT_NONE);
}

void clear_pages(void *start, size_t bytes) {
    map(start, bytes, OPEN);
}

void discard_pages(void *start, size_t bytes) {
    map(start, bytes, PROT_NONE);
}

static int poison_file(void) {
    static int file = -1;
    if (file >= 0) return file;
    char page[1 << 14];
    fill_with_poison(page, sizeof page);
    file = memfd_create("poison", MFD_CLOEXEC);
    for (size_t done = 0; done < POISON_BYTES; done += sizeof page) {
        if (write(file, page, sizeof page) != sizeof page) stop_program("cuemu: out of memory");
    }
    return file;
}

// Each is a private view of one small file, and is copied when it is written.
void poison_pages(void *start, size_t bytes) {
    for (size_t done = 0; done < bytes; done += POISON_BYTES) {
        size_t part = bytes - done < POISON_BYTES ? bytes - done : POISON_BYTES;
        if (mmap((char *)start + done, part, OPEN, MAP_PRIVATE | MAP_NORESERVE | MAP_FIXED,
                 poison_file(), 0) == MAP_FAILED) {
            stop_program("cuemu: the system refused to map %zu bytes", bytes);
        }
    }
}

void prefer_large_pages(void *start, size_t bytes) {
    madvise(map(start, bytes, OPEN), bytes, MADV_HUGEPAGE);
}

void *new_sparse_array(size_t bytes) {
    return bytes < LEAST_SPARSE ? new_array(bytes, 1) : map(NULL, bytes, OPEN);
}

void free_sparse_array(void *array, size_t bytes) {
    if (bytes < LEAST_SPARSE) free(array);
    if (bytes >= LEAST_SPARSE) munmap(array, bytes);
}

size_t physical_memory(void) {
    return (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE);
}

bool is_mapped(const void *address) {
    uintptr_t page = (uintptr_t)sysconf(_SC_PAGESIZE);
    return msync((void *)((uintptr_t)address / page * page), 1, MS_ASYNC) == 0;
}
