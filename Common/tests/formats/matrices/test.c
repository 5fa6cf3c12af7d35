// Tests of the Matrix Market reader, run by `make run` in this folder, in a temporary folder.
#define _XOPEN_SOURCE 700
#include "../images/verdicts.h"
#include "base/system.h"
#include "formats/matrix_market.h"
#include "writer.h"

#include <math.h>

static const char *const path = "matrix.mtx";

static const char *store_text(const char *contents) {
    return store(path, (Bytes){(uint8_t *)contents, strlen(contents)});
}

static void try_reading(const char *name) {
    SparseMatrix matrix = matrix_market_read(name, WITH_VALUES);
    sparse_matrix_free(&matrix);
}

static bool is_well_formed(const SparseMatrix *matrix) {
    for (size_t row = 0; row < matrix->rows; row++) {
        int last = -1;
        for (int i = matrix->row_start[row]; i < matrix->row_start[row + 1]; i++) {
            if (matrix->column[i] <= last || matrix->column[i] >= (int)matrix->columns)
                return false;
            last = matrix->column[i];
        }
    }
    return matrix->row_start[0] == 0 && matrix->row_start[matrix->rows] == (int)matrix->nonzeros;
}

static bool holds(const SparseMatrix *matrix, const Sample *sample, MatrixUse use) {
    if (matrix->rows != sample->rows || matrix->columns != sample->columns) return false;
    int i = 0;
    for (size_t row = 0; row < sample->rows; row++) {
        for (size_t column = 0; column < sample->columns; column++) {
            if (!sample->listed[row][column]) continue;
            double value = use == PLACES_ONLY ? 1.0 : sample->dense[row][column];
            if (i >= matrix->row_start[row + 1] || matrix->column[i] != (int)column) return false;
            if (matrix->value[i++] != value) return false;
        }
        if (i != matrix->row_start[row + 1]) return false;
    }
    return true;
}

static void round_trips(void) {
    for (int round = 0; round < 2000 && failures == 0; round++) {
        Sample sample = random_sample(&generator);
        MatrixUse use = round % 4 ? WITH_VALUES : PLACES_ONLY;
        SparseMatrix matrix = matrix_market_read(store_text(sample.file.chars), use);
        expect(holds(&matrix, &sample, use), "round %d misreads:\n%s", round, sample.file.chars);
        sparse_matrix_free(&matrix);
    }
}

static void numbers_against_strtod(void) {
    for (int round = 0; round < 100; round++) {
        Text line = {""};
        for (int i = 0; i < 30; i++) {
            int digits = (int)random_below(&generator, 30);
            double number = random_between(&generator, -1, 1) / 3.0;
            number *= pow(10, i % 2 ? random_between(&generator, -290, 290) : i - 15.0);
            append(&line, i % 2 ? "%.*e " : "%.*f ", digits, number);
        }
        Lines lines = lines_open(store_text(line.chars));
        char *rest = line.chars;
        for (lines_next(&lines); lines_has_word(&lines);) {
            double wanted = strtod(rest, &rest);
            double got = lines_real(&lines, "the number");
            expect(fabs(got - wanted) <= 2e-15 * fabs(wanted), "%.17g read as %.17g", wanted, got);
        }
        expect(strlen(rest) == 1, "the numbers '%s' were not read", rest);
        lines_close(&lines);
    }
}

#define BANNER(kind) "%%MatrixMarket matrix " kind "\n"
#define REAL BANNER("coordinate real general")

static void refusals(void) {
    static const char *const cases[][2] = {
        {"", "line 1: a Matrix Market file starts with a banner"},
        {"2 2 1\n1 1 1\n", "line 1: a Matrix Market file starts with a banner"},
        {"\x1f\x8b\x08", "compressed"},
        {"\xff\xfe%", "UTF-16"},
        {"%%MatrixMarket\xc2\xa0matrix array real general\n", "line 1: the banner has '\\xc2\\xa0"},
        {BANNER("coordinate complex hermitian"), "line 1: complex"},
        {BANNER("coordinate real"), "line 1: the banner has nothing where it needs 'general'"},
        {BANNER("sparse real general"), "line 1: the banner has 'sparse'"},
        {BANNER("array pattern general"), "line 1: an array cannot be a pattern"},
        {REAL "% nothing\n", "line 2: the file ends before the matrix's size"},
        {REAL "2 2\n", "line 2: the number of entries is missing"},
        {REAL "2 -2 0\n", "line 2: the number of columns is '-2'"},
        {REAL "3000000000 2 0\n", "line 2: the number of rows is 3,000,000,000"},
        {REAL "18446744073709551617 2 0\n", "line 2: the number of rows is '1844"},
        {REAL "2 2 2000000000\n1 1 1\n", "line 2: the header claims 2,000,000,000 entries"},
        {BANNER("array real general") "2000000000 2000000000\n1\n", "line 2: the header claims"},
        {REAL "2 2 2\n1 1 1.00000000\n", "line 3: the file ends after 1 of the 2 entries"},
        {REAL "2 2 1\n1 1 1\n2 2 1\n", "line 4: there are more entries than the 1"},
        {REAL "2 2 1\r\n\r\n0 1 1\r\n", "line 4: the row is 0"},
        {REAL "2 2 1\r\r1 3 1\r", "line 4: the column is 3"},
        {REAL "2 2 1\n1.5 1 1\n", "line 3: the row is '1.5'"},
        {REAL "2 2 1\n1 1    \n", "line 3: the value is missing"},
        {REAL "2 2 1\n1 1 1,5\n", "line 3: the value is '1,5'"},
        {REAL "2 2 1\n1 1 nan\n", "line 3: the value is 'nan'"},
        {REAL "2 2 1\n1 1 1e\n", "line 3: the value is '1e'"},
        {REAL "2 2 1\n1 1 1.#INF\n", "line 3: the value is '1.#INF'"},
        {REAL "2 2 1\n1 1 5%\n", "line 3: the value is '5%'"},
        {REAL "2 2 1\n1 1 1e99999999999999999999\n", "line 3: the value is '1e9"},
        {REAL "2 2 1\n1 1 1e39\n", "line 3: the value 1e+39 is too large"},
        {REAL "2 2 2\n1 2 3e38\n1 2 3e38\n", "row 1, column 2 add up to"},
        {REAL "2 2 1\n1 1 1 2\n", "line 3: '2' follows the value"},
        {BANNER("coordinate pattern general") "2 2 1\n1 1 7\n", "line 3: '7' follows the column"},
        {BANNER("coordinate real symmetric") "2 3 0\n", "line 2: a symmetric"},
        {BANNER("coordinate real symmetric") "2 2 2\n2 1 1\n1 2 1\n",
         "line 4: this entry and line 3"},
        {BANNER("coordinate real skew-symmetric") "2 2 1\n1 1 1\n", "line 3: a skew-symmetric"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        expect_refusal(try_reading, store_text(cases[i][0]), cases[i][1]);
    }
    expect_refusal(try_reading, "absent.mtx", "No such file");
    if (physical_memory() < (size_t)128 << 30) {
        expect_refusal(try_reading, store_text(REAL "2000000000 2000000000 0\n"), "of memory");
    }
}

static void read_well_formed(const char *name) {
    SparseMatrix matrix = matrix_market_read(name, WITH_VALUES);
    if (!is_well_formed(&matrix)) _Exit(EXIT_FAILURE);
    sparse_matrix_free(&matrix);
}

static void damaged_files(void) {
    static const char typos[] = "0123456789 \n\r.-+eD%,x\xff";
    for (int round = 0; round < 300; round++) {
        Text file = random_sample(&generator).file;
        uint32_t size = (uint32_t)strlen(file.chars);
        file.chars[size - 1 - random_below(&generator, size / 2)] =
            typos[random_below(&generator, sizeof typos)];
        store_text(file.chars);
        expect(strcmp(outcome_of(read_well_formed, path).chars, "a crash") != 0,
               "round %d is neither read nor refused:\n%s", round, file.chars);
    }
}

static bool passes(const char *name, void (*test)(void)) {
    failures = 0;
    test();
    if (failures == 0) printf("ok: %s\n", name);
    return failures == 0;
}

static bool all_pass(void) {
    bool passed = passes("every kind of matrix, however it is saved, reads back", round_trips);
    passed &= passes("numbers agree with strtod", numbers_against_strtod);
    passed &= passes("a wrong file is refused with its name, line and cause", refusals);
    passed &= passes("a damaged file is refused or gives a well-formed matrix", damaged_files);
    return passed;
}

int main(void) {
    return in_temporary_folder(all_pass);
}
