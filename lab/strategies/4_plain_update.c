/* One conditional UPDATE, sent as text. PostgreSQL locks the row, and checks the condition again
 * after any wait for it. */
#include "strategy.h"

static struct outcome sell(struct stores *stores, const char *buyer)
{
    static const char take[] = UPDATE_AND_ORDER("qty = qty - 1", "item = 1 AND qty > 0", "%s");
    return outcome_of(sql_plain(stores, take, buyer), ANSWER_SOLD_OUT);
}

const struct strategy plain_update = {.name = "plain_update", .sell = sell};
