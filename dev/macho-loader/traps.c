/* The standard library imports far more than a test calls. Each such import gets an address that faults. */

#include <signal.h>
#include <string.h>
#include <sys/mman.h>

#include "loader.h"

/* Arm would report a jump to an unaligned address as another fault. */
enum { SPACING = 16 };

static const char *names[4096];
static size_t count;
static char *traps;

static void on_fault(int number, siginfo_t *fault, void *context) {
    (void)context;
    size_t index = ((uintptr_t)fault->si_addr - (uintptr_t)traps) / SPACING;
    if (index < count) fail("the program used %s, which libsystem.c does not supply", names[index]);
    /* The fault is the program's own, and happens again on return. */
    signal(number, SIG_DFL);
}

void *trap_for(const char *name) {
    if (!traps) {
        traps = mmap(NULL, LENGTH(names) * SPACING, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        if (traps == MAP_FAILED) fail("no memory for traps");
        sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO}, NULL);
    }
    if (count == LENGTH(names)) fail("too many imports");
    names[count] = strdup(name);
    return traps + SPACING * count++;
}
