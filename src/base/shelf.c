#include "base/shelf.h"

#include "base/check.h"
#include "base/memory.h"

#include <stdlib.h>

void *shelf_add(struct shelf *shelf)
{
    CHECK(shelf->count < INT32_MAX);
    uint32_t chunk = shelf_place_of(shelf->count).chunk;
    if (chunk == shelf->chunk_count) {
        uint32_t bits = SHELF_FIRST_BITS + chunk;
        size_t items = (size_t)1 << (bits < SHELF_FULL_BITS ? bits : SHELF_FULL_BITS);
        shelf->chunks = memory_resize(shelf->chunks, ++shelf->chunk_count * sizeof(char *));
        shelf->chunks[chunk] = memory_new(items * shelf->item_bytes);
    }
    return shelf_at(shelf, shelf->count++);
}

void shelf_free(struct shelf *shelf)
{
    for (uint32_t i = 0; i < shelf->chunk_count; i++)
        free(shelf->chunks[i]);
    free(shelf->chunks);
    *shelf = (struct shelf){.item_bytes = shelf->item_bytes};
}
