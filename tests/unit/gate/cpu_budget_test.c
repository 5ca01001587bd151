#include "gate/cpu_budget.h"
#include "unit.h"

enum { START_US = 5000000, SECOND_US = 1000000, CHECK_US = 50 };

/* Of a second in which work is always on offer. */
static int64_t work_for_a_second(struct cpu_budget *budget, int64_t start_us)
{
    int64_t worked_us = 0;
    for (int64_t now_us = start_us; now_us < start_us + SECOND_US; now_us += CHECK_US) {
        if (cpu_budget_has_room(budget, now_us)) {
            cpu_budget_spend(budget, now_us, now_us + CHECK_US);
            worked_us += CHECK_US;
        }
    }
    return worked_us;
}

TEST(endless_work_gets_a_burst_and_then_a_quarter_of_the_time)
{
    struct cpu_budget budget = {0};
    assert_in_range(work_for_a_second(&budget, START_US), 274000, 276000);
    assert_in_range(work_for_a_second(&budget, START_US + SECOND_US), 249000, 251000);
}

TEST(a_stall_in_the_middle_of_work_is_soon_forgiven)
{
    struct cpu_budget budget = {0};
    int64_t end_us = START_US + 60 * SECOND_US;
    cpu_budget_spend(&budget, START_US, end_us);
    assert_false(cpu_budget_has_room(&budget, end_us));
    assert_true(cpu_budget_has_room(&budget, end_us + SECOND_US / 8));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(endless_work_gets_a_burst_and_then_a_quarter_of_the_time),
        cmocka_unit_test(a_stall_in_the_middle_of_work_is_soon_forgiven),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
