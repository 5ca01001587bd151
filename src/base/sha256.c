#include "base/sha256.h"

#include <nettle/sha2.h>

struct sha256 sha256_of(struct slice text)
{
    struct sha256 hash;
    struct sha256_ctx context;
    sha256_init(&context);
    if (text.size > 0)
        sha256_update(&context, text.size, (const uint8_t *)text.data);
    sha256_digest(&context, sizeof hash.bytes, (uint8_t *)hash.bytes);
    return hash;
}
