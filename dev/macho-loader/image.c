/* Maps one file, and finds things in it. */

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "loader.h"

static const struct command *nth_command(const struct image *image, unsigned index) {
    const struct header *header = (const void *)image->file;
    if (index >= header->command_count) return NULL;
    const uint8_t *at = (const void *)(header + 1);
    while (index--) at += ((const struct command *)at)->size;
    return (const void *)at;
}

const void *find_command(const struct image *image, uint32_t kind) {
    const struct command *command;
    for (unsigned index = 0; (command = nth_command(image, index)); index++)
        if (command->kind == kind) return command;
    return NULL;
}

static void read_file(struct image *image) {
    struct stat status;
    int file = open(image->path, O_RDONLY);
    if (file < 0 || fstat(file, &status)) fail("cannot open %s", image->path);
    image->file_size = status.st_size;
    image->file = mmap(NULL, image->file_size, PROT_READ, MAP_PRIVATE, file, 0);
    close(file);

    const struct header *header = (const void *)image->file;
    if (image->file == MAP_FAILED || header->magic != MH_MAGIC_64 || header->cpu_type != OWN_CPU_TYPE)
        fail("%s is not a Mach-O file for this CPU", image->path);
}

/* `__PAGEZERO` only keeps addresses free. */
static bool is_mapped(const struct segment *segment) {
    return segment->protection && segment->size;
}

void map_image(struct image *image, const char *path) {
    *image = (struct image){.path = strdup(path)};
    read_file(image);

    uint64_t start = UINT64_MAX, end = 0;
    const struct command *command;
    for (unsigned index = 0; (command = nth_command(image, index)); index++) {
        if (command->kind != LC_SEGMENT_64) continue;
        if (image->segment_count == LENGTH(image->segments)) fail("%s has too many segments", path);
        const struct segment *segment = (const void *)command;
        image->segments[image->segment_count++] = segment;
        if (!is_mapped(segment)) continue;
        if (segment->address < start) start = segment->address;
        if (segment->address + segment->size > end) end = segment->address + segment->size;
    }

    /* The kernel chooses the place, so a pointer that the linker did not list stays wrong. */
    image->size = end - start;
    image->base = mmap(NULL, image->size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (image->base == MAP_FAILED) fail("no memory for %s", path);
    image->slide = (uintptr_t)image->base - start;
    for (unsigned index = 0; index < image->segment_count; index++) {
        const struct segment *segment = image->segments[index];
        if (is_mapped(segment))
            memcpy((void *)(segment->address + image->slide), image->file + segment->file_offset, segment->file_size);
    }
}

void protect_image(const struct image *image) {
    for (unsigned index = 0; index < image->segment_count; index++) {
        const struct segment *segment = image->segments[index];
        if (!is_mapped(segment)) continue;
        char *start = (char *)(segment->address + image->slide);
        __builtin___clear_cache(start, start + segment->size);
        /* Mach and Linux number the three permissions alike. */
        int protection = segment->flags & SG_READ_ONLY ? PROT_READ : (int)segment->protection;
        if (mprotect(start, segment->size, protection)) fail("cannot protect %.16s", segment->name);
    }
}

void unmap_image(struct image *image) {
    /* The addresses stay taken, so that a dangling pointer always faults. */
    if (mprotect(image->base, image->size, PROT_NONE)) fail("cannot unmap %s", image->path);
    munmap((void *)image->file, image->file_size);
    free(image->path);
}

const struct section *nth_section(const struct image *image, unsigned index) {
    for (unsigned number = 0; number < image->segment_count; number++) {
        const struct segment *segment = image->segments[number];
        if (index < segment->section_count) return &segment->sections[index];
        index -= segment->section_count;
    }
    return NULL;
}

void *section_start(const struct image *image, const struct section *section) {
    return (void *)(section->address + image->slide);
}

/* dyld reads a trie instead, which the linker makes from the same symbols. */
void *find_export(const struct image *image, const char *name) {
    const struct symbols_command *table = find_command(image, LC_SYMTAB);
    if (!table) return NULL;
    const struct symbol *symbols = (const void *)(image->file + table->offset);
    const char *names = (const char *)image->file + table->names.offset;
    for (uint32_t index = 0; index < table->count; index++)
        if (symbols[index].type == (N_SECT | N_EXT) && !strcmp(names + symbols[index].name, name))
            return (void *)(symbols[index].address + image->slide);
    return NULL;
}

uint64_t *pointer_at(const struct image *image, unsigned number, uint64_t offset) {
    const struct segment *segment = number < image->segment_count ? image->segments[number] : NULL;
    if (!segment || !(segment->protection & PROT_WRITE) || offset > segment->size - sizeof(uint64_t))
        fail("%s has a fixup outside its writable segments", image->path);
    return (uint64_t *)(segment->address + image->slide + offset);
}
