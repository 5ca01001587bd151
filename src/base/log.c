#include "base/log.h"

#include "base/json_writer.h"

#include <ctype.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

enum { MESSAGE_BYTES = 1024, THREAD_NAME_BYTES = 16 };

const char *const log_level_names[] = {"info", "warning", "error", NULL};

static enum log_level lowest_level = LOG_LEVEL_INFO;
static bool uses_json;

void log_set_level(enum log_level level)
{
    lowest_level = level;
}

void log_use_json(void)
{
    uses_json = true;
}

static void write_json(const char *when, enum log_level level, const char *message)
{
    char room[8 * MESSAGE_BYTES]; /* More than any message needs, so the buffer never grows. */
    struct buffer quoted = {.data = room, .capacity = sizeof room};
    json_add_message(&quoted, message);
    char thread[THREAD_NAME_BYTES] = "main";
    if (gettid() != getpid())
        pthread_getname_np(pthread_self(), thread, sizeof thread);
    (void)fprintf(stderr, "{\"time\":\"%s\",\"level\":\"%s\",\"thread\":\"%s\",\"message\":%s}\n",
                  when, log_level_names[level], thread, buffer_text(&quoted));
}

/* Allocates nothing, because running out of memory is reported here too. */
void log_write(enum log_level level, const char *format, ...)
{
    if (level < lowest_level)
        return;

    char message[MESSAGE_BYTES];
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
    if (uses_json)
        write_json(when, level, message);
    else
        (void)fprintf(stderr, "%s %s: %s\n", when, log_level_names[level], message);
}
