/* chunk_array.h - an array that grows by chunks, so that nothing on it ever moves and growing never
 * pauses. Set `item_bytes` in a zeroed chunk array before use. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* Chunks double from the first size to the full one, so a small chunk array stays small. */
enum { CHUNK_ARRAY_FIRST_BITS = 2, CHUNK_ARRAY_FULL_BITS = 16 };

struct chunk_array {
    char **chunks;
    uint32_t chunk_count;
    uint32_t item_bytes;
    uint32_t count; /* Lower it to drop items from the end. */
};

struct chunk_offset {
    uint32_t chunk;
    uint32_t offset;
};

static inline struct chunk_offset chunk_offset_of(uint32_t position)
{
    uint32_t shifted = position + (1U << CHUNK_ARRAY_FIRST_BITS);
    uint32_t bits = 31 - (uint32_t)__builtin_clz(shifted);
    if (bits > CHUNK_ARRAY_FULL_BITS)
        bits = CHUNK_ARRAY_FULL_BITS;
    return (struct chunk_offset){bits - CHUNK_ARRAY_FIRST_BITS + (shifted >> bits) - 1,
                                 shifted & ((1U << bits) - 1)};
}

/* `position` is below `count`. */
static inline void *chunk_array_at(const struct chunk_array *array, uint32_t position)
{
    struct chunk_offset place = chunk_offset_of(position);
    return array->chunks[place.chunk] + (size_t)place.offset * array->item_bytes;
}

/* Adds an item for the caller to fill in. */
void *chunk_array_add(struct chunk_array *array);

void chunk_array_free(struct chunk_array *array);
