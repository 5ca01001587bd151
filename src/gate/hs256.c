#include "gate/hs256.h"

#include "base/check.h"
#include "base/memory.h"
#include "gate/base64url.h"

#include <openssl/core_names.h>
#include <openssl/evp.h>
#include <openssl/sha.h>
#include <stdlib.h>

struct hs256_key {
    EVP_MAC_CTX *mac;
    struct buffer signature;
};

struct hs256_key *hs256_key_new(struct slice secret)
{
    char digest[] = "SHA256";
    OSSL_PARAM settings[] = {OSSL_PARAM_construct_utf8_string(OSSL_MAC_PARAM_DIGEST, digest, 0),
                             OSSL_PARAM_construct_end()};
    EVP_MAC *hmac = EVP_MAC_fetch(NULL, "HMAC", NULL);
    CHECK(hmac != NULL && secret.size > 0);
    struct hs256_key *key = memory_zeroed(sizeof *key);
    key->mac = EVP_MAC_CTX_new(hmac);
    EVP_MAC_free(hmac);
    CHECK(key->mac != NULL);
    CHECK(EVP_MAC_init(key->mac, (const unsigned char *)secret.data, secret.size, settings) == 1);
    return key;
}

void hs256_key_free(struct hs256_key *key)
{
    EVP_MAC_CTX_free(key->mac);
    buffer_free(&key->signature);
    free(key);
}

struct slice hs256_sign(struct hs256_key *key, struct slice text)
{
    unsigned char tag[SHA256_DIGEST_LENGTH];
    size_t size = 0;
    CHECK(EVP_MAC_init(key->mac, NULL, 0, NULL) == 1); /* Starts over with the same secret. */
    CHECK(EVP_MAC_update(key->mac, (const unsigned char *)text.data, text.size) == 1);
    CHECK(EVP_MAC_final(key->mac, tag, &size, sizeof tag) == 1);
    key->signature.size = 0;
    base64url_encode(&key->signature, (struct slice){(const char *)tag, size});
    return buffer_slice(&key->signature);
}

/* Compared as text, so that a signature has only one spelling. */
bool hs256_verify(struct hs256_key *key, struct slice text, struct slice signature)
{
    return slice_equal_secret(hs256_sign(key, text), signature);
}
