// Small random matrices of every kind, each with a file that spells it in some person's way.
#pragma once

#include "base/random.h"
#include "base/text.h"

#include <ctype.h>
#include <stdbool.h>
#include <string.h>

enum { MAX_SIDE = 6, MAX_ENTRIES = 20 };
enum { REALS, INTEGERS, PATTERN };

typedef struct Sample {
    size_t rows, columns;
    double dense[MAX_SIDE][MAX_SIDE];
    bool listed[MAX_SIDE][MAX_SIDE];
    Text file;

    Random *random;
    int field, mirror;
    const char *newline;
} Sample;

// `choices` ends with NULL.
static const char *pick(const Sample *sample, const char *const *choices) {
    uint32_t count = 0;
    while (choices[count]) count++;
    return choices[random_below(sample->random, count)];
}

static void put_gap(Sample *sample) {
    static const char *const gaps[] = {" ", " ", "\t", "   ", " \t", NULL};
    append(&sample->file, "%s", pick(sample, gaps));
}

static void put_line_end(Sample *sample) {
    static const char *const ends[] = {"", "", "", " ", "\t", " % 1", NULL};
    static const char *const fillers[] = {"", " \t", "%", "% 1 1 1", "# 2", NULL};
    append(&sample->file, "%s%s", pick(sample, ends), sample->newline);
    if (random_below(sample->random, 6) == 0) {
        append(&sample->file, "%s%s", pick(sample, fillers), sample->newline);
    }
    if (random_below(sample->random, 6) == 0) put_gap(sample);
}

static void put_whole(Sample *sample, size_t number) {
    static const char *const forms[] = {"%.0f", "%.0f", "%.0f", "%03.0f", "%+.1f", "%.3e", NULL};
    append(&sample->file, pick(sample, forms), (double)number);
    put_gap(sample);
}

// Eighths, which every form spells exactly and a float sums exactly.
static double put_value(Sample *sample) {
    static const char *const forms[] = {"%g", "%+.3f", "%.6e", "%.6E", "%.20f", "%#g", NULL};
    if (sample->field == PATTERN) return 1;
    double value =
        ((int)random_below(sample->random, 41) - 20) / (sample->field == REALS ? 8. : 1.);
    Text word = text(sample->field == REALS ? pick(sample, forms) : "%g", value);
    char *exponent = strpbrk(word.chars, "eE");
    if (exponent && random_below(sample->random, 2)) *exponent = *exponent == 'e' ? 'd' : 'D';
    append(&sample->file, "%s", word.chars);
    return value;
}

static void add(Sample *sample, size_t row, size_t column, double value) {
    sample->dense[row][column] += value;
    sample->listed[row][column] = true;
    if (!sample->mirror || row == column) return;
    sample->dense[column][row] += sample->mirror * value;
    sample->listed[column][row] = true;
}

static void put_array(Sample *sample) {
    for (size_t column = 0; column < sample->columns; column++) {
        for (size_t row = 0; row < sample->rows; row++) {
            if ((sample->mirror && row < column) || (sample->mirror < 0 && row == column)) continue;
            put_line_end(sample);
            double value = put_value(sample);
            if (value != 0) add(sample, row, column, value);
        }
    }
}

// In any order, with repeats, and in either triangle.
static void put_coordinates(Sample *sample) {
    bool has_room = sample->rows > (sample->mirror < 0) && sample->columns > 0;
    size_t entries = has_room ? random_below(sample->random, MAX_ENTRIES) : 0;
    bool upper = random_below(sample->random, 2);
    put_whole(sample, entries);
    while (entries > 0) {
        size_t row = random_below(sample->random, (uint32_t)sample->rows);
        size_t column = random_below(sample->random, (uint32_t)sample->columns);
        if (row == column ? sample->mirror < 0 : sample->mirror && (row < column) != upper)
            continue;
        put_line_end(sample);
        put_whole(sample, row + 1);
        put_whole(sample, column + 1);
        add(sample, row, column, put_value(sample));
        entries--;
    }
}

static Sample random_sample(Random *random) {
    static const char *const newlines[] = {"\n", "\r\n", "\r", NULL};
    static const char *const starts[] = {"", "", "\xef\xbb\xbf", "\n", "% a title\n", NULL};
    static const char *const fields[] = {"real", "integer", "pattern"};
    static const char *const symmetries[] = {"skew-symmetric", "general", "symmetric"};
    Sample sample = {.random = random};
    bool array = random_below(random, 3) == 0;
    sample.field = (int)random_below(random, array ? 2 : 3);
    sample.mirror = (int)random_below(random, 3) - 1;
    sample.rows = random_below(random, MAX_SIDE + 1);
    sample.columns = sample.mirror ? sample.rows : random_below(random, MAX_SIDE + 1);
    sample.newline = pick(&sample, newlines);

    sample.file =
        text("%s%%%%MatrixMarket matrix %s\t%s  %s", pick(&sample, starts),
             array ? "array" : "coordinate", fields[sample.field], symmetries[sample.mirror + 1]);
    for (char *at = sample.file.chars; *at; at++) {
        if (random_below(random, 4) == 0) *at = (char)toupper((unsigned char)*at);
    }
    put_line_end(&sample);
    put_whole(&sample, sample.rows);
    put_whole(&sample, sample.columns);
    (array ? put_array : put_coordinates)(&sample);
    if (random_below(random, 2)) put_line_end(&sample);
    return sample;
}
