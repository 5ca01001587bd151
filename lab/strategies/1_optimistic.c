/* Reads the row, then updates it if its version is unchanged, as an ORM saves an entity. Whoever
 * loses the race is told so, though there is stock. */
#include "strategy.h"

#include <stddef.h>

static struct outcome sell(struct stores *stores, const char *buyer)
{
    static const char read[] = "SELECT version FROM stock WHERE item = 1 AND qty > 0";
    static const char save[] =
        UPDATE_AND_ORDER("qty = qty - 1, version = version + 1", "item = 1 AND version = $2", "$1");

    struct row version = sql_prepared(stores, read, NULL, NULL);
    if (!version.found)
        return outcome_of(version, ANSWER_SOLD_OUT);
    return outcome_of(sql_prepared(stores, save, buyer, version.value), ANSWER_CONFLICT);
}

const struct strategy optimistic = {.name = "optimistic", .sell = sell};
