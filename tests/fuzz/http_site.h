/* http_site.h - the real connection layer, on a socket pair, with handlers that echo. */
#pragma once

#include "base/buffer.h"

/* How a 200's body starts. */
void site_write_echo(struct buffer *out, struct slice head, struct slice body);

/* Sends `bytes` on a new connection, and returns all that comes back until the server closes it.
 * Each piece has 1 to `most_bytes` bytes, and is dealt with before the next is sent. SIZE_MAX sends
 * them all at once. */
struct buffer site_converse(struct slice bytes, size_t most_bytes);
