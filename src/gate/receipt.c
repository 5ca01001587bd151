#include "gate/receipt.h"

#include "base/check.h"
#include "base/json_writer.h"
#include "gate/base64url.h"

#include <sodium.h>

enum { KEY_ID_BYTES = 9 };

_Static_assert(sizeof((struct receipt_signer *)NULL)->key == crypto_sign_SECRETKEYBYTES, "key");

void receipt_signer_free(struct receipt_signer *signer)
{
    buffer_free(&signer->header);
    sodium_memzero(signer->key, sizeof signer->key);
}

/* The first `bytes` of the public key. A key's id is its start, which is as good as random. */
static void put_public_key(struct buffer *out, const char *name,
                           const struct receipt_signer *signer, size_t bytes)
{
    json_open(out, name, '"');
    base64url_encode(out, (struct slice){(const char *)signer->key + crypto_sign_SEEDBYTES, bytes});
    json_close(out, '"');
}

static void use_seed(struct receipt_signer *signer, struct slice seed)
{
    struct slice known = {(const char *)signer->key, crypto_sign_SEEDBYTES};
    if (signer->header.size > 0 && slice_equal_secret(seed, known))
        return;
    unsigned char public_key[crypto_sign_PUBLICKEYBYTES];
    CHECK(seed.size == crypto_sign_SEEDBYTES && sodium_init() >= 0);
    CHECK(crypto_sign_seed_keypair(public_key, signer->key, (const uint8_t *)seed.data) == 0);

    struct buffer header = {0};
    json_begin(&header);
    json_put_text(&header, "alg", "EdDSA");
    json_put_text(&header, "typ", "onsale-receipt+jwt");
    put_public_key(&header, "kid", signer, KEY_ID_BYTES);
    json_close(&header, '}');
    signer->header.size = 0;
    base64url_encode(&signer->header, buffer_slice(&header));
    buffer_free(&header);
}

void receipt_sign(struct receipt_signer *signer, struct buffer *out, struct slice seed,
                  struct slice claims)
{
    use_seed(signer, seed);
    size_t start = out->size;
    buffer_add(out, buffer_slice(&signer->header));
    buffer_add_byte(out, '.');
    base64url_encode(out, claims);

    struct slice text = slice_after(buffer_slice(out), start);
    uint8_t signature[crypto_sign_BYTES];
    CHECK(crypto_sign_detached(signature, NULL, (const uint8_t *)text.data, text.size,
                               signer->key) == 0);
    buffer_add_byte(out, '.');
    base64url_encode(out, (struct slice){(const char *)signature, sizeof signature});
}

void receipt_write_keys(struct receipt_signer *signer, struct buffer *out, struct slice seed)
{
    use_seed(signer, seed);
    json_begin(out);
    json_open(out, "keys", '[');
    json_open(out, NULL, '{');
    json_put_text(out, "kty", "OKP");
    json_put_text(out, "crv", "Ed25519");
    json_put_text(out, "alg", "EdDSA");
    json_put_text(out, "use", "sig");
    put_public_key(out, "kid", signer, KEY_ID_BYTES);
    put_public_key(out, "x", signer, crypto_sign_PUBLICKEYBYTES);
    json_close(out, '}');
    json_close(out, ']');
    json_close(out, '}');
}
