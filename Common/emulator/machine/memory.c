#include "memory.h"
#include "base/arrays.h"

#include <string.h>

MemoryMap memory_map;

static void set_granules(const Window *window, const Window *value) {
    uint64_t offset = window->start - memory_map.start;
    for (uint64_t at = offset; at < offset + window->bytes; at += GRANULE)
        memory_map.by_granule[at / GRANULE] = value;
}

void open_window(const Window *window) {
    if (window->start - memory_map.start < memory_map.bytes) {
        set_granules(window, window);
    } else {
        *PUSH(memory_map.others, memory_map.other_count) = window;
    }
}

void close_window(const Window *window) {
    if (window->start - memory_map.start < memory_map.bytes) set_granules(window, NULL);
    for (size_t i = 0; i < memory_map.other_count; i++) {
        if (memory_map.others[i] == window)
            memory_map.others[i] = memory_map.others[--memory_map.other_count];
    }
}

const Window *other_window_at(uint64_t address) {
    static const Window none;
    for (size_t i = 0; i < memory_map.other_count; i++) {
        const Window *window = memory_map.others[i];
        if (address - window->start < window->bytes) return window;
    }
    return &none;
}

char *place_of(const Warp *warp, unsigned lane, uint64_t address, size_t bytes) {
    Window window = window_at(warp, address);
    uint64_t offset = address - window.start;
    if (offset >= window.bytes || bytes > window.bytes - offset) return NULL;
    return window.host + offset + (space_of(address) == LOCAL ? lane * window.bytes : 0);
}

char *place_or_fault(const Warp *warp, unsigned lane, uint64_t address, unsigned bytes) {
    if (address & (bytes - 1)) raise_fault(warp, MISALIGNED_ADDRESS);
    char *place = place_of(warp, lane, address, bytes);
    if (!place) raise_fault(warp, ILLEGAL_ADDRESS);
    return place;
}

void transfer(Access *access, void *data) {
    TELL(accessing, access);
    EACH_LANE(lane, access->lanes) {
        char *own = (char *)data + (size_t)lane * access->bytes;
        char *place = place_or_fault(access->warp, lane, access->addresses[lane], access->bytes);
        memcpy(writes(access->action) ? place : own, writes(access->action) ? own : place,
               access->bytes);
    }
    if (writes(access->action)) TELL(stored, access);
}

void fill_with_poison(void *start, size_t bytes) {
    const uint32_t words[] = {POISON, POISON, POISON, POISON};
    size_t done = 0;
    for (; done + sizeof words <= bytes; done += sizeof words)
        memcpy((char *)start + done, words, sizeof words);
    memcpy((char *)start + done, words, bytes - done);
}
