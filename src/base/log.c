#include "base/log.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <time.h>

static enum log_level lowest_level = LOG_LEVEL_INFO;

void log_set_level(enum log_level level)
{
    lowest_level = level;
}

/* Allocates nothing, because running out of memory is reported here too. */
void log_write(enum log_level level, const char *format, ...)
{
    static const char *const level_names[] = {"info", "warning", "error"};
    if (level < lowest_level)
        return;

    char message[1024];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    for (char *letter = message; *letter != '\0'; letter++)
        if (iscntrl((unsigned char)*letter))
            *letter = '?';

    char when[32];
    struct tm parts;
    time_t now = time(NULL);
    (void)strftime(when, sizeof when, "%Y-%m-%dT%H:%M:%SZ", gmtime_r(&now, &parts));
    (void)fprintf(stderr, "%s %s: %s\n", when, level_names[level], message);
}
