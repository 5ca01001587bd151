/* hs256.h - signatures made with a shared secret. A key belongs to one thread. */
#pragma once

#include "base/buffer.h"

struct hs256_key;

struct hs256_key *hs256_key_new(struct slice secret);
void hs256_key_free(struct hs256_key *key); /* Accepts NULL. */

/* The encoded signature, borrowed until the key's next use. */
struct slice hs256_sign(struct hs256_key *key, struct slice text);

bool hs256_verify(struct hs256_key *key, struct slice text, struct slice signature);
