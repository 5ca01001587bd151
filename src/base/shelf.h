/* shelf.h - an array that grows by chunks, so that nothing on it ever moves and growing never
 * pauses. Set `item_bytes` in a zeroed shelf before use. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* Chunks double from the first size to the full one, so a small shelf stays small. */
enum { SHELF_FIRST_BITS = 2, SHELF_FULL_BITS = 16 };

struct shelf {
    char **chunks;
    uint32_t chunk_count;
    uint32_t item_bytes;
    uint32_t count; /* Lower it to drop items from the end. */
};

struct shelf_place {
    uint32_t chunk;
    uint32_t offset;
};

static inline struct shelf_place shelf_place_of(uint32_t position)
{
    uint32_t shifted = position + (1U << SHELF_FIRST_BITS);
    uint32_t bits = 31 - (uint32_t)__builtin_clz(shifted);
    if (bits > SHELF_FULL_BITS)
        bits = SHELF_FULL_BITS;
    return (struct shelf_place){bits - SHELF_FIRST_BITS + (shifted >> bits) - 1,
                                shifted & ((1U << bits) - 1)};
}

/* `position` is below `count`. */
static inline void *shelf_at(const struct shelf *shelf, uint32_t position)
{
    struct shelf_place place = shelf_place_of(position);
    return shelf->chunks[place.chunk] + (size_t)place.offset * shelf->item_bytes;
}

/* Adds an item for the caller to fill in. */
void *shelf_add(struct shelf *shelf);

void shelf_free(struct shelf *shelf);
