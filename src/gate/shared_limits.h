/* shared_limits.h - makes limiters on several nodes count together, through Redis.
 *
 * No request waits for it. A thread tells Redis what was let in here, learns what was let in
 * everywhere, and charges the limiter with that. While Redis is away, each node counts alone. */
#pragma once

#include "base/redis_address.h"
#include "gate/limiter.h"

struct shared_limits;

struct shared_limits *shared_limits_start(const struct redis_address *address);

/* Call it before the limiter is used. `name` is the same on every node, and must outlive this. */
void shared_limits_add(struct shared_limits *shared, struct limiter *limiter, const char *name);

/* Call it after the limiters' last use, and before they are freed. Accepts NULL. */
void shared_limits_stop(struct shared_limits *shared);
