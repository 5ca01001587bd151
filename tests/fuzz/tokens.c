/* tokens.c - each part of the input is tried as everything that the gate reads. One checker and
 * one set of shapes see all the parts, and must answer as if they had seen no other. */
#include "base/log.h"
#include "base/shape_cache.h"
#include "expect.h"
#include "gate/address.h"
#include "gate/base64url.h"
#include "gate/challenge.h"
#include "gate/claims.h"
#include "gate/key_set.h"
#include "http/connection.h"
#include "input.h"
#include "tokens_provider.h"

#include <openssl/hmac.h>
#include <openssl/sha.h>
#include <stdlib.h>

#define SECRET "0123456789abcdef0123456789abcdef"

enum { NOW_MS = 1000 * 1000, PARTS_MAX = 24 };

static struct token_rules rules = {{SECRET, sizeof SECRET - 1}, .audience = "onsale"};

/* As text, so that the order of members counts too. */
static void expect_same_tree(const json_t *one, const json_t *other)
{
    CHECK((one == NULL) == (other == NULL));
    if (one == NULL)
        return;
    char *texts[] = {json_dumps(one, JSON_COMPACT), json_dumps(other, JSON_COMPACT)};
    expect_same(slice_of(texts[0]), slice_of(texts[1]));
    free(texts[0]);
    free(texts[1]);
}

static void try_as_json(struct shape_cache *shapes, struct slice text)
{
    json_t *plain = json_loadb(text.data, text.size, JSON_REJECT_DUPLICATES, NULL);
    expect_same_tree(plain, shape_cache_parse(shapes, text, NULL));
    json_decref(plain);
}

static void expect_same_identity(const struct identity *one, const struct identity *other)
{
    expect_same(one->buyer, other->buyer);
    expect_same(one->address, other->address);
    expect_same(one->payment_method, other->payment_method);
}

/* By OpenSSL, where the gate uses Nettle. */
static void expect_signed(struct slice token)
{
    const char *dot = memrchr(token.data, '.', token.size);
    CHECK(dot != NULL);
    size_t signed_bytes = (size_t)(dot - token.data);
    uint8_t mac[SHA256_DIGEST_LENGTH];
    HMAC(EVP_sha256(), SECRET, strlen(SECRET), (const uint8_t *)token.data, signed_bytes, mac,
         NULL);
    struct buffer signature = {0};
    base64url_encode(&signature, (struct slice){(const char *)mac, sizeof mac});
    expect_same(buffer_slice(&signature), slice_after(token, signed_bytes + 1));
    buffer_free(&signature);
}

/* Whenever the cache's summary lets a token in, so would its claims. */
static void expect_true_summary(struct token_checker *checker, const struct identity *identity)
{
    const json_t *object = token_claims(checker);
    struct slice payload = token_payload(checker);
    struct claims_summary summary = claims_summarize(object, payload, identity);
    const int64_t times_ms[] = {NOW_MS, summary.from_seconds * INT64_C(1000),
                                summary.until_seconds * INT64_C(1000) - 1};
    struct claims claims = {0};
    for (size_t i = 0; i < COUNT_OF(times_ms); i++) {
        struct identity recalled;
        struct identity read;
        if (times_ms[i] < 0 || !claims_recall(&summary, payload, times_ms[i], &recalled))
            continue;
        CHECK(claims_read(&claims, object, &rules, times_ms[i], &read) == NULL);
        expect_same_identity(&recalled, &read);
    }
    claims_free(&claims);
}

/* The checkers share the keyring, so the second goes by what the first has cached. */
static void try_as_token(struct token_checker *seasoned, struct slice token, bool is_providers)
{
    struct token_checker *fresh = token_checker_new(&rules);
    struct identity identity;
    struct identity expected;
    const char *reason = token_check(seasoned, token, NOW_MS, &identity);
    CHECK(reason == token_check(fresh, token, NOW_MS, &expected));
    if (reason == NULL) {
        if (!is_providers)
            expect_signed(token);
        expect_same_identity(&identity, &expected);
        expect_same_tree(token_claims(seasoned), token_claims(fresh));
        CHECK(identity.buyer.size > 0 && identity.buyer.size <= TOKEN_BUYER_BYTES);
        expect_utf8(identity.buyer);
        expect_utf8(identity.address);
        expect_utf8(identity.payment_method);
        expect_true_summary(seasoned, &identity);
    }
    token_checker_free(fresh);
}

static void try_signed(struct token_checker *checker, struct slice header, struct slice claims)
{
    struct buffer encoded = {0};
    struct buffer token = {0};
    base64url_encode(&encoded, header);
    token_sign_under(&token, buffer_slice(&encoded), rules.secret, claims);
    try_as_token(checker, buffer_slice(&token), false);
    buffer_free(&token);
    buffer_free(&encoded);
}

static void try_from_provider(struct token_checker *checker, struct slice claims)
{
    if (memmem(claims.data, claims.size, "exp", 3) == NULL)
        return; /* Signing is slow. */
    struct buffer token = provider_sign(claims);
    try_as_token(checker, buffer_slice(&token), true);
    buffer_free(&token);
}

/* A pass is good for its own buyer alone, and has one spelling. */
static void try_as_pass(struct slice text)
{
    struct slip_terms terms = {SLIP_PASS, rules.secret, SLICE("tour"), .buyer = SLICE("ann")};
    struct buffer pass = {0};
    slip_write(&pass, &terms, NOW_MS, "a nonce");
    CHECK(slip_expires_ms(text, &terms) == (slice_equal(text, buffer_slice(&pass)) ? NOW_MS : 0));
    CHECK(!work_is_done(buffer_slice(&pass), text, 2) ||
          work_is_done(buffer_slice(&pass), text, 1));
    terms.buyer = text;
    CHECK(slip_expires_ms(buffer_slice(&pass), &terms) == (slice_is(text, "ann") ? NOW_MS : 0));
    buffer_free(&pass);
}

/* Whatever a client puts in X-Forwarded-For, the hop that a trusted proxy adds is what counts. */
static void try_as_hops(struct slice text)
{
    if (memchr(text.data, '\r', text.size) != NULL || memchr(text.data, '\n', text.size) != NULL)
        return;
    /* A connection with no socket has the peer 0.0.0.0. */
    struct http_connection connection = {.watch.socket = -1};
    struct network trusted;
    struct network client;
    CHECK(network_read(SLICE("0.0.0.0/4"), &trusted) && network_read(SLICE("192.0.2.7"), &client));
    struct buffer head = {0};
    buffer_add_format(&head, "X-Forwarded-For: %.*s, 192.0.2.7, 10.0.0.1\r\n", SLICE_ARGS(text));
    struct http_request request = {.exchange = &connection.exchange, .head = buffer_slice(&head)};
    struct address found = address_of_client(&request, &(struct proxies){&trusted, 1});
    CHECK(memcmp(&found, &client.address, sizeof found) == 0);
    CHECK(!network_read(text, &client) || client.bits <= 128);
    buffer_free(&head);
}

static void try_as_key_set(struct slice text)
{
    struct error err = {0};
    struct key_set *set = key_set_read(text, NULL, &err);
    CHECK(set != NULL || err.message[0] != '\0');
    key_set_release(set);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    log_set_level(LOG_LEVEL_ERROR);
    if (rules.keyring == NULL)
        rules.keyring = provider_start();
    struct buffer input = input_expand(data, size);
    struct token_checker *checker = token_checker_new(&rules);
    struct shape_cache shapes = {0};
    struct slice rest = buffer_slice(&input);
    for (size_t i = 0; i < PARTS_MAX && rest.size > 0; i++) {
        struct buffer part = input_next_part(&rest);
        struct slice text = buffer_slice(&part);
        try_as_json(&shapes, text);
        try_as_token(checker, text, false);
        try_from_provider(checker, text);
        try_signed(checker, SLICE("{\"alg\":\"HS256\"}"), text);
        try_signed(checker, text, SLICE("{\"sub\":\"ann\",\"aud\":\"onsale\",\"exp\":2000}"));
        try_as_pass(text);
        try_as_hops(text);
        try_as_key_set(text);
        buffer_free(&part);
    }
    shape_cache_free(&shapes);
    token_checker_free(checker);
    buffer_free(&input);
    return 0;
}
