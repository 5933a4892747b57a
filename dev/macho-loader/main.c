/* Runs a Mach-O program on Linux. See README.md. */

#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

#include "loader.h"

void fail(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fputs("macho-loader: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    _exit(125);
}

int main(int count, char **arguments) {
    if (count < 2) fail("usage: macho-loader PROGRAM [ARGUMENT...]");
    struct image *program = load(arguments[1]);
    const struct main_command *command = find_command(program, LC_MAIN);
    if (!command) fail("%s has no entry point", program->path);
    int (*entry)(int, char **) = (void *)(program->base + command->entry_offset);
    finish(entry(count - 1, arguments + 1));
}
