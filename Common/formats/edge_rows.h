// The rows and cells of an edge list, for edge_list.c and edge_columns.c.
#pragma once

#include "edge_list.h"
#include "lines.h"

enum { FROM, TO };
static const char *const END_NAMES[] = {"the edge's source", "the edge's target"};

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
    int columns[2];     // Of an edge's two ends.
    bool table;         // The header has commas, semicolons or tabs, so a cell may hold spaces.
    bool tab_cells;     // The header has single tabs, so each tab ends a cell as a comma does.
    int direction;      // The column that may call an edge undirected, or -1.
    bool says_directed; // It does so with a false.
    bool has_header, is_certain; // The second: the header accounts for the ends' columns.
    bool may_be_numbered;        // It hints that the first column numbers the rows.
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
static inline Word skip_column(Lines *lines, const Layout *layout) {
    Cell cell = next_cell(lines, layout);
    Word first = cell.word;
    while (layout->table && cell.spaced) cell = next_cell(lines, layout);
    return first;
}

// A spreadsheet's failed formula starts as a comment does, and its row would vanish.
static inline void vet_comment(const Lines *lines) {
    static const char *const errors[] = {"#N/A", "#REF!", "#VALUE!", "#DIV/0!", "#NUM!", "#NAME?"};
    size_t offset = (size_t)(lines->at - (const char *)lines->file.data);
    for (size_t i = 0; i < sizeof errors / sizeof *errors; i++) {
        if (bytes_match(lines->file, offset, errors[i])) {
            lines_refuse(lines, "%s is a spreadsheet's error, where an id should be", errors[i]);
        }
    }
}

// A spreadsheet saves an empty row as its commas alone.
static inline bool next_row(Lines *lines) {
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

// edge_columns.c. Leaves `lines` at the first edge.
Layout find_layout(Lines *lines);
// Refuses a graph, read from `lines` on, whose rows may mean something else.
void vet_meaning(Lines lines, const Layout *layout, const EdgeList *graph);
