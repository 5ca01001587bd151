#include "cli/arguments.h"

#include "base/memory.h"
#include "base/url.h"

#include <string.h>

char **arguments_conceal(int argc, char **argv)
{
    static char **volatile copy; /* Kept, so that it is not taken for a leak. */
    copy = memory_zeroed(((size_t)argc + 1) * sizeof *copy);
    for (int i = 0; i < argc; i++) {
        size_t bytes = strlen(argv[i]) + 1;
        copy[i] = memcpy(memory_new(bytes), argv[i], bytes);
        url_blank(argv[i]);
    }
    return copy;
}
