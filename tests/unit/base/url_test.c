#include "base/url.h"

#include "unit.h"

/* `expected` is empty for a URL that is refused. */
static void expect_shown(const char *url, const char *expected)
{
    struct buffer shown = {0};
    assert_int_equal(url_redact(&shown, slice_of(url)), expected[0] != '\0');
    assert_string_equal(buffer_text(&shown), expected);
    buffer_free(&shown);
}

TEST(each_part_that_can_hold_a_secret_is_hidden)
{
    expect_shown("https://ann:pw@shop.example/hook/key?token=t",
                 "https://***@shop.example/***?***");
    expect_shown("http://shop.example/", "http://shop.example");
    expect_shown("postgres://db.example/shop?password=pw", "postgres://db.example/shop?***");
    expect_shown("redis://:pw@cache.example:6379/2", "redis://***@cache.example:6379/2");
}

TEST(a_password_that_could_end_in_two_places_is_refused)
{
    expect_shown("redis://:p@w@cache.example", "");
    expect_shown("postgres://ann:p/w@db.example", "");
    expect_shown("postgres://db.example?password=p@w", "");
}

TEST(only_a_url_with_a_password_is_blanked)
{
    char texts[][32] = {"--store=redis://:pw@h", "postgres://h?password=p", "redis://h", "a@b.db"};
    const char *expected[] = {"--store=redis://*****", "postgres://************", "redis://h",
                              "a@b.db"};
    for (size_t i = 0; i < sizeof texts / sizeof texts[0]; i++) {
        url_blank(texts[i]);
        assert_string_equal(texts[i], expected[i]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_part_that_can_hold_a_secret_is_hidden),
        cmocka_unit_test(a_password_that_could_end_in_two_places_is_refused),
        cmocka_unit_test(only_a_url_with_a_password_is_blanked),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
