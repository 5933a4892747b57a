/* The list of images, what runs when each comes and goes, and the functions of dyld's that a program calls. */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "loader.h"

#define APPLE_RTLD_NOLOAD 0x10

/* In the order of loading, so the program is first. */
static struct image *images[16];
static unsigned image_count;

static struct exit_handler {
    void (*function)(void *);
    void *argument;
    const struct image *owner;
} handlers[1024];
static unsigned handler_count;

static struct image *image_at(const void *header) {
    for (unsigned index = 0; index < image_count; index++)
        if (images[index]->base == header) return images[index];
    fail("%p is not the header of an image", header);
}

static int register_handler(void (*function)(void *), void *argument, const void *header) {
    if (handler_count == LENGTH(handlers)) fail("too many exit handlers");
    handlers[handler_count++] = (struct exit_handler){function, argument, image_at(header)};
    return 0;
}

/* Those of `owner`, or all if that is null, the latest first. */
static void run_handlers(const struct image *owner) {
    for (unsigned index = handler_count; index--;) {
        struct exit_handler handler = handlers[index];
        if (!handler.function || (owner && handler.owner != owner)) continue;
        handlers[index].function = NULL;
        handler.function(handler.argument);
        /* It may have registered another. */
        index = handler_count;
    }
}

void finish(int status) {
    run_handlers(NULL);
    _exit(status);
}

static void run_constructors(const struct image *image) {
    typedef void constructor(void);
    const struct section *section;
    for (unsigned index = 0; (section = nth_section(image, index)); index++) {
        if ((section->flags & SECTION_TYPE) == S_MOD_INIT_FUNC_POINTERS) {
            constructor **pointers = section_start(image, section);
            for (size_t number = 0; number < section->size / sizeof *pointers; number++) pointers[number]();
        } else if ((section->flags & SECTION_TYPE) == S_INIT_FUNC_OFFSETS) {
            const uint32_t *offsets = section_start(image, section);
            for (size_t number = 0; number < section->size / sizeof *offsets; number++)
                ((constructor *)(image->base + offsets[number]))();
        }
    }
}

struct image *load(const char *path) {
    struct image *image = malloc(sizeof *image);
    if (!image || image_count == LENGTH(images)) fail("too many images");
    map_image(image, path);
    image->references = 1;
    images[image_count++] = image;

    const struct opcodes_command *opcodes = find_command(image, LC_DYLD_INFO_ONLY);
    const struct chains_command *chains = find_command(image, LC_DYLD_CHAINED_FIXUPS);
    if (opcodes) apply_opcodes(image, opcodes);
    if (chains) apply_chains(image, chains);
    set_up_thread_locals(image);
    protect_image(image);
    run_constructors(image);
    return image;
}

/* `RTLD_NODELETE` has no effect, as in dyld when it comes with `RTLD_NOLOAD`. */
static void *open_library(const char *path, int flags) {
    for (unsigned index = 0; index < image_count; index++) {
        if (strcmp(images[index]->path, path)) continue;
        images[index]->references++;
        return images[index];
    }
    return flags & APPLE_RTLD_NOLOAD ? NULL : load(path);
}

static int close_library(struct image *image) {
    if (--image->references) return 0;
    run_handlers(image);
    unsigned kept = 0;
    for (unsigned index = 0; index < image_count; index++)
        if (images[index] != image) images[kept++] = images[index];
    image_count = kept;
    unmap_image(image);
    free(image);
    return 0;
}

static void *library_symbol(const struct image *image, const char *c_name) {
    char name[256];
    snprintf(name, sizeof name, "_%s", c_name);
    return find_export(image, name);
}

static uint32_t count_images(void) {
    return image_count;
}

static const void *image_header(uint32_t index) {
    return index < image_count ? images[index]->base : NULL;
}

static const char *image_name(uint32_t index) {
    return index < image_count ? images[index]->path : NULL;
}

static const void *program_header(void) {
    return images[0]->base;
}

static int program_path(char *buffer, uint32_t *size) {
    uint32_t needed = strlen(images[0]->path) + 1;
    if (*size < needed) {
        *size = needed;
        return -1;
    }
    strcpy(buffer, images[0]->path);
    return 0;
}

static void *section_data(const void *header, const char *segment_name, const char *name, unsigned long *size) {
    const struct image *image = image_at(header);
    const struct section *section;
    for (unsigned index = 0; (section = nth_section(image, index)); index++) {
        if (strncmp(section->segment_name, segment_name, 16) || strncmp(section->name, name, 16)) continue;
        *size = section->size;
        return section_start(image, section);
    }
    *size = 0;
    return NULL;
}

static const struct supplied dyld[] = {
    {"___cxa_atexit", register_handler},
    {"_exit", finish},
    {"_dlopen", open_library},
    {"_dlclose", close_library},
    {"_dlsym", library_symbol},
    {"__dyld_image_count", count_images},
    {"__dyld_get_image_header", image_header},
    {"__dyld_get_image_name", image_name},
    {"__NSGetMachExecuteHeader", program_header},
    {"__NSGetExecutablePath", program_path},
    {"_getsectiondata", section_data},
    {"__tlv_bootstrap", thread_local_address},
    {NULL, NULL},
};

static void *find_supplied(const struct supplied *table, const char *name) {
    while (table->name && strcmp(table->name, name)) table++;
    return table->address;
}

uint64_t resolve(const struct image *image, int library, const char *name) {
    void *address = NULL;
    if (library > 0) {
        /* Every library that a fixture links to stands for libSystem. */
        address = find_supplied(dyld, name);
        if (!address) address = find_supplied(libsystem, name);
        if (!address) address = trap_for(name);
    } else if (library == BIND_SPECIAL_DYLIB_SELF) {
        address = find_export(image, name);
    } else if (library == BIND_SPECIAL_DYLIB_WEAK_LOOKUP) {
        for (unsigned index = 0; !address && index < image_count; index++) address = find_export(images[index], name);
    }
    if (!address) fail("%s needs %s from library %d, and nothing defines it", image->path, name, library);
    return (uintptr_t)address;
}
