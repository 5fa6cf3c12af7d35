// Wraps glibc's allocator, to learn the sizes of the host's blocks, for copies that overrun one.
#include "host_code.h"
#include "ptx/table.h"

#include <errno.h>
#include <stdlib.h>

void *__libc_malloc(size_t bytes);
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *memory, size_t bytes);
void *__libc_memalign(size_t alignment, size_t bytes);
void __libc_free(void *memory);

// Sizes, by start. A freed block keeps its entry, with 0.
static Table blocks;
static atomic_flag lock = ATOMIC_FLAG_INIT;
static _Thread_local bool inside; // The table itself allocates.

static void take_lock(void) {
    while (atomic_flag_test_and_set(&lock)) continue;
}

static void *note(void *memory, size_t bytes) {
    if (!memory || inside) return memory;
    inside = true;
    take_lock();
    table_add(&blocks, (uintptr_t)memory)->value = bytes;
    atomic_flag_clear(&lock);
    inside = false;
    return memory;
}

void *malloc(size_t bytes) {
    return note(__libc_malloc(bytes), bytes);
}

void *calloc(size_t count, size_t size) {
    return note(__libc_calloc(count, size), count * size);
}

void *realloc(void *memory, size_t bytes) {
    return note(__libc_realloc(note(memory, 0), bytes), bytes);
}

void *aligned_alloc(size_t alignment, size_t bytes) {
    return note(__libc_memalign(alignment, bytes), bytes);
}

int posix_memalign(void **memory, size_t alignment, size_t bytes) {
    if (alignment < sizeof(void *) || alignment & (alignment - 1)) return EINVAL;
    *memory = aligned_alloc(alignment, bytes);
    return *memory ? 0 : ENOMEM;
}

void free(void *memory) {
    if (is_reserved(memory)) report_wrong_free(memory);
    __libc_free(note(memory, 0));
}

Range heap_block(uint64_t address, size_t slack) {
    take_lock();
    size_t exact = address ? table_get(&blocks, address) : 0;
    Range found = {exact ? address : 0, exact};
    const Table *rest = exact ? &(Table){0} : &blocks;
    EACH_ENTRY(entry, rest) {
        bool reaches = entry->value && address - entry->key < entry->value + slack;
        if (reaches && entry->key > found.start) found = (Range){entry->key, entry->value};
    }
    atomic_flag_clear(&lock);
    return found;
}
