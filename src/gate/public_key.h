/* public_key.h - one JSON Web Key that checks signatures. Once read, any thread may use it. */
#pragma once

#include "base/buffer.h"

#include <jansson.h>
#include <openssl/evp.h>

/* A key serves exactly one, which its type decides. A token's header only picks among keys. */
enum algorithm { ALGORITHM_OTHER, ALGORITHM_RS256, ALGORITHM_ES256, ALGORITHM_ED25519 };

/* From an "alg" member, which may be NULL. */
enum algorithm algorithm_named(const char *name);

struct public_key {
    enum algorithm algorithm;
    struct buffer id; /* Its "kid", or empty. */
    EVP_PKEY *numbers;
    uint32_t serial; /* See key_set.h. */
};

/* NULL, or why the key cannot be used; then there is nothing to free. */
const char *public_key_read(struct public_key *key, const json_t *jwk);
void public_key_free(struct public_key *key);

/* `signature` has been decoded. */
bool public_key_verify(const struct public_key *key, struct slice text, struct slice signature);
