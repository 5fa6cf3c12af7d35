#include "fatbin.h"
#include "base/arrays.h"
#include "machine/machine.h"

#include <elf.h>
#include <string.h>

typedef struct Header {
    uint32_t magic;
    uint16_t version, bytes;
    uint64_t content_bytes;
} Header;

typedef struct ImageHeader {
    uint16_t kind, version;
    uint32_t bytes;
    uint64_t content_bytes;
    uint32_t compressed_bytes, unknown[2], architecture;
} ImageHeader;

// The section .nv.info is a list of these. Only those of one format are followed by data.
typedef struct Note {
    uint8_t format, attribute;
    uint16_t bytes;
    uint32_t symbol, value;
} Note;

enum { SIZED_FORMAT = 4, FRAME_ATTRIBUTE = 0x11, REGISTER_ATTRIBUTE = 0x2f };

Image find_image(const void *fatbin, ImageKind kind) {
    const Header *header = fatbin;
    const char *at = (const char *)fatbin + header->bytes;
    for (const char *end = at + header->content_bytes; at < end;) {
        const ImageHeader *image = (const ImageHeader *)at;
        if (image->kind == kind && !image->compressed_bytes)
            return (Image){at + image->bytes, image->content_bytes, (int)image->architecture};
        at += image->bytes + image->content_bytes;
    }
    return (Image){0};
}

extern const char __start_cuemu_optimized[] __attribute__((weak));
extern const char __stop_cuemu_optimized[] __attribute__((weak));

const void *next_optimized(const void *fatbin) {
    const Header *header = fatbin;
    const char *next =
        header ? (const char *)fatbin + round_up(header->bytes + header->content_bytes, 8)
               : __start_cuemu_optimized;
    return next < __stop_cuemu_optimized ? next : NULL;
}

static void read_notes(Image cubin, const Elf64_Shdr *sections, const Elf64_Shdr *notes,
                       const char *kernel, Resources *resources) {
    const Elf64_Shdr *table = &sections[notes->sh_link];
    const Elf64_Sym *symbols = (const Elf64_Sym *)(cubin.start + table->sh_offset);
    const char *names = cubin.start + sections[table->sh_link].sh_offset;
    for (size_t at = 0; at < notes->sh_size;) {
        const Note *note = (const Note *)(cubin.start + notes->sh_offset + at);
        at += offsetof(Note, symbol) + (note->format == SIZED_FORMAT ? note->bytes : 0);
        if (note->attribute != FRAME_ATTRIBUTE && note->attribute != REGISTER_ATTRIBUTE) continue;
        if (strcmp(names + symbols[note->symbol].st_name, kernel) != 0) continue;
        if (note->attribute == FRAME_ATTRIBUTE) resources->local_bytes = note->value;
        if (note->attribute == REGISTER_ATTRIBUTE) resources->registers = (int)note->value;
    }
}

void read_resources(Image cubin, const char *kernel, Resources *resources) {
    static const char SHARED_PREFIX[] = ".nv.shared.";
    if (!cubin.start) return;
    resources->architecture = cubin.architecture;
    size_t reserved = cubin.architecture >= 90 ? SHARED_RESERVED : 0; // The section includes it.
    const Elf64_Ehdr *header = (const Elf64_Ehdr *)cubin.start;
    const Elf64_Shdr *sections = (const Elf64_Shdr *)(cubin.start + header->e_shoff);
    const char *names = cubin.start + sections[header->e_shstrndx].sh_offset;
    for (const Elf64_Shdr *section = sections; section < sections + header->e_shnum; section++) {
        const char *name = names + section->sh_name;
        if (strcmp(name, ".nv.info") == 0) read_notes(cubin, sections, section, kernel, resources);
        if (strncmp(name, SHARED_PREFIX, strlen(SHARED_PREFIX)) == 0 &&
            strcmp(name + strlen(SHARED_PREFIX), kernel) == 0 && section->sh_size >= reserved) {
            resources->shared_bytes = section->sh_size - reserved;
        }
    }
}
