#include "sale/basket.h"

int64_t basket_units(const struct basket *basket)
{
    int64_t units = 0;
    for (size_t i = 0; i < basket->count; i++)
        units += basket->wishes[i].quantity;
    return units;
}

static bool basket_has(const struct basket *basket, const struct line *line)
{
    for (size_t i = 0; i < basket->count; i++) {
        const struct wish *wish = &basket->wishes[i];
        /* A wish that names no item still matches once the sale has gained others. */
        if (wish->item.size == 0 || slice_equal(wish->item, line->item))
            return wish->quantity == line->quantity;
    }
    return false;
}

bool basket_matches(const struct basket *basket, const struct order *order)
{
    size_t count = 0;
    struct line line;
    for (struct slice lines = order->lines; line_next(&lines, &line); count++)
        if (!basket_has(basket, &line))
            return false;
    return count == basket->count;
}
