#include "gate/receipt.h"

#include "base/check.h"
#include "base/json_writer.h"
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

/* The first `bytes` of the public key. A key's id is its start, which is as good as random. */
static void put_public_key(struct buffer *out, const char *name, const EVP_PKEY *key, size_t bytes)
{
    uint8_t raw[PUBLIC_KEY_BYTES];
    size_t size = sizeof raw;
    CHECK(EVP_PKEY_get_raw_public_key(key, raw, &size) == 1);
    buffer_add_byte(json_key(out, name), '"');
    base64url_encode(out, (struct slice){(const char *)raw, bytes});
    buffer_add_byte(out, '"');
}

static void add_header(struct buffer *out, const EVP_PKEY *key)
{
    struct buffer header = {0};
    json_begin(&header);
    json_put_text(&header, "alg", "EdDSA");
    json_put_text(&header, "typ", "onsale-receipt+jwt");
    put_public_key(&header, "kid", key, KEY_ID_BYTES);
    json_close(&header, '}');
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
    json_begin(out);
    json_open(out, "keys", '[');
    json_open(out, NULL, '{');
    json_put_text(out, "kty", "OKP");
    json_put_text(out, "crv", "Ed25519");
    json_put_text(out, "alg", "EdDSA");
    json_put_text(out, "use", "sig");
    put_public_key(out, "kid", key, KEY_ID_BYTES);
    put_public_key(out, "x", key, PUBLIC_KEY_BYTES);
    json_close(out, '}');
    json_close(out, ']');
    json_close(out, '}');
}
