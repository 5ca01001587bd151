/* redis_link.h - a connection to one Redis, with or without TLS. A link belongs to one thread.
 *
 * hiredis connects, and writes and parses the protocol. The bytes are moved here, because its TLS
 * is missing from Debian 12 and some other builds, and its waits cannot be interrupted. */
#pragma once

#include "base/buffer.h"
#include "base/redis_address.h"

#include <hiredis/hiredis.h>
#include <stdatomic.h>

struct redis_link;

/* A connection that has signed in and chosen its database, or NULL. Connecting, and each later wait
 * for the server, may take `timeout_ms`. */
struct redis_link *redis_link_open(const struct redis_address *address, int64_t timeout_ms,
                                   struct error *err);
void redis_link_close(struct redis_link *link); /* Accepts NULL. */

/* `stopping` ends any wait. It may be NULL. */
void redis_link_set_timeout(struct redis_link *link, int64_t timeout_ms,
                            const atomic_bool *stopping);

/* Whether the server has said nothing since its last reply, as it does when it closes. */
bool redis_link_is_alive(const struct redis_link *link);

/* These only queue: bytes already in Redis's protocol, or a command as hiredis formats it. */
void redis_link_post(struct redis_link *link, struct slice bytes);
void redis_link_post_format(struct redis_link *link, const char *format, ...);

/* Sends what is queued. If this or the next fails, the link is of no more use. */
bool redis_link_flush(struct redis_link *link, struct error *err);

/* Flushes, and gives the next reply, which may be Redis's refusal. The caller frees it. */
redisReply *redis_link_take(struct redis_link *link, struct error *err);

/* Each adds one argument to a command that is being written. The last is "LABEL:BYTES". */
void redis_add_argument(struct buffer *command, struct slice bytes);
void redis_add_number(struct buffer *command, int64_t number);
void redis_add_labelled(struct buffer *command, int64_t label, struct slice bytes);
