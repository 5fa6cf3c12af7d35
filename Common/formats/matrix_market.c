#include "matrix_market.h"
#include "base/system.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>

// Enough for the reader, and then for the arrays that an exercise makes of the matrix.
enum { BYTES_PER_ENTRY = 48, BYTES_PER_ROW = 64, BYTES_PER_COLUMN = 16 };

typedef struct Header {
    bool array, pattern;
    int mirror; // What an entry is multiplied by across the diagonal: 1, -1, or 0 if general.
    size_t rows, columns, entries;
    size_t line; // Of the sizes.
} Header;

enum { ROW, COLUMN };

typedef struct Entry {
    int place[2];
    float value;
} Entry;

typedef struct Entries {
    Entry *items;
    Entry *spare; // As long as `items`, once a sort has needed it.
    size_t count;
} Entries;

// The banner with a single % is a common slip, left by printf. Whatever sticks to the name, such as
// a no-break space, is left as the next word, for a refusal to show.
static bool find_banner(Lines *lines) {
    static const char name[] = "matrixmarket";
    while (lines_next(lines) && !lines_has_word(lines)) {
        Word word = lines_word(lines);
        if (word_is(word, "%%")) word = lines_word(lines);
        for (; word.length > 0 && *word.start == '%'; word.length--) word.start++;
        if (word.length >= strlen(name) && word_is((Word){word.start, strlen(name)}, name)) {
            lines->at = word.start + strlen(name);
            return true;
        }
    }
    return false;
}

bool is_matrix_market(Lines *lines) {
    lines_rewind(lines);
    bool found = find_banner(lines);
    lines_rewind(lines);
    return found;
}

static _Noreturn void refuse_banner(const Lines *lines, Word word, const char *wanted) {
    lines_refuse(lines, "the banner has %s where it needs %s",
                 word.length ? word_shown(word).chars : "nothing", wanted);
}

static Header read_banner(Lines *lines) {
    if (!find_banner(lines)) {
        lines_refuse(lines, "a Matrix Market file starts with a banner like "
                            "'%%%%MatrixMarket matrix coordinate real general'");
    }
    Word object = lines_word(lines);
    Word layout = lines_word(lines);
    Word field = lines_word(lines);
    Word symmetry = lines_word(lines);
    Header header = {.array = word_is(layout, "array"), .pattern = word_is(field, "pattern")};
    if (word_is(symmetry, "symmetric")) header.mirror = 1;
    if (word_is(symmetry, "skew-symmetric")) header.mirror = -1;

    if (!word_is(object, "matrix")) refuse_banner(lines, object, "'matrix'");
    if (!header.array && !word_is(layout, "coordinate")) {
        refuse_banner(lines, layout, "'coordinate' or 'array'");
    }
    if (word_is(field, "complex")) lines_refuse(lines, "complex values are not supported");
    if (!header.pattern && !word_is(field, "real") && !word_is(field, "double") &&
        !word_is(field, "integer") && !word_is(field, "unsigned-integer")) {
        refuse_banner(lines, field, "'real', 'integer' or 'pattern'");
    }
    if (!header.mirror && !word_is(symmetry, "general")) {
        refuse_banner(lines, symmetry, "'general', 'symmetric' or 'skew-symmetric'");
    }
    if (header.array && header.pattern) lines_refuse(lines, "an array cannot be a pattern");
    return header;
}

static void expect_line_end(Lines *lines, const char *last) {
    if (!lines_has_word(lines)) return;
    lines_refuse(lines, "%s follows %s, where the banner's kind of matrix has nothing more",
                 word_shown(lines_word(lines)).chars, last);
}

static size_t read_count(Lines *lines, const char *what) {
    uint64_t count = lines_whole(lines, what);
    if (count >= INT_MAX) {
        lines_refuse(lines, "%s is %s, more than an int can index", what, grouped(count).chars);
    }
    return count;
}

static void read_sizes(Lines *lines, Header *header) {
    if (!lines_next_data(lines)) lines_refuse(lines, "the file ends before the matrix's size");
    header->line = lines->number;
    size_t rows = header->rows = read_count(lines, "the number of rows");
    size_t columns = header->columns = read_count(lines, "the number of columns");
    if (header->mirror && rows != columns) {
        lines_refuse(lines, "a symmetric or skew-symmetric matrix is square, and this is %zu x %zu",
                     rows, columns);
    }
    if (!header->array) {
        header->entries = read_count(lines, "the number of entries");
    } else if (header->mirror) {
        header->entries = rows * (rows + 1) / 2 - (header->mirror < 0 ? rows : 0);
    } else {
        header->entries = rows * columns;
    }
    expect_line_end(lines, "the size");
}

// Every number takes a digit and the space or newline before it. So a file below 2 GiB has fewer
// than 2^30 entries, which fit an int even when mirrored.
static void vet_sizes(const Lines *lines, const Header *header) {
    size_t left = (size_t)(lines->end - lines->at);
    size_t least_bytes = header->array ? 2 : header->pattern ? 4 : 6;
    if (header->entries > left / least_bytes) {
        lines_refuse(lines, "the header claims %s entries, more than the remaining %s can hold",
                     grouped(header->entries).chars, in_bytes((double)left).chars);
    }
    double needed = BYTES_PER_ENTRY * (double)header->entries * (header->mirror ? 2 : 1) +
                    BYTES_PER_ROW * (double)header->rows +
                    BYTES_PER_COLUMN * (double)header->columns;
    if (needed > (double)physical_memory()) {
        lines_refuse(lines, "a matrix of this size needs %s of memory, and there is %s",
                     in_bytes(needed).chars, in_bytes((double)physical_memory()).chars);
    }
}

static int read_index(Lines *lines, const char *what, size_t most) {
    uint64_t index = lines_whole(lines, what);
    if (index == 0) lines_refuse(lines, "%s is 0, but Matrix Market counts from 1", what);
    if (index > most) {
        lines_refuse(lines, "%s is %zu, but the header has only %zu", what, (size_t)index, most);
    }
    return (int)(index - 1);
}

static float read_value(Lines *lines, const Header *header, MatrixUse use) {
    double value = header->pattern ? 1.0 : lines_real(lines, "the value");
    expect_line_end(lines, header->pattern ? "the column" : "the value");
    if (use == PLACES_ONLY) return value != 0 ? 1.0f : 0.0f;
    if (!isfinite((float)value))
        lines_refuse(lines, "the value %g is too large for a float", value);
    return (float)value;
}

// An array runs down each column, from the diagonal or just below it if it is a triangle.
static int first_row(const Header *header, int column) {
    return header->mirror ? column + (header->mirror < 0) : 0;
}

// Either triangle will do. A file with both may be a whole matrix under the wrong banner, which
// mirroring would double. `seen` has the last line with an entry below, and above, the diagonal.
static void vet_triangle(const Lines *lines, int row, int column, size_t seen[2]) {
    bool above = row < column;
    if (seen[!above]) {
        lines_refuse(lines,
                     "this entry and line %zu's lie on opposite sides of the diagonal; list one "
                     "triangle, or make the banner 'general'",
                     seen[!above]);
    }
    seen[above] = lines->number;
}

static Entries read_entries(Lines *lines, const Header *header, MatrixUse use) {
    size_t most = header->entries * (header->mirror ? 2 : 1);
    Entries entries = {room_for(lines->path, most, sizeof(Entry)), NULL, 0};
    size_t seen[2] = {0, 0};
    int row = first_row(header, 0) - 1;
    int column = 0;
    for (size_t i = 0; i < header->entries; i++) {
        if (!lines_next_data(lines)) {
            lines_refuse(lines, "the file ends after %s of the %s entries that line %zu claims",
                         grouped(i).chars, grouped(header->entries).chars, header->line);
        }
        if (!header->array) {
            row = read_index(lines, "the row", header->rows);
            column = read_index(lines, "the column", header->columns);
        } else if (++row == (int)header->rows) {
            row = first_row(header, ++column);
        }
        float value = read_value(lines, header, use);
        if (header->array && value == 0) continue;
        if (header->mirror < 0 && row == column && value != 0) {
            lines_refuse(lines, "a skew-symmetric matrix has only zeros on its diagonal");
        }
        entries.items[entries.count++] = (Entry){{row, column}, value};
        if (!header->mirror || row == column) continue;
        if (use == WITH_VALUES) vet_triangle(lines, row, column, seen);
        entries.items[entries.count++] = (Entry){{column, row}, (float)header->mirror * value};
    }
    if (lines_next_data(lines)) {
        lines_refuse(lines, "there are more entries than the %s that line %zu claims",
                     grouped(header->entries).chars, header->line);
    }
    return entries;
}

// A counting sort by row or by column: linear, and it keeps the order of equals.
static void sort_by(const char *path, Entries *entries, int axis, size_t length) {
    enum { AHEAD = 16 }; // Nearly every store misses the cache, so its line is asked for early.
    int *next = room_for(path, length, sizeof *next);
    Entry *sorted = entries->spare ? entries->spare : room_for(path, entries->count, sizeof(Entry));
    const Entry *end = entries->items + entries->count;
    for (const Entry *entry = entries->items; entry < end; entry++) next[entry->place[axis] + 1]++;
    for (size_t i = 0; i < length; i++) next[i + 1] += next[i];
    for (const Entry *entry = entries->items; entry < end; entry++) {
        if (end - entry > AHEAD) PREFETCH_FOR_WRITING(&sorted[next[entry[AHEAD].place[axis]]]);
        sorted[next[entry->place[axis]]++] = *entry;
    }
    free(next);
    entries->spare = entries->items;
    entries->items = sorted;
}

// In a file that goes row by row or column by column, each row's columns rise already.
static bool columns_rise(const char *path, Entries entries, size_t rows) {
    int *last = room_for(path, rows, sizeof *last);
    size_t i = 0;
    for (; i < entries.count; i++) {
        const int *place = entries.items[i].place;
        if (place[COLUMN] < last[place[ROW]]) break;
        last[place[ROW]] = place[COLUMN];
    }
    free(last);
    return i == entries.count;
}

static SparseMatrix compress(const char *path, const Header *header, Entries sorted,
                             MatrixUse use) {
    SparseMatrix matrix = {.rows = header->rows,
                           .columns = header->columns,
                           .row_start = room_for(path, header->rows, sizeof(int)),
                           .column = room_for(path, sorted.count, sizeof(int)),
                           .value = room_for(path, sorted.count, sizeof(float))};
    for (size_t i = 0; i < sorted.count;) {
        const int *place = sorted.items[i].place;
        double sum = 0;
        for (; i < sorted.count && memcmp(sorted.items[i].place, place, 2 * sizeof(int)) == 0;
             i++) {
            sum += sorted.items[i].value;
        }
        if (!isfinite((float)sum)) {
            refuse("%s: the entries of row %d, column %d add up to %g, too large for a float", path,
                   place[ROW] + 1, place[COLUMN] + 1, sum);
        }
        matrix.row_start[place[ROW] + 1]++;
        matrix.column[matrix.nonzeros] = place[COLUMN];
        matrix.value[matrix.nonzeros++] = use == PLACES_ONLY ? 1.0f : (float)sum;
    }
    for (size_t row = 0; row < matrix.rows; row++) {
        matrix.row_start[row + 1] += matrix.row_start[row];
    }
    return matrix;
}

SparseMatrix matrix_market_parse(Lines *lines, MatrixUse use) {
    lines_rewind(lines);
    lines->commas = false; // A decimal comma must not split a value.
    Header header = read_banner(lines);
    read_sizes(lines, &header);
    vet_sizes(lines, &header);
    Entries entries = read_entries(lines, &header, use);
    lines_close(lines);

    const char *path = lines->path;
    if (!columns_rise(path, entries, header.rows)) sort_by(path, &entries, COLUMN, header.columns);
    sort_by(path, &entries, ROW, header.rows);
    free(entries.spare);
    SparseMatrix matrix = compress(path, &header, entries, use);
    free(entries.items);
    return matrix;
}

SparseMatrix matrix_market_read(const char *path, MatrixUse use) {
    Lines lines = lines_open(path);
    return matrix_market_parse(&lines, use);
}

void sparse_matrix_free(SparseMatrix *matrix) {
    free(matrix->row_start);
    free(matrix->column);
    free(matrix->value);
    *matrix = (SparseMatrix){0};
}
