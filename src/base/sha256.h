/* sha256.h - SHA-256 of one text. */
#pragma once

#include "base/slice.h"

struct sha256 {
    char bytes[32];
};

struct sha256 sha256_of(struct slice text);

static inline struct slice sha256_slice(const struct sha256 *hash)
{
    return (struct slice){hash->bytes, sizeof hash->bytes};
}
