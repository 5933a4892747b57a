/* Thread-locals for one thread, which can therefore use their initial values in place. */

#include "loader.h"

/* Code reaches a variable by calling `locate` with the address of this. */
struct descriptor {
    void (*locate)(void);
    /* The loader's own. Here it is the start of the image's variables. */
    void *key;
    uint64_t offset;
};

/* In assembly, because the caller expects nearly every register to survive. */
__asm__(".pushsection .text\n"
        ".globl thread_local_address\n"
        ".balign 4\n"
        "thread_local_address:\n"
#ifdef __x86_64__
        "movq 16(%rdi), %rax\n"
        "addq 8(%rdi), %rax\n"
#else
        "ldr x16, [x0, 8]\n"
        "ldr x0, [x0, 16]\n"
        "add x0, x0, x16\n"
#endif
        "ret\n"
        ".popsection");

static void *first_variable(const struct image *image) {
    const struct section *section;
    for (unsigned index = 0; (section = nth_section(image, index)); index++) {
        unsigned type = section->flags & SECTION_TYPE;
        if (type == S_THREAD_LOCAL_REGULAR || type == S_THREAD_LOCAL_ZEROFILL) return section_start(image, section);
    }
    return NULL;
}

void set_up_thread_locals(const struct image *image) {
    const struct section *section;
    for (unsigned index = 0; (section = nth_section(image, index)); index++) {
        if ((section->flags & SECTION_TYPE) != S_THREAD_LOCAL_VARIABLES) continue;
        struct descriptor *descriptors = section_start(image, section);
        for (size_t number = 0; number < section->size / sizeof *descriptors; number++)
            descriptors[number].key = first_variable(image);
    }
}
