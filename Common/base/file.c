#include "file.h"
#include "system.h"
#include "words.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>

static const char *why_not_regular(const FileStatus *status) {
    if (status->is_folder) return "it is a folder";
    return status->is_regular ? NULL : "it is not a regular file";
}

const char *file_read(const char *path, Bytes *contents) {
    FileStatus status;
    if (!find_status(path, &status)) return strerror(errno);
    if (why_not_regular(&status)) return why_not_regular(&status);
    if (status.bytes >= INT_MAX) return "it is 2 GiB or more";
    FILE *file = fopen(path, "rb");
    if (!file) return strerror(errno);

    contents->data = with_large_pages(malloc((size_t)status.bytes + 1), (size_t)status.bytes);
    contents->size = contents->data ? fread(contents->data, 1, (size_t)status.bytes, file) : 0;
    const char *failure = !contents->data || ferror(file) ? strerror(errno) : NULL;
    fclose(file);
    if (failure) free(contents->data);
    return failure;
}

// A new file in the target's own folder, since renaming is atomic only within one file system.
static struct {
    const char *name;
    char target[LONGEST_PATH], path[LONGEST_PATH + 64];
    FILE *file;
} draft;

void abandon_output(const char *cause) {
    if (draft.file) fclose(draft.file);
    draft.file = NULL;
    remove(draft.path);
    refuse("OUTPUT=%s: cannot be written (%s); name a file in a writable folder with room for it",
           draft.name, cause);
}

static void require(bool succeeded) {
    if (!succeeded) abandon_output(errno == ENOENT ? "its folder does not exist" : strerror(errno));
}

FILE *begin_output(const char *path) {
    FileStatus status;
    draft.name = path;
    bool exists = find_status(path, &status);
    require(exists || errno == ENOENT);
    if (exists && why_not_regular(&status)) abandon_output(why_not_regular(&status));
    // Through a symbolic link, the file is replaced and the link is kept.
    if (exists) require(find_writable_target(path, draft.target));
    if (!exists) snprintf(draft.target, sizeof draft.target, "%s", path);

    const char *name = draft.target + folder_length(draft.target);
    EACH_WORD (ending, split(".cu .cuh .c .h .mk .jsonl .progress", " ")) {
        if (has_ending(name, *ending) || has_ending(path, *ending) || same(name, "Makefile"))
            refuse("OUTPUT=%s: that name is for source code or saved work, which would be lost; "
                   "choose another",
                   path);
    }

    int attempt = 0;
    do {
        snprintf(draft.path, sizeof draft.path, "%.*s.draft-%ld-%d",
                 (int)folder_length(draft.target), draft.target, process_number(), attempt++);
        draft.file = create_new_file(draft.path, exists ? &status : NULL);
    } while (!draft.file && errno == EEXIST);
    require(draft.file);
    return draft.file;
}

void vet_output_file(const char *path) {
    fclose(begin_output(path));
    draft.file = NULL;
    remove(draft.path);
}

void vet_svg_file(const char *path) {
    if (!has_ending(path, ".svg")) refuse("OUTPUT=%s: the picture is drawn as an .svg file", path);
    vet_output_file(path);
}

void finish_output(void) {
    require(!ferror(draft.file) && flush_to_disk(draft.file));
    bool is_closed = fclose(draft.file) == 0;
    draft.file = NULL;
    require(is_closed && rename_over(draft.path, draft.target));
}
