#include "gate/limiter.h"

#include "unit.h"

enum { SECOND_US = 1000 * 1000, START_US = 100 * SECOND_US };

static const struct limiter_rules rules = {.per_second = 40, .burst = 600, .hammering_seconds = 10};

/* The second in which asking at this rate is first called hammering, or 0 for none in a minute. */
static int64_t second_of_ban(int64_t per_second)
{
    struct limiter *limiter = limiter_new(&rules);
    int64_t second = 0;
    for (int64_t n = 0; second == 0 && n < 60 * per_second; n++)
        if (limiter_count(limiter, SLICE("ann"), START_US + n * SECOND_US / per_second) ==
            RATE_HAMMERING)
            second = n / per_second + 1;
    limiter_free(limiter);
    return second;
}

static void only_sustained_hammering_is_reported(void **state)
{
    (void)state;
    assert_int_equal(second_of_ban(40), 0);
    assert_int_equal(second_of_ban(75), 0);
    assert_int_equal(second_of_ban(1000), 10);
}

static void a_crowd_is_never_limited_and_frees_no_script(void **state)
{
    (void)state;
    struct limiter *limiter = limiter_new(&rules);
    for (int n = 0; n < rules.burst; n++)
        assert_int_equal(limiter_count(limiter, SLICE("script"), START_US), RATE_WITHIN);
    for (int n = 0; n < 500000; n++) {
        struct slice buyer = {(const char *)&n, sizeof n};
        assert_int_equal(limiter_count(limiter, buyer, START_US), RATE_WITHIN);
    }
    assert_int_equal(limiter_count(limiter, SLICE("script"), START_US), RATE_OVER);
    limiter_forget(limiter, SLICE("script"));
    assert_int_equal(limiter_count(limiter, SLICE("script"), START_US), RATE_WITHIN);
    limiter_free(limiter);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_sustained_hammering_is_reported),
        cmocka_unit_test(a_crowd_is_never_limited_and_frees_no_script),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
