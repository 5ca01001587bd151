#include "base/buffer.h"

#include "base/check.h"
#include "base/memory.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

enum { FIRST_CAPACITY = 64, NUMBER_BYTES = 20 };

void buffer_free(struct buffer *buffer)
{
    free(buffer->data);
    *buffer = (struct buffer){0};
}

void buffer_grow(struct buffer *buffer, size_t more_bytes)
{
    size_t needed = buffer->size + more_bytes + 1;
    size_t doubled = buffer->capacity > 0 ? buffer->capacity * 2 : FIRST_CAPACITY;
    buffer->capacity = needed > doubled ? needed : doubled;
    buffer->data = memory_resize(buffer->data, buffer->capacity);
}

/* Not printf, which would cost an order more than deciding it does. */
void buffer_add_number(struct buffer *buffer, int64_t number)
{
    uint64_t rest = number < 0 ? 0 - (uint64_t)number : (uint64_t)number;
    size_t size = number < 0 ? 2 : 1;
    for (uint64_t higher = rest; higher >= 10; higher /= 10)
        size++;

    char *start = buffer_room(buffer, NUMBER_BYTES);
    char *digit = start + size;
    *start = '-';
    do {
        *--digit = (char)('0' + rest % 10);
        rest /= 10;
    } while (rest > 0);
    buffer->size += size;
}

void buffer_add_format(struct buffer *buffer, const char *format, ...)
{
    char *text = NULL;
    va_list arguments;
    va_start(arguments, format);
    int size = vasprintf(&text, format, arguments);
    va_end(arguments);
    CHECK(size >= 0);
    buffer_add(buffer, (struct slice){text, (size_t)size});
    free(text);
}

const char *buffer_text(struct buffer *buffer)
{
    *buffer_room(buffer, 1) = '\0';
    return buffer->data;
}

bool buffer_add_file(struct buffer *buffer, const char *path, size_t most_bytes, struct error *err)
{
    FILE *file = fopen(path, "rbe");
    if (file == NULL)
        return error_set(err, "%s: %s", path, strerror(errno));
    size_t size = fread(buffer_room(buffer, most_bytes + 1), 1, most_bytes + 1, file);
    buffer->size += size;
    bool is_read = !ferror(file) || error_set(err, "%s: %s", path, strerror(errno));
    fclose(file);
    return size <= most_bytes ? is_read
                              : error_set(err, "%s is longer than %zu bytes", path, most_bytes);
}
