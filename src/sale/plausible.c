#include "sale/plausible.h"

/* Tallies follow their ids from one definition to the next. */
static bool has_distinct_ids(const struct definition *definition)
{
    for (size_t i = 1; i < definition->item_count; i++)
        if (definition_find_item(definition, definition->items[i].id) != (int)i)
            return false;
    for (size_t i = 1; i < definition->presale_count; i++)
        if (definition_find_presale(definition, definition->presales[i].id) != (int)i)
            return false;
    return true;
}

/* Each share that is left must still be worth something. */
static bool can_replace(const struct sale *sale, const struct definition *next)
{
    const struct definition *present = sale_definition(sale);
    if (book_count(&sale->book) == 0)
        return true;
    return next->packet.amount == present->packet.amount &&
           (!definition_is_packet(next) || next->items[0].stock == present->items[0].stock);
}

static bool can_define(const struct sale *sale, struct slice packed)
{
    const struct definition *next = definition_unpack(packed);
    bool is_plausible = next != NULL && has_distinct_ids(next) && can_replace(sale, next);
    definition_release(next);
    return is_plausible;
}

static bool has_distinct_items(struct slice lines)
{
    for (struct line line; line_next(&lines, &line);) {
        struct line later;
        for (struct slice rest = lines; line_next(&rest, &later);)
            if (slice_equal(line.item, later.item))
                return false;
    }
    return true;
}

static bool can_place_or_change(const struct sale *sale, const struct order *order)
{
    if ((order->status == ORDER_WON) != definition_is_packet(sale_definition(sale)) ||
        (order->payment_id.size > 0 && !order_has_payment(order)))
        return false;
    if (order->id.number >= book_count(&sale->book))
        return has_distinct_items(order->lines);
    struct order before;
    book_read(&sale->book, order->id.number, &before);
    return !order_has_payment(&before) ||
           (order_has_payment(order) && slice_equal(before.payment_id, order->payment_id));
}

bool fact_is_plausible(const struct sale *sale, const struct fact *fact)
{
    if (fact->type == FACT_DEFINED)
        return can_define(sale, fact->definition);
    if (fact->type == FACT_RESUMED) /* It must leave room for the pauses to come. */
        return sale->state.hold_clock_lag_ms + fact->paused_ms <= TIME_MAX_MS / 2;
    if (!fact_has_order(fact->type) || fact->type == FACT_PAYMENT_REFUSED)
        return true;
    return sale_definition(sale) != NULL && can_place_or_change(sale, &fact->order);
}
