// Tests of the graph reader, run by `make run` in this folder. They work in a temporary folder.
#define _XOPEN_SOURCE 700
#include "base/file.h"
#include "base/random.h"
#include "base/text.h"
#include "formats/edge_list.h"
#include "tests/formats/readers.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#define COUNT(array) (uint32_t)(sizeof(array) / sizeof *(array))
#define ANY(array) (array)[random_below(&generator, COUNT(array))]

enum { MOST_EDGES = 20, ROUNDS = 3000, DAMAGED_ROUNDS = 300 };

static Random generator = {1};

static const char *store(const char *path, const char *contents, size_t size) {
    FILE *file = fopen(path, "wb");
    if (!file || fwrite(contents, 1, size, file) != size || fclose(file) != 0) {
        refuse("cannot write the fixture %s", path);
    }
    return path;
}

static EdgeList graph_of(const char *contents) {
    return edge_list_read(store("graph", contents, strlen(contents)));
}

typedef struct Sample {
    uint32_t edges;
    uint64_t ends[MOST_EDGES][2];
    Text file;
} Sample;

// Ids close together or far apart, at either end of their range, in one of many ways of saving.
static Sample random_sample(void) {
    static const char *const partings[] = {" ", "\t", ",", ", ", ";", "   ", " \t"};
    static const char *const endings[] = {"\n", "\r\n", "\r"};
    static const char *const asides[] = {"", "# 5 6", "% 7,8", "  ", ",,"};
    static const char *const extras[] = {"0.5", "-1e3", "{'weight': 2}", "# 9", ""};
    const char *parting = ANY(partings);
    const char *ending = ANY(endings);
    const char *quote = random_below(&generator, 4) ? "" : "\"";
    uint64_t pool[12];
    uint32_t shift = random_below(&generator, 2) ? 56 : random_below(&generator, 64);
    uint64_t flip = random_below(&generator, 2) ? 0 : UINT64_MAX;
    for (uint32_t i = 0; i < COUNT(pool); i++) pool[i] = (random_bits(&generator) >> shift) ^ flip;

    Sample sample = {.edges = 1 + random_below(&generator, MOST_EDGES)};
    if (random_below(&generator, 2)) append(&sample.file, "\xef\xbb\xbf");
    if (random_below(&generator, 2)) append(&sample.file, "node1%snode2%s", parting, ending);
    for (uint32_t e = 0; e < sample.edges; e++) {
        if (!random_below(&generator, 4)) append(&sample.file, "%s%s", ANY(asides), ending);
        for (int end = 0; end < 2; end++) {
            sample.ends[e][end] = ANY(pool);
            append(&sample.file, "%s%s%" PRIu64 "%s", end ? parting : "", quote,
                   sample.ends[e][end], quote);
        }
        if (random_below(&generator, 2)) append(&sample.file, "%s%s", parting, ANY(extras));
        if (e + 1 < sample.edges || random_below(&generator, 2)) append(&sample.file, "%s", ending);
    }
    return sample;
}

static bool holds_just(const EdgeList *graph, const Sample *sample) {
    bool used[2 * MOST_EDGES] = {false};
    if (graph->edges != sample->edges || graph->vertices > COUNT(used)) return false;
    for (size_t e = 0; e < graph->edges; e++) {
        if (graph->ids[graph->from[e]] != sample->ends[e][0]) return false;
        if (graph->ids[graph->to[e]] != sample->ends[e][1]) return false;
        used[graph->from[e]] = true;
        used[graph->to[e]] = true;
    }
    for (size_t v = 0; v < graph->vertices; v++) {
        if (!used[v] || (v > 0 && graph->ids[v - 1] >= graph->ids[v])) return false;
    }
    return true;
}

static Text random_files(void) {
    for (int round = 0; round < ROUNDS; round++) {
        Sample sample = random_sample();
        EdgeList graph = graph_of(sample.file.chars);
        size_t last = graph.vertices - 1;
        bool right = holds_just(&graph, &sample) &&
                     edge_list_find(&graph, "it", text("%" PRIu64, graph.ids[last]).chars) == last;
        edge_list_free(&graph);
        if (!right) return text("misread %s", sample.file.chars);
    }
    return text("%s", "");
}

static Text known_files(void) {
    static const char *const files[][2] = {
        {"Target,Source\n7,3\n", "3>7 "},
        {"edge id,source,weight,target\n0,3,,7\n", "3>7 "},
        {"road,from,to\nRoute 66,3,7\n", "3>7 "},
        {"\tsource\ttarget\n0\t3\t7\n", "3>7 "},
        {",a,b\n0,3,7\n", "3>7 "},
        {"\"\",\"from\",\"to\"\n\"1\",3,7\n", "3>7 "},
        {"From Node\tTo Node\n3\t7\n", "3>7 "},
        {"sep=;\nfrom;to\n3;7\n", "3>7 "},
        {"Flights from Oslo to Rome, 2024\n\nweight,source,target\n9,3,7\n", "3>7 "},
        {"Edges from A to B\n3 7\n", "3>7 "},
        {"source,target,length\n(id),(id),km\n3,7,5\n", "3>7 "},
        {"source,target,length\n,,km\n3,7,5\n", "3>7 "},
        {"id,node1,node2\n0,3,7\n1,7,9\n", "3>7 7>9 "},
        {"Edge,Source Id,Target_Node\n0,3,7\n", "3>7 "},
        {"Source,Target,Type\n3,7,Undirected\n7,9,Directed\n", "3>7 7>3 7>9 "},
        {"0 1 5\n1 2 9\n2 3 4\n", "0>1 1>2 2>3 "},
        {"1e+05 1.234560000000e+11\n", "100000>123456000000 "},
        {"3.000000e+00 7.0\n+7 007\n", "3>7 7>7 "},
        {"3;7;0,125\n3 7\n7,300\n", "3>7 3>7 7>300 "},
        {"%%MatrixMarket matrix coordinate pattern symmetric\n3 3 1\n3 1\n", "1>3 3>1 "},
        {"%%MatrixMarket matrix array real general\n2 2\n0\n5\n0\n0\n", "2>1 "},
    };
    for (uint32_t i = 0; i < COUNT(files); i++) {
        EdgeList graph = graph_of(files[i][0]);
        Text edges = {""};
        for (size_t e = 0; e < graph.edges; e++) {
            append(&edges, "%" PRIu64 ">%" PRIu64 " ", graph.ids[graph.from[e]],
                   graph.ids[graph.to[e]]);
        }
        edge_list_free(&graph);
        if (strcmp(edges.chars, files[i][1]) != 0)
            return text("read %s as %s", files[i][0], edges.chars);
    }
    return text("%s", "");
}

static void read_graph(const char *path) {
    edge_list_read(path);
}

static Text wrong_files(void) {
    static const char *const files[][3] = {
        {"graph", "", "graph, line 1: the file ends before any edge"},
        {"graph", "1 2\r\n\r\n3\r\n", "graph, line 3: the edge's target is missing"},
        {"graph", "1,,3\n", "graph, line 1: the edge's target is missing"},
        {"graph", "1 2\n-1 2\n", "graph, line 2: the edge's source is '-1'"},
        {"graph", "a\tb\tc\n1\t\t3\n", "graph, line 2: the edge's target is missing"},
        {"graph", "1 2\n#N/A 2\n", "graph, line 2: #N/A is a spreadsheet's error"},
        {"graph", "45.000;2\n", "graph, line 1: '45.000' can be read in two ways"},
        {"graph", "to,by\n1,2\n", "graph, line 1: the header has the edge's target in column 1"},
        {"graph", "l 2\n", "graph, line 1: the edge's source is 'l'"},
        {"graph", "1 2.5\n", "graph, line 1: the edge's target is '2.5'"},
        {"graph", "ann bo\nbo cy\n", "graph, line 2: the edge's source is 'bo'"},
        {"graph", "1 18446744073709551616\n", "graph, line 1: the edge's target is '1844"},
        {"graph", "1,204\t17\n", "graph, line 1: '1,204' can be read in two ways"},
        {"graph", "17;1 204\n", "graph, line 1: '1 204' can be read in two ways"},
        {"graph", "\"1,204\",17\n", "graph, line 1: the edge's source is '1,204'"},
        {"graph", "5 4\n1 2\n2 3\n3 4\n1 5\n", "graph, line 1: this may be an edge, or count"},
        {"graph", "3 3 2\n1 2\n2 3\n", "graph, line 1: this may be an edge, or count"},
        {"graph", "0 1 2 3\n1 4\n2 5 6\n", "graph, line 2: these rows may each list a vertex's"},
        {"graph", "0,10,20\n1,20,30\n", "graph, line 1: the first column may number the rows"},
        {"graph", "id,p,q\n0,1,2\n1,2,0\n", "graph, line 2: the first column may number the rows"},
        {"graph", "from to\n1 2 3\n2 3 1\n", "graph, line 2: the first column may number the rows"},
        {"graph", "a,b\n1.23457E+11,5\n", "graph, line 2: '1.23457E+11' has been rounded"},
        {"graph", "1.23457e+06 5\n", "graph, line 1: '1.23457e+06' has been rounded"},
        {"graph", "from,to\nann,bo\n1,2\n", "graph, line 2: the edge's source is 'ann'"},
        {"graph.mtx", "3 3 1\n1 2\n", "graph.mtx, line 1: a Matrix Market file starts with"},
        {"graph", "%%MatrixMarket matrix coordinate pattern general\n2 3 0\n",
         "graph, line 2: a graph's matrix is square"},
    };
    for (uint32_t i = 0; i < COUNT(files); i++) {
        Text said = outcome_of(read_graph, store(files[i][0], files[i][1], strlen(files[i][1])));
        if (!strstr(said.chars, files[i][2]))
            return text("expected %s, got %s", files[i][2], said.chars);
    }
    return text("%s", "");
}

static Text damaged_files(void) {
    static const char bytes[] = "\"\",;# \t\r\n-.e09\xff";
    for (int round = 0; round < DAMAGED_ROUNDS; round++) {
        Text file = random_sample().file;
        uint32_t size = 1 + random_below(&generator, (uint32_t)strlen(file.chars));
        for (int i = 0; i < round % 5; i++) file.chars[random_below(&generator, size)] = ANY(bytes);
        Text said = outcome_of(read_graph, store("graph", file.chars, size));
        if (strcmp(said.chars, "accepted") != 0 && !strstr(said.chars, " graph")) {
            return text("round %d ended in %s", round, said.chars);
        }
    }
    return text("%s", "");
}

static Text written_levels(void) {
    EdgeList graph = graph_of("18446744073709551615 40\n7 40\n");
    levels_write("graph", &graph, (int32_t[]){-1, 1, 0});
    edge_list_free(&graph);
    Bytes file = {0};
    if (file_read("graph", &file)) return text("nothing was written");
    const char *expected = "40 1\n18446744073709551615 0\n";
    bool right = file.size == strlen(expected) && bytes_match(file, 0, expected);
    free(file.data);
    return text("%s", right ? "" : "other lines were written");
}

static bool all_pass(void) {
    bool passed = passes("random graphs read back, however they are saved", random_files());
    passed &= passes("headers choose the columns, and matrices are graphs", known_files());
    passed &= passes("a wrong file gets its name, line and cause", wrong_files());
    passed &= passes("a cut or damaged file is read or refused", damaged_files());
    passed &= passes("levels are written in the file's own ids", written_levels());
    return passed;
}

int main(void) {
    return in_temporary_folder(all_pass);
}
