#include "base/check.h"
#include "base/money.h"
#include "unit.h"

static struct currency currency(const char *code)
{
    struct currency found;
    assert_true(currency_find(slice_of(code), &found));
    return found;
}

TEST(currencies_have_their_own_decimals)
{
    assert_int_equal(currency("JPY").decimals, 0);
    assert_int_equal(currency("TWD").decimals, 2);
    assert_int_equal(currency("KWD").decimals, 3);
    assert_int_equal(currency("CLF").decimals, 4);
    struct currency found = currency("usd");
    assert_string_equal(found.code, "USD");

    static const char *const unknown[] = {"", "US", "USDX", "RMB", "XAU", "D U"};
    for (size_t i = 0; i < COUNT_OF(unknown); i++)
        assert_false(currency_find(slice_of(unknown[i]), &found));
}

TEST(amounts_are_read_and_written_exactly)
{
    static const struct {
        const char *code;
        const char *typed;
        int64_t amount;
        const char *written;
    } cases[] = {
        {"USD", "25", 2500, "25.00"},
        {"USD", "25.5", 2550, "25.50"},
        {"USD", "25.5000", 2550, "25.50"},
        {"USD", ".07", 7, "0.07"},
        {"USD", "0", 0, "0.00"},
        {"USD", "9999999999999999.99", MONEY_MAX, "9999999999999999.99"},
        {"JPY", "0", 0, "0"},
        {"JPY", "1200.00", 1200, "1200"},
        {"KWD", "1.234", 1234, "1.234"},
        {"CLF", "0.0001", 1, "0.0001"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        int64_t amount = -1;
        struct error err;
        struct buffer out = {0};
        assert_true(money_read(slice_of(cases[i].typed), currency(cases[i].code), &amount, &err));
        assert_int_equal(amount, cases[i].amount);
        money_write(&out, amount, currency(cases[i].code));
        assert_string_equal(buffer_text(&out), cases[i].written);
        buffer_free(&out);
    }
}

TEST(nothing_is_rounded_or_guessed)
{
    static const char *const cases[][3] = {
        {"USD", "1,234", "comma"},
        {"EUR", "25,00", "comma"},
        {"EUR", "1.200", "thousands"},
        {"VND", "25.000", "thousands"},
        {"USD", "0.125", "rounding"},
        {"JPY", "1.5", "rounding"},
        {"USD", "-1", "negative"},
        {"USD", "$5", "not an amount"},
        {"USD", "1e3", "not an amount"},
        {"USD", "1.2.3", "not an amount"},
        {"USD", ".", "not an amount"},
        {"USD", "", "not an amount"},
        {"USD", "10000000000000000", "too large"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        int64_t amount = 0;
        struct error err;
        assert_false(money_read(slice_of(cases[i][1]), currency(cases[i][0]), &amount, &err));
        if (!strstr(err.message, cases[i][1]) || !strstr(err.message, cases[i][2]))
            fail_msg("%s", err.message);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(currencies_have_their_own_decimals),
        cmocka_unit_test(amounts_are_read_and_written_exactly),
        cmocka_unit_test(nothing_is_rounded_or_guessed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
