/* A rehearsal's timetable and arithmetic. */
#include "unit.h"

#include "base/memory.h"
#include "cli/bench/scenario.h"
#include "cli/bench/score.h"

#include <stdlib.h>

enum { SECOND_US = 1000 * 1000 };

static int64_t arrivals_before(enum shape shape, int64_t seconds)
{
    const struct scenario scenario = {shape, .rate = 1000, .seconds = 10, .buyers = 1000000};
    int64_t count = 0;
    for (int64_t last_us = 0, us;
         (us = scenario_arrival_us(&scenario, count)) < seconds * SECOND_US; count++) {
        assert_true(us >= last_us);
        last_us = us;
    }
    return count;
}

TEST(each_shape_brings_its_crowd)
{
    assert_int_equal(arrivals_before(SHAPE_FIXED, 5), 5000);
    assert_int_equal(arrivals_before(SHAPE_FIXED, 99), 10000);
    assert_int_equal(arrivals_before(SHAPE_RAMP, 5), 1250);
    assert_int_equal(arrivals_before(SHAPE_RAMP, 99), 5000);
    assert_int_equal(arrivals_before(SHAPE_SPIKE, 2), 1265);
    assert_int_equal(arrivals_before(SHAPE_SPIKE, 99), 1987);
    assert_int_equal(arrivals_before(SHAPE_CLOSED, 1), 1000000);
}

static struct score *new_score(void)
{
    struct score *score = memory_zeroed(sizeof *score);
    score->step_us = SECOND_US;
    return score;
}

TEST(percentiles_are_within_two_percent_at_any_scale)
{
    for (int64_t unit_us = 1; unit_us <= SECOND_US; unit_us *= 10) {
        struct score *score = new_score();
        for (int64_t i = 1; i <= 100; i++)
            score_wait(score, 0, i * unit_us);
        for (int percent = 1; percent <= 100; percent++)
            assert_in_range((latencies_percentile_ms(&score->latencies, percent) + 0.0001) * 1000,
                            percent * unit_us, percent * unit_us * 102 / 100);
        free(score);
    }
}

/* Step N, counted from 1, has 100 N arrivals. Those from `first` to `last` are slow, or shed. */
static int64_t knee_of(int64_t first, int64_t last, bool shed)
{
    struct score *score = new_score();
    for (int64_t n = 1; n <= SCORE_STEPS; n++) {
        bool strained = n >= first && n <= last;
        int64_t due_us = (n - 1) * SECOND_US;
        score_step(score, due_us)->arrivals = 100 * n;
        score_step(score, due_us)->failures = strained && shed;
        score_wait(score, due_us, due_us + (strained && !shed ? 50000 : 1000 + 20 * n));
    }
    int64_t knee = (int64_t)score_knee(score);
    free(score);
    return knee;
}

TEST(the_knee_is_where_latency_turns_up_for_good)
{
    assert_int_equal(knee_of(26, SCORE_STEPS, false), 2500);
    assert_int_equal(knee_of(26, SCORE_STEPS, true), 2500);
    assert_int_equal(knee_of(20, 25, false), 0);
    assert_int_equal(knee_of(SCORE_STEPS, SCORE_STEPS, false), 0);
}

TEST(reasons_past_the_table_share_a_place)
{
    struct score *score = new_score();
    for (int i = 0; i < SCORE_REASONS + 5; i++)
        score_reason(score, (struct slice){&(char){(char)('A' + i)}, 1});
    score_reason(score, SLICE("A"));
    assert_int_equal(score->reasons[0].count, 2);
    assert_string_equal(score->reasons[SCORE_REASONS - 1].code, "other");
    assert_int_equal(score->reasons[SCORE_REASONS - 1].count, 6);
    free(score);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_shape_brings_its_crowd),
        cmocka_unit_test(percentiles_are_within_two_percent_at_any_scale),
        cmocka_unit_test(the_knee_is_where_latency_turns_up_for_good),
        cmocka_unit_test(reasons_past_the_table_share_a_place),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
