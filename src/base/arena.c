#include "base/arena.h"

#include "base/memory.h"

#include <stdlib.h>

enum { FIRST_BLOCK_BYTES = 232, KEPT_BLOCK_BYTES = 1024, FULL_BLOCK_BYTES = 4 * 1024 * 1024 };

struct arena_block {
    struct arena_block *earlier;
    size_t size;
    char bytes[];
};

static void add_block(struct arena *arena, size_t least_bytes)
{
    size_t size = arena->block == NULL ? FIRST_BLOCK_BYTES : arena->block->size * 2;
    if (size > FULL_BLOCK_BYTES)
        size = FULL_BLOCK_BYTES;
    if (size < least_bytes)
        size = least_bytes;
    struct arena_block *block = memory_new(sizeof *block + size);
    block->earlier = arena->block;
    block->size = size;
    *arena = (struct arena){.block = block};
}

char *arena_take(struct arena *arena, size_t bytes)
{
    if (arena->block == NULL || arena->block->size - arena->used_bytes < bytes)
        add_block(arena, bytes);
    arena->used_bytes += bytes;
    return arena->block->bytes + arena->used_bytes - bytes;
}

void *arena_new(struct arena *arena, size_t bytes)
{
    size_t padding = -arena->used_bytes % sizeof(int64_t);
    if (arena->block != NULL && arena->block->size - arena->used_bytes >= padding + bytes)
        arena->used_bytes += padding;
    else
        add_block(arena, bytes);
    return arena_take(arena, bytes);
}

void arena_rewind(struct arena *arena, struct arena mark)
{
    for (struct arena_block *block = arena->block; block != mark.block;) {
        struct arena_block *earlier = block->earlier;
        free(block);
        block = earlier;
    }
    *arena = mark;
}

void arena_clear(struct arena *arena)
{
    struct arena_block *kept = arena->block;
    while (kept != NULL && kept->size > KEPT_BLOCK_BYTES)
        kept = kept->earlier;
    arena_rewind(arena, (struct arena){.block = kept});
}

void arena_free(struct arena *arena)
{
    arena_rewind(arena, (struct arena){0});
}
