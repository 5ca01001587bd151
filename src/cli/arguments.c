#include "cli/arguments.h"

#include "base/memory.h"

#include <string.h>

/* All after the scheme goes, since a password can be in several parts of it. */
static void blank_url(char *argument)
{
    char *rest = strstr(argument, "://");
    if (rest == NULL || (strchr(rest, '@') == NULL && strstr(rest, "password=") == NULL))
        return;
    rest += strlen("://");
    memset(rest, '*', strlen(rest));
}

char **arguments_conceal(int argc, char **argv)
{
    static char **volatile copy; /* Kept, so that it is not taken for a leak. */
    copy = memory_zeroed(((size_t)argc + 1) * sizeof *copy);
    for (int i = 0; i < argc; i++) {
        size_t bytes = strlen(argv[i]) + 1;
        copy[i] = memcpy(memory_new(bytes), argv[i], bytes);
        blank_url(argv[i]);
    }
    return copy;
}
