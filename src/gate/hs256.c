#include "gate/hs256.h"

#include "base/check.h"
#include "base/memory.h"
#include "base/sha256.h"
#include "gate/base64url.h"

/* Not OpenSSL, whose HMAC allocates for each message and adds a fifth to the cost of a token. */
#include <nettle/hmac.h>
#include <stdlib.h>

struct hs256_key {
    struct hmac_sha256_ctx mac;
    struct buffer signature;
};

struct hs256_key *hs256_key_new(struct slice secret)
{
    CHECK(secret.size > 0);
    struct hs256_key *key = memory_zeroed(sizeof *key);
    hmac_sha256_set_key(&key->mac, secret.size, (const uint8_t *)secret.data);
    return key;
}

void hs256_key_free(struct hs256_key *key)
{
    if (key != NULL)
        buffer_free(&key->signature);
    free(key);
}

struct slice hs256_sign(struct hs256_key *key, struct slice text)
{
    hmac_sha256_update(&key->mac, text.size, (const uint8_t *)text.data);
    struct sha256 tag = sha256_finish_hmac(&key->mac);
    key->signature.size = 0;
    base64url_encode(&key->signature, sha256_slice(&tag));
    return buffer_slice(&key->signature);
}

/* Compared as text, so that a signature has only one spelling. */
bool hs256_verify(struct hs256_key *key, struct slice text, struct slice signature)
{
    return slice_equal_secret(hs256_sign(key, text), signature);
}
