#include "sale/room/shuffle.h"

#include <sys/param.h>

int64_t shuffle_next_ms(const struct sale *sale)
{
    const struct definition *definition = sale_definition(sale);
    if (!shuffle_is_to_come(sale) || sale->state.closed)
        return TIME_NEVER;
    if (sale->state.opened)
        return definition->queue.shuffle_ms;
    int64_t next_ms = TIME_NEVER;
    for (size_t i = 0; i < definition->presale_count; i++) {
        const struct presale *presale = &definition->presales[i];
        if (presale->uses_queue && presale->opens_ms > sale->room->shuffle.drawn_ms)
            next_ms = MIN(next_ms, presale->opens_ms);
    }
    return next_ms;
}

static void draw(struct sale *sale, const struct rule_context *context)
{
    sale_record(sale, &(struct fact){.type = FACT_ROOM_DRAWN, .place = sale->room->places.count},
                context);
}

bool shuffle_edit_is_release(const struct sale *sale, const struct definition *next, int64_t now_ms)
{
    if (!sale->state.opened || next->opens_ms > now_ms || next->queue.shuffle_ms <= now_ms)
        return false;
    const struct definition *present = sale_definition(sale);
    bool adds_stock = next->capacity > present->capacity;
    for (size_t i = 0; i < next->item_count; i++) {
        int item = definition_find_item(present, next->items[i].id);
        adds_stock |= next->items[i].stock > (item < 0 ? 0 : present->items[item].stock);
    }
    return adds_stock || next->queue.shuffle_ms != present->queue.shuffle_ms;
}

void shuffle_seal(struct sale *sale, const struct rule_context *context)
{
    if (shuffle_is_to_come(sale))
        return;
    char seed[DRAW_SEED_BYTES];
    rng_fill(context->rng, seed, sizeof seed);
    sale_record(sale, &(struct fact){.type = FACT_ROOM_SEALED, .seed = {seed, sizeof seed}},
                context);
}

static void seal_for_opening(struct sale *sale, const struct rule_context *context)
{
    if (!sale->state.opened && sale_definition(sale)->queue.method == QUEUE_SHUFFLE)
        shuffle_seal(sale, context);
}

void shuffle_tend(struct sale *sale, const struct rule_context *context)
{
    seal_for_opening(sale, context);
    if (shuffle_next_ms(sale) > context->now_ms)
        return;
    draw(sale, context);
    seal_for_opening(sale, context);
}

void shuffle_at_opening(struct sale *sale, const struct rule_context *context)
{
    if (shuffle_is_to_come(sale))
        draw(sale, context);
}
