#include "base/map.h"

#include "base/memory.h"

#include <stdlib.h>

static uint32_t find(const struct map *map, struct slice key, uint32_t hash)
{
    struct index_search search = index_search(&map->index, hash);
    uint32_t position = index_next(&search);
    while (position != INDEX_NONE && !slice_equal(map_at(map, position)->key, key))
        position = index_next(&search);
    return position;
}

void *map_get(const struct map *map, struct slice key)
{
    uint32_t position = find(map, key, index_hash(key));
    return position == INDEX_NONE ? NULL : map_at(map, position)->value;
}

static void add(struct map *map, struct slice key, uint32_t hash, void *value)
{
    map->entries.item_bytes = sizeof(struct map_entry);
    index_move(&map->index, hash, INDEX_NONE, map_count(map));
    struct map_entry *entry = chunk_array_add(&map->entries);
    *entry = (struct map_entry){slice_copy(key, memory_new(key.size)), value};
}

static void remove_at(struct map *map, uint32_t position, uint32_t hash)
{
    struct map_entry *entry = chunk_array_at(&map->entries, position);
    free((void *)entry->key.data);
    index_move(&map->index, hash, position, INDEX_NONE);

    uint32_t last = map_count(map) - 1;
    if (position != last) {
        *entry = *map_at(map, last);
        index_move(&map->index, index_hash(entry->key), last, position);
    }
    map->entries.count = last;
}

void *map_put(struct map *map, struct slice key, void *value)
{
    uint32_t hash = index_hash(key);
    uint32_t position = find(map, key, hash);
    if (position == INDEX_NONE) {
        if (value != NULL)
            add(map, key, hash, value);
        return NULL;
    }
    struct map_entry *entry = chunk_array_at(&map->entries, position);
    void *earlier = entry->value;
    entry->value = value;
    if (value == NULL)
        remove_at(map, position, hash);
    return earlier;
}

void map_free(struct map *map, void (*free_value)(void *))
{
    for (uint32_t i = 0; i < map_count(map); i++) {
        free((void *)map_at(map, i)->key.data);
        if (free_value != NULL)
            free_value(map_at(map, i)->value);
    }
    chunk_array_free(&map->entries);
    index_free(&map->index);
}
