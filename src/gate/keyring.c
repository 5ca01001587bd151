#include "gate/keyring.h"

#include "base/index.h"
#include "base/log.h"
#include "base/memory.h"
#include "base/periodic.h"
#include "base/url.h"
#include "http/client.h"

#include <pthread.h>
#include <stdlib.h>
#include <sys/param.h>

enum {
    EARLY_REFRESH_MS = 5000, /* Anyone can make up a kid, so this is what spares the provider. */
    FIRST_KEYS_RETRY_MS = 1000,
    FETCH_TIMEOUT_MS = 5000,
    MISSES = 1024,
};

/* One that is overwritten only makes its name wait for another reading. */
struct miss {
    uint32_t name_hash;
    uint64_t settled_by; /* The first reading to begin after it. 0 in an unused slot. */
};

struct keyring {
    const char *source;
    int64_t refresh_ms;
    struct token_cache *cache;
    struct periodic *thread; /* NULL until it is started. */

    /* The thread's own. */
    struct buffer text; /* Of the current set. */
    bool is_failing;

    pthread_mutex_t lock; /* For the rest. `set` may be compared without it. */
    struct key_set *_Atomic set;
    uint64_t readings_begun, last_good_reading;
    struct miss misses[MISSES];
};

static bool take_text(struct keyring *ring, struct slice text, struct error *err)
{
    if (ring->set != NULL && slice_equal(text, buffer_slice(&ring->text)))
        return true;
    struct key_set *set = key_set_read(text, ring->set, err);
    if (set == NULL)
        return false;
    ring->text.size = 0;
    buffer_add(&ring->text, text);

    pthread_mutex_lock(&ring->lock);
    struct key_set *old = atomic_exchange(&ring->set, set);
    pthread_mutex_unlock(&ring->lock);
    key_set_release(old);
    log_write(set->count > 0 ? LOG_LEVEL_INFO : LOG_LEVEL_WARNING, "usable keys in the JWKS: %zu",
              set->count);
    return true;
}

static bool fetch(const char *url, struct buffer *out, struct error *err)
{
    const struct http_call call = {
        .method = "GET", .url = url, .timeout_ms = FETCH_TIMEOUT_MS, .reply_bytes = KEY_SET_BYTES};
    int status = http_call(&call, out, err);
    if (status != 0 && status != 200)
        error_set(err, "its server answered %d%s", status,
                  status / 100 == 3 ? ", and redirects are not followed" : "");
    return status == 200;
}

static bool read_source(struct keyring *ring, struct error *err)
{
    struct buffer text = {0};
    bool good = is_url(ring->source) ? fetch(ring->source, &text, err)
                                     : buffer_add_file(&text, ring->source, KEY_SET_BYTES, err);
    good = good && take_text(ring, buffer_slice(&text), err);
    buffer_free(&text);
    return good;
}

static void refresh(struct keyring *ring)
{
    struct error err;
    bool good = read_source(ring, &err);
    if (!good && !ring->is_failing)
        log_warning("cannot read the JWKS: %s; %s", err.message,
                    ring->set == NULL ? "its buyers get 503 until it can be read"
                                      : "keeping the keys from before");
    if (good && ring->is_failing)
        log_info("the JWKS can be read again");
    ring->is_failing = !good;
}

static int64_t early_pause_ms(const struct keyring *ring)
{
    return MIN(EARLY_REFRESH_MS, ring->refresh_ms);
}

static int64_t keep_fresh(void *context)
{
    struct keyring *ring = context;
    pthread_mutex_lock(&ring->lock);
    uint64_t reading = ++ring->readings_begun;
    pthread_mutex_unlock(&ring->lock);
    refresh(ring);
    if (ring->is_failing)
        return ring->set == NULL ? FIRST_KEYS_RETRY_MS : early_pause_ms(ring);
    pthread_mutex_lock(&ring->lock);
    ring->last_good_reading = reading;
    pthread_mutex_unlock(&ring->lock);
    return ring->refresh_ms;
}

static bool check_source(struct keyring *ring, struct error *err)
{
    /* Or someone on the network could put their own keys in the reply. */
    if (is_url(ring->source))
        return http_url_is_private(ring->source) ||
               error_set(err, "its URL must be https, or http to a loopback address");
    if (!read_source(ring, err))
        return false;
    const struct key_set *set = ring->set;
    return set->count > 0 || error_set(err, "it has no usable key");
}

struct keyring *keyring_open(const char *source, int64_t refresh_ms, struct error *err)
{
    struct keyring *ring = memory_zeroed(sizeof *ring);
    ring->source = source;
    ring->refresh_ms = refresh_ms;
    ring->cache = token_cache_new(TOKEN_CACHE_BUCKETS);
    pthread_mutex_init(&ring->lock, NULL);
    if (check_source(ring, err))
        return ring;
    error_set(err, "cannot use the JWKS: %s", err->message);
    keyring_close(ring);
    return NULL;
}

void keyring_start(struct keyring *ring)
{
    ring->thread = periodic_start((struct periodic_task){.step = keep_fresh}, ring);
}

void keyring_close(struct keyring *ring)
{
    if (ring == NULL)
        return;
    periodic_stop(ring->thread);
    key_set_release(ring->set);
    token_cache_free(ring->cache);
    buffer_free(&ring->text);
    pthread_mutex_destroy(&ring->lock);
    free(ring);
}

struct key_set *keyring_renew(struct keyring *ring, struct key_set *held)
{
    /* While a share is held, no newer set can have its address. */
    if (ring->set == held)
        return held;
    pthread_mutex_lock(&ring->lock);
    struct key_set *current = key_set_share(ring->set);
    pthread_mutex_unlock(&ring->lock);
    key_set_release(held);
    return current;
}

bool keyring_confirm_missing(struct keyring *ring, const struct key_set *searched,
                             struct slice name)
{
    uint32_t hash = index_hash(name);
    pthread_mutex_lock(&ring->lock);
    struct miss *miss = &ring->misses[hash % MISSES];
    if (miss->settled_by == 0 || miss->name_hash != hash)
        *miss = (struct miss){hash, ring->readings_begun + 1};
    bool is_confirmed = ring->last_good_reading >= miss->settled_by && ring->set == searched;
    pthread_mutex_unlock(&ring->lock);
    periodic_hurry(ring->thread, early_pause_ms(ring));
    return is_confirmed;
}

struct token_cache *keyring_cache(struct keyring *ring)
{
    return ring->cache;
}
