// Seeded property tests of the reader of machine code, on cubins that are made up here.
#include "base/random.h"
#include "tools/predict/code.h"

#include <elf.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ROUNDS = 300, MOST_WORDS = 200, HEADER_BYTES = 26, ADDRESS_AT = HEADER_BYTES + 3 };
enum { NAMES = 1, TEXT, LINES, RELOCATIONS, SYMBOLS, SECTIONS };
static const char SECTION_NAMES[] = "\0.text.kernel\0.nv_debug_line_sass";

static struct Cubin {
    Elf64_Ehdr header;
    Elf64_Shdr sections[SECTIONS];
    Elf64_Rela relocation;
    Elf64_Sym symbol;
    uint64_t words[2 * MOST_WORDS];
    uint8_t lines[64 + 8 * MOST_WORDS];
    char names[sizeof SECTION_NAMES];
} cubin;

Image find_image(const void *fatbin, ImageKind kind) {
    (void)kind;
    return (Image){fatbin, sizeof cubin, 90};
}

// As ptxas writes it: with one opcode for a small step, and else with three.
static size_t write_lines(const int *lines, size_t count) {
    static const uint8_t START[] = {0,    0,
                                    0,    0,
                                    2,    0,
                                    16,   0,
                                    0,    0,
                                    1,    1,
                                    0xfb, 14,
                                    10,   [HEADER_BYTES + 1] = 9,
                                    2,    [ADDRESS_AT + 7] = 0};
    uint8_t *at = (uint8_t *)memcpy(cubin.lines, START, sizeof START) + sizeof START;
    for (size_t i = 0; i < count; i++) {
        int step = lines[i] - (i ? lines[i - 1] : 1);
        if (i && step >= -5 && step <= 8) {
            *at++ = (uint8_t)(10 + 16 * 14 + step + 5);
            continue;
        }
        const uint8_t far[] = {
            3, (uint8_t)(step | 0x80), (uint8_t)(step >> 7 & 0x7f), 2, i ? 16 : 0, 1};
        at = (uint8_t *)memcpy(at, far, sizeof far) + sizeof far;
    }
    return (size_t)(at - cubin.lines);
}

static Code read_cubin(size_t count, const int *lines) {
#define AT(part) .sh_offset = offsetof(struct Cubin, part)
    cubin.header = (Elf64_Ehdr){
        .e_shoff = offsetof(struct Cubin, sections), .e_shnum = SECTIONS, .e_shstrndx = NAMES};
    cubin.sections[NAMES] = (Elf64_Shdr){AT(names)};
    cubin.sections[TEXT] = (Elf64_Shdr){1, AT(words), .sh_size = 16 * count};
    cubin.sections[LINES] = (Elf64_Shdr){14, AT(lines), .sh_size = write_lines(lines, count)};
    cubin.sections[RELOCATIONS] = (Elf64_Shdr){0,
                                               SHT_RELA,
                                               AT(relocation),
                                               .sh_size = sizeof(Elf64_Rela),
                                               .sh_link = SYMBOLS,
                                               .sh_info = LINES,
                                               .sh_entsize = sizeof(Elf64_Rela)};
    cubin.sections[SYMBOLS] = (Elf64_Shdr){AT(symbol)};
    cubin.relocation.r_offset = ADDRESS_AT;
    cubin.symbol.st_shndx = TEXT;
    memcpy(cubin.names, SECTION_NAMES, sizeof SECTION_NAMES);
    Function function = {.module = &(Module){.container = &cubin}};
    Code code = {0};
    read_machine_code(&(Kernel){.symbol = "kernel", .function = &function}, &code);
    return code;
}

static bool starts_a_piece(const Code *code, const Piece *from, size_t word) {
    for (unsigned i = 0; i < from->next_count; i++) {
        if (code->pieces[from->next[i]].first == &code->words[word]) return true;
    }
    return false;
}

// Any bits are an instruction, and one in eight is made a branch.
static bool reads_back(Random *random) {
    size_t count = 1 + random_below(random, MOST_WORDS);
    int lines[MOST_WORDS] = {0};
    long targets[MOST_WORDS] = {0};
    for (size_t i = 0; i < count; i++) {
        lines[i] = 1 + (int)random_below(random, random_below(random, 2) ? 8 : 8000);
        targets[i] = random_below(random, 8) ? -1 : (long)random_below(random, (uint32_t)count);
        uint64_t distance = (uint64_t)(4 * (targets[i] - (long)i - 1));
        cubin.words[2 * i] = targets[i] < 0
                                 ? random_bits(random)
                                 : 0x7947 | (distance & 0xff) << 16 | distance >> 8 << 34;
        cubin.words[2 * i + 1] = random_bits(random);
    }
    Code code = read_cubin(count, lines);
    bool is_right = code.word_count == count;
    const Word *word = code.words;
    for (const Piece *piece = code.pieces; piece < code.pieces + code.piece_count; piece++) {
        for (is_right &= piece->first == word; is_right && word < piece->end; word++) {
            size_t i = (size_t)(word - code.words);
            is_right = word->line == lines[i] && word->stall == (cubin.words[2 * i + 1] >> 41 & 15);
            if (targets[i] >= 0)
                is_right &=
                    word + 1 == piece->end && starts_a_piece(&code, piece, (size_t)targets[i]);
        }
    }
    is_right &= word == code.words + count;
    free(code.words);
    free(code.pieces);
    return is_right;
}

int main(void) {
    Random random = {1};
    int round = 0;
    while (round < ROUNDS && reads_back(&random)) round++;
    printf("%s: machine code reads back with its lines, in pieces that its branches join\n",
           round == ROUNDS ? "ok" : "FAIL");
    return round < ROUNDS;
}
