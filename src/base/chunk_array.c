#include "base/chunk_array.h"

#include "base/check.h"
#include "base/memory.h"

#include <stdlib.h>

void *chunk_array_add(struct chunk_array *array)
{
    CHECK(array->count < INT32_MAX);
    uint32_t chunk = chunk_offset_of(array->count).chunk;
    if (chunk == array->chunk_count) {
        uint32_t bits = CHUNK_ARRAY_FIRST_BITS + chunk;
        size_t items = (size_t)1 << (bits < CHUNK_ARRAY_FULL_BITS ? bits : CHUNK_ARRAY_FULL_BITS);
        array->chunks = memory_resize(array->chunks, ++array->chunk_count * sizeof(char *));
        array->chunks[chunk] = memory_new(items * array->item_bytes);
    }
    return chunk_array_at(array, array->count++);
}

void chunk_array_free(struct chunk_array *array)
{
    for (uint32_t i = 0; i < array->chunk_count; i++)
        free(array->chunks[i]);
    free(array->chunks);
    *array = (struct chunk_array){.item_bytes = array->item_bytes};
}
