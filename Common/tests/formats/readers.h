// What the test programs of file readers share.
#pragma once

#include "tests/formats/system.h"

// Prints the line that the suites count. An empty `fault` is a pass.
static inline bool passes(const char *name, Text fault) {
    printf(fault.chars[0] ? "FAIL: %s: %s\n" : "ok: %s%s\n", name, fault.chars);
    return !fault.chars[0];
}
