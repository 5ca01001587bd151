#include "http/request.h"
#include "unit.h"

static const struct http_request *with(enum http_header header, const char *value)
{
    static struct http_request request;
    request = (struct http_request){0};
    request.headers[header] = slice_of(value);
    return &request;
}

TEST(a_query_parameter_is_decoded)
{
    struct slice query = SLICE("xbuyer=1&buyer=a+b%2Bc%e7%A5%a8=%zz%4&empty");
    struct buffer value = {0};
    assert_false(http_query_find(query, "buy", &value));
    assert_true(http_query_find(query, "empty", &value));
    assert_true(http_query_find(query, "buyer", &value));
    assert_string_equal(buffer_text(&value), "a b+c票=%zz%4");
    buffer_free(&value);
}

TEST(only_the_bearer_scheme_gives_a_token)
{
    assert_slice_is(http_bearer_token(with(HEADER_AUTHORIZATION, "bearer  a.b")), "a.b");
    assert_int_equal(http_bearer_token(with(HEADER_AUTHORIZATION, "Basic a")).size, 0);
    assert_int_equal(http_bearer_token(with(HEADER_AUTHORIZATION, "Bearer")).size, 0);
    assert_int_equal(http_bearer_token(with(HEADER_ORIGIN, "Bearer a")).size, 0);
}

TEST(gzip_is_accepted_unless_its_weight_is_zero)
{
    assert_true(http_accepts_gzip(with(HEADER_ACCEPT_ENCODING, "br, GZIP;q=0.01")));
    assert_true(http_accepts_gzip(with(HEADER_ACCEPT_ENCODING, "*")));
    assert_false(http_accepts_gzip(with(HEADER_ACCEPT_ENCODING, "*, gzip; q=0.0")));
    assert_false(http_accepts_gzip(with(HEADER_ACCEPT_ENCODING, "br, notgzip")));
    assert_false(http_accepts_gzip(with(HEADER_ACCEPT_ENCODING, "")));
}

TEST(an_etag_matches_in_a_list_and_when_weak)
{
    struct slice etag = SLICE("\"b\"");
    assert_true(http_has_etag(SLICE("\"a\", W/\"b\""), etag));
    assert_true(http_has_etag(SLICE("*"), etag));
    assert_false(http_has_etag(SLICE("\"bb\", b"), etag));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_query_parameter_is_decoded),
        cmocka_unit_test(only_the_bearer_scheme_gives_a_token),
        cmocka_unit_test(gzip_is_accepted_unless_its_weight_is_zero),
        cmocka_unit_test(an_etag_matches_in_a_list_and_when_weak),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
