/* Usage: load-dll DLL STEP...
 * A step is "load", "run" or "unload". Any other word is printed, to mark a moment in the DLL's output. */
#include <stdio.h>
#include <string.h>
#include <windows.h>

typedef int (*Main)(int, char **);

int main(int count, char **arguments) {
    HMODULE library = NULL;
    for (int i = 2; i < count; i++) {
        const char *step = arguments[i];
        BOOL succeeded;
        if (strcmp(step, "load") == 0) {
            library = LoadLibraryA(arguments[1]);
            succeeded = library != NULL;
        } else if (strcmp(step, "run") == 0) {
            Main run = (Main)(void *)GetProcAddress(library, "main");
            succeeded = run != NULL && run(0, NULL) == 0;
        } else if (strcmp(step, "unload") == 0) {
            succeeded = FreeLibrary(library);
        } else {
            succeeded = puts(step) >= 0 && fflush(stdout) == 0;
        }
        if (!succeeded) {
            fprintf(stderr, "%s failed with error %lu\n", step, GetLastError());
            return 1;
        }
    }
    return 0;
}
