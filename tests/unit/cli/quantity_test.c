#include "base/check.h"
#include "cli/plan/quantity.h"
#include "unit.h"

TEST(numbers_are_read_as_people_type_them)
{
    static const struct {
        const char *text;
        enum unit unit;
        double value; /* 0 if it is refused. */
    } cases[] = {
        {"40,000", UNIT_COUNT, 4e4},    {"1 000 000", UNIT_COUNT, 1e6},
        {"1m", UNIT_COUNT, 1e6},        {"1.1M", UNIT_COUNT, 11e5},
        {"2 million", UNIT_COUNT, 2e6}, {"200KB", UNIT_BYTES, 2e5},
        {"2 KiB", UNIT_BYTES, 2048},    {"0.125", UNIT_PER_SECOND, .125},
        {"90s", UNIT_SECONDS, 90},      {"40.000", UNIT_COUNT, 0},
        {"1,5m", UNIT_COUNT, 0},        {"0,500", UNIT_BYTES, 0},
        {"1,0000", UNIT_COUNT, 0},      {"2.5", UNIT_COUNT, 0},
        {"5KB", UNIT_COUNT, 0},         {"5m", UNIT_SECONDS, 0},
        {"-1", UNIT_COUNT, 0},          {"0", UNIT_COUNT, 0},
        {"k", UNIT_COUNT, 0},           {"99999m", UNIT_COUNT, 0},
        {"nan", UNIT_BYTES, 0},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        double value = 0;
        if ((quantity_read(cases[i].text, cases[i].unit, &value) ? value : 0) != cases[i].value)
            fail_msg("%s was read as %g", cases[i].text, value);
    }
}

TEST(numbers_are_shown_for_people)
{
    assert_string_equal(SHOW(1234567), "1,234,567");
    assert_string_equal(SHOW(999.7), "1,000");
    assert_string_equal(SHOW(0.25), "0.25");
    assert_string_equal(SHOW_BYTES(999999), "1 MB");
    assert_string_equal(quantity_show(2.5e9, UNIT_BITS_PER_SECOND).text, "2.5 Gbit/s");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_are_read_as_people_type_them),
        cmocka_unit_test(numbers_are_shown_for_people),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
