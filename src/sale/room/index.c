#include "sale/room/index.h"

#include "base/check.h"
#include "base/memory.h"

#include <stdlib.h>

static void wanting_free(struct wanting *wanting)
{
    rank_set_free(&wanting->any);
    for (uint32_t i = 0; i < wanting->item_count; i++)
        rank_set_free(&wanting->by_item[i]);
    free(wanting->by_item);
    *wanting = (struct wanting){0};
}

static void forget_ranks(struct room_line *line)
{
    rank_set_free(&line->live);
    rank_set_free(&line->ready);
    wanting_free(&line->waiting);
    wanting_free(&line->short_of);
}

void room_index_forget_ranks(struct room_index *index)
{
    forget_ranks(&index->general);
    for (uint32_t i = 0; i < map_count(&index->presales); i++)
        forget_ranks(map_at(&index->presales, i)->value);
}

void room_index_free(struct room_index *index)
{
    room_index_forget_ranks(index);
    map_free(&index->items, free);
    map_free(&index->presales, free);
    map_free(&index->wants, free);
    definition_release(index->definition);
    free(index->defined_items);
}

static struct room_item *item_named(struct room_index *index, struct slice id)
{
    struct room_item *item = map_get(&index->items, id);
    if (item == NULL) {
        item = memory_new(sizeof *item);
        *item = (struct room_item){.number = map_count(&index->items)};
        map_put(&index->items, id, item);
    }
    return item;
}

static struct room_line *presale_named(struct room_index *index, struct slice id)
{
    struct room_line *line = map_get(&index->presales, id);
    if (line == NULL) {
        line = memory_zeroed(sizeof *line);
        map_put(&index->presales, id, line);
    }
    return line;
}

/* One allocation: the struct, its lines, its items, and then its bytes. */
static struct known_want *want_new(struct room_index *index, struct slice packed)
{
    struct want want;
    CHECK(want_unpack(packed, &want));
    size_t lines = 1 + want.presale_count;
    struct known_want *known = memory_new(sizeof *known + lines * sizeof(struct room_line *) +
                                          want.item_count * sizeof(uint32_t) + packed.size);
    known->item_count = (uint8_t)want.item_count;
    known->line_count = (uint8_t)lines;
    known->items = (uint32_t *)&known->lines[lines];
    known->packed = slice_copy(packed, (char *)&known->items[want.item_count]);
    known->lines[0] = &index->general;
    for (size_t i = 0; i < want.presale_count; i++)
        known->lines[1 + i] = presale_named(index, want.presales[i]);
    for (size_t i = 0; i < want.item_count; i++)
        known->items[i] = item_named(index, want.items[i])->number;
    return known;
}

const struct known_want *room_index_want(struct room_index *index, struct slice packed)
{
    struct known_want *known = map_get(&index->wants, packed);
    if (known == NULL) {
        known = want_new(index, packed);
        map_put(&index->wants, packed, known);
    }
    return known;
}

/* Its share of the definition keeps another from coming to have the same address. */
void room_index_follow(struct room_index *index, const struct definition *definition)
{
    if (index->definition == definition)
        return;
    definition_release(index->definition);
    index->definition = definition_share(definition);
    index->definitions++;
    index->defined_items =
        memory_resize(index->defined_items, definition->item_count * sizeof(struct room_item *));
    for (size_t i = 0; i < definition->item_count; i++)
        index->defined_items[i] = item_named(index, definition->items[i].id);
    for (size_t i = 0; i < definition->presale_count; i++)
        index->defined_presales[i] = presale_named(index, definition->presales[i].id);
}

const struct room_item *room_index_item(struct room_index *index,
                                        const struct definition *definition, size_t item)
{
    room_index_follow(index, definition);
    return index->defined_items[item];
}

const struct room_line *room_index_line(struct room_index *index,
                                        const struct definition *definition, int presale)
{
    room_index_follow(index, definition);
    return presale < 0 ? &index->general : index->defined_presales[presale];
}

const struct rank_set *wanting_item(const struct wanting *wanting, const struct room_item *item)
{
    static const struct rank_set nobody;
    return item->number < wanting->item_count ? &wanting->by_item[item->number] : &nobody;
}

static struct rank_set *set_for(struct wanting *wanting, uint32_t item)
{
    if (item >= wanting->item_count)
        wanting->by_item = memory_resize(wanting->by_item, (item + 1) * sizeof *wanting->by_item);
    while (item >= wanting->item_count)
        wanting->by_item[wanting->item_count++] = (struct rank_set){0};
    return &wanting->by_item[item];
}

void room_index_put_live(const struct known_want *want, uint32_t rank, bool is_in)
{
    for (size_t i = 0; i < want->line_count; i++)
        rank_set_put(&want->lines[i]->live, rank, is_in);
}

void room_index_put_ready(const struct known_want *want, uint32_t rank, bool is_in)
{
    for (size_t i = 0; i < want->line_count; i++) {
        struct room_line *line = want->lines[i];
        rank_set_put(&line->ready, rank, is_in);
        if (want->item_count == 0)
            rank_set_put(&line->waiting.any, rank, is_in);
        for (size_t item = 0; item < want->item_count; item++)
            rank_set_put(set_for(&line->waiting, want->items[item]), rank, is_in);
    }
}

void room_index_put_short(struct room_index *index, const struct promise *promise, uint32_t rank,
                          bool is_in)
{
    struct room_line *line =
        promise->presale.size > 0 ? presale_named(index, promise->presale) : &index->general;
    if (promise->is_short)
        rank_set_put(&line->short_of.any, rank, is_in);
    for (size_t i = 0; i < promise->lines.count; i++) {
        if ((promise->short_lines >> i & 1) == 0)
            continue;
        uint32_t item = item_named(index, promise->lines.wishes[i].item)->number;
        rank_set_put(set_for(&line->short_of, item), rank, is_in);
    }
}

static void add_demand(struct demand *demand, const struct promise *promise, int64_t units)
{
    *(promise->is_spare ? &demand->spare : &demand->promised) += units;
}

void room_index_put_promise(struct room_index *index, const struct promise *promise, bool is_in)
{
    int64_t sign = is_in ? 1 : -1;
    add_demand(&index->general.demand, promise, sign * promise->units);
    if (promise->presale.size > 0)
        add_demand(&presale_named(index, promise->presale)->demand, promise, sign * promise->units);
    if (promise->lines.count == 0)
        add_demand(&index->unnamed, promise, sign * promise->units);
    for (size_t i = 0; i < promise->lines.count; i++) {
        const struct wish *line = &promise->lines.wishes[i];
        add_demand(&item_named(index, line->item)->demand, promise, sign * line->quantity);
        index->promised_by_name += promise->is_spare ? 0 : sign * line->quantity;
    }
}
