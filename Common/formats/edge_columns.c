// Which columns of an edge list are an edge's two ends: by its header, or else the first two,
// unless the file may as well mean something else.
#include "base/arrays.h"
#include "base/words.h"
#include "edge_rows.h"

#include <ctype.h>
#include <stdlib.h>

enum { MOST_LEADING_ROWS = 20, MOST_COLUMNS = 64, ROWS_LOOKED_AT = 1000 };

typedef struct Row {
    Lines start;
    Word words[MOST_COLUMNS]; // The first of each column.
    Layout layout;
    int count;
} Row;

static bool is_numeric(Word word) {
    size_t sign = word.length > 1 && strchr("+-.", word.start[0]);
    return word.length > 0 && is_digit(word.start[sign]);
}

static bool is_whole(Word word) {
    return word.length > 0 && strspn(word.start, "0123456789") >= word.length;
}

static Row split_row(Lines lines, Layout layout) {
    Row row = {.start = lines, .layout = layout};
    restore_empty_cells(&lines, &layout);
    while (!ends_row(*lines.at) && row.count < MOST_COLUMNS)
        row.words[row.count++] = skip_column(&lines, &layout);
    return row;
}

// A row that may be a header says itself what parts the cells.
static Row split_header(Lines lines) {
    Layout layout = {.columns = {0, 1}, .direction = -1};
    bool aligned = false;
    for (const char *at = lines.at; !ends_row(*at); at++) {
        aligned |= at[0] == '\t' && at[1] == '\t';
        layout.tab_cells = !aligned && (layout.tab_cells || *at == '\t');
        layout.table |= parts_cells(*at) || *at == '\t';
    }
    return split_row(lines, layout);
}

// In lower case, and without what is neither letter nor digit.
static Text bare(Word word) {
    Text name = {""};
    for (size_t i = 0; i < word.length && i < MOST_COLUMNS; i++) {
        if (isalnum((unsigned char)word.start[i])) append(&name, "%c", tolower(word.start[i]));
    }
    return name;
}

static int column_of_end(const Row *header, int end) {
    static const char *const names[] = {"source src from origin", "target dst to destination dest"};
    for (int column = 0; column < header->count; column++) {
        Text name = bare(header->words[column]);
        for (size_t stem = 1; stem <= strlen(name.chars); stem++) {
            const char *rest = name.chars + stem;
            if (among(name.chars, stem, names[end]) &&
                (!*rest || is_among(rest, "id nid node nodeid vertex vertexid")))
                return column;
        }
    }
    return -1;
}

// The first of two neighbours such as node1 and node2, or u and v; else -1.
static int column_of_twins(const Row *header) {
    for (int column = 0; column + 1 < header->count; column++) {
        Text one = bare(header->words[column]);
        Text other = bare(header->words[column + 1]);
        size_t last = strlen(one.chars) - 1;
        if (one.chars[0] && strlen(other.chars) == last + 1 &&
            !strncmp(one.chars, other.chars, last) &&
            is_among(text("%c%c", one.chars[last], other.chars[last]).chars, "12 01 ab uv ij") &&
            !among(one.chars, last, "weight w cost time date year"))
            return column;
    }
    return -1;
}

// A row such as "(id),(id),km" under the header. Names of vertices are not passed over.
static bool is_units(const Row *row, const Layout *layout) {
    for (int end = FROM; end <= TO; end++) {
        Word word =
            layout->columns[end] < row->count ? row->words[layout->columns[end]] : (Word){"", 0};
        Text name = bare(word);
        if (strpbrk(name.chars, "0123456789")) return false;
        if (word.length && isalpha((unsigned char)word.start[0]) &&
            !is_among(name.chars,
                      "id ids int integer index number no count node vertex none na unit units"))
            return false;
    }
    return true;
}

// Where the header does not name them, the ends are the first two columns, after the nameless
// index that pandas and R add.
static Layout layout_under(const Row *header, const Row *first) {
    Layout layout = header->layout;
    int named[] = {column_of_end(header, FROM), column_of_end(header, TO)};
    bool both_named = named[FROM] >= 0 && named[TO] >= 0;
    layout.is_certain = header->count >= first->count;
    // A title is no header, whatever words it has.
    if (header->count > first->count && !(layout.table && both_named))
        return (Layout){.columns = {0, 1},
                        .direction = -1,
                        .table = layout.table,
                        .tab_cells = layout.tab_cells};
    int twins = named[FROM] < 0 && named[TO] < 0 ? column_of_twins(header) : -1;
    int start = twins >= 0 ? twins : header->words[0].length == 0;
    for (int end = FROM; end <= TO; end++) {
        layout.columns[end] = both_named ? named[end] : start + end;
        if (named[end] >= 0 && named[end] != layout.columns[end]) {
            lines_refuse(&header->start,
                         "the header has %s in column %d; call the other end's column '%s'",
                         END_NAMES[end], named[end] + 1, end == FROM ? "target" : "source");
        }
    }
    layout.is_certain &= both_named || twins >= 0 || start > 0;
    layout.may_be_numbered =
        header->count < first->count ||
        is_among(bare(header->words[0]).chars, "id index idx row no nr edge edgeid");
    layout.has_header = true;
    for (int column = 0; column < header->count; column++) {
        Text name = bare(header->words[column]);
        if (!is_among(name.chars, "type direction directed")) continue;
        layout.direction = column;
        layout.says_directed = same(name.chars, "directed");
    }
    return layout;
}

// Titles, and Excel's "sep=;", may stand above the header, and units below it.
Layout find_layout(Lines *lines) {
    static Row rows[MOST_LEADING_ROWS + 1];
    int count = 0;
    int header = -1;
    bool is_named = false;
    bool has_edge = false;
    for (Lines next = *lines; !has_edge && count <= MOST_LEADING_ROWS && next_row(&next); count++) {
        Row *row = &rows[count];
        *row = split_header(next);
        Row spaced = split_row(next, (Layout){0});
        has_edge = is_numeric(spaced.words[0]) && is_numeric(spaced.words[1]) &&
                   column_of_end(row, TO) < 0;
        if (has_edge || is_numeric(row->words[0]) || is_numeric(row->words[1])) continue;
        bool names_ends = column_of_end(row, FROM) >= 0 && column_of_end(row, TO) >= 0;
        bool is_table = is_named && rows[header].layout.table;
        if (names_ends || header < 0 || (!is_table && !is_units(row, &row->layout))) header = count;
        if (header == count) is_named = names_ends;
    }
    if (header > 0 && !has_edge && !is_named) header = 0; // They are names, not titles.
    int first = header + 1;
    if (first >= count) {
        if (count) *lines = rows[count - 1].start;
        lines_refuse(lines, "the file ends before any edge, which is a line like '3 7'");
    }
    Layout layout = {.columns = {0, 1}, .direction = -1};
    if (header >= 0) {
        Row edge = split_row(rows[has_edge ? count - 1 : first].start, rows[header].layout);
        layout = layout_under(&rows[header], &edge);
        Row units = split_row(rows[first].start, layout);
        first += first + 1 < count && is_units(&units, &layout);
    }
    *lines = rows[first].start;
    return layout;
}

// A first line such as "5 4" may count the vertices and the edges, in either order.
static void vet_counts(const Row *first, const EdgeList *graph) {
    uint64_t largest = 0;
    for (size_t e = 1; e < graph->edges; e++) {
        int32_t end = graph->from[e] > graph->to[e] ? graph->from[e] : graph->to[e];
        if (graph->ids[end] > largest) largest = graph->ids[end];
    }
    uint64_t numbers[] = {graph->ids[graph->from[0]], graph->ids[graph->to[0]], 0};
    bool is_square = first->count == 3 && numbers[0] == numbers[1] && is_whole(first->words[2]);
    if (is_square) numbers[1] = strtoull(first->words[2].start, NULL, 10);
    size_t others = graph->edges - 1;
    for (int i = 0; i < 2 && others > 1 && (first->count == 2 || is_square); i++) {
        uint64_t vertices = numbers[i];
        uint64_t edges = numbers[1 - i];
        bool counts_edges = edges == others || (others >= 10 && 2 * edges == others);
        if (!counts_edges || vertices < largest || (others < 10 && vertices > largest + 1))
            continue;
        lines_refuse(&first->start,
                     "this may be an edge, or count the vertices and the edges; put # before it if "
                     "it counts them, and else a line 'source target' above it");
    }
}

static bool sources_repeat(const EdgeList *graph) {
    bool *seen = new_array(graph->vertices, sizeof *seen);
    size_t e = 0;
    while (e < graph->edges && !seen[graph->from[e]]) seen[graph->from[e++]] = true;
    free(seen);
    return e < graph->edges;
}

// Whether the sources are 0, 1, 2, ... or 1, 2, 3, ..., and the targets cannot be among them.
static bool numbers_rows(const EdgeList *graph, const Layout *layout) {
    uint64_t first = graph->ids[graph->from[0]];
    bool are_apart = layout->may_be_numbered;
    for (size_t e = 0; e < graph->edges; e++) {
        if (first > 1 || graph->ids[graph->from[e]] != first + e) return false;
        are_apart |= graph->ids[graph->to[e]] > first + graph->edges + 1;
    }
    return are_apart && graph->edges > 1;
}

void vet_meaning(Lines lines, const Layout *layout, const EdgeList *graph) {
    if (layout->is_certain) return;
    Row first = split_row(lines, *layout);
    if (!layout->has_header) vet_counts(&first, graph);
    Lines other = lines;
    uint64_t widths = 0;
    int kinds = 0;
    for (int looked = 0; looked < ROWS_LOOKED_AT && (!looked || next_row(&lines)); looked++) {
        Row row = split_row(lines, *layout);
        for (int column = 2; column < row.count; column++) {
            if (!is_whole(row.words[column])) return;
        }
        uint64_t width = 1ull << (unsigned)row.count % 64;
        if (!(widths & width) && ++kinds == 2) other = lines;
        widths |= width;
    }
    bool repeats = sources_repeat(graph);
    if (kinds > 2 || (!repeats && (kinds == 2 || (first.count > 4 && !layout->has_header)))) {
        lines_refuse(
            &other, "these rows may each list a vertex's neighbours, or be edges with further "
                    "columns; give one edge a line, under a header such as 'source target weight'");
    }
    if (first.count > 2 && numbers_rows(graph, layout)) {
        lines_refuse(&first.start,
                     "the first column may number the rows, or be the edges' sources; add a "
                     "header that calls two columns 'source' and 'target'");
    }
}
