/* The same, until it wins. That ends, since each conflict is a unit that someone else has bought.
 */
#include "strategy.h"

static struct outcome sell(struct stores *stores, const char *buyer)
{
    for (int64_t retries = 0;; retries++) {
        struct outcome outcome = optimistic.sell(stores, buyer);
        outcome.retries = retries;
        if (outcome.answer != ANSWER_CONFLICT)
            return outcome;
    }
}

const struct strategy optimistic_retry = {.name = "optimistic_retry", .sell = sell};
