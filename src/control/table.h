/* table.h - one control table. A row is one piece of memory, since there is a row for every sale's
 * name that has not been deleted. A zeroed table is empty. */
#pragma once

#include "base/buffer.h"
#include "base/chunk_array.h"
#include "base/index.h"

#include <pthread.h>

struct stored_row {
    uint32_t key_bytes;
    uint32_t value_bytes;
    char bytes[];
};

enum { ROW_SIZES = 16 };

struct row_table {
    struct index index;
    struct chunk_array rows; /* Of pointers. When one is removed, the last takes its position. */
    pthread_mutex_t *lock;   /* Held for each swap, if other threads look rows up. Or NULL. */
    size_t bytes;            /* Of all its rows. */

    /* For a rewrite, which goes through the rows in order and must miss none. */
    uint32_t passed;
    struct buffer moved; /* Of uint32_t: each position below `passed` that a row has come to. */

    /* Small rows are cut from slabs. Among short-lived sales, each would keep a page in use. */
    struct chunk_array slabs; /* Of pointers. */
    size_t slab_left;
    void *spare[ROW_SIZES]; /* Lists of those that were freed, by size. */
};

/* NULL for an empty value. */
struct stored_row *row_new(struct row_table *table, struct slice key, struct slice value);
void row_free(struct row_table *table, struct stored_row *row); /* Accepts NULL. */

static inline struct slice row_key(const struct stored_row *row)
{
    return (struct slice){row->bytes, row->key_bytes};
}

static inline struct slice row_value(const struct stored_row *row)
{
    return (struct slice){row->bytes + row->key_bytes, row->value_bytes};
}

static inline const struct stored_row *rows_at(const struct row_table *table, uint32_t position)
{
    return *(struct stored_row **)chunk_array_at(&table->rows, position);
}

/* NULL if the key has none. */
const struct stored_row *rows_find(const struct row_table *table, struct slice key);

/* Takes over `row`, which may be NULL, and hands back the one that the key had. */
struct stored_row *rows_swap(struct row_table *table, struct slice key, struct stored_row *row);

void rows_free(struct row_table *table);
