/* key_source.h - where a key set's text comes from: a URL or a file. Errors never repeat a URL,
 * which may hold a password. */
#pragma once

#include "base/buffer.h"
#include "base/error.h"

/* False if someone on the network could put their own keys in the reply. */
bool key_source_check_url(const char *url, struct error *err);

/* Blocks. Adds the text to `out`. */
bool key_source_read(const char *source, struct buffer *out, struct error *err);
