#include "layouts.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>

// Every format has a column and a value for each of its slots.
typedef struct Slots {
    Buffer *column, *value;
} Slots;

static Slots csr, ell, head, tail, jds; // COO is CSR's slots with a row for each.
static Buffer *row_start, *coo_row, *tail_row, *jds_row, *diagonal_start;
static int rows, columns, longest, serial;
static Text ell_obstacle;

static Slots declare_slots(Job *job, const char *column, const char *value, size_t count) {
    Slots slots;
    slots.column = job_input(job, column, INT32, 1, count);
    slots.value = job_input(job, value, FLOAT32, 1, count);
    return slots;
}

static void put(Slots slots, size_t slot, const SparseMatrix *a, int entry) {
    slots.column->host.i32[slot] = a->column[entry];
    slots.value->host.f32[slot] = a->value[entry];
}

static int length_of(const SparseMatrix *a, int row) {
    return a->row_start[row + 1] - a->row_start[row];
}

// Element k is the number of rows with more than k entries, for k up to `longest`.
static int *count_longer_rows(const SparseMatrix *a) {
    int *longer = calloc((size_t)longest + 1, sizeof *longer);
    if (!longer) refuse("the host has no room for the matrix");
    for (int row = 0; row < rows; row++) {
        if (length_of(a, row) > 0) longer[length_of(a, row) - 1]++;
    }
    for (int k = longest - 1; k >= 0; k--) longer[k] += longer[k + 1];
    return longer;
}

static void lay_out_csr_and_coo(Job *job, const SparseMatrix *a) {
    row_start = job_input(job, "csr.row_start", INT32, 1, a->rows + 1);
    csr = declare_slots(job, "csr.column", "csr.value", a->nonzeros);
    coo_row = job_input(job, "coo.row", INT32, 1, a->nonzeros);
    for (int row = 0; row < rows; row++) {
        row_start->host.i32[row + 1] = a->row_start[row + 1];
        for (int i = a->row_start[row]; i < a->row_start[row + 1]; i++) {
            put(csr, i, a, i);
            coo_row->host.i32[i] = row;
        }
    }
}

// A new buffer holds zeros, which are the padding.
static void fill_ell(Slots slots, const SparseMatrix *a, int width) {
    for (int row = 0; row < rows; row++) {
        for (int k = 0; k < width && k < length_of(a, row); k++) {
            put(slots, k * a->rows + row, a, a->row_start[row] + k);
        }
    }
}

// Padding may take half of the memory that is left, so that it never crowds out the machine.
static void lay_out_ell(Job *job, const SparseMatrix *a) {
    double slot_bytes = sizeof(int) + sizeof(float);
    double bytes = slot_bytes * rows * longest;
    double room = fmin(job_room(job) / 2, slot_bytes * INT_MAX);
    int width = longest;
    ell_obstacle = text("%s", "");
    if (bytes * fmax(job->stretch, 1) > room) {
        ell_obstacle = text("would not fit in memory: %s rows padded to %s entries take %s, and "
                            "there is room for %s",
                            grouped(rows).chars, grouped(longest).chars, in_bytes(bytes).chars,
                            in_bytes(room).chars);
        width = 0;
    }
    ell = declare_slots(job, "ell.column", "ell.value", width * a->rows);
    fill_ell(ell, a, width);
}

// The head grows while a third of the rows would use its next slot. That takes an entry in COO,
// with its row index and its atomic, to cost as much as three slots.
static void lay_out_hybrid(Job *job, const SparseMatrix *a, const int *longer) {
    int width = 0;
    size_t left = a->nonzeros;
    while (width < longest && 3.0 * longer[width] >= rows) left -= longer[width++];
    head = declare_slots(job, "head.column", "head.value", width * a->rows);
    tail = declare_slots(job, "tail.column", "tail.value", left);
    tail_row = job_input(job, "tail.row", INT32, 1, left);

    fill_ell(head, a, width);
    size_t slot = 0;
    for (int row = 0; row < rows; row++) {
        for (int k = width; k < length_of(a, row); k++) {
            put(tail, slot, a, a->row_start[row] + k);
            tail_row->host.i32[slot++] = row;
        }
    }
}

// A counting sort, which uses up `longer`: a row ranks after all that are longer, and after the
// earlier ones of its own length.
static void lay_out_jds(Job *job, const SparseMatrix *a, int *longer) {
    jds_row = job_input(job, "jds.row", INT32, 1, a->rows);
    diagonal_start = job_input(job, "jds.diagonal_start", INT32, 1, (size_t)longest + 1);
    jds = declare_slots(job, "jds.column", "jds.value", a->nonzeros);

    int *start = diagonal_start->host.i32;
    for (int k = 0; k < longest; k++) start[k + 1] = start[k] + longer[k];
    for (int row = 0; row < rows; row++) {
        int length = length_of(a, row);
        int rank = longer[length]++;
        jds_row->host.i32[rank] = row;
        for (int k = 0; k < length; k++) put(jds, start[k] + rank, a, a->row_start[row] + k);
    }
}

void lay_out(Job *job, const SparseMatrix *matrix) {
    serial++;
    rows = (int)matrix->rows;
    columns = (int)matrix->columns;
    longest = 0;
    for (int row = 0; row < rows; row++) {
        if (length_of(matrix, row) > longest) longest = length_of(matrix, row);
    }
    int *longer = count_longer_rows(matrix);
    lay_out_csr_and_coo(job, matrix);
    lay_out_hybrid(job, matrix, longer);
    lay_out_jds(job, matrix, longer);
    lay_out_ell(job, matrix);
    free(longer);
}

static Coo coo_on_device(const Buffer *row, Slots slots) {
    return (Coo){(int)row->count, row->device, slots.column->device, slots.value->device};
}

static Ell ell_on_device(Slots slots) {
    int width = rows ? (int)slots.value->count / rows : 0;
    return (Ell){rows, width, slots.column->device, slots.value->device};
}

Matrix matrix_on_device(void) {
    return (Matrix){
        .rows = rows,
        .columns = columns,
        .nonzeros = (int)csr.value->count,
        .longest_row = longest,
        .serial = serial,
        .coo = coo_on_device(coo_row, csr),
        .csr = {rows, row_start->device, csr.column->device, csr.value->device},
        .ell = ell_on_device(ell),
        .hybrid = {ell_on_device(head), coo_on_device(tail_row, tail)},
        .jds = {rows, longest, jds_row->device, diagonal_start->device, jds.column->device,
                jds.value->device},
    };
}

int longest_row(void) {
    return longest;
}

Text why_no_ell(const Job *job) {
    (void)job;
    return ell_obstacle;
}
