/* map.h - from texts to pointers. It copies its keys, and leaves the values to its owner. A zeroed
 * map is ready. */
#pragma once

#include "base/chunk_array.h"
#include "base/index.h"

struct map {
    struct index index;
    struct chunk_array entries;
};

struct map_entry {
    struct slice key;
    void *value;
};

/* NULL if the key is absent. */
void *map_get(const struct map *map, struct slice key);

/* Returns the value that the key had, or NULL. Putting NULL removes the key. */
void *map_put(struct map *map, struct slice key, void *value);

static inline uint32_t map_count(const struct map *map)
{
    return map->entries.count;
}

/* Entries are in order of arrival, except that the last takes the place of one that is removed. */
static inline const struct map_entry *map_at(const struct map *map, uint32_t position)
{
    return chunk_array_at(&map->entries, position);
}

/* `free_value` may be NULL. */
void map_free(struct map *map, void (*free_value)(void *));
