/* strategy.h - a way not to oversell. Each sells one unit to a buyer, and writes an order's row.
 * The tables are in schema.sql. */
#pragma once

#include "stores.h"

enum answer { ANSWER_FAILED, ANSWER_SOLD_OUT, ANSWER_CONFLICT, ANSWER_ORDERED };

struct outcome {
    enum answer answer;
    struct row order; /* Its value is the order's id. */
    int64_t retries;
};

struct strategy {
    const char *name;
    bool needs_redis;

    /* Turns a buyer away before the pool is troubled. On the event loop; NULL admits all. */
    bool (*admits)(int64_t cap);

    /* On a thread of the pool, which has `stores` to itself and may block. */
    struct outcome (*sell)(struct stores *stores, const char *buyer);
};

extern const struct strategy optimistic, optimistic_retry, row_lock, plain_update, prepared_update,
    redis_first, entry_cap, unguarded;

/* Changes the stock's row and, if that found it, writes the order: one statement, so one round trip
 * and one commit. Each argument is a piece of SQL. */
#define UPDATE_AND_ORDER(change, condition, buyer)                                    \
    "WITH taken AS (UPDATE stock SET " change " WHERE " condition " RETURNING item) " \
    "INSERT INTO orders (item, buyer) SELECT item, " buyer " FROM taken RETURNING id"

/* What a statement came to, where finding no row means `otherwise`. */
static inline struct outcome outcome_of(struct row row, enum answer otherwise)
{
    if (row.failed)
        return (struct outcome){.answer = ANSWER_FAILED};
    return (struct outcome){.answer = row.found ? ANSWER_ORDERED : otherwise, .order = row};
}
