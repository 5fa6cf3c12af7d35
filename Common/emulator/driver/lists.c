#include "lists.h"
#include "base/process.h"
#include "names.h"

#include <string.h>

Words split_quoted(const char *text, const char *separators) {
    Words words = {0};
    while (*(text += strspn(text, separators))) {
        char *word = format("%s", text);
        size_t length = 0;
        for (char quote = 0; *text && (quote || !strchr(separators, *text)); text++) {
            if (quote ? *text == quote : *text == '"' || *text == '\'') {
                quote = quote ? '\0' : *text;
            } else {
                text += *text == '\\' && text[1] && strchr("\\\"', ", text[1]);
                word[length++] = *text;
            }
        }
        word[length] = '\0';
        add_word(&words, word);
    }
    return words;
}

void add_macros(Words *flags, const char *list) {
    char *macro = format("%s", list);
    size_t length = 0;
    int depth = 0;
    for (bool quoted = false; *list; list++) {
        quoted ^= *list == '"' || *list == '\'';
        depth += quoted ? 0 : (strchr("({", *list) != NULL) - (strchr(")}", *list) != NULL);
        if (*list == ',' && !quoted && depth == 0 && list[1] > '9') {
            add_word(flags, format("-D%.*s", (int)length, macro));
            length = 0;
        } else {
            list += starts_with(list, "\\,");
            macro[length++] = *list;
        }
    }
    add_word(flags, format("-D%.*s", (int)length, macro));
}

Words paths_in(const char *list) {
    Words paths = {0};
    add_split(&paths, list, exists(list) ? "" : ",");
    return paths;
}

void add_paths(Words *flags, const char *option, const char *list) {
    Words paths = paths_in(list);
    for (size_t i = 0; i < paths.count; i++) {
        add_word(flags, is_toolkit_include(paths.items[i]) ? "-idirafter" : option);
        add_word(flags, paths.items[i]);
    }
}

void add_libraries(Words *flags, const char *list) {
    Words names = split_quoted(list, ",");
    for (size_t i = 0; i < names.count; i++) {
        if (!is_toolkit_library(names.items[i])) add_word(flags, format("-l%s", names.items[i]));
    }
}
