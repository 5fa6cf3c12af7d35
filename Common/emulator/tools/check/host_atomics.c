// The sanitizer's interface also replaces the C++ atomics of host code, such as std::atomic and the
// guards of static variables. They are none of the checker's business, and are simply carried out.
#include <stdbool.h>
#include <stdint.h>

#define ORDER __ATOMIC_SEQ_CST
#define UNUSED __attribute__((unused))

#define UPDATE(bits, name, builtin)                                                                \
    uint##bits##_t __tsan_atomic##bits##_##name(volatile uint##bits##_t *address,                  \
                                                uint##bits##_t value, UNUSED int order) {          \
        return builtin(address, value, ORDER);                                                     \
    }

#define COMPARE(bits, name)                                                                        \
    int __tsan_atomic##bits##_compare_exchange_##name(                                             \
        volatile uint##bits##_t *address, uint##bits##_t *expected, uint##bits##_t value,          \
        UNUSED int order, UNUSED int other) {                                                      \
        return __atomic_compare_exchange_n(address, expected, value, false, ORDER, ORDER);         \
    }

#define ATOMICS(bits)                                                                              \
    uint##bits##_t __tsan_atomic##bits##_load(const volatile uint##bits##_t *address,              \
                                              UNUSED int order) {                                  \
        return __atomic_load_n(address, ORDER);                                                    \
    }                                                                                              \
    void __tsan_atomic##bits##_store(volatile uint##bits##_t *address, uint##bits##_t value,       \
                                     UNUSED int order) {                                           \
        __atomic_store_n(address, value, ORDER);                                                   \
    }                                                                                              \
    uint##bits##_t __tsan_atomic##bits##_compare_exchange_val(                                     \
        volatile uint##bits##_t *address, uint##bits##_t expected, uint##bits##_t value,           \
        UNUSED int order, UNUSED int other) {                                                      \
        return __sync_val_compare_and_swap(address, expected, value);                              \
    }                                                                                              \
    COMPARE(bits, strong)                                                                          \
    COMPARE(bits, weak)                                                                            \
    UPDATE(bits, exchange, __atomic_exchange_n)                                                    \
    UPDATE(bits, fetch_add, __atomic_fetch_add)                                                    \
    UPDATE(bits, fetch_sub, __atomic_fetch_sub)                                                    \
    UPDATE(bits, fetch_and, __atomic_fetch_and)                                                    \
    UPDATE(bits, fetch_or, __atomic_fetch_or)                                                      \
    UPDATE(bits, fetch_xor, __atomic_fetch_xor)

ATOMICS(8)
ATOMICS(16)
ATOMICS(32)
ATOMICS(64)

void __tsan_atomic_thread_fence(UNUSED int order) {
    __atomic_thread_fence(ORDER);
}

void __tsan_atomic_signal_fence(UNUSED int order) {}
