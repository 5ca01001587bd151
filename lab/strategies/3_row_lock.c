/* Locks the row as it reads it, and keeps the lock over two more round trips and the commit. */
#include "strategy.h"

#include <stddef.h>

static struct outcome lock_and_order(struct stores *stores, const char *buyer)
{
    static const char lock[] = "SELECT qty FROM stock WHERE item = 1 AND qty > 0 FOR UPDATE";
    static const char save[] = UPDATE_AND_ORDER("qty = $2::bigint - 1", "item = 1", "$1");

    struct row qty = sql_prepared(stores, lock, NULL, NULL);
    if (!qty.found)
        return outcome_of(qty, ANSWER_SOLD_OUT);
    return outcome_of(sql_prepared(stores, save, buyer, qty.value), ANSWER_FAILED);
}

static struct outcome sell(struct stores *stores, const char *buyer)
{
    const struct outcome failure = {.answer = ANSWER_FAILED};
    if (sql_prepared(stores, "BEGIN", NULL, NULL).failed)
        return failure;
    struct outcome outcome = lock_and_order(stores, buyer);
    const char *end = outcome.answer == ANSWER_ORDERED ? "COMMIT" : "ROLLBACK";
    return sql_prepared(stores, end, NULL, NULL).failed ? failure : outcome;
}

const struct strategy row_lock = {.name = "row_lock", .sell = sell};
