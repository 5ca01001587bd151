#include "base/check.h"
#include "gate/base64url.h"
#include "gate/hs256.h"
#include "gate/token.h"
#include "unit.h"

#define SECRET SLICE("0123456789abcdef0123456789abcdef")
#define HS256 "{\"alg\":\"HS256\"}"
#define GOOD(more) "{\"sub\":\"b1\",\"exp\":2000" more "}"

/* Made with Python's hmac and base64 modules. */
#define KNOWN_CLAIMS "{\"sub\":\"b1?\?\?>>>\",\"exp\":2000}"
#define KNOWN_TOKEN                                                                 \
    "eyJhbGciOiJIUzI1NiIsInR5cCI6IkpXVCJ9.eyJzdWIiOiJiMT8_Pz4-PiIsImV4cCI6MjAwMH0." \
    "BtWRwO8BwlwiRZH90F8OySPIj5icEVNs-6LNI2UFU_Q"

enum { NOW_MS = 1000000 };

static struct token_checker *checker;
static struct identity identity;
static struct buffer token;

static int set_up(void **state)
{
    (void)state;
    checker = token_checker_new(&(struct token_rules){.secret = SECRET});
    return 0;
}

static int tear_down(void **state)
{
    (void)state;
    token_checker_free(checker);
    return 0;
}

static const char *check_at(int64_t now_ms)
{
    return token_check(checker, buffer_slice(&token), now_ms, &identity);
}

static const char *check(const char *header, const char *claims)
{
    token.size = 0;
    base64url_encode(&token, slice_of(header));
    buffer_add_byte(&token, '.');
    base64url_encode(&token, slice_of(claims));
    struct hs256_key *key = hs256_key_new(SECRET);
    struct slice signature = hs256_sign(key, buffer_slice(&token));
    buffer_add_byte(&token, '.');
    buffer_add(&token, signature);
    hs256_key_free(key);
    return check_at(NOW_MS);
}

/* Checks `start`, then a string of `size` bytes, then a closing brace. */
static const char *check_long(const char *start, int size)
{
    struct buffer claims = {0};
    buffer_add_format(&claims, "%s\"%0*d\"}", start, size, 0);
    const char *reason = check(HS256, buffer_text(&claims));
    buffer_free(&claims);
    return reason;
}

static void assert_refused(const char *reason, const char *word)
{
    assert_non_null(reason);
    if (strstr(reason, word) == NULL)
        fail_msg("\"%s\" does not mention %s", reason, word);
}

TEST(tokens_agree_with_another_implementation)
{
    token.size = 0;
    buffer_add_text(&token, "Bearer ");
    token_sign(&token, SECRET, SLICE(KNOWN_CLAIMS));
    assert_string_equal(buffer_text(&token), "Bearer " KNOWN_TOKEN);
    assert_null(token_check(checker, SLICE(KNOWN_TOKEN), NOW_MS, &identity));
    assert_slice_is(identity.buyer, "b1?\?\?>>>");
}

TEST(no_changed_or_shortened_token_passes)
{
    assert_null(check(HS256, GOOD("")));
    size_t size = token.size;
    for (size_t i = 0; i < size; i++) {
        for (int bit = 0; bit < 8; bit++) {
            ((uint8_t *)token.data)[i] ^= 1U << bit;
            assert_non_null(check_at(NOW_MS));
            ((uint8_t *)token.data)[i] ^= 1U << bit;
        }
        assert_non_null(token_check(checker, (struct slice){token.data, i}, NOW_MS, &identity));
    }
    assert_null(check_at(NOW_MS));
    buffer_add_byte(&token, '.');
    assert_refused(check_at(NOW_MS), "signature");
}

TEST(the_signature_is_checked_before_the_claims)
{
    token.size = 0;
    token_sign(&token, SLICE("another secret, quite long enough"), SLICE("not JSON"));
    assert_refused(check_at(NOW_MS), "signature");
}

TEST(a_bad_header_is_refused_every_time)
{
    assert_null(check(HS256, GOOD("")));
    for (int i = 0; i < 2; i++)
        assert_refused(check("{\"alg\":\"none\"}", GOOD("")), "HS256");
    assert_refused(check("{\"alg\":\"RS256\"}", GOOD("")), "HS256");
    assert_refused(check("{}", GOOD("")), "HS256");
    assert_refused(check("{\"alg\":\"HS256\",\"crit\":[\"b64\"]}", GOOD("")), "crit");
    assert_refused(check("{\"alg\":\"none\",\"alg\":\"HS256\"}", GOOD("")), "not a JSON");
    assert_null(check("{\"kid\":\"1\", \"alg\":\"HS256\"}", GOOD("")));
}

TEST(bad_claims_are_named)
{
    const char *cases[][2] = {
        {"[]", "JSON object"},
        {GOOD(",\"sub\":\"b2\""), "repeated"},
        {"{\"sub\":\"\xff\",\"exp\":2000}", "JSON object"},
        {"{\"sub\":\"a\\u0000\",\"exp\":2000}", "JSON object"},
        {"{\"exp\":2000}", "sub"},
        {"{\"sub\":\"\",\"exp\":2000}", "sub"},
        {"{\"sub\":1.5,\"exp\":2000}", "sub"},
        {"{\"sub\":\"b1\"}", "exp"},
        {"{\"sub\":\"b1\",\"exp\":\"2000\"}", "exp"},
        {GOOD(",\"nbf\":\"0\""), "nbf"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_refused(check(HS256, cases[i][0]), cases[i][1]);
}

TEST(a_token_is_good_from_a_little_before_nbf_until_exp)
{
    assert_null(check(HS256, "{\"sub\":\"b1\",\"nbf\":1060,\"exp\":2000.5}"));
    assert_refused(check_at(NOW_MS - 1), "not valid yet");
    assert_null(check_at(2000499));
    assert_refused(check_at(2000500), "expired");
}

TEST(a_buyer_may_be_an_integer)
{
    assert_null(check(HS256, "{\"sub\":9007199254740993,\"exp\":2000}"));
    assert_slice_is(identity.buyer, "9007199254740993");
}

TEST(an_address_is_a_string_or_an_object)
{
    const char *cases[][2] = {
        {GOOD(",\"address\":\"台北市\""), "台北市"},
        {GOOD(",\"address\":{\"formatted\":\"A\\nB\",\"country\":\"C\"}"), "A\nB"},
        {GOOD(",\"address\":{\"country\":\"C\",\"postal_code\":100,\"street_address\":\"A\"}"),
         "A\n100\nC"},
        {GOOD(",\"address\":{}"), ""},
        {GOOD(",\"address\":[\"A\"],\"payment_method\":7"), ""},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_null(check(HS256, cases[i][0]));
        assert_slice_is(identity.address, cases[i][1]);
        assert_int_equal(identity.payment_method.size, 0);
    }
}

TEST(only_a_long_buyer_or_token_blocks_an_order)
{
    assert_null(check_long("{\"exp\":2000,\"sub\":", 255));
    assert_refused(check_long("{\"exp\":2000,\"sub\":", 256), "sub");
    assert_refused(check_long("{\"exp\":2000,\"sub\":1,\"x\":", 6200), "longer");
    for (int over = 0; over <= 1; over++) {
        assert_null(check_long("{\"exp\":2000,\"sub\":1,\"address\":", 1000 + over));
        assert_int_equal(identity.address.size, over ? 0 : 1000);
        assert_null(check_long("{\"exp\":2000,\"sub\":1,\"payment_method\":", 64 + over));
        assert_int_equal(identity.payment_method.size, over ? 0 : 64);
    }
}

TEST(only_unpadded_base64url_is_decoded)
{
    const char *texts[] = {"YQ==", "Y", "YW+j", "YW/j", "    YWJj", "YW*j", "YW~j", "YW\xffj"};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        assert_false(base64url_decode(&token, slice_of(texts[i])));
    assert_true(base64url_decode(&token, SLICE("-_8")));
    assert_string_equal(buffer_text(&token), "\xfb\xff");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tokens_agree_with_another_implementation),
        cmocka_unit_test(no_changed_or_shortened_token_passes),
        cmocka_unit_test(the_signature_is_checked_before_the_claims),
        cmocka_unit_test(a_bad_header_is_refused_every_time),
        cmocka_unit_test(bad_claims_are_named),
        cmocka_unit_test(a_token_is_good_from_a_little_before_nbf_until_exp),
        cmocka_unit_test(a_buyer_may_be_an_integer),
        cmocka_unit_test(an_address_is_a_string_or_an_object),
        cmocka_unit_test(only_a_long_buyer_or_token_blocks_an_order),
        cmocka_unit_test(only_unpadded_base64url_is_decoded),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
