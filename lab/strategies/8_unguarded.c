/* The bug: reads the stock, then writes back one less. Buyers who read the same number all get the
 * same unit. It is here to show that the check after each run catches overselling. */
#include "strategy.h"

#include <stddef.h>

static struct outcome sell(struct stores *stores, const char *buyer)
{
    static const char read[] = "SELECT qty FROM stock WHERE item = 1 AND qty > 0";
    static const char save[] = UPDATE_AND_ORDER("qty = $2::bigint - 1", "item = 1", "$1");

    struct row qty = sql_prepared(stores, read, NULL, NULL);
    if (!qty.found)
        return outcome_of(qty, ANSWER_SOLD_OUT);
    return outcome_of(sql_prepared(stores, save, buyer, qty.value), ANSWER_FAILED);
}

const struct strategy unguarded = {.name = "unguarded", .sell = sell};
