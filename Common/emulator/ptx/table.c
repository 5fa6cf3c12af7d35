#include "table.h"
#include "base/arrays.h"

#include <stdlib.h>

Entry *table_add(Table *table, uint64_t key) {
    if (2 * table->count >= table->capacity) {
        Table larger = {.capacity = table->capacity ? 2 * table->capacity : 64,
                        .count = table->count};
        larger.entries = new_array(larger.capacity, sizeof(Entry));
        for (size_t i = 0; i < table->capacity; i++) {
            if (table->entries[i].key)
                *table_slot(&larger, table->entries[i].key) = table->entries[i];
        }
        free(table->entries);
        *table = larger;
    }
    Entry *entry = table_slot(table, key);
    table->count += entry->key == 0;
    entry->key = key;
    return entry;
}

void table_clear(Table *table) {
    free(table->entries);
    *table = (Table){0};
}

uint64_t text_key(const char *text, size_t length, uint64_t seed) {
    uint64_t key = mix(seed, length << 32);
    for (size_t i = 0; i < length; i++) key = mix(key, (unsigned char)text[i]);
    return key | 1;
}
