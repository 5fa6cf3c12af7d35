#include "types.h"

#include <string.h>

#define FACTS(type, name, bits, class, half) [type] = {name, bits, class, half},
const TypeFacts TYPES[TYPE_COUNT] = {[NO_TYPE] = {"", 0, UNTYPED, NO_TYPE}, PTX_TYPES(FACTS)};

Type type_named(const char *name, size_t length) {
    for (Type type = PRED; type < TYPE_COUNT; type++) {
        const char *known = TYPES[type].name;
        if (*known == *name && strncmp(known, name, length) == 0 && !known[length]) return type;
    }
    return NO_TYPE;
}

Type type_in(const char *name, int which) {
    while ((name = strchr(name, '.'))) {
        name++;
        Type type = type_named(name, strcspn(name, "."));
        if (type && which-- == 0) return type;
    }
    return NO_TYPE;
}

bool is_named(const char *name, const char *start) {
    size_t length = strlen(start);
    return strncmp(name, start, length) == 0 && (name[length] == '.' || !name[length]);
}

bool has_part(const char *name, const char *part) {
    while ((name = strchr(name, '.'))) {
        if (is_named(++name, part)) return true;
    }
    return false;
}
