/* The newer encoding of fixups: each pointer says what it needs, and how far off the next in its page is. */

#include "loader.h"

#define DYLD_CHAINED_IMPORT 1
#define DYLD_CHAINED_PTR_64 2
#define DYLD_CHAINED_PTR_64_OFFSET 6
#define DYLD_CHAINED_PTR_START_NONE 0xffff

struct chains_header {
    uint32_t version, starts_offset, imports_offset, names_offset, import_count, imports_format, names_format;
};

struct image_starts {
    uint32_t segment_count, offsets[];
};

struct segment_starts {
    uint32_t size;
    uint16_t page_size, pointer_format;
    uint64_t segment_offset;
    uint32_t largest_pointer;
    uint16_t page_count, first_in_page[];
};

struct import {
    int32_t library : 8;
    uint32_t is_weak : 1, name : 23;
};

union link {
    uint64_t bits;
    struct { uint64_t : 51, words_to_next : 12, is_bind : 1; };
    struct { uint64_t target : 36, top_byte : 8; };
    struct { uint64_t import : 24, addend : 8; };
};

static uint64_t value_of(const struct image *image, const struct chains_header *header, unsigned format,
                         union link link) {
    if (link.is_bind) {
        const char *data = (const char *)header;
        struct import import = ((const struct import *)(data + header->imports_offset))[link.import];
        return resolve(image, import.library, data + header->names_offset + import.name) + link.addend;
    }
    uint64_t origin = format == DYLD_CHAINED_PTR_64 ? image->slide : (uintptr_t)image->base;
    return (origin + link.target) | (uint64_t)link.top_byte << 56;
}

static void fix_segment(const struct image *image, const struct chains_header *header, unsigned segment,
                        const struct segment_starts *starts) {
    unsigned format = starts->pointer_format;
    if (format != DYLD_CHAINED_PTR_64 && format != DYLD_CHAINED_PTR_64_OFFSET)
        fail("unknown format of pointers: %u", format);

    for (uint64_t page = 0; page < starts->page_count; page++) {
        if (starts->first_in_page[page] == DYLD_CHAINED_PTR_START_NONE) continue;
        uint64_t offset = page * starts->page_size + starts->first_in_page[page];
        union link link;
        do {
            uint64_t *pointer = pointer_at(image, segment, offset);
            link.bits = *pointer;
            *pointer = value_of(image, header, format, link);
            offset += 4 * link.words_to_next;
        } while (link.words_to_next);
    }
}

void apply_chains(const struct image *image, const struct chains_command *command) {
    const uint8_t *data = image->file + command->data.offset;
    const struct chains_header *header = (const void *)data;
    if (header->imports_format != DYLD_CHAINED_IMPORT || header->names_format)
        fail("unknown format of imports: %u, %u", header->imports_format, header->names_format);

    const struct image_starts *starts = (const void *)(data + header->starts_offset);
    for (unsigned segment = 0; segment < starts->segment_count; segment++)
        if (starts->offsets[segment])
            fix_segment(image, header, segment, (const void *)((const uint8_t *)starts + starts->offsets[segment]));
}
