#include "base/index.h"

#include "base/check.h"
#include "base/memory.h"

#include <stdlib.h>
#include <sys/random.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

enum { FIRST_PAGE_SLOTS = 8, FULL_PAGE_SLOTS = 4096, DEPTH_MAX = 20 };

struct slot {
    uint32_t hash;
    uint32_t position_plus_one; /* So that zeroed memory is empty. */
};

struct index_page {
    uint32_t depth; /* How many top bits all its hashes share. */
    uint32_t count;
    uint32_t mask;
    struct slot slots[];
};

static uint64_t hash_seed;

__attribute__((constructor)) static void draw_hash_seed(void)
{
    CHECK(getentropy(&hash_seed, sizeof hash_seed) == 0);
}

uint64_t index_wide_hash(struct slice key)
{
    return XXH3_64bits_withSeed(key.data, key.size, hash_seed);
}

uint32_t index_hash(struct slice key)
{
    return (uint32_t)index_wide_hash(key);
}

static size_t top_bits(uint32_t hash, uint32_t depth)
{
    return (uint64_t)hash >> (32 - depth);
}

struct index_search index_search(const struct index *index, uint32_t hash)
{
    if (index->directory == NULL)
        return (struct index_search){0};
    const struct index_page *page = index->directory[top_bits(hash, index->depth)];
    return (struct index_search){page, hash, hash};
}

void index_prefetch(const struct index *index, uint32_t hash)
{
    if (index->depth == 0)
        return;
    const struct index_page *page = index->directory[top_bits(hash, index->depth)];
    __builtin_prefetch(page);
    __builtin_prefetch(&page->slots[hash % FULL_PAGE_SLOTS]);
}

uint32_t index_next(struct index_search *search)
{
    const struct index_page *page = search->page;
    if (page == NULL)
        return INDEX_NONE;
    for (;;) {
        struct slot slot = page->slots[search->slot++ & page->mask];
        if (slot.position_plus_one == 0 || slot.hash == search->hash)
            return slot.position_plus_one - 1;
    }
}

static struct index_page *page_new(uint32_t depth, uint32_t slots)
{
    struct index_page *page = memory_zeroed(sizeof *page + slots * sizeof(struct slot));
    page->depth = depth;
    page->mask = slots - 1;
    return page;
}

static void page_add(struct index_page *page, struct slot slot)
{
    uint32_t at = slot.hash;
    while (page->slots[at & page->mask].position_plus_one != 0)
        at++;
    page->slots[at & page->mask] = slot;
    page->count++;
}

/* Moves later slots back into the gap, so that no search stops short of them. */
static void page_remove(struct index_page *page, uint32_t gap)
{
    uint32_t mask = page->mask;
    for (uint32_t at = gap + 1; page->slots[at & mask].position_plus_one != 0; at++) {
        struct slot slot = page->slots[at & mask];
        if (((at - slot.hash) & mask) >= at - gap) {
            page->slots[gap & mask] = slot;
            gap = at;
        }
    }
    page->slots[gap & mask] = (struct slot){0};
    page->count--;
}

static void double_directory(struct index *index)
{
    CHECK(index->depth < DEPTH_MAX);
    size_t size = (size_t)1 << ++index->depth;
    index->directory = memory_resize(index->directory, size * sizeof(struct index_page *));
    for (size_t i = size - 1; i > 0; i--)
        index->directory[i] = index->directory[i / 2];
}

/* The first page doubles until it is full size. From then on, pages split in two. */
static void make_room(struct index *index, uint32_t hash)
{
    struct index_page *old = index->directory[top_bits(hash, index->depth)];
    if (old->mask + 1 < FULL_PAGE_SLOTS) {
        index->directory[0] = page_new(0, (old->mask + 1) * 2);
    } else {
        if (old->depth == index->depth)
            double_directory(index);
        size_t half = (size_t)1 << (index->depth - old->depth - 1);
        size_t first = top_bits(hash, old->depth) * half * 2;
        struct index_page *low = page_new(old->depth + 1, FULL_PAGE_SLOTS);
        struct index_page *high = page_new(old->depth + 1, FULL_PAGE_SLOTS);
        for (size_t i = 0; i < half * 2; i++)
            index->directory[first + i] = i < half ? low : high;
    }
    for (uint32_t i = 0; i <= old->mask; i++)
        if (old->slots[i].position_plus_one != 0)
            page_add(index->directory[top_bits(old->slots[i].hash, index->depth)], old->slots[i]);
    free(old);
}

static void add(struct index *index, uint32_t hash, uint32_t position)
{
    if (index->directory == NULL) {
        index->directory = memory_new(sizeof(struct index_page *));
        index->directory[0] = page_new(0, FIRST_PAGE_SLOTS);
    }
    struct index_page *page = index->directory[top_bits(hash, index->depth)];
    page_add(page, (struct slot){hash, position + 1});
    if (page->count > page->mask / 4 * 3)
        make_room(index, hash);
}

void index_move(struct index *index, uint32_t hash, uint32_t from, uint32_t to)
{
    if (from == INDEX_NONE) {
        add(index, hash, to);
        return;
    }
    struct index_search search = index_search(index, hash);
    for (uint32_t position; (position = index_next(&search)) != from;)
        CHECK(position != INDEX_NONE);

    struct index_page *page = index->directory[top_bits(hash, index->depth)];
    uint32_t found = search.slot - 1;
    if (to == INDEX_NONE)
        page_remove(page, found);
    else
        page->slots[found & page->mask].position_plus_one = to + 1;
}

void index_free(struct index *index)
{
    for (size_t i = 0; index->directory != NULL && i < (size_t)1 << index->depth;) {
        struct index_page *page = index->directory[i];
        i += (size_t)1 << (index->depth - page->depth);
        free(page);
    }
    free(index->directory);
    *index = (struct index){0};
}
