/* base64url.h - the encoding of a token's parts: base64 with - and _, and no padding. */
#pragma once

#include "base/buffer.h"

void base64url_encode(struct buffer *out, struct slice bytes);

/* Replaces what `out` holds. False if `text` is not in this encoding. */
bool base64url_decode(struct buffer *out, struct slice text);
