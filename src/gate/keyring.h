/* keyring.h - the identity provider's current keys, kept fresh by a thread of their own, and the
 * tokens that they are known to have signed. One for all the loops; no call waits for a fetch. */
#pragma once

#include "gate/key_set.h"
#include "gate/token_cache.h"

struct keyring;

/* `source` is a URL or a path, and must outlive the keyring. A file is read now. A URL is left to
 * the thread, so that a provider's outage cannot keep a server from starting. Errors never repeat
 * a URL, which may hold a password. */
struct keyring *keyring_open(const char *source, int64_t refresh_ms, struct error *err);

/* Call it before any other thread uses the keyring. */
void keyring_start(struct keyring *ring);

/* Waits for a fetch that is under way. Accepts NULL. */
void keyring_close(struct keyring *ring);

/* Swaps `held`, a share or NULL, for a share of the current set: NULL until one has been read. */
struct key_set *keyring_renew(struct keyring *ring, struct key_set *held);

/* Asks for an early refresh, since no key of `searched` fits `name`. True once the source has been
 * read after that name was first missed; until then the key may only be new. */
bool keyring_confirm_missing(struct keyring *ring, const struct key_set *searched,
                             struct slice name);

struct token_cache *keyring_cache(struct keyring *ring);
