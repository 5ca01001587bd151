/* redis_link.h - from a redis:// URL to a connection. No error repeats any of the URL's secrets. */
#pragma once

#include "base/error.h"
#include "base/slice.h"

enum { REDIS_PART_BYTES = 512 };

struct redis_address {
    char host[REDIS_PART_BYTES];
    char user[REDIS_PART_BYTES];     /* Empty for the default user. */
    char password[REDIS_PART_BYTES]; /* Empty if there is none. */
    int port;
    int database;
};

struct redisContext;

/* redis://[[USER]:PASSWORD@]HOST[:PORT][/DATABASE], with percent-encoding. */
bool redis_address_read(struct slice url, struct redis_address *address, struct error *err);

/* A blocking connection that has signed in and chosen its database, or NULL. Connecting, and each
 * later read or write, may take `timeout_ms`. End it with redisFree. */
struct redisContext *redis_link_open(const struct redis_address *address, int64_t timeout_ms,
                                     struct error *err);
