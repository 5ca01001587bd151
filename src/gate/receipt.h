/* receipt.h - JWTs that the server signs with Ed25519, for a shop to verify. Any thread.
 *
 * `seed` is the 32 bytes of the private key. */
#pragma once

#include "base/buffer.h"

/* Adds a JWT whose payload is `claims`, a JSON object. */
void receipt_sign(struct buffer *out, struct slice seed, struct slice claims);

/* Adds the JWK Set that verifies them. */
void receipt_write_keys(struct buffer *out, struct slice seed);
