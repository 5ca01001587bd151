/* shop.h - the lab's routes: an order is checked on the event loop and sold on a pool of threads.
 *
 *   POST /orders   One unit, for the buyer in the token. 201, or 409 sold_out or conflict.
 *   GET /retries   How many conflicts the strategy has kept to itself. */
#pragma once

#include "strategy.h"

#include "http/route.h"

enum { POOL_MAX = 1024 }; /* libuv's limit. */

struct shop_settings {
    const struct strategy *strategy;
    const char *postgres_url, *redis_socket, *buyer_secret;
    int64_t pool, cap;
};

/* Opens the pool's connections. Call it once, and serve the site on libuv's default loop. */
const struct http_site *shop_open(const struct shop_settings *settings);
