// Races among accesses that are within their regions.
#pragma once

#include "findings.h"

// One thread's part in a warp's access.
typedef struct Touch {
    Thread thread;
    Site *site;
    Region *region;
    uint64_t address;
    unsigned bytes;
    size_t element; // As a finding has it.
    bool changes;   // A write that has left another value than was there.
} Touch;

// races.c. Compares the access with the earlier ones to its words, and remembers it.
void check_order(const Touch *touch);
// The same for a warp's plain read of at most a word, as long as its lanes are aligned, within the
// region, and find their bytes written. Returns the lanes from the first that is not.
Lanes check_plain_reads(Touch touch, const Access *access);
// race_findings.c
void report_race(const Touch *touch, Cell rival);
