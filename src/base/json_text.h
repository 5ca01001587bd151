/* json_text.h - replies are written straight into a buffer, since building and dumping a Jansson
 * object costs more than the rest of an order. */
#pragma once

#include "base/buffer.h"

/* Adds `text` as a JSON string with its quotes. Each byte that is not UTF-8 becomes ?. */
void json_add_string(struct buffer *out, struct slice text);

/* The same for a message, which may quote any bytes or be cut short. Those beyond ASCII become ?.
 */
void json_add_message(struct buffer *out, const char *message);

/* Adds a comma and the members of `object`, a JSON text, if it has any. */
void json_add_members(struct buffer *out, struct slice object);

/* Adds an RFC 3339 instant with its quotes. */
void json_add_time(struct buffer *out, int64_t time_ms);
