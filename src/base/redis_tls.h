/* redis_tls.h - TLS for redis_link.c, if the hiredis of this build has it. */
#pragma once

#include "base/redis_link.h"

bool redis_tls_is_built(struct error *err);

/* Shakes hands on a new connection, and checks the server's certificate and name. */
bool redis_tls_start(struct redisContext *link, const struct redis_address *address,
                     struct error *err);
