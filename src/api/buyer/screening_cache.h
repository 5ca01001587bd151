/* screening_cache.h - what one loop keeps in order to screen buyers with no lock: the secret of
 * challenges, the sale that was last asked about, and its way to Turnstile. */
#pragma once

#include "api/core/call.h"
#include "gate/turnstile.h"

#include <uv.h>

struct api;
struct screening_cache;

struct screening_cache *screening_cache_new(struct api *api, uv_loop_t *loop);

/* Call it once every request has been answered, before the command channel is closed. */
void screening_cache_close(struct screening_cache *cache);

/* Call it once the loop has run out. */
void screening_cache_free(struct screening_cache *cache);

/* False only if, a millisecond ago at most, the sale asked nothing of its buyers. Sets `state` to
 * what the board had of it then, which is borrowed until the next call, or to NULL. */
bool screening_cache_may_ask(struct screening_cache *cache, struct slice sale,
                             const struct sale_state **state);

/* Forgets the secret, if it may have been rotated or be from a history that the store has lost. */
void screening_cache_refresh(struct screening_cache *cache);

/* What signs challenges, passes and guests' tokens. Empty until a sale has had a challenge. */
struct slice screening_cache_secret(struct screening_cache *cache);

struct turnstile *screening_cache_turnstile(const struct screening_cache *cache);
