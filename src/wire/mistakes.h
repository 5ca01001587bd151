/* mistakes.h - what is wrong with something that a person or a program sent. */
#pragma once

#include "base/buffer.h"

enum { MISTAKES_MAX = 20 };

/* Both texts are valid UTF-8. */
struct mistake {
    int line;        /* From 1, or 0 if it has none. */
    char field[128]; /* Such as items[0].price; empty if it is the whole. */
    char detail[256];
};

/* Set `count` and `malformed` to zero before use. */
struct mistakes {
    size_t count;
    bool malformed; /* It could not be parsed at all: a 400, where other mistakes are a 422. */
    struct mistake list[MISTAKES_MAX];
};

/* Always false, so that `return mistakes_add(...)` reports a failure. Keeps the first MISTAKES_MAX.
 */
bool mistakes_add(struct mistakes *mistakes, int line, const char *field, const char *format, ...)
    __attribute__((format(printf, 4, 5)));

/* Puts them in the order of their lines. */
void mistakes_sort(struct mistakes *mistakes);

/* Adds the first mistake as a sentence that starts with its field. */
void mistakes_write_summary(struct buffer *out, const struct mistakes *mistakes);

/* Adds a JSON array of {"field", "line", "detail"}; `line` only where there is one. */
void mistakes_write_json(struct buffer *out, const struct mistakes *mistakes);
