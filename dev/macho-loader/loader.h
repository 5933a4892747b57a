/* What the loader's files share. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "format.h"

#define LENGTH(array) (sizeof(array) / sizeof *(array))

/* A loaded program or library. */
struct image {
    char *path;
    const uint8_t *file;
    size_t file_size;
    /* Its memory, which starts with its header. */
    uint8_t *base;
    size_t size;
    /* What turns an address in the file into one in memory. */
    uintptr_t slide;
    const struct segment *segments[16];
    unsigned segment_count;
    unsigned references;
};

/* main.c */

/* Exits with status 125, which no fixture uses. */
_Noreturn void fail(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* image.c */

void map_image(struct image *image, const char *path);
void protect_image(const struct image *image);
void unmap_image(struct image *image);
/* These three return null if there is none. */
const void *find_command(const struct image *image, uint32_t kind);
const struct section *nth_section(const struct image *image, unsigned index);
void *find_export(const struct image *image, const char *name);
void *section_start(const struct image *image, const struct section *section);
/* The pointer at `offset` in a segment. Like dyld, it refuses one that is not in writable memory. */
uint64_t *pointer_at(const struct image *image, unsigned segment, uint64_t offset);

/* opcodes.c and chains.c: the two encodings of an image's pointers. */

void apply_opcodes(const struct image *image, const struct opcodes_command *command);
void apply_chains(const struct image *image, const struct chains_command *command);

/* thread_locals.c */

void set_up_thread_locals(const struct image *image);
void thread_local_address(void);

/* dyld.c */

/* Maps it, fixes it up and runs its constructors. */
struct image *load(const char *path);
/* The address of an import of `image`. */
uint64_t resolve(const struct image *image, int library, const char *name);
/* Runs the exit handlers, and exits. */
_Noreturn void finish(int status);

/* A function that the loader supplies. A table of them ends with a null name. */
struct supplied {
    const char *name;
    void *address;
};

/* libsystem.c */

extern const struct supplied libsystem[];

/* traps.c */

/* An address whose use ends the run with a message that names the import. */
void *trap_for(const char *name);
