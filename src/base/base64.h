/* base64.h - bytes as base64, and back into memory of a known size. */
#pragma once

#include "base/buffer.h"

/* In the standard alphabet, with padding. */
void base64_write(struct buffer *out, struct slice bytes);

enum base64_alphabet { BASE64_STANDARD, BASE64_URL };

/* Skips white space, and needs no padding. Returns how many bytes it wrote, or 0 if the text is not
 * base64 or `capacity` is less than three quarters of its size. */
size_t base64_read(enum base64_alphabet alphabet, struct slice text, void *bytes, size_t capacity);
