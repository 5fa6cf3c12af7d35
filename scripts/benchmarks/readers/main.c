// How fast files of 10 and 100 MB are read, up to sorted CSR arrays or renumbered edges: `make run`
// in this folder. The time is the processor's, so that other programs disturb it less.
#define _XOPEN_SOURCE 700
#include "base/file.h"
#include "base/random.h"
#include "formats/edge_list.h"
#include "formats/matrix_market.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

enum { TARGET_MB_PER_SECOND = 100, REPEATS = 3 };

// An edge list has ids of so many bits, and a matrix has a banner.
typedef struct Kind {
    const char *name, *banner, *parting, *ending;
    int id_bits, line_bytes;
    bool shuffled;
} Kind;

static const Kind kinds[] = {
    {"real, by column", "real general", .line_bytes = 33},
    {"real, shuffled", "real general", .line_bytes = 33, .shuffled = true},
    {"real symmetric", "real symmetric", .line_bytes = 33},
    {"pattern, by column", "pattern general", .line_bytes = 13},
    {"pattern, shuffled", "pattern general", .line_bytes = 13, .shuffled = true},
    {"20-bit ids, tabs", NULL, "\t", "\n", .id_bits = 20},
    {"20-bit ids, CSV with weights", NULL, ",", ",0.25\r\n", .id_bits = 20},
    {"32-bit ids, spaces", NULL, " ", "\n", .id_bits = 32},
    {"64-bit ids, spaces", NULL, " ", "\n", .id_bits = 64}};

// Sixteen entries a column, in rows drawn at random.
static void write_matrix(FILE *file, const Kind *kind, long bytes, Random *random) {
    uint32_t side = (uint32_t)(bytes / kind->line_bytes / 16);
    fprintf(file, "%%%%MatrixMarket matrix coordinate %s\n%u %u %u\n", kind->banner, side, side,
            16 * side);
    for (uint32_t i = 0; i < 16 * side; i++) {
        uint32_t column = kind->shuffled ? random_below(random, side) : i / 16;
        uint32_t first = strstr(kind->banner, "symmetric") ? column : 0;
        fprintf(file, "%u %u", first + random_below(random, side - first) + 1, column + 1);
        fprintf(file, *kind->banner == 'r' ? " %.13e\n" : "\n", random_between(random, -9, 9));
    }
}

// The edges are in no order, which is the worst case for the cache.
static void write_edges(FILE *file, const Kind *kind, long bytes, Random *random) {
    for (long size = 0; size < bytes && !ferror(file);) {
        uint64_t from = random_bits(random) >> (64 - kind->id_bits);
        uint64_t to = random_bits(random) >> (64 - kind->id_bits);
        size += fprintf(file, "%" PRIu64 "%s%" PRIu64 "%s", from, kind->parting, to, kind->ending);
    }
}

static double megabytes_a_second(const char *path, const Kind *kind, long bytes) {
    FILE *file = begin_output(path);
    (kind->banner ? write_matrix : write_edges)(file, kind, bytes, &(Random){1});
    double megabytes = (double)ftell(file) / 1e6;
    finish_output();
    double best = INFINITY;
    for (int i = 0; i < REPEATS; i++) {
        clock_t start = clock();
        SparseMatrix matrix =
            kind->banner ? matrix_market_read(path, WITH_VALUES) : (SparseMatrix){0};
        EdgeList graph = kind->banner ? (EdgeList){0} : edge_list_read(path);
        best = fmin(best, (double)(clock() - start) / CLOCKS_PER_SEC);
        sparse_matrix_free(&matrix);
        edge_list_free(&graph);
    }
    return megabytes / best;
}

int main(void) {
    char path[] = "/tmp/pmpp-readers-XXXXXX";
    if (close(mkstemp(path)) != 0) refuse("cannot make a file like %s", path);
    bool met = true;
    printf("%-30s %12s %12s\n", "MB/s", "10 MB", "100 MB");
    for (const Kind *kind = kinds; kind < kinds + sizeof kinds / sizeof *kinds; kind++) {
        double small = megabytes_a_second(path, kind, 10000000);
        double large = megabytes_a_second(path, kind, 100000000);
        printf("%-30s %12.0f %12.0f\n", kind->name, small, large);
        met &= fmin(small, large) >= TARGET_MB_PER_SECOND;
    }
    remove(path);
    printf("The target of %d MB/s is %s.\n", TARGET_MB_PER_SECOND, met ? "met" : "missed");
    return !met;
}
