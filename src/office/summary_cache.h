/* summary_cache.h - how some of the sales that are out of memory stand, so that lists and pages
 * need not ask the journal each time. Its owner removes a sale as soon as it may have changed. */
#pragma once

#include "base/map.h"
#include "office/board.h"

#include <sys/queue.h>

enum { CACHED_SUMMARIES_MAX = 1024 };

struct cached_summary {
    TAILQ_ENTRY(cached_summary) in_cache;
    struct slice name;
    struct sale_state state;
    bool is_posted; /* Its definition is whole, and its state is on the board. */
};

struct summary_cache {
    struct board *board;
    struct map by_number;
    TAILQ_HEAD(, cached_summary) by_age;
    size_t bytes;
};

void summary_cache_open(struct summary_cache *cache, struct board *board);
void summary_cache_close(struct summary_cache *cache);

/* NULL if it is not there. */
const struct cached_summary *summary_cache_find(const struct summary_cache *cache, uint32_t number);

/* Keeps a copy, in place of any that the sale had, and lets the oldest go to make room. */
void summary_cache_add(struct summary_cache *cache, struct slice name,
                       const struct sale_state *state, bool is_posted);

/* Takes its posted state down too, unless it `keeps_state`. */
void summary_cache_remove(struct summary_cache *cache, uint32_t number, bool keeps_state);
