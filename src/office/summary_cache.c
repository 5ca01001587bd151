#include "office/summary_cache.h"

#include "base/memory.h"
#include "office/archive.h"

#include <stdlib.h>

static struct slice key_of(const uint32_t *number)
{
    return (struct slice){(const char *)number, sizeof *number};
}

static void free_summary(void *summary)
{
    stock_free(&((struct cached_summary *)summary)->state.stock);
    free(summary);
}

void summary_cache_open(struct summary_cache *cache, struct board *board)
{
    *cache = (struct summary_cache){.board = board};
    TAILQ_INIT(&cache->by_age);
}

void summary_cache_close(struct summary_cache *cache)
{
    map_free(&cache->by_number, free_summary);
}

const struct cached_summary *summary_cache_find(const struct summary_cache *cache, uint32_t number)
{
    return map_get(&cache->by_number, key_of(&number));
}

void summary_cache_remove(struct summary_cache *cache, uint32_t number, bool keeps_state)
{
    struct cached_summary *summary = map_put(&cache->by_number, key_of(&number), NULL);
    if (summary == NULL)
        return;
    if (summary->is_posted && !keeps_state)
        board_take_down(cache->board, summary->name, number);
    TAILQ_REMOVE(&cache->by_age, summary, in_cache);
    cache->bytes -= summary->state.stock.definition->packed.size;
    free_summary(summary);
}

static void make_room(struct summary_cache *cache)
{
    while (map_count(&cache->by_number) >= CACHED_SUMMARIES_MAX ||
           cache->bytes > archive_limits.cached_bytes)
        summary_cache_remove(cache, TAILQ_FIRST(&cache->by_age)->state.sale_number, false);
}

void summary_cache_add(struct summary_cache *cache, struct slice name,
                       const struct sale_state *state, bool is_posted)
{
    summary_cache_remove(cache, state->sale_number, is_posted);
    make_room(cache);
    struct cached_summary *summary = memory_new(sizeof *summary + name.size);
    *summary = (struct cached_summary){
        .name = slice_copy(name, (char *)(summary + 1)), .state = *state, .is_posted = is_posted};
    summary->state.stock = stock_recount(&state->stock, state->stock.definition);
    map_put(&cache->by_number, key_of(&state->sale_number), summary);
    TAILQ_INSERT_TAIL(&cache->by_age, summary, in_cache);
    cache->bytes += state->stock.definition->packed.size;
}
