// A hash table from non-zero 64-bit keys to 64-bit values.
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct Entry {
    uint64_t key;
    union {
        uint64_t value;
        void *pointer;
    };
} Entry;

// Zeroed, it is an empty table.
typedef struct Table {
    Entry *entries;
    size_t capacity, count;
} Table;

static inline uint64_t mix(uint64_t hash, uint64_t value) {
    hash = (hash * 0xb3c1a96d5e07f28bu + value) * 0x9e3779b97f4a7c15u;
    hash = (hash ^ hash >> 32) * 0xd6e8feb86659fd93u;
    return hash ^ hash >> 29;
}

// The key's entry, or the empty one that it would take. The table must have a capacity.
static inline Entry *table_slot(const Table *table, uint64_t key) {
    size_t index = (size_t)(key * 0x9e3779b97f4a7c15u >> 32);
    for (;; index++) {
        Entry *entry = &table->entries[index & (table->capacity - 1)];
        if (entry->key == key || entry->key == 0) return entry;
    }
}

// 0 for a key that is absent.
static inline uint64_t table_get(const Table *table, uint64_t key) {
    return table->count ? table_slot(table, key)->value : 0;
}

static inline void *table_pointer(const Table *table, uint64_t key) {
    return (void *)(uintptr_t)table_get(table, key);
}

#define EACH_ENTRY(entry, table)                                                                   \
    for (Entry * (entry) = (table)->entries; (entry) < (table)->entries + (table)->capacity;       \
         (entry)++)                                                                                \
        if ((entry)->key)

// A key for a text. Texts with different seeds do not meet.
uint64_t text_key(const char *text, size_t length, uint64_t seed);

// Adds the key, with the value 0, if it is absent. The entry moves when another key is added.
Entry *table_add(Table *table, uint64_t key);
void table_clear(Table *table);
