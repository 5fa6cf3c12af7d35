#include "edge_list.h"
#include "base/file.h"
#include "base/system.h"
#include "base/words.h"
#include "matrix_market.h"
#include "renumber.h"

#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>

// Enough for the reader, and then for the arrays that an exercise makes of the graph.
enum { BYTES_PER_EDGE = 72 };

enum { FROM, TO };
static const char *const end_names[] = {"the edge's source", "the edge's target"};

static size_t edge_limit(void) {
    size_t fitting = physical_memory() / BYTES_PER_EDGE;
    return fitting < INT_MAX / 2 ? fitting : INT_MAX / 2;
}

EdgeList edge_list_with_room(const char *name, size_t vertices, size_t most_edges) {
    if (most_edges > edge_limit()) {
        refuse("%s: that is up to %s edges, and there is room for %s", name,
               grouped(most_edges).chars, grouped(edge_limit()).chars);
    }
    return (EdgeList){.vertices = vertices,
                      .from = room_for(name, most_edges, sizeof(int32_t)),
                      .to = room_for(name, most_edges, sizeof(int32_t))};
}

void edge_list_free(EdgeList *graph) {
    free(graph->from);
    free(graph->to);
    free(graph->ids);
    *graph = (EdgeList){0};
}

static inline bool ends_row(char c) {
    return c == '\n' || c == '\r' || c == '#' || c == '%';
}

static inline bool parts_cells(char c) {
    return c == ',' || c == ';';
}

static inline bool is_blank(char c) {
    return c == ' ' || c == '\t';
}

typedef struct Cell {
    Word word;    // Without its quotes.
    char parting; // The comma, semicolon or tab that ends it, or else a space.
    bool spaced;  // Nothing but spaces parts it from the next cell.
} Cell;

typedef struct Layout {
    int columns[2]; // Of an edge's two ends.
    bool table;     // The header has commas, semicolons or tabs, so a cell may hold spaces.
    bool tab_cells; // The header has single tabs, so each tab ends a cell as a comma does.
} Layout;

static inline bool is_skipped(char c, const Layout *layout) {
    return c == ' ' || (c == '\t' && !layout->tab_cells);
}

// Blanks part cells however many they are. Two commas have an empty cell between them, which must
// not be passed over: "1,,3" is no edge from 1 to 3.
static inline Cell next_cell(Lines *lines, const Layout *layout) {
    const char *at = lines->at;
    Cell cell = {.word.start = at};
    if (*at == '"') {
        cell.word.start = ++at;
        while (*at != '"' && *at != '\n' && *at != '\r') at++;
    } else {
        while (*at > ';' || is_digit(*at) || !(is_blank(*at) || parts_cells(*at) || ends_row(*at)))
            at++;
    }
    cell.word.length = (size_t)(at - cell.word.start);
    at += *at == '"';
    while (*at == ' ') at++;
    cell.spaced = *at != '\t' && !parts_cells(*at) && !ends_row(*at);
    while (is_skipped(*at, layout)) at++;
    cell.parting = ' ';
    if (parts_cells(*at) || *at == '\t') cell.parting = *at++;
    while (is_skipped(*at, layout)) at++;
    lines->at = at;
    return cell;
}

// Passes over a column of text, such as "Route 66", and returns its first word.
static Word skip_column(Lines *lines, const Layout *layout) {
    Cell cell = next_cell(lines, layout);
    Word first = cell.word;
    while (layout->table && cell.spaced) cell = next_cell(lines, layout);
    return first;
}

// A spreadsheet's failed formula starts as a comment does, and its row would vanish.
static void vet_comment(const Lines *lines) {
    static const char *const errors[] = {"#N/A", "#REF!", "#VALUE!", "#DIV/0!", "#NUM!", "#NAME?"};
    size_t offset = (size_t)(lines->at - (const char *)lines->file.data);
    for (size_t i = 0; i < sizeof errors / sizeof *errors; i++) {
        if (bytes_match(lines->file, offset, errors[i])) {
            lines_refuse(lines, "%s is a spreadsheet's error, where an id should be", errors[i]);
        }
    }
}

// A spreadsheet saves an empty row as its commas alone.
static bool next_row(Lines *lines) {
    while (lines_next(lines)) {
        if (*lines->at == '#') vet_comment(lines);
        const char *at = lines->at;
        while (parts_cells(*at) || is_blank(*at) || *at == '"') at++;
        if (!ends_row(*at)) return true;
    }
    return false;
}

// lines_next passes over the tabs of a row's empty first cells.
static inline void restore_empty_cells(Lines *lines, const Layout *layout) {
    const char *start = (const char *)lines->file.data;
    while (layout->tab_cells && lines->at > start && lines->at[-1] == '\t') lines->at--;
}

static bool is_numeric(Word word) {
    size_t sign = word.length > 1 && strchr("+-.", word.start[0]);
    return word.length > 0 && is_digit(word.start[sign]);
}

static bool names_end(Word word, int end) {
    static const char *const names[][2] = {
        {"source", "target"},       {"src", "dst"},       {"from", "to"},
        {"origin", "destination"},  {"srcnid", "dstnid"}, {"fromnodeid", "tonodeid"},
        {"source_id", "target_id"},
    };
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        if (word_is(word, names[i][end])) return true;
    }
    return false;
}

// Returns whether the row is a header, and if so finds the columns of the edges' two ends. Where
// it does not name them they are the first two, after the nameless index that pandas and R add.
static bool read_header(Lines row, Layout *layout) {
    Lines start = row;
    Word first = next_cell(&start, layout).word;
    if (is_numeric(first) || is_numeric(next_cell(&start, layout).word)) return false;
    bool aligned = false;
    for (const char *at = row.at; !ends_row(*at); at++) {
        aligned |= at[0] == '\t' && at[1] == '\t';
        layout->tab_cells = !aligned && (layout->tab_cells || *at == '\t');
        layout->table |= parts_cells(*at) || *at == '\t';
    }
    restore_empty_cells(&row, layout);
    bool indexed = first.length == 0 || *row.at == '\t';
    int named[2] = {-1, -1};
    for (int column = 0; !ends_row(*row.at); column++) {
        Word word = skip_column(&row, layout);
        for (int end = FROM; end <= TO; end++) {
            if (named[end] < 0 && names_end(word, end)) named[end] = column;
        }
    }
    bool both_named = named[FROM] >= 0 && named[TO] >= 0;
    for (int end = FROM; end <= TO; end++) {
        layout->columns[end] = both_named ? named[end] : end + indexed;
        if (named[end] >= 0 && named[end] != layout->columns[end]) {
            lines_refuse(&row, "the header has %s in column %d; call the other end's column '%s'",
                         end_names[end], named[end] + 1, end == FROM ? "target" : "source");
        }
    }
    return true;
}

// Refuses a number whose first `length` characters are followed by one of `marks` and three digits.
static void vet_grouping(const Lines *lines, const char *start, size_t length, const char *marks) {
    const char *after = start + length;
    if (strchr(marks, *after) && is_digit(after[1]) && is_digit(after[2]) && is_digit(after[3]) &&
        !is_digit(after[4]) && after[4] != 'e' && after[4] != 'E') {
        lines_refuse(lines, "%s can be read in two ways; write ids without thousands separators",
                     word_shown((Word){start, length + 4}).chars);
    }
}

// lines_whole knows every spelling of a number, and words the refusal. It gets the cell alone.
static uint64_t unusual_id(const Lines *lines, Word word, int end) {
    Text alone = text("%.*s\n", word.length < 64 ? (int)word.length : 64, word.start);
    vet_grouping(lines, alone.chars, strcspn(alone.chars, ".\n"), ".");
    Lines cell = *lines;
    cell.at = alone.chars;
    uint64_t id = lines_whole(&cell, end_names[end]);
    if (*cell.at != '\n' || word.length > 64) {
        lines_refuse(lines, "%s is %s, which is not one whole number", end_names[end],
                     word_shown(word).chars);
    }
    return id;
}

static inline uint64_t id_in(const Lines *lines, Word word, int end) {
    uint64_t id = 0;
    size_t i = 0;
    for (; i < word.length && is_digit(word.start[i]); i++) {
        id = 10 * id + (uint64_t)(word.start[i] - '0');
    }
    bool fits = i < 20 || (i == 20 && memcmp(word.start, "18446744073709551615", 20) <= 0);
    return i > 0 && i == word.length && fits ? id : unusual_id(lines, word, end);
}

static inline void read_edge(Lines *lines, const Layout *layout, uint64_t ends[2]) {
    Cell cells[2];
    restore_empty_cells(lines, layout);
    int leftmost = layout->columns[TO] < layout->columns[FROM] ? TO : FROM;
    for (int i = 0, column = 0; i < 2; i++, column++) {
        int end = i ^ leftmost;
        for (; column < layout->columns[end]; column++) skip_column(lines, layout);
        cells[end] = next_cell(lines, layout);
        ends[end] = id_in(lines, cells[end].word, end);
    }
    // A row that mixes its partings may be "1,204 17" or "17;1 204".
    if (cells[FROM].parting != cells[TO].parting && !ends_row(*lines->at)) {
        vet_grouping(lines, cells[FROM].word.start, cells[FROM].word.length, ", ");
        vet_grouping(lines, cells[TO].word.start, cells[TO].word.length, ", ");
    }
}

static EdgeList parse_edge_list(Lines *lines) {
    const char *path = lines->path;
    Layout layout = {.columns = {0, 1}};
    bool more = next_row(lines);
    if (more && read_header(*lines, &layout)) more = next_row(lines);
    if (!more) lines_refuse(lines, "the file ends before any edge, which is a line like '3 7'");

    // The shortest edge takes four bytes. Only the part of `ids` that is used takes up memory.
    size_t most = lines->file.size / 4 + 1;
    if (most > edge_limit()) most = edge_limit();
    uint64_t *ids = room_for(path, 2 * most, sizeof *ids);
    size_t edges = 0;
    do {
        uint64_t ends[2] = {0, 0};
        read_edge(lines, &layout, ends);
        if (edges == most) {
            lines_refuse(lines, "there is room for only %s edges", grouped(most).chars);
        }
        memcpy(&ids[2 * edges++], ends, sizeof ends);
    } while (next_row(lines));
    lines_close(lines);

    int32_t *ends = room_for(path, 2 * edges, sizeof *ends);
    size_t vertices = renumber(ids, 2 * edges, ends);
    if (vertices == 0) refuse("%s: there is not enough memory for the graph", path);
    EdgeList graph = {vertices, edges, ends, room_for(path, edges, sizeof *ends), ids};
    for (size_t e = 0; e < edges; e++) {
        graph.to[e] = ends[2 * e + TO];
        graph.from[e] = ends[2 * e + FROM];
    }
    uint64_t *shrunk = realloc(ids, vertices * sizeof *ids);
    if (shrunk) graph.ids = shrunk;
    return graph;
}

static EdgeList parse_matrix(Lines *lines) {
    Lines size_line = *lines;
    lines_next_data(&size_line);
    SparseMatrix matrix = matrix_market_parse(lines, PLACES_ONLY);
    if (matrix.rows != matrix.columns || matrix.rows == 0) {
        lines_refuse(&size_line, "a graph's matrix is square and not empty, and this is %zu x %zu",
                     matrix.rows, matrix.columns);
    }
    EdgeList graph = {.vertices = matrix.rows,
                      .edges = matrix.nonzeros,
                      .from = room_for(lines->path, matrix.nonzeros, sizeof(int32_t)),
                      .to = matrix.column,
                      .ids = room_for(lines->path, matrix.rows, sizeof(uint64_t))};
    for (size_t row = 0; row < matrix.rows; row++) {
        graph.ids[row] = row + 1;
        for (int e = matrix.row_start[row]; e < matrix.row_start[row + 1]; e++) {
            graph.from[e] = (int32_t)row;
        }
    }
    matrix.column = NULL;
    sparse_matrix_free(&matrix);
    return graph;
}

// A .mtx file that has lost its banner must be refused: its line of sizes would pass for an edge.
EdgeList edge_list_read(const char *path) {
    Lines lines = lines_open(path);
    if (is_matrix_market(&lines) || has_ending(path, ".mtx")) return parse_matrix(&lines);
    return parse_edge_list(&lines);
}

size_t edge_list_find(const EdgeList *graph, const char *name, const char *typed) {
    char *end = NULL;
    errno = 0;
    uint64_t id = strtoull(typed, &end, 10);
    if (is_digit(*typed) && !*end && errno == 0) {
        for (size_t v = 0; v < graph->vertices; v++) {
            if (edge_list_id(graph, v) == id) return v;
        }
    }
    refuse("SOURCE=%s: %s has no such vertex; its %s ids lie between %" PRIu64 " and %" PRIu64,
           typed, name, grouped(graph->vertices).chars, edge_list_id(graph, 0),
           edge_list_id(graph, graph->vertices - 1));
}

void levels_write(const char *path, const EdgeList *graph, const int32_t *levels) {
    FILE *file = begin_output(path);
    for (size_t v = 0; v < graph->vertices; v++) {
        if (levels[v] >= 0)
            fprintf(file, "%" PRIu64 " %" PRId32 "\n", edge_list_id(graph, v), levels[v]);
    }
    finish_output();
}
