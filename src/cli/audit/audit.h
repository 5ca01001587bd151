/* audit.h - replays a journal with a checker that shares its decoders with the server, and none of
 * its rules, so that a mistake in one is not repeated in the other. */
#pragma once

#include "base/buffer.h"

enum audit_format { AUDIT_TEXT, AUDIT_JSON };

/* Adds to `report` a summary of each sale, or the first fault. True only if the whole journal could
 * be read and nothing in it is wrong. It changes nothing, and can run beside a server.
 * Several stores must be all the shards of one set, in order. */
bool audit_stores(const char *const *stores, size_t count, enum audit_format format,
                  struct buffer *report);
