#include "edge_list.h"
#include "base/file.h"
#include "base/system.h"
#include "base/words.h"
#include "edge_rows.h"
#include "matrix_market.h"
#include "renumber.h"

#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>

// Enough for the reader, and then for the arrays that an exercise makes of the graph.
enum { BYTES_PER_EDGE = 72 };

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

// Refuses a number whose first `length` characters are followed by one of `marks` and three digits.
static void vet_grouping(const Lines *lines, const char *start, size_t length, const char *marks) {
    const char *after = start + length;
    if (strchr(marks, *after) && is_digit(after[1]) && is_digit(after[2]) && is_digit(after[3]) &&
        !is_digit(after[4]) && after[4] != 'e' && after[4] != 'E') {
        lines_refuse(lines, "%s can be read in two ways; write ids without thousands separators",
                     word_shown((Word){start, length + 4}).chars);
    }
}

// A spreadsheet saves 123456789012 as 1.23457E+11, and printf's %g does the like. R's 1e+05 is
// exact.
static void vet_rounding(const Lines *lines, Word word, uint64_t id) {
    size_t mantissa = strcspn(word.start, "eE\n");
    size_t digits = mantissa - (memchr(word.start, '.', mantissa) != NULL);
    if (mantissa >= word.length || digits >= strlen(text("%" PRIu64, id).chars)) return;
    if (digits < 6 && (word.start[mantissa] == 'e' || word.start[mantissa + 1] != '+')) return;
    lines_refuse(lines,
                 "%s has been rounded, so different ids may have become one; save the ids as "
                 "text, or with all their digits",
                 word_shown(word).chars);
}

// lines_whole knows every spelling of a number, and words the refusal. It gets the cell alone.
static uint64_t unusual_id(const Lines *lines, Word word, int end) {
    Text alone = text("%.*s\n", word.length < 64 ? (int)word.length : 64, word.start);
    vet_grouping(lines, alone.chars, strcspn(alone.chars, ".\n"), ".");
    Lines cell = *lines;
    cell.at = alone.chars;
    uint64_t id = lines_whole(&cell, END_NAMES[end]);
    if (*cell.at != '\n' || word.length > 64) {
        lines_refuse(lines, "%s is %s, which is not one whole number", END_NAMES[end],
                     word_shown(word).chars);
    }
    vet_rounding(lines, (Word){alone.chars, word.length}, id);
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

static bool is_undirected(Lines row, const Layout *layout) {
    restore_empty_cells(&row, layout);
    for (int column = 0; column < layout->direction; column++) skip_column(&row, layout);
    Word word = skip_column(&row, layout);
    if (!layout->says_directed) return word_is(word, "undirected") || word_is(word, "mutual");
    return word_is(word, "false") || word_is(word, "no") || word_is(word, "0");
}

static EdgeList parse_edge_list(Lines *lines) {
    const char *path = lines->path;
    Layout layout = find_layout(lines);
    Lines first = *lines;

    // The shortest edge takes three bytes. Only the part of `ids` that is used takes up memory.
    size_t most = lines->file.size / 3 + 2;
    if (most > edge_limit()) most = edge_limit();
    uint64_t *ids = room_for(path, 2 * most, sizeof *ids);
    size_t edges = 0;
    size_t undirected = 0;
    do {
        if (edges + 2 > most)
            lines_refuse(lines, "there is room for only %s edges", grouped(most).chars);
        bool goes_back = layout.direction >= 0 && is_undirected(*lines, &layout);
        uint64_t *ends = &ids[2 * edges++];
        read_edge(lines, &layout, ends);
        if (!goes_back) continue;
        memcpy(&ids[2 * edges++], (uint64_t[]){ends[TO], ends[FROM]}, 2 * sizeof *ends);
        undirected++;
    } while (next_row(lines));

    int32_t *ends = room_for(path, 2 * edges, sizeof *ends);
    size_t vertices = renumber(ids, 2 * edges, ends);
    if (vertices == 0) refuse("%s: there is not enough memory for the graph", path);
    EdgeList graph = {vertices,  edges,
                      ends,      room_for(path, edges, sizeof *ends),
                      ids,       {layout.columns[FROM] + 1, layout.columns[TO] + 1},
                      undirected};
    for (size_t e = 0; e < edges; e++) {
        graph.to[e] = ends[2 * e + TO];
        graph.from[e] = ends[2 * e + FROM];
    }
    uint64_t *shrunk = realloc(ids, vertices * sizeof *ids);
    if (shrunk) graph.ids = shrunk;
    vet_meaning(first, &layout, &graph);
    lines_close(lines);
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
