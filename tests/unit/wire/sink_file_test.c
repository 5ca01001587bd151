#include "wire/sink_file.h"

#include "unit.h"

#define SOURCE                                                       \
    SLICE("{\"type\":\"webhook\",\"url\":\"https://shop.example/\"," \
          "\"secret\":\"whsec_AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA\"}")

static int64_t stored_rate(struct slice shown)
{
    struct sink_file file;
    assert_true(sink_file_read_stored(SOURCE, shown, &file));
    sink_file_free(&file);
    return file.per_second;
}

TEST(a_new_webhook_has_no_rate_unless_it_is_given_one)
{
    struct sink_file file;
    assert_true(sink_file_read(SOURCE, &file, &(struct field_errors){0}));
    assert_int_equal(stored_rate(buffer_slice(&file.shown)), 0);
    sink_file_free(&file);
}

TEST(one_that_was_stored_with_a_default_rate_keeps_it)
{
    assert_int_equal(stored_rate(SLICE("{\"type\":\"webhook\",\"per_second\":50}")), 50);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_new_webhook_has_no_rate_unless_it_is_given_one),
        cmocka_unit_test(one_that_was_stored_with_a_default_rate_keeps_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
