// Tests of the PQR reader and the OpenDX writer, run by `make run` in this folder. They work in a
// temporary folder.
#define _XOPEN_SOURCE 700
#include "base/file.h"
#include "base/random.h"
#include "base/text.h"
#include "formats/opendx.h"
#include "formats/pqr.h"
#include "tests/formats/readers.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define COUNT(array) (uint32_t)(sizeof(array) / sizeof *(array))
#define ANY(array) (array)[random_below(&generator, COUNT(array))]

// A PDB file's line, or pdb2pqr's, up to the end of z.
#define IN_COLUMNS "ATOM      1  N   LYS A   1      40.847  -9.001  -5.170"

enum { MOST_ATOMS = 10, ROUNDS = 3000, DAMAGED_ROUNDS = 300 };

static Random generator = {1};

static const char *store(const char *contents, size_t size) {
    FILE *file = fopen("file", "wb");
    if (!file || fwrite(contents, 1, size, file) != size || fclose(file) != 0) {
        refuse("cannot write a fixture");
    }
    return "file";
}

typedef struct Sample {
    uint32_t count;
    PqrAtom atoms[MOST_ATOMS];
    Text file;
} Sample;

// Appends a random number, cut to a column of 8 as pdb2pqr does, and returns what was written.
static double add_number(Text *line, const char *parting, int places, float least, float most) {
    Text number = text("%8.*f", places, random_between(&generator, least, most));
    number.chars[8] = '\0';
    append(line, "%s%s", parting, number.chars + (*parting ? strspn(number.chars, " ") : 0));
    return strtod(number.chars, NULL);
}

// In columns if `parting` is empty, and else in words.
static PqrAtom add_atom(Text *file, const char *parting, const char *chain) {
    static const char *const tags[] = {"ATOM", "HETATM", "atom"};
    static const char *const names[] = {" N   LYS", "HD21NASN", " O5' DC5", "1HB    A", " NA  Na+"};
    static const char *const insertions[] = {" ", " ", "B"};
    static const int residues[] = {1, -3, 52, 1000, -100};
    static const float reaches[] = {9, 200, 3000, 20000};
    append(file, "%-6s%5u %s %s%4d%s   ", ANY(tags), random_below(&generator, 30000), ANY(names),
           chain, ANY(residues), ANY(insertions));
    PqrAtom atom = {0};
    for (int axis = 0; axis < 3; axis++) {
        float reach = ANY(reaches);
        atom.position[axis] = add_number(file, parting, 3, -reach, reach);
    }
    atom.charge = add_number(file, parting, 4, -12, 12);
    append(file, "%s%7.4f", parting, random_between(&generator, 0, 12));
    return atom;
}

static Sample random_sample(void) {
    static const char *const partings[] = {"", "", "", " ", "\t", "   "};
    static const char *const chains[] = {" ", "A", "7"};
    static const char *const endings[] = {"\n", "\r\n", "\r"};
    static const char *const asides[] = {"",       "TER",  "END", "REMARK ATOM 1.0 2.0",
                                         "# ATOM", "Atoms"};
    static const char *const extras[] = {"", " ", "   C", " PROA O1-", " # 5.0"};
    const char *parting = ANY(partings);
    const char *ending = ANY(endings);
    Sample sample = {.count = 1 + random_below(&generator, MOST_ATOMS)};
    if (random_below(&generator, 2)) append(&sample.file, "\xef\xbb\xbf");
    for (uint32_t i = 0; i < sample.count; i++) {
        if (!random_below(&generator, 4)) append(&sample.file, "%s%s", ANY(asides), ending);
        sample.atoms[i] = add_atom(&sample.file, parting, ANY(chains));
        bool ends = i + 1 < sample.count || random_below(&generator, 2);
        append(&sample.file, "%s%s", ANY(extras), ends ? ending : "");
    }
    return sample;
}

static bool same_atom(PqrAtom a, PqrAtom b) {
    double difference = fabs(a.charge - b.charge);
    for (int axis = 0; axis < 3; axis++) difference += fabs(a.position[axis] - b.position[axis]);
    return difference < 1e-9;
}

static Text random_files(void) {
    for (int round = 0; round < ROUNDS; round++) {
        Sample sample = random_sample();
        Molecule molecule = pqr_read(store(sample.file.chars, strlen(sample.file.chars)));
        bool right = molecule.count == sample.count;
        for (uint32_t i = 0; right && i < sample.count; i++) {
            right = same_atom(molecule.atoms[i], sample.atoms[i]);
        }
        free(molecule.atoms);
        if (!right) return text("misread:\n%s", sample.file.chars);
    }
    return text("%s", "");
}

static Text known_files(void) {
    static const struct {
        const char *contents;
        size_t count, models;
        PqrAtom last;
    } files[] = {
        {"ATOM 1 I ION 1 0 -2 3e1 +1 2", 1, 1, {{0, -2, 30}, 1}},
        {"ATOM 1 I ION A 1 1e-1 -.5 3. -1 2", 1, 1, {{0.1, -0.5, 3}, -1}},
        {"ATOM 1 N LYS A 52 B 1.0 2.0 3.0 0.5 1.5", 1, 1, {{1, 2, 3}, 0.5}},
        {"HETATM10570 O HOH A1000 -100.123-200.4561000.789 -0.8340 1.6612",
         1,
         1,
         {{-100.123, -200.456, 1000.789}, -0.834}},
        {IN_COLUMNS "  1.00  3.00\n", 1, 1, {{40.847, -9.001, -5.17}, 1}},
        {IN_COLUMNS "  0.25  1.80           N\n" IN_COLUMNS " -0.25  1.80           N\n",
         2,
         1,
         {{40.847, -9.001, -5.17}, -0.25}},
        {"ATOM 1 I ION 1 0 0 0 1 2\nENDATOM 1 I ION 1 4 5 6 -1 2\nEND", 2, 1, {{4, 5, 6}, -1}},
        {"MODEL 1\nATOM 1 I ION 1 1 2 3 1 2\nENDMDL\nMODEL 2\nATOM 1 I ION 1 4 5 6 1 2\nENDMDL",
         1,
         2,
         {{1, 2, 3}, 1}},
    };
    for (uint32_t i = 0; i < COUNT(files); i++) {
        Molecule molecule = pqr_read(store(files[i].contents, strlen(files[i].contents)));
        bool right = molecule.count == files[i].count && molecule.models == files[i].models &&
                     same_atom(molecule.atoms[molecule.count - 1], files[i].last);
        free(molecule.atoms);
        if (!right) return text("misread:\n%s", files[i].contents);
    }
    return text("%s", "");
}

static void read_molecule(const char *path) {
    pqr_read(path);
}

static Text wrong_files(void) {
    static const char *const files[][2] = {
        {"", "file: it has no ATOM or HETATM line"},
        {IN_COLUMNS "  1.00 23.10           N\n", "file: this is a PDB file, which has no charges"},
        {IN_COLUMNS "  1.00 23.10\n" IN_COLUMNS "  1.00  23.1\n" IN_COLUMNS "  0.50 20.00\n",
         "file: this is a PDB file"},
        {IN_COLUMNS "  1.00  2.10           N\n", "file: this is a PDB file"},
        {IN_COLUMNS "  1.00123.10      1ABC 117\n", "file: this is a PDB file"},
        {IN_COLUMNS "  0.00  0.00\n", "file: this is a PDB file"},
        {IN_COLUMNS "  1.00 -1.00\n", "line 1: this is a PDB file"},
        {IN_COLUMNS "  1.00\n", "line 1: this is a PDB file"},
        {IN_COLUMNS "\r\n", "line 1: this is a PDB file"},
        {IN_COLUMNS "                       N\n", "line 1: this is a PDB file"},
        {"ATOM 1 N LYS A 1 40.847 -9.001 -5.170 1.00 23.10 N", "file: this is a PDB file"},
        {"data_1ABC\nloop_\n_atom_site.group_PDB\n", "line 3: this is a PDBx/mmCIF file"},
        {IN_COLUMNS "  0.0966 1.8240\n" IN_COLUMNS, "line 2: the charge or the radius is missing"},
        {IN_COLUMNS "  0.0966\n", "line 1: a field is missing"},
        {"ATOM 1 N DC5 7 1 40.847 -9.001 -5.170 0.0966", "line 1: a field is missing"},
        {"ATOM 1 N LYS 1 4.0 5.0 6.0 0.5", "line 1: a field is missing"},
        {"ATOM", "line 1: a field is missing"},
        {IN_COLUMNS "  0.0966 1.8240 7.5\n", "line 1: there are too many numbers"},
        {"ATOM 1 N LYS 1 4.0 5.0 6.0 nan 1.5", "line 1: the charge is 'nan'"},
        {"ATOM 1 N LYS 1 4,5 5,5 6,5 0,5 1,5", "line 1: x is '4,5'"},
        {"ATOM 1 N LYS 1 4.0 1.2.3 6.0 0.5 1.5", "line 1: y is '1.2.3'"},
        {"ATOM 1 N LYS 1 4.0 5.0 1e30 0.5 1.5", "line 1: z is '1e30', and must lie between"},
        {"ATOM 1 N LYS 1 4.0 5.0 6.0 1.5 -0.5", "line 1: the radius is '-0.5'"},
        {"\"ATOM 1 N LYS 1 4.0 5.0 6.0 0.5 1.5\"", "line 1: '\"' stands before the atom"},
        {"\033[1mATOM 1 N LYS 1 4 5 6 1 2", "line 1: '\\x1b[1m' stands before the atom"},
        {"ATOM 1 N LYS 1 4\302\2405 6 1 2", "line 1: '4\\xc2\\xa05' is not plain ASCII"},
    };
    for (uint32_t i = 0; i < COUNT(files); i++) {
        Text said = outcome_of(read_molecule, store(files[i][0], strlen(files[i][0])));
        if (!strstr(said.chars, files[i][1])) return text("%s gave: %s", files[i][0], said.chars);
    }
    return text("%s", "");
}

static Text damaged_files(void) {
    static const char noise[] = {'\0', '.', '-', ' ', '\n', '9', 'e', '#', '\xff'};
    for (int round = 0; round < DAMAGED_ROUNDS; round++) {
        Text file = random_sample().file;
        uint32_t size = 1 + random_below(&generator, (uint32_t)strlen(file.chars));
        for (int i = 0; i < 4; i++) file.chars[random_below(&generator, size)] = ANY(noise);
        Text said = outcome_of(read_molecule, store(file.chars, size));
        if (strcmp(said.chars, "a crash") == 0) return text("a crash in round %d", round);
    }
    return text("%s", "");
}

static Text written_map(const Volume *volume) {
    opendx_write("file", volume, 2.0, "doubled");
    Bytes file = {0};
    if (file_read("file", &file)) return text("nothing was written");
    Text contents = text("%.*s", (int)file.size, (const char *)file.data);
    free(file.data);
    return contents;
}

static Text known_map(void) {
    Text file = written_map(&(Volume){{2, 1, 2}, {-1.5, 0, 20}, 0.25, (float[]){1, 2, 3, -4}});
    const char *expected = "# doubled\n"
                           "object 1 class gridpositions counts 2 1 2\n"
                           "origin -1.500000000e+00 0.000000000e+00 2.000000000e+01\n"
                           "delta 2.500000000e-01 0.000000000e+00 0.000000000e+00\n"
                           "delta 0.000000000e+00 2.500000000e-01 0.000000000e+00\n"
                           "delta 0.000000000e+00 0.000000000e+00 2.500000000e-01\n"
                           "object 2 class gridconnections counts 2 1 2\n"
                           "object 3 class array type double rank 0 items 4 data follows\n"
                           "2.000000e+00 6.000000e+00 4.000000e+00\n"
                           "-8.000000e+00\n"
                           "attribute \"dep\" string \"positions\"\n";
    return strncmp(file.chars, expected, strlen(expected)) == 0 ? text("%s", "") : file;
}

static Text random_maps(void) {
    for (int round = 0; round < 30; round++) {
        float values[4 * 4 * 4];
        for (uint32_t i = 0; i < COUNT(values); i++) values[i] = random_between(&generator, -9, 9);
        Volume volume = {.spacing = 1, .values = values};
        size_t *counts = volume.counts;
        for (int axis = 0; axis < 3; axis++) counts[axis] = 1 + random_below(&generator, 4);
        Text file = written_map(&volume);
        char *at = strstr(file.chars, "follows\n");
        if (!at) return file;
        at += strlen("follows\n");
        size_t area = counts[0] * counts[1];
        for (size_t x = 0; x < counts[0]; x++) {
            for (size_t start = x; start < area; start += counts[0]) {
                for (size_t z = 0; z < counts[2]; z++) {
                    if (fabs(strtod(at, &at) - 2 * values[z * area + start]) > 1e-5) return file;
                }
            }
        }
        if (strncmp(at, "\nattribute", strlen("\nattribute")) != 0) return file;
    }
    return text("%s", "");
}

static bool all_pass(void) {
    bool passed = passes("random molecules read back, in columns or in words", random_files());
    passed &= passes("ions, joined files and models are read", known_files());
    passed &= passes("a wrong file or a PDB file gets its cause", wrong_files());
    passed &= passes("a cut or damaged file is read or refused", damaged_files());
    passed &= passes("a map has the lines that viewers look for", known_map());
    passed &= passes("random maps are written with z fastest", random_maps());
    return passed;
}

int main(void) {
    return in_temporary_folder(all_pass);
}
