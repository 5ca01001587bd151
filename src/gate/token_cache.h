/* token_cache.h - tokens that have passed, since a public-key signature costs several orders to
 * check. Any thread. Its size is fixed, and a full bucket forgets its oldest token. */
#pragma once

#include "gate/claims.h"

/* Two million places, so that a million tokens seldom fill a bucket. At most 80 MiB. */
enum { TOKEN_CACHE_BUCKETS = 1 << 18, TOKEN_CACHE_WAYS = 8 };

/* Of SHA-256, salted afresh in each process, so that nobody can even search for a collision. */
struct token_digest {
    uint64_t words[2];
    uint64_t bucket;
};

struct token_note {
    uint32_t key_serial;
    struct claims_summary summary;
};

struct token_cache;

struct token_cache *token_cache_new(size_t buckets);
void token_cache_free(struct token_cache *cache);

struct token_digest token_cache_digest(const struct token_cache *cache, struct slice token);

bool token_cache_get(struct token_cache *cache, const struct token_digest *digest,
                     struct token_note *note);
void token_cache_put(struct token_cache *cache, const struct token_digest *digest,
                     const struct token_note *note);
