/* As much of Apple's C library as it takes to allocate and print on one thread.
 *
 * Linux's own function serves only where both systems agree on its types and constants. None may be variadic,
 * because Apple passes those arguments differently on Arm. */

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/uio.h>
#include <unistd.h>

#include "loader.h"

static int succeed(void) {
    return 0;
}

static int *error_number(void) {
    return &errno;
}

static int thread_id(void *thread, uint64_t *id) {
    (void)thread;
    *id = 1;
    return 0;
}

/* Without a buffer, so that it keeps its place among calls of `write`. */
static int put_letter(int letter) {
    return write(STDOUT_FILENO, &(char){letter}, 1) == 1 ? letter : -1;
}

static void fill_with_pattern(char *bytes, const char *pattern, size_t size) {
    for (size_t done = 0; done < size; done += 16) memcpy(bytes + done, pattern, size - done < 16 ? size - done : 16);
}

const struct supplied libsystem[] = {
    {"_malloc", malloc},
    {"_calloc", calloc},
    {"_realloc", realloc},
    {"_posix_memalign", posix_memalign},
    {"_free", free},

    {"_memcmp", memcmp},
    {"_memcpy", memcpy},
    {"_memmove", memmove},
    {"_memset", memset},
    {"_memset_pattern16", fill_with_pattern},
    {"_bzero", bzero},
    {"___bzero", bzero},
    {"_strlen", strlen},

    {"_write", write},
    {"_writev", writev},
    {"_putchar", put_letter},
    {"_getenv", getenv},
    {"_CCRandomGenerateBytes", getentropy},
    {"_abort", abort},
    {"___error", error_number},

    /* One thread never waits, and it ends only with the process. */
    {"_pthread_threadid_np", thread_id},
    {"_pthread_mutexattr_init", succeed},
    {"_pthread_mutexattr_settype", succeed},
    {"_pthread_mutexattr_destroy", succeed},
    {"_pthread_mutex_init", succeed},
    {"_pthread_mutex_lock", succeed},
    {"_pthread_mutex_trylock", succeed},
    {"_pthread_mutex_unlock", succeed},
    {"_pthread_mutex_destroy", succeed},
    {"__tlv_atexit", succeed},
    {NULL, NULL},
};
