#include "gate/receipt.h"

#include "base/check.h"
#include "gate/base64url.h"

#include <openssl/evp.h>

enum { PUBLIC_KEY_BYTES = 32, KEY_ID_BYTES = 9, SIGNATURE_BYTES = 64 };

void receipt_signer_free(struct receipt_signer *signer)
{
    buffer_free(&signer->seed);
    EVP_PKEY_free(signer->key);
}

static EVP_PKEY *key_from_seed(struct receipt_signer *signer, struct slice seed)
{
    if (slice_equal_secret(seed, buffer_slice(&signer->seed)))
        return signer->key;
    receipt_signer_free(signer);
    buffer_add(&signer->seed, seed);
    signer->key =
        EVP_PKEY_new_raw_private_key(EVP_PKEY_ED25519, NULL, (const uint8_t *)seed.data, seed.size);
    CHECK(signer->key != NULL);
    return signer->key;
}

/* Adds the first `bytes` of the public key. A key's id is its start, which is as good as random. */
static void add_public_key(struct buffer *out, const EVP_PKEY *key, size_t bytes)
{
    uint8_t raw[PUBLIC_KEY_BYTES];
    size_t size = sizeof raw;
    CHECK(EVP_PKEY_get_raw_public_key(key, raw, &size) == 1);
    base64url_encode(out, (struct slice){(const char *)raw, bytes});
}

static void add_header(struct buffer *out, const EVP_PKEY *key)
{
    struct buffer header = {0};
    buffer_add(&header, SLICE("{\"alg\":\"EdDSA\",\"typ\":\"onsale-receipt+jwt\",\"kid\":\""));
    add_public_key(&header, key, KEY_ID_BYTES);
    buffer_add(&header, SLICE("\"}"));
    base64url_encode(out, buffer_slice(&header));
    buffer_free(&header);
}

void receipt_sign(struct receipt_signer *signer, struct buffer *out, struct slice seed,
                  struct slice claims)
{
    EVP_PKEY *key = key_from_seed(signer, seed);
    size_t start = out->size;
    add_header(out, key);
    buffer_add_byte(out, '.');
    base64url_encode(out, claims);

    struct slice text = slice_after(buffer_slice(out), start);
    uint8_t signature[SIGNATURE_BYTES];
    size_t size = sizeof signature;
    EVP_MD_CTX *context = EVP_MD_CTX_new();
    CHECK(context != NULL && EVP_DigestSignInit(context, NULL, NULL, NULL, key) == 1);
    CHECK(EVP_DigestSign(context, signature, &size, (const uint8_t *)text.data, text.size) == 1);
    EVP_MD_CTX_free(context);

    buffer_add_byte(out, '.');
    base64url_encode(out, (struct slice){(const char *)signature, size});
}

void receipt_write_keys(struct receipt_signer *signer, struct buffer *out, struct slice seed)
{
    EVP_PKEY *key = key_from_seed(signer, seed);
    buffer_add(out, SLICE("{\"keys\":[{\"kty\":\"OKP\",\"crv\":\"Ed25519\",\"alg\":\"EdDSA\","
                          "\"use\":\"sig\",\"kid\":\""));
    add_public_key(out, key, KEY_ID_BYTES);
    buffer_add(out, SLICE("\",\"x\":\""));
    add_public_key(out, key, PUBLIC_KEY_BYTES);
    buffer_add(out, SLICE("\"}]}"));
}
