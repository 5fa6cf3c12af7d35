// Finds the exercises, and what is known of each.
#include "lab.h"

static const char LAB_VARIABLES[] =
    "EX STEP SIZE BLOCK CASE SEED INPUT OUTPUT FORMAT BACKEND DEVICE ARCH FILE ARGS BUG WATCH BASE "
    "PREFIX DESTDIR CC CXX NVCC MPICC FLAGS WERROR";

Words all_folders(void) {
    Words folders = {0};
    EACH_WORD (driver, files_like(rooted("."), "Exercises/Chapter*/Exercise*/test.c"))
        ADD(&folders, before(*driver, "/test.c"));
    return folders;
}

const char *topic_of(const char *folder) {
    const char *name = file_name(folder);
    return starts_with(name, "Exercise") && strchr(name, '-') ? strchr(name, '-') + 1 : name;
}

int chapter_of(const char *folder) {
    return number_in(folder);
}

bool is_among_many(void) {
    return !argument("EX") && !*make_folder();
}

Words chosen_folders(void) {
    if (!argument("EX")) return is_among_many() ? all_folders() : WORDS(make_folder());
    Words folders = all_folders();
    Words topics = {0};
    EACH_WORD (folder, folders) {
        if (same(topic_of(*folder), argument("EX"))) return WORDS(*folder);
        ADD(&topics, topic_of(*folder));
    }
    refuse("EX=%s: no such exercise; there are %s", argument("EX"), joined(topics, ", "));
}

const char *fact_of(Backend backend, const char *folder, const char *name) {
    backend.tool = NULL;
    return json_field(read_text(rooted("build/%s/%s/facts.json", variant_of(backend), folder)),
                      name);
}

// Only the drivers know their own, so they are asked if one is typed that is not the lab's.
void vet_own_variables(Backend backend, Words folders) {
    const char *known = NULL;
    EACH_WORD (word, typed_variables()) {
        const char *name = before(*word, "=");
        if (is_among(name, LAB_VARIABLES)) continue;
        if (!known) {
            build(backend, "facts", folders);
            known = "";
            EACH_WORD (folder, folders)
                known = format("%s %s", known, fact_of(backend, *folder, "variables"));
        }
        if (!is_among(name, known))
            say("warning: %s is not a variable of the lab, and is ignored; make help lists them",
                name);
    }
}

int list(void) {
    EACH_WORD (folder, all_folders()) {
        const char *readme = rooted("%s/README.md", *folder);
        const char *title = exists(readme) ? after(read_text(readme), ": ", "\r\n") : NULL;
        printf("chapter %-3d %-20s %s\n", chapter_of(*folder), topic_of(*folder),
               title ? title : "");
    }
    return 0;
}

int clean(void) {
    EACH_WORD (folder, is_among_many()
                           ? WORDS("")
                           : files_like(rooted("build"), format("*/%s", *chosen_folders().items)))
        remove_folder(rooted("build/%s", *folder));
    return 0;
}
