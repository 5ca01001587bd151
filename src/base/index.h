/* index.h - from a hash to the positions of whatever has that hash. The owner keeps the keys and
 * compares them. A zeroed index is ready.
 *
 * It grows by splitting one small page at a time (extendible hashing), so it never pauses as a
 * table that doubles does, and a lookup still costs one cache miss. */
#pragma once

#include "base/slice.h"

#define INDEX_NONE UINT32_MAX

struct index_page;

struct index {
    struct index_page **directory; /* 2^depth entries, chosen by a hash's top bits. */
    uint32_t depth;
};

/* Seeded afresh in each process, so that nobody can choose keys that collide. */
uint32_t index_hash(struct slice key);
uint64_t index_wide_hash(struct slice key); /* For an owner that keeps no keys to compare. */

struct index_search {
    const struct index_page *page;
    uint32_t hash;
    uint32_t slot;
};

struct index_search index_search(const struct index *index, uint32_t hash);

/* The next position with that hash, or INDEX_NONE. Changing the index ends a search. */
uint32_t index_next(struct index_search *search);

/* Starts to fetch what a search will read. */
void index_prefetch(const struct index *index, uint32_t hash);

/* Makes `hash` lead to `to` where it led to `from`. From INDEX_NONE adds; to INDEX_NONE removes.
 * Hold one position for each key: a page cannot split on a hash that is everywhere the same. */
void index_move(struct index *index, uint32_t hash, uint32_t from, uint32_t to);

void index_free(struct index *index);
