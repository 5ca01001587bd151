/* The same statement, prepared once and sent with parameters, as an ORM's bulk update is. */
#include "strategy.h"

static struct outcome sell(struct stores *stores, const char *buyer)
{
    static const char take[] = UPDATE_AND_ORDER("qty = qty - 1", "item = $2 AND qty > 0", "$1");
    return outcome_of(sql_prepared(stores, take, buyer, "1"), ANSWER_SOLD_OUT);
}

const struct strategy prepared_update = {.name = "prepared_update", .sell = sell};
