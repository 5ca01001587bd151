#include "control/table.h"

#include "base/memory.h"

#include <stdlib.h>

enum { WORD_BYTES = sizeof(void *), SLAB_BYTES = 64 * 1024 };

static size_t words_for(size_t text_bytes)
{
    return (sizeof(struct stored_row) + text_bytes + WORD_BYTES - 1) / WORD_BYTES;
}

static void *take_room(struct row_table *table, size_t words)
{
    size_t bytes = words * WORD_BYTES;
    if (words >= ROW_SIZES)
        return memory_new(bytes);
    void *spare = table->spare[words];
    if (spare != NULL) {
        memcpy((void *)&table->spare[words], spare, WORD_BYTES);
        return spare;
    }
    if (table->slab_left < bytes) {
        table->slabs.item_bytes = sizeof(char *);
        *(char **)chunk_array_add(&table->slabs) = memory_new(SLAB_BYTES);
        table->slab_left = SLAB_BYTES;
    }
    table->slab_left -= bytes;
    return *(char **)chunk_array_at(&table->slabs, table->slabs.count - 1) + table->slab_left;
}

void row_free(struct row_table *table, struct stored_row *row)
{
    if (row == NULL)
        return;
    size_t words = words_for((size_t)row->key_bytes + row->value_bytes);
    if (words >= ROW_SIZES) {
        free(row);
        return;
    }
    memcpy(row, (void *)&table->spare[words], WORD_BYTES);
    table->spare[words] = row;
}

struct stored_row *row_new(struct row_table *table, struct slice key, struct slice value)
{
    if (value.size == 0)
        return NULL;
    struct stored_row *row = take_room(table, words_for(key.size + value.size));
    row->key_bytes = (uint32_t)slice_copy(key, row->bytes).size;
    row->value_bytes = (uint32_t)slice_copy(value, row->bytes + key.size).size;
    return row;
}

static uint32_t find(const struct row_table *table, struct slice key, uint32_t hash)
{
    struct index_search search = index_search(&table->index, hash);
    uint32_t position = index_next(&search);
    while (position != INDEX_NONE && !slice_equal(row_key(rows_at(table, position)), key))
        position = index_next(&search);
    return position;
}

const struct stored_row *rows_find(const struct row_table *table, struct slice key)
{
    uint32_t position = find(table, key, index_hash(key));
    return position == INDEX_NONE ? NULL : rows_at(table, position);
}

static size_t row_bytes(const struct stored_row *row)
{
    return row == NULL ? 0 : sizeof *row + row->key_bytes + row->value_bytes;
}

static void move_row(struct row_table *table, uint32_t hash, uint32_t from, uint32_t to)
{
    index_move(&table->index, hash, from, to);
    if (to < table->passed)
        buffer_add(&table->moved, (struct slice){(const char *)&to, sizeof to});
}

static struct stored_row *swap(struct row_table *table, struct slice key, struct stored_row *row)
{
    uint32_t hash = index_hash(key);
    uint32_t position = find(table, key, hash);
    table->bytes += row_bytes(row);
    if (position == INDEX_NONE) {
        table->rows.item_bytes = sizeof(struct stored_row *);
        if (row != NULL) {
            move_row(table, hash, INDEX_NONE, table->rows.count);
            *(struct stored_row **)chunk_array_add(&table->rows) = row;
        }
        return NULL;
    }
    struct stored_row **slot = chunk_array_at(&table->rows, position);
    struct stored_row *earlier = *slot;
    table->bytes -= row_bytes(earlier);
    *slot = row;
    if (row == NULL) {
        uint32_t last = table->rows.count - 1;
        index_move(&table->index, hash, position, INDEX_NONE);
        *slot = *(struct stored_row **)chunk_array_at(&table->rows, last);
        if (position != last)
            move_row(table, index_hash(row_key(*slot)), last, position);
        table->rows.count = last;
    }
    return earlier;
}

struct stored_row *rows_swap(struct row_table *table, struct slice key, struct stored_row *row)
{
    if (table->lock == NULL)
        return swap(table, key, row);
    pthread_mutex_lock(table->lock);
    struct stored_row *earlier = swap(table, key, row);
    pthread_mutex_unlock(table->lock);
    return earlier;
}

void rows_free(struct row_table *table)
{
    for (uint32_t i = 0; i < table->rows.count; i++)
        row_free(table, (void *)rows_at(table, i));
    for (uint32_t i = 0; i < table->slabs.count; i++)
        free(*(char **)chunk_array_at(&table->slabs, i));
    chunk_array_free(&table->slabs);
    chunk_array_free(&table->rows);
    index_free(&table->index);
    buffer_free(&table->moved);
    *table = (struct row_table){0};
}
