#include "tokens_provider.h"

#include "base/check.h"
#include "gate/base64url.h"

#include <openssl/evp.h>
#include <stdio.h>
#include <sys/mman.h>

enum { KEY_BYTES = 32, SIGNATURE_BYTES = 64, REFRESH_MS = 1000 };

static EVP_PKEY *key;

struct keyring *provider_start(void)
{
    uint8_t bytes[KEY_BYTES] = {0};
    key = EVP_PKEY_new_raw_private_key(EVP_PKEY_ED25519, NULL, bytes, sizeof bytes);
    CHECK(EVP_PKEY_get_raw_public_key(key, bytes, &(size_t){sizeof bytes}) == 1);
    struct buffer point = {0};
    base64url_encode(&point, (struct slice){(const char *)bytes, sizeof bytes});
    int file = memfd_create("keys", 0);
    CHECK(dprintf(file,
                  "{\"keys\":[{\"kty\":\"OKP\",\"crv\":\"Ed25519\",\"kid\":\"a\",\"x\":\"%s\"}]}",
                  buffer_text(&point)) > 0);
    buffer_free(&point);

    static char path[32];
    snprintf(path, sizeof path, "/proc/self/fd/%d", file);
    struct error err;
    struct keyring *ring = keyring_open(path, REFRESH_MS, &err);
    CHECK(ring != NULL);
    return ring;
}

struct buffer provider_sign(struct slice claims)
{
    struct buffer token = {0};
    base64url_encode(&token, SLICE("{\"alg\":\"EdDSA\",\"kid\":\"a\"}"));
    buffer_add_byte(&token, '.');
    base64url_encode(&token, claims);

    uint8_t signature[SIGNATURE_BYTES];
    EVP_MD_CTX *signer = EVP_MD_CTX_new();
    CHECK(EVP_DigestSignInit(signer, NULL, NULL, NULL, key) == 1 &&
          EVP_DigestSign(signer, signature, &(size_t){sizeof signature},
                         (const uint8_t *)token.data, token.size) == 1);
    EVP_MD_CTX_free(signer);
    buffer_add_byte(&token, '.');
    base64url_encode(&token, (struct slice){(const char *)signature, sizeof signature});
    return token;
}
