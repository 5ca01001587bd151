#include "wire/mistakes.h"

#include "base/json_text.h"
#include "base/utf8.h"

#include <stdarg.h>
#include <stdio.h>

/* A message quotes what was sent, and is cut to length, so it can hold part of a character. */
static void mend_text(char *text)
{
    for (struct slice rest = slice_of(text); rest.size > 0;) {
        size_t size = utf8_character_bytes(rest);
        if (size == 0)
            text[rest.data - text] = '?';
        rest = slice_after(rest, size);
    }
}

bool mistakes_add(struct mistakes *mistakes, int line, const char *field, const char *format, ...)
{
    if (mistakes->count == MISTAKES_MAX)
        return false;
    struct mistake *mistake = &mistakes->list[mistakes->count++];
    mistake->line = line > 0 ? line : 0;
    snprintf(mistake->field, sizeof mistake->field, "%s", field);

    va_list arguments;
    va_start(arguments, format);
    vsnprintf(mistake->detail, sizeof mistake->detail, format, arguments);
    va_end(arguments);

    mend_text(mistake->field);
    mend_text(mistake->detail);
    return false;
}

void mistakes_sort(struct mistakes *mistakes)
{
    /* By insertion, which unlike qsort keeps the order of those on one line. */
    for (size_t i = 1; i < mistakes->count; i++) {
        struct mistake moved = mistakes->list[i];
        size_t at = i;
        for (; at > 0 && mistakes->list[at - 1].line > moved.line; at--)
            mistakes->list[at] = mistakes->list[at - 1];
        mistakes->list[at] = moved;
    }
}

void mistakes_write_summary(struct buffer *out, const struct mistakes *mistakes)
{
    if (mistakes->count == 0)
        return;
    const struct mistake *first = &mistakes->list[0];
    if (first->field[0] != '\0')
        buffer_add_format(out, "%s: ", first->field);
    buffer_add_text(out, first->detail);
}

void mistakes_write_json(struct buffer *out, const struct mistakes *mistakes)
{
    buffer_add_byte(out, '[');
    for (size_t i = 0; i < mistakes->count; i++) {
        const struct mistake *mistake = &mistakes->list[i];
        buffer_add_text(out, i > 0 ? ",{\"field\":" : "{\"field\":");
        json_add_string(out, slice_of(mistake->field));
        if (mistake->line > 0)
            buffer_add_format(out, ",\"line\":%d", mistake->line);
        buffer_add_text(out, ",\"detail\":");
        json_add_string(out, slice_of(mistake->detail));
        buffer_add_byte(out, '}');
    }
    buffer_add_byte(out, ']');
}
