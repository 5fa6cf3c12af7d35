// The host code of .cu files is built with -fsanitize=thread, but linked with these in place of the
// sanitizer's library, so that each of its accesses is announced.
#include "host_code.h"

#include <string.h>

void __tsan_init(void) {}

void __tsan_func_entry(const void *pc) {
    (void)pc;
}

void __tsan_func_exit(void) {}

#define CALLBACK(name, bytes, action)                                                              \
    void __tsan_##name##bytes(const void *address) {                                               \
        host_accesses(address, bytes, action);                                                     \
    }

#define CALLBACKS(bytes)                                                                           \
    CALLBACK(read, bytes, READ)                                                                    \
    CALLBACK(write, bytes, WRITE)                                                                  \
    CALLBACK(volatile_read, bytes, VOLATILE_READ)                                                  \
    CALLBACK(volatile_write, bytes, VOLATILE_WRITE)                                                \
    CALLBACK(unaligned_read, bytes, READ)                                                          \
    CALLBACK(unaligned_write, bytes, WRITE)                                                        \
    CALLBACK(unaligned_volatile_read, bytes, VOLATILE_READ)                                        \
    CALLBACK(unaligned_volatile_write, bytes, VOLATILE_WRITE)

CALLBACKS(1)
CALLBACKS(2)
CALLBACKS(4)
CALLBACKS(8)
CALLBACKS(16)

void __tsan_read_range(const void *address, size_t bytes) {
    host_accesses(address, bytes, READ);
}

void __tsan_write_range(const void *address, size_t bytes) {
    host_accesses(address, bytes, WRITE);
}

void __tsan_vptr_read(void **table) {
    host_accesses(table, sizeof *table, READ);
}

void __tsan_vptr_update(void **table, void *value) {
    (void)value;
    host_accesses(table, sizeof *table, WRITE);
}

void *__tsan_memmove(void *to, const void *from, size_t bytes) {
    host_accesses(from, bytes, READ);
    host_accesses(to, bytes, WRITE);
    return memmove(to, from, bytes);
}

void *__tsan_memcpy(void *to, const void *from, size_t bytes) {
    return __tsan_memmove(to, from, bytes);
}

void *__tsan_memset(void *to, int byte, size_t bytes) {
    host_accesses(to, bytes, WRITE);
    return memset(to, byte, bytes);
}
