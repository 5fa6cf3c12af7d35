// An atom's line ends with five numbers, and what stands before them varies: a chain, an insertion
// code, names that touch. So a line is read from its end.
#include "pqr.h"
#include "base/arrays.h"
#include "lines.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>

enum { X, Y, Z, CHARGE, RADIUS, FIELDS };
enum { MOST_WORDS = 16, LONGEST_NUMBER = 62 };
// A PDB file's columns, from 0. pdb2pqr keeps them up to the end of z.
enum { X_COLUMN = 30, COORDINATE_WIDTH = 8, Z_END = 54, OCCUPANCY_END = 60, B_FACTOR_END = 66 };

static const char *const field_names[] = {"x", "y", "z", "the charge", "the radius"};

#define PDB_CAUSE "this is a PDB file, which has no charges; pdb2pqr makes a PQR file of it"

typedef struct Record {
    Word words[MOST_WORDS]; // Those after ATOM or HETATM that are not yet taken as fields.
    int count;
    Word fields[FIELDS];
    bool labelled; // An element or a segment follows the numbers.
} Record;

static bool is_plain(char c) {
    return c >= ' ' && c <= '~';
}

static bool starts_with(Word word, const char *start) {
    return word.length >= strlen(start) && word_is((Word){word.start, strlen(start)}, start);
}

static Word without_first(Word word, size_t length) {
    return (Word){word.start + length, word.length - length};
}

static const char *point_in(Word word) {
    return memchr(word.start, '.', word.length);
}

// How many characters follow the last point; -1 without one.
static int decimals(Word word) {
    for (size_t i = word.length; i > 0; i--) {
        if (word.start[i - 1] == '.') return (int)(word.length - i);
    }
    return -1;
}

// The length of the ATOM or HETATM that starts the word, or 0. A serial of five digits touches it.
static size_t atom_tag(Word word) {
    if (starts_with(word, "hetatm")) return strlen("hetatm");
    size_t length = strlen("atom");
    if (!starts_with(word, "atom")) return 0;
    return word.length > length && isalpha((unsigned char)word.start[length]) ? 0 : length;
}

// Whether a number with so many decimals ends just before this column.
static bool number_ends_at(Word line, size_t column, size_t places) {
    return line.length >= column && line.start[column - places - 1] == '.' &&
           is_digit(line.start[column - 1]);
}

static bool has_pdb_coordinates(Word line) {
    for (size_t end = X_COLUMN + COORDINATE_WIDTH; end <= Z_END; end += COORDINATE_WIDTH) {
        if (!number_ends_at(line, end, 3)) return false;
    }
    return true;
}

static bool pdb_column_ends_at(Word line, size_t column) {
    return number_ends_at(line, column, 2) &&
           (line.length == column || isspace((unsigned char)line.start[column]));
}

// Many programs end a PDB file's lines after z, or after the occupancy.
static bool is_short_pdb_line(Word line) {
    if (!has_pdb_coordinates(line)) return false;
    size_t end = pdb_column_ends_at(line, OCCUPANCY_END) ? OCCUPANCY_END : Z_END;
    for (size_t i = end; i < line.length; i++) {
        if (is_digit(line.start[i]) && (end == Z_END || i < B_FACTOR_END + 6)) return false;
    }
    return true;
}

// An element such as C or O1-, or a segment such as PROA.
static bool is_label(Word word) {
    return isalpha((unsigned char)word.start[0]) && !point_in(word) && word.length <= 4;
}

// The length of the first of the numbers that touch in a word. Without a minus sign between them,
// only the format tells: a coordinate has three decimals, cut to eight columns, and a charge has as
// many as the radius.
static size_t first_number(Word word, bool ends_line) {
    size_t end = 1;
    while (end < word.length && !(word.start[end] == '-' && is_digit(word.start[end - 1]))) end++;
    Word run = {word.start, end};
    const char *point = point_in(run);
    if (!point) return word.length;
    size_t whole = (size_t)(point + 1 - word.start);
    if (!point_in(without_first(run, whole))) return end;

    if (ends_line && end == word.length) {
        size_t length = whole + (size_t)decimals(run);
        return length < end && is_digit(word.start[length]) ? length : word.length;
    }
    size_t length = whole + 3 < COORDINATE_WIDTH ? whole + 3 : COORDINATE_WIDTH;
    return length < end && (end - length) % COORDINATE_WIDTH == 0 ? length : word.length;
}

static _Noreturn void refuse_fields(const Lines *lines, const char *fault) {
    lines_refuse(lines,
                 "%s; an atom has a serial, a name, a residue and its number, and then x, y, "
                 "z, charge and radius",
                 fault);
}

static void take_fields(const Lines *lines, Record *record) {
    for (int missing = FIELDS; missing > 0;) {
        if (record->count == 0) refuse_fields(lines, "a field is missing");
        Word word = record->words[--record->count];
        Word numbers[FIELDS];
        int count = 0;
        for (; word.length > 0; count++) {
            if (count == missing) refuse_fields(lines, "there are too many numbers");
            numbers[count] = (Word){word.start, first_number(word, missing == FIELDS)};
            word = without_first(word, numbers[count].length);
        }
        while (count > 0) record->fields[--missing] = numbers[--count];
    }
}

// 52, -3, 52A, or A1052 where the chain touches it.
static bool is_residue_number(Word word) {
    size_t i = isalpha((unsigned char)word.start[0]) != 0;
    i += i < word.length && word.start[i] == '-';
    size_t first_digit = i;
    while (i < word.length && is_digit(word.start[i])) i++;
    return i > first_digit && i + 1 >= word.length;
}

// With a number too few or too many, the last five would still be numbers, each in the wrong place.
static void vet_alignment(const Lines *lines, const Record *record) {
    if (record->count < 3) refuse_fields(lines, "a field is missing");
    Word before = record->words[record->count - 1];
    if (decimals(before) > 0) refuse_fields(lines, "there are too many numbers");
    const Word *fields = record->fields;
    if (point_in(fields[X]) || !is_residue_number(fields[X])) return;
    bool shifted = decimals(fields[Y]) == 3 && decimals(fields[Z]) == 3;
    if (shifted || record->count < 4 || !is_residue_number(before)) {
        refuse_fields(lines, "a field is missing");
    }
}

// A no-break space would join two fields, and a typographer's minus would hide a number.
static Word plain_word(Lines *lines) {
    Word word = lines_word(lines);
    for (size_t i = 0; i < word.length; i++) {
        if (is_plain(word.start[i])) continue;
        lines_refuse(lines, "%s is not plain ASCII", word_shown(word).chars);
    }
    return word;
}

static Record split_record(const Lines *lines, Word line) {
    Record record = {0};
    if (has_pdb_coordinates(line) && pdb_column_ends_at(line, B_FACTOR_END) &&
        number_ends_at(line, OCCUPANCY_END, 2)) {
        // What a PDB file has beyond these columns may look like numbers.
        Lines rest = *lines;
        rest.at = line.start + B_FACTOR_END;
        record.labelled = lines_has_word(&rest);
        line.length = B_FACTOR_END;
    }
    Lines cursor = *lines;
    cursor.at = line.start + atom_tag(line);
    while (lines_has_word(&cursor) && cursor.at < line.start + line.length) {
        if (record.count == MOST_WORDS) refuse_fields(lines, "the line has too many words");
        record.words[record.count++] = plain_word(&cursor);
    }
    for (int i = 0; i < 2 && record.count > 0 && is_label(record.words[record.count - 1]); i++) {
        record.count--;
        record.labelled = true;
    }
    take_fields(lines, &record);
    return record;
}

// lines_real words the refusal. It gets the number alone, parted from those that touch it.
static double value_of(const Lines *lines, const Record *record, int field) {
    Word word = record->fields[field];
    const char *name = field_names[field];
    if (word.length > LONGEST_NUMBER) lines_refuse(lines, "%s is too long for a number", name);
    char alone[LONGEST_NUMBER + 2] = {0};
    memcpy(alone, word.start, word.length);
    alone[word.length] = '\n';
    Lines cell = *lines;
    cell.at = alone;
    double value = lines_real(&cell, name);
    int least = field == RADIUS ? 0 : -PQR_LARGEST;
    if (value < least || value > PQR_LARGEST) {
        lines_refuse(lines, "%s is %s, and must lie between %d and %d", name,
                     word_shown(word).chars, least, PQR_LARGEST);
    }
    return value;
}

// A PDB file has an occupancy and a B-factor where PQR has charge and radius, and some PQR files
// use the very same columns. Only all the atoms together tell the two apart.
typedef struct Evidence {
    size_t charged,
        plain;     // Atoms whose charge is negative or not written as an occupancy is; others.
    bool not_ions; // One has a PDB file's labels, or a radius that no ion has.
} Evidence;

// An edited line or a wide B-factor may have fewer decimals, but keeps a PDB file's columns.
static bool looks_like_pdb(const Record *record, Word line) {
    const Word *fields = record->fields;
    bool is_short = decimals(fields[CHARGE]) <= 2 && decimals(fields[RADIUS]) <= 2;
    return fields[CHARGE].start[0] != '-' && is_short &&
           (has_pdb_coordinates(line) ||
            (decimals(fields[CHARGE]) == 2 && decimals(fields[RADIUS]) == 2));
}

// A few odd lines do not make a PQR file, in which about half of the charges are negative.
static bool has_charges(const Evidence *evidence) {
    return evidence->charged > evidence->plain / 4;
}

static PqrAtom read_atom(const Lines *lines, Word line, Evidence *evidence) {
    if (is_short_pdb_line(line)) {
        lines_refuse(lines,
                     has_charges(evidence) ? "the charge or the radius is missing" : PDB_CAUSE);
    }
    Record record = split_record(lines, line);
    vet_alignment(lines, &record);
    (*(looks_like_pdb(&record, line) ? &evidence->plain : &evidence->charged))++;
    if (!has_charges(evidence) && record.fields[RADIUS].start[0] == '-')
        lines_refuse(lines, PDB_CAUSE);
    double values[FIELDS];
    for (int field = 0; field < FIELDS; field++) values[field] = value_of(lines, &record, field);
    evidence->not_ions |= record.labelled || values[RADIUS] == 0 || values[RADIUS] > 5;
    return (PqrAtom){{values[X], values[Y], values[Z]}, values[CHARGE]};
}

// Files joined by cat leave a byte-order mark inside, or pdb2pqr's END, which has no newline.
static Word current_line(const Lines *lines) {
    Word line = {lines->at, 0};
    while (line.start[line.length] != '\n' && line.start[line.length] != '\r') line.length++;
    if (starts_with(line, "end") && !starts_with(line, "endmdl")) line = without_first(line, 3);
    return starts_with(line, "\xef\xbb\xbf") ? without_first(line, 3) : line;
}

// An atom behind a quote or an unseen character would be passed over, as other records are.
static void vet_start(const Lines *lines, Word line) {
    if (line.length == 0 || (is_plain(line.start[0]) && line.start[0] != '"')) return;
    for (size_t i = 1; i < line.length && i < X_COLUMN; i++) {
        if (!atom_tag(without_first(line, i))) continue;
        lines_refuse(lines, "%s stands before the atom; save the file as plain text",
                     word_shown((Word){line.start, i}).chars);
    }
}

Molecule pqr_read(const char *path) {
    Lines lines = lines_open(path);
    Molecule molecule = {.models = 1};
    Evidence evidence = {0};
    while (lines_next_data(&lines)) {
        Word line = current_line(&lines);
        if (starts_with(line, "_atom_site.")) {
            lines_refuse(&lines, "this is a PDBx/mmCIF file; pdb2pqr makes a PQR file of it");
        }
        vet_start(&lines, line);
        Lines words = lines;
        if (word_is(lines_word(&words), "model") && molecule.count > 0) molecule.models++;
        if (atom_tag(line) && molecule.models == 1) {
            molecule.atoms = grow_array(molecule.atoms, molecule.count, sizeof(PqrAtom));
            molecule.atoms[molecule.count++] = read_atom(&lines, line, &evidence);
        }
    }
    if (molecule.count == 0) refuse("%s: it has no ATOM or HETATM line, so it is not PQR", path);
    if (!has_charges(&evidence) && (molecule.count > 2 || evidence.not_ions)) {
        refuse("%s: " PDB_CAUSE ". If its occupancies are charges, give them four decimals", path);
    }
    lines_close(&lines);
    return molecule;
}
