#include "base/check.h"
#include "base/log.h"
#include "gate/base64url.h"
#include "gate/keyring.h"
#include "unit.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define CLAIMS(more) "{\"sub\":\"b1\",\"nbf\":1060,\"exp\":2000.5" more "}"

enum { NOW_MS = 1500000, THREADS = 3 };

static char path[] = "/tmp/onsale-keys-XXXXXX";
static EVP_PKEY *pairs[2];
static struct token_rules rules;
static struct token_checker *checker;
static struct identity identity;
static struct buffer token;

/* The keys from pairs[first] on. */
static void publish(size_t first)
{
    struct buffer text = {0};
    for (size_t i = first; i < COUNT_OF(pairs); i++) {
        unsigned char point[32];
        size_t size = sizeof point;
        CHECK(EVP_PKEY_get_raw_public_key(pairs[i], point, &size) == 1);
        buffer_add_format(&text, "%s{\"kty\":\"OKP\",\"crv\":\"Ed25519\",\"x\":\"",
                          i > first ? "," : "");
        base64url_encode(&text, (struct slice){(const char *)point, size});
        buffer_add_text(&text, "\"}");
    }
    FILE *file = fopen(path, "we");
    CHECK(file != NULL);
    fprintf(file, "{\"keys\":[%s]}", buffer_text(&text));
    fclose(file);
    buffer_free(&text);
}

static void sign(EVP_PKEY *pair, const char *claims)
{
    token.size = 0;
    base64url_encode(&token, SLICE("{\"alg\":\"EdDSA\"}"));
    buffer_add_byte(&token, '.');
    base64url_encode(&token, slice_of(claims));
    unsigned char signature[64];
    size_t size = sizeof signature;
    EVP_MD_CTX *context = EVP_MD_CTX_new();
    CHECK(EVP_DigestSignInit(context, NULL, NULL, NULL, pair) == 1);
    CHECK(EVP_DigestSign(context, signature, &size, (unsigned char *)token.data, token.size) == 1);
    EVP_MD_CTX_free(context);
    buffer_add_byte(&token, '.');
    base64url_encode(&token, (struct slice){(const char *)signature, size});
}

static const char *check_at(int64_t now_ms)
{
    return token_check(checker, buffer_slice(&token), now_ms, &identity);
}

static bool is_cached(struct token_cache *cache, struct slice text)
{
    struct token_digest digest = token_cache_digest(cache, text);
    return token_cache_get(cache, &digest, &(struct token_note){0});
}

static int set_up(void **state)
{
    (void)state;
    log_set_level(LOG_LEVEL_ERROR);
    close(mkstemp(path));
    for (size_t i = 0; i < COUNT_OF(pairs); i++)
        pairs[i] = EVP_PKEY_Q_keygen(NULL, NULL, "ED25519");
    publish(0);
    rules.keyring = keyring_open(path, 5, &(struct error){0});
    keyring_start(rules.keyring);
    checker = token_checker_new(&rules);
    return 0;
}

static int tear_down(void **state)
{
    (void)state;
    token_checker_free(checker);
    keyring_close(rules.keyring);
    return unlink(path);
}

TEST(a_cached_token_keeps_to_its_times)
{
    sign(pairs[0], CLAIMS(""));
    assert_null(check_at(NOW_MS));
    assert_true(is_cached(keyring_cache(rules.keyring), buffer_slice(&token)));
    assert_string_equal(check_at(999999), "The token is not valid yet.");
    assert_null(check_at(1000000));
    assert_null(check_at(2000499));
    assert_string_equal(check_at(2000500), "The token has expired.");
}

TEST(a_cached_token_says_what_it_said_at_first)
{
    const char *cases[][3] = {
        {CLAIMS(",\"tier\":1"), "", ""},
        {CLAIMS(",\"tier\":2,\"address\":\"台北\",\"payment_method\":\"card\""), "台北", "card"},
        {CLAIMS(",\"tier\":3,\"address\":\"A\\nB\""), "A\nB", ""},
        {CLAIMS(",\"tier\":4,\"address\":{\"region\":\"A\",\"country\":\"C\"}"), "A\nC", ""},
    };
    for (size_t turn = 0; turn < 2 * COUNT_OF(cases); turn++) {
        size_t i = turn % COUNT_OF(cases);
        sign(pairs[0], cases[i][0]);
        assert_null(check_at(NOW_MS));
        assert_int_equal(json_integer_value(json_object_get(token_claims(checker), "tier")), i + 1);
        assert_slice_is(identity.buyer, "b1");
        assert_slice_is(identity.address, cases[i][1]);
        assert_slice_is(identity.payment_method, cases[i][2]);
    }
}

TEST(no_changed_copy_of_a_cached_token_passes)
{
    sign(pairs[0], CLAIMS(""));
    assert_null(check_at(NOW_MS));
    for (size_t i = 0; i < token.size; i++) {
        token.data[i] ^= 0x20;
        assert_non_null(check_at(NOW_MS));
        token.data[i] ^= 0x20;
    }
}

TEST(a_full_bucket_forgets_its_oldest_token)
{
    struct token_cache *cache = token_cache_new(1);
    const char *names = "abcdefghiii";
    for (const char *name = names; *name != '\0'; name++) {
        struct token_digest digest = token_cache_digest(cache, (struct slice){name, 1});
        token_cache_put(cache, &digest, &(struct token_note){0});
    }
    for (const char *name = names; *name != '\0'; name++)
        assert_int_equal(is_cached(cache, (struct slice){name, 1}), *name != 'a');
    token_cache_free(cache);
}

static void *check_until_refused(void *reason)
{
    struct token_checker *own = token_checker_new(&rules);
    const char *found = NULL;
    for (int i = 0; i < 30000 && (found == NULL || found == token_keys_pending); i++) {
        found = token_check(own, buffer_slice(&token), NOW_MS, &(struct identity){0});
        usleep(1000);
    }
    *(const char **)reason = found;
    token_checker_free(own);
    return NULL;
}

TEST(removing_a_key_stops_its_cached_token_on_every_thread)
{
    sign(pairs[0], CLAIMS(""));
    assert_null(check_at(NOW_MS));
    pthread_t threads[THREADS];
    const char *reasons[THREADS];
    for (size_t i = 0; i < THREADS; i++)
        assert_int_equal(
            pthread_create(&threads[i], NULL, check_until_refused, (void *)&reasons[i]), 0);
    publish(1);
    for (size_t i = 0; i < THREADS; i++) {
        pthread_join(threads[i], NULL);
        assert_non_null(reasons[i]);
        assert_string_equal(reasons[i], "No key in the JWKS has signed the token.");
    }
    sign(pairs[1], CLAIMS(""));
    assert_null(check_at(NOW_MS));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_cached_token_keeps_to_its_times),
        cmocka_unit_test(a_cached_token_says_what_it_said_at_first),
        cmocka_unit_test(no_changed_copy_of_a_cached_token_passes),
        cmocka_unit_test(a_full_bucket_forgets_its_oldest_token),
        cmocka_unit_test(removing_a_key_stops_its_cached_token_on_every_thread),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
