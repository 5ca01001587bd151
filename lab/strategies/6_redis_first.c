/* Takes the unit in Redis, then writes a pending order in SQL, where no row is fought over. A crash
 * between the two loses the unit. A real shop also needs a job that returns expired orders. */
#include "strategy.h"

#include <stddef.h>

static struct outcome sell(struct stores *stores, const char *buyer)
{
    static const char take[] = "if tonumber(redis.call('GET', KEYS[1])) < 1 then return -1 end "
                               "return redis.call('DECR', KEYS[1])";
    static const char write[] = "INSERT INTO orders (item, buyer, status, expires_at) "
                                "VALUES (1, $1, 'pending', now() + '10 minutes') RETURNING id";

    if (redis_number(stores, "EVAL %s 1 stock", take) < 0)
        return (struct outcome){.answer = ANSWER_SOLD_OUT};
    struct row order = sql_prepared(stores, write, buyer, NULL);
    if (order.failed)
        redis_number(stores, "INCR stock");
    return outcome_of(order, ANSWER_FAILED);
}

const struct strategy redis_first = {.name = "redis_first", .needs_redis = true, .sell = sell};
