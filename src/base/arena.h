/* arena.h - many small texts that are freed together and never move. A zeroed arena is ready. */
#pragma once

#include "base/slice.h"

struct arena_block;

/* A copy of this is a mark for arena_rewind. */
struct arena {
    struct arena_block *block;
    size_t used_bytes;
};

/* Not aligned. */
char *arena_take(struct arena *arena, size_t bytes);

static inline struct slice arena_copy(struct arena *arena, struct slice text)
{
    return text.size == 0 ? (struct slice){0} : slice_copy(text, arena_take(arena, text.size));
}

/* Aligned for any struct of pointers and numbers, and not zeroed. */
void *arena_new(struct arena *arena, size_t bytes);

static inline void *arena_keep(struct arena *arena, const void *value, size_t bytes)
{
    return memcpy(arena_new(arena, bytes), value, bytes);
}

/* Gives back all that was taken since `mark` was copied. */
void arena_rewind(struct arena *arena, struct arena mark);

/* Gives back everything, but keeps a little memory for the next use. */
void arena_clear(struct arena *arena);

void arena_free(struct arena *arena);
