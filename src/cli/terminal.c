#include "cli/terminal.h"

#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>

/* How many bytes the control character at the start takes, or 0 if there is none. */
static size_t control_size_bytes(struct slice text)
{
    const unsigned char *bytes = (const unsigned char *)text.data;
    if (bytes[0] < ' ' || bytes[0] == 0x7f)
        return 1;
    /* U+0080 to U+009F, where some terminals have a second form of each escape sequence. */
    return text.size > 1 && bytes[0] == 0xc2 && bytes[1] < 0xa0 ? 2 : 0;
}

void terminal_print(FILE *stream, struct slice text)
{
    while (text.size > 0) {
        size_t control = control_size_bytes(text);
        fputc(control > 0 ? ' ' : text.data[0], stream);
        text = slice_after(text, control > 0 ? control : 1);
    }
}

void terminal_print_json(const json_t *json)
{
    json_dumpf(json, stdout, JSON_INDENT(2));
    putchar('\n');
}

int terminal_fail(const char *format, ...)
{
    char message[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);

    fputs("onsale: ", stderr);
    terminal_print(stderr, slice_of(message));
    fputc('\n', stderr);
    return EXIT_FAILURE;
}

int terminal_finish(int status)
{
    if (fflush(stdout) != 0)
        return terminal_fail("cannot write the output: %s", strerror(errno));
    return ferror(stdout) ? terminal_fail("cannot write the output") : status;
}
