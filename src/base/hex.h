/* hex.h - bytes as lower-case hexadecimal. */
#pragma once

#include "base/buffer.h"

void hex_write(struct buffer *out, struct slice bytes);

/* False unless `text` spells exactly `count` bytes. */
bool hex_read(struct slice text, char *bytes, size_t count);
