/* Each server lets in only its first `cap` buyers, and a counter in Redis picks the winners among
 * those. Losers cost nothing, but the sale undersells if the caps that are reached add up to less
 * than the stock, or if an order cannot be written. */
#include "strategy.h"

#include <stddef.h>

static bool admits(int64_t cap)
{
    static int64_t entered;
    return ++entered <= cap;
}

static struct outcome sell(struct stores *stores, const char *buyer)
{
    static const char write[] = "INSERT INTO orders (item, buyer) VALUES (1, $1) RETURNING id";

    if (redis_number(stores, "DECR stock") < 0)
        return (struct outcome){.answer = ANSWER_SOLD_OUT};
    return outcome_of(sql_prepared(stores, write, buyer, NULL), ANSWER_FAILED);
}

const struct strategy entry_cap = {
    .name = "entry_cap", .needs_redis = true, .admits = admits, .sell = sell};
