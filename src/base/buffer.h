/* buffer.h - bytes that grow at the end. A zeroed buffer is empty and ready; its owner frees it.
 * Adding may move the bytes, which ends the life of any slice of them. */
#pragma once

#include "base/error.h"
#include "base/slice.h"

struct buffer {
    char *data;
    size_t size;
    size_t capacity;
};

void buffer_free(struct buffer *buffer);
void buffer_grow(struct buffer *buffer, size_t more_bytes);

/* Room for `bytes` at the end. The caller adds what it used to `size`. */
static inline char *buffer_room(struct buffer *buffer, size_t bytes)
{
    if (buffer->capacity - buffer->size <= bytes)
        buffer_grow(buffer, bytes);
    return buffer->data + buffer->size;
}

static inline void buffer_add(struct buffer *buffer, struct slice bytes)
{
    buffer->size += slice_copy(bytes, buffer_room(buffer, bytes.size)).size;
}

static inline void buffer_add_text(struct buffer *buffer, const char *text)
{
    buffer_add(buffer, slice_of(text));
}

static inline void buffer_add_byte(struct buffer *buffer, uint8_t byte)
{
    *buffer_room(buffer, 1) = (char)byte;
    buffer->size++;
}

static inline struct slice buffer_slice(const struct buffer *buffer)
{
    return (struct slice){buffer->data, buffer->size};
}

void buffer_add_number(struct buffer *buffer, int64_t number);
void buffer_add_format(struct buffer *buffer, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Blocks. A longer file is an error. */
bool buffer_add_file(struct buffer *buffer, const char *path, size_t most_bytes, struct error *err);

/* The bytes as a C string. The terminator is not counted in `size`. */
const char *buffer_text(struct buffer *buffer);
