/* receipt.h - JWTs that the server signs with Ed25519, for a shop to verify.
 *
 * `seed` is the 32 bytes of the private key. */
#pragma once

#include "base/buffer.h"

/* Keeps the key of the last seed, since deriving it costs as much as signing. Zeroed, it is ready.
 * Belongs to one thread. */
struct receipt_signer {
    struct buffer header;  /* Encoded. Empty until there is a key. */
    unsigned char key[64]; /* As libsodium has it: the seed, and then the public key. */
};

void receipt_signer_free(struct receipt_signer *signer);

/* Adds a JWT whose payload is `claims`, a JSON object. */
void receipt_sign(struct receipt_signer *signer, struct buffer *out, struct slice seed,
                  struct slice claims);

/* Adds the JWK Set that verifies them. */
void receipt_write_keys(struct receipt_signer *signer, struct buffer *out, struct slice seed);
