#include "gate/token_cache.h"

#include "base/check.h"
#include "base/memory.h"
#include "base/rng.h"
#include "base/sha256.h"

#include <nettle/sha2.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/mman.h>

enum { LOCKS = 256 };

/* Newest first. The digests lie together, so that a search reads two cache lines. */
struct bucket {
    uint64_t digests[TOKEN_CACHE_WAYS][2];
    struct token_note notes[TOKEN_CACHE_WAYS];
};

struct token_cache {
    struct sha256_ctx salted;
    struct bucket *buckets; /* Mapped, so that a page takes memory only once it is written. */
    size_t bucket_count;
    pthread_mutex_t locks[LOCKS];
};

struct token_cache *token_cache_new(size_t buckets)
{
    struct token_cache *cache = memory_zeroed(sizeof *cache);
    cache->bucket_count = buckets;
    cache->buckets = mmap(NULL, buckets * sizeof(struct bucket), PROT_READ | PROT_WRITE,
                          MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    CHECK(cache->buckets != MAP_FAILED);
    for (size_t i = 0; i < LOCKS; i++)
        pthread_mutex_init(&cache->locks[i], NULL);

    char salt[SHA256_BLOCK_SIZE];
    struct rng *rng = rng_new(NULL);
    rng_fill(rng, salt, sizeof salt);
    rng_free(rng);
    sha256_init(&cache->salted);
    sha256_update(&cache->salted, sizeof salt, (const uint8_t *)salt);
    return cache;
}

void token_cache_free(struct token_cache *cache)
{
    for (size_t i = 0; i < LOCKS; i++)
        pthread_mutex_destroy(&cache->locks[i]);
    munmap(cache->buckets, cache->bucket_count * sizeof(struct bucket));
    free(cache);
}

struct token_digest token_cache_digest(const struct token_cache *cache, struct slice token)
{
    struct sha256_ctx hash = cache->salted;
    struct token_digest digest;
    sha256_update(&hash, token.size, (const uint8_t *)token.data);
    struct sha256 whole = sha256_finish(&hash);
    memcpy(&digest, whole.bytes, sizeof digest);
    digest.bucket %= cache->bucket_count;
    /* A bucket is seldom in the processor's cache; this fetches its lines side by side. */
    for (size_t offset = 0; offset < sizeof(struct bucket); offset += 64)
        __builtin_prefetch((const char *)&cache->buckets[digest.bucket] + offset);
    return digest;
}

/* TOKEN_CACHE_WAYS if it is not there. */
static size_t way_of(const struct bucket *bucket, const struct token_digest *digest)
{
    size_t way = 0;
    while (way < TOKEN_CACHE_WAYS &&
           memcmp(bucket->digests[way], digest->words, sizeof digest->words) != 0)
        way++;
    return way;
}

bool token_cache_get(struct token_cache *cache, const struct token_digest *digest,
                     struct token_note *note)
{
    const struct bucket *bucket = &cache->buckets[digest->bucket];
    pthread_mutex_t *lock = &cache->locks[digest->bucket % LOCKS];
    pthread_mutex_lock(lock);
    size_t way = way_of(bucket, digest);
    if (way < TOKEN_CACHE_WAYS)
        *note = bucket->notes[way];
    pthread_mutex_unlock(lock);
    return way < TOKEN_CACHE_WAYS;
}

void token_cache_put(struct token_cache *cache, const struct token_digest *digest,
                     const struct token_note *note)
{
    struct bucket *bucket = &cache->buckets[digest->bucket];
    pthread_mutex_t *lock = &cache->locks[digest->bucket % LOCKS];
    pthread_mutex_lock(lock);
    size_t way = way_of(bucket, digest);
    size_t newer = way < TOKEN_CACHE_WAYS ? way : TOKEN_CACHE_WAYS - 1;
    memmove(&bucket->digests[1], &bucket->digests[0], newer * sizeof bucket->digests[0]);
    memmove(&bucket->notes[1], &bucket->notes[0], newer * sizeof bucket->notes[0]);
    memcpy(bucket->digests[0], digest->words, sizeof digest->words);
    bucket->notes[0] = *note;
    pthread_mutex_unlock(lock);
}
