#include "gate/token.h"

#include "base/memory.h"
#include "gate/base64url.h"
#include "gate/claims.h"
#include "gate/hs256.h"

#include <stdlib.h>

struct token_checker {
    struct hs256_key *key;
    struct buffer good_header; /* Still encoded. A shop's tokens all have the same one. */
    struct buffer decoded;
    struct claims claims;
};

static const char not_a_token[] = "The token is not a JSON Web Token.";

struct token_checker *token_checker_new(struct slice secret)
{
    struct token_checker *checker = memory_zeroed(sizeof *checker);
    checker->key = hs256_key_new(secret);
    return checker;
}

void token_checker_free(struct token_checker *checker)
{
    if (checker == NULL)
        return;
    hs256_key_free(checker->key);
    buffer_free(&checker->good_header);
    buffer_free(&checker->decoded);
    claims_free(&checker->claims);
    free(checker);
}

/* NULL unless the part is a JSON object. The caller releases it. */
static json_t *read_part(struct token_checker *checker, struct slice part)
{
    if (!base64url_decode(&checker->decoded, part))
        return NULL;
    json_t *value =
        json_loadb(checker->decoded.data, checker->decoded.size, JSON_REJECT_DUPLICATES, NULL);
    if (json_is_object(value))
        return value;
    json_decref(value);
    return NULL;
}

static const char *check_header(struct token_checker *checker, struct slice part)
{
    json_t *header = read_part(checker, part);
    if (header == NULL)
        return not_a_token;
    const char *algorithm = json_string_value(json_object_get(header, "alg"));
    const char *reason = NULL;
    if (algorithm == NULL || strcmp(algorithm, "HS256") != 0)
        reason = "The token must be signed with HS256.";
    else if (json_object_get(header, "crit") != NULL)
        reason = "The token's crit header names an extension that is not supported.";
    json_decref(header);
    return reason;
}

static const char *check_signature(struct token_checker *checker, struct slice header,
                                   struct slice signed_text, struct slice signature)
{
    bool is_known = slice_equal(header, buffer_slice(&checker->good_header));
    const char *reason = is_known ? NULL : check_header(checker, header);
    if (reason != NULL)
        return reason;
    if (!hs256_verify(checker->key, signed_text, signature))
        return "The token's signature is wrong.";
    if (!is_known) {
        checker->good_header.size = 0;
        buffer_add(&checker->good_header, header);
    }
    return NULL;
}

const char *token_check(struct token_checker *checker, struct slice token, int64_t now_ms,
                        struct identity *identity)
{
    if (token.size == 0)
        return "Send a token, as Authorization: Bearer TOKEN.";
    if (token.size > TOKEN_BYTES)
        return "The token is longer than 8,192 bytes.";
    struct slice signature = token;
    struct slice header = slice_cut(&signature, '.');
    struct slice payload = slice_cut(&signature, '.');
    if (header.size == 0 || payload.size == 0)
        return not_a_token;

    struct slice signed_text = {token.data, header.size + 1 + payload.size};
    const char *reason = check_signature(checker, header, signed_text, signature);
    if (reason != NULL)
        return reason;

    json_t *claims = read_part(checker, payload);
    if (claims == NULL)
        return "The token's claims must be a JSON object with no name repeated.";
    reason = claims_read(&checker->claims, claims, now_ms, identity);
    json_decref(claims);
    return reason;
}

void token_sign(struct buffer *out, struct slice secret, struct slice claims)
{
    size_t start = out->size;
    base64url_encode(out, SLICE("{\"alg\":\"HS256\",\"typ\":\"JWT\"}"));
    buffer_add_byte(out, '.');
    base64url_encode(out, claims);

    struct hs256_key *key = hs256_key_new(secret);
    struct slice signature = hs256_sign(key, slice_after(buffer_slice(out), start));
    buffer_add_byte(out, '.');
    buffer_add(out, signature);
    hs256_key_free(key);
}
