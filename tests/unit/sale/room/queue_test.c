/* Who is let in from the waiting room, and what they are told, on a clock that the test moves. */
#include "rig/waiting.h"

TEST(each_item_goes_to_the_first_who_waits_for_it)
{
    DO(DEFINE, GA_AND_VIP(10, 2), BY_ARRIVAL());
    join_for("ga", 100, 110);
    for (int i = 100; i < 110; i++)
        EXPECT(DONE, PURCHASE, .buyer = buyer(i));
    join_for("ga", 0, 98);
    join_for("vip", 98, 100);
    assert_int_equal(count_admitted(0, 98), 0);
    EXPECT(DONE, PURCHASE, .buyer = buyer(98), .quantities = {0, 1});

    DO(CANCEL, .number = 3);
    EXPECT(SOLD_OUT, PURCHASE, .buyer = buyer(99));
    EXPECT(DONE, PURCHASE, .buyer = buyer(99), .quantities = {0, 1});
    assert_int_equal(count_admitted(1, 98), 0);
    EXPECT(DONE, PURCHASE, .buyer = buyer(0));
}

TEST(those_who_find_their_item_gone_wait_for_it_and_block_nobody)
{
    DO(DEFINE, GA_AND_VIP(3, 77), BY_ARRIVAL());
    join(0, 162);
    for (int i = 0; i < 85; i++)
        assert_int_equal(DO(PURCHASE, .buyer = buyer(i)).verdict,
                         i < 3 ? VERDICT_DONE : VERDICT_SOLD_OUT);
    for (int i = 85; i < 162; i++)
        EXPECT(DONE, PURCHASE, .buyer = buyer(i), .quantities = {0, 1});
    for (int i = 3; i < 85; i++)
        assert_int_equal(look(i).position, i - 2);

    DO(CANCEL, .number = 79);
    assert_int_equal(count_admitted(3, 85), 0);
    DO(CANCEL, .number = 0);
    assert_int_equal(count_admitted(3, 85), 1);
    EXPECT(DONE, PURCHASE, .buyer = buyer(3));
}

TEST(changing_the_item_keeps_the_rank_and_hands_on_an_admission)
{
    DO(DEFINE, GA_AND_VIP(1, 0), BY_ARRIVAL());
    join_for("ga", 0, 3);
    EXPECT(REPEAT, JOIN, .buyer = buyer(0));
    assert_int_equal(look(0).status, PLACE_ADMITTED);
    EXPECT(REPEAT, JOIN, .buyer = buyer(0), .wants = {"vip"});
    EXPECT(REPEAT, JOIN, .buyer = buyer(0), .wants = {"ga"});
    assert_int_equal(look(0).position, 1);
    assert_int_equal(look(1).status, PLACE_ADMITTED);
    DO(LEAVE, .buyer = buyer(1));
    assert_int_equal(look(0).status, PLACE_ADMITTED);

    for (int i = 0; i < BUYER_WANTS_MAX; i++)
        EXPECT(REPEAT, JOIN, .buyer = buyer(2), .wants = {i % 2 == 0 ? "vip" : "ga"});
    EXPECT(TOO_MANY_CHANGES, JOIN, .buyer = buyer(2), .wants = {"vip"});
    assert_int_equal(look(2).position, 2);
}

TEST(what_is_promised_is_kept_from_other_buyers_and_from_late_payments)
{
    DO(DEFINE, ITEM("ga", 6), BY_ARRIVAL(), .terms.limit_per_buyer = 4);
    join(0, 4);
    assert_int_equal(count_admitted(0, 4), 2);
    assert_int_equal(look(1).promise.units, 2);
    struct act greedy = DO(PURCHASE, .buyer = buyer(1), .quantities = {3});
    assert_int_equal(greedy.verdict, VERDICT_NOT_ENOUGH_STOCK);
    assert_int_equal(greedy.shortfall.available, 2);
    EXPECT(DONE, PURCHASE, .buyer = buyer(0), .quantities = {1});
    assert_int_equal(look(1).promise.units, 4);
    assert_int_equal(look(2).promise.units, 1);

    DO(CANCEL);
    EXPECT(REFUND_DUE, PAY);
    EXPECT(DONE, PURCHASE, .buyer = buyer(2), .quantities = {2});
}

TEST(a_first_choice_that_comes_back_goes_to_the_admitted_buyer_who_is_ahead)
{
    DO(DEFINE, GA_AND_VIP(1, 5), BY_ARRIVAL());
    join_for("ga", 0, 1);
    EXPECT(DONE, JOIN, .buyer = buyer(1), .wants = {"ga", "vip"});
    join_for("ga", 2, 3);
    assert_int_equal(count_admitted(0, 3), 2);
    DO(LEAVE, .buyer = buyer(0));
    assert_int_equal(look(2).status, PLACE_WAITING);
    EXPECT(DONE, PURCHASE, .buyer = buyer(1), .quantities = {0, 1});
    EXPECT(DONE, PURCHASE, .buyer = buyer(2));
}

TEST(promises_follow_the_limit)
{
    DO(DEFINE, ITEM("ga", 4), BY_ARRIVAL(), .terms.limit_per_buyer = 4);
    join(0, 3);
    DO(DEFINE, ITEM("ga", 4), BY_ARRIVAL());
    assert_int_equal(count_admitted(0, 3), 3);
    DO(DEFINE, ITEM("ga", 4), BY_ARRIVAL(), .terms.limit_per_buyer = 2);
    assert_int_equal(look(0).promise.units, 2);
    assert_int_equal(look(1).promise.units, 1);
}

TEST(cutting_the_stock_takes_back_the_latest_admissions_and_no_place)
{
    DO(DEFINE, GA_AND_VIP(3, 1), BY_ARRIVAL());
    join_for("ga", 0, 4);
    join_for("vip", 4, 5);
    DO(DEFINE, ITEM("ga", 1), BY_ARRIVAL());
    assert_int_equal(count_admitted(0, 5), 1);
    for (int i = 1; i < 5; i++)
        assert_int_equal(look(i).position, i + 1);
    DO(DEFINE, GA_AND_VIP(2, 1), BY_ARRIVAL());
    assert_int_equal(count_admitted(0, 2) + count_admitted(4, 5), 3);
}

TEST(a_buyer_is_not_let_in_for_an_item_that_they_may_have_no_more_of)
{
    DO(DEFINE, GA_AND_VIP(1, 5), .items[1].limit_per_buyer = 1, BY_ARRIVAL(),
       .terms.limit_per_buyer = 3);
    join_for("vip", 0, 1);
    EXPECT(DONE, PURCHASE, .buyer = buyer(0), .quantities = {0, 1});
    EXPECT(LIMIT_REACHED, JOIN, .buyer = buyer(0), .wants = {"vip"});
    join_for("ga", 0, 1);
    assert_int_equal(look(0).promise.units, 1);
}

TEST(twenty_five_are_let_in_for_twenty_units_and_the_spares_get_what_is_let_go)
{
    DO(DEFINE, ITEM("ga", 20), BY_ARRIVAL(.spare_buyers = 5));
    join(0, 40);
    assert_int_equal(count_admitted(0, 40), 25);
    assert_false(look(19).promise.is_spare);
    assert_true(look(20).promise.is_spare);
    EXPECT(NOT_ADMITTED, PURCHASE, .buyer = buyer(25));
    EXPECT(SOLD_OUT, PURCHASE, .buyer = buyer(24));

    EXPECT(DONE, PURCHASE, .buyer = buyer(0));
    assert_int_equal(look(25).status, PLACE_WAITING);
    EXPECT(LIMIT_REACHED, JOIN, .buyer = buyer(0));
    EXPECT(DONE, LEAVE, .buyer = buyer(1));
    assert_int_equal(look(25).status, PLACE_ADMITTED);
    EXPECT(DONE, PURCHASE, .buyer = buyer(24));
    DO(CANCEL, .number = 0);
    EXPECT(NOT_ADMITTED, PURCHASE, .buyer = buyer(0), .text = "again");
}

TEST(a_spare_keeps_their_place_until_they_have_had_a_real_admission)
{
    DO(DEFINE, ITEM("ga", 1), BY_ARRIVAL(.spare_buyers = 1));
    join(0, 3);
    DO(PURCHASE, .buyer = buyer(0));
    wait_while_polling(614, 1, 3);
    assert_int_equal(look(1).position, 1);
    wait_ms(1000);
    assert_false(look(1).promise.is_spare);
    assert_true(look(2).promise.is_spare);
    wait_while_polling(2 * 120, 1, 3);
    assert_int_equal(look(1).status, PLACE_LAPSED);
    assert_int_equal(look(2).status, PLACE_LAPSED);
}

TEST(an_admission_lapses_on_time_and_joining_again_is_at_the_back)
{
    DO(DEFINE, ITEM("ga", 1), BY_ARRIVAL());
    join(0, 3);
    assert_int_equal(look(0).expires_ms, NOON_MS + 120000);
    wait_while_polling(119, 0, 3);
    assert_int_equal(look(0).status, PLACE_ADMITTED);
    wait_ms(1000);
    EXPECT(NOT_ADMITTED, PURCHASE, .buyer = buyer(0));
    assert_int_equal(look(0).status, PLACE_LAPSED);
    assert_int_equal(look(1).status, PLACE_ADMITTED);
    join(0, 1);
    assert_int_equal(look(0).position, 3);
}

TEST(an_admission_does_not_run_out_during_a_pause)
{
    DO(DEFINE, ITEM("ga", 1), BY_ARRIVAL());
    join(0, 2);
    DO(PAUSE);
    wait_while_polling(200, 0, 2);
    assert_int_equal(look(0).expires_ms, 0);
    DO(RESUME);
    assert_int_equal(look(0).expires_ms, NOON_MS + 320000);
}

TEST(no_more_are_admitted_in_a_second_than_allowed)
{
    DO(DEFINE, ITEM("ga", 100), BY_ARRIVAL(.admit_per_second = 10));
    join(0, 35);
    wait_ms(999);
    assert_int_equal(count_admitted(0, 35), 10);
    assert_in_range(look(34).wait_seconds, 2, 4);
    wait_ms(1);
    wait_ms(1000);
    assert_int_equal(count_admitted(0, 35), 30);
}

TEST(the_pace_does_not_let_a_later_buyer_take_what_an_earlier_one_waits_for)
{
    DO(DEFINE, GA_AND_VIP(0, 1), BY_ARRIVAL(.admit_per_second = 1));
    join_for("ga", 0, 1);
    join(1, 2);
    DO(DEFINE, GA_AND_VIP(1, 1), BY_ARRIVAL(.admit_per_second = 1));
    EXPECT(SOLD_OUT, PURCHASE, .buyer = buyer(1));
    wait_ms(1000);
    EXPECT(DONE, PURCHASE, .buyer = buyer(0));
}

TEST(positions_are_exact_as_buyers_leave_and_join_again)
{
    DO(DEFINE, ITEM("ga", 1), BY_ARRIVAL());
    join(0, 1);
    DO(PURCHASE, .buyer = buyer(0));
    join(1, 5);
    DO(LEAVE, .buyer = buyer(2));
    assert_int_equal(look(3).position, 2);
    assert_int_equal(look(4).position, 3);
    DO(LEAVE, .buyer = buyer(1));
    assert_int_equal(look(3).position, 1);
    assert_int_equal(look(4).position, 2);
    join(1, 2);
    assert_int_equal(look(3).position, 1);
    assert_int_equal(look(4).position, 2);
    assert_int_equal(look(1).position, 3);
}

TEST(a_buyer_whom_the_stock_will_hardly_reach_is_told_so_and_gets_no_estimate)
{
    DO(DEFINE, GA_AND_VIP(200, 5), BY_ARRIVAL(.admit_per_second = 100));
    join_for("ga", 0, 29796);
    join_for("vip", 29796, 29797);
    assert_true(look(150).wait_seconds > 0 && !look(150).is_unlikely);
    assert_true(look(250).wait_seconds < 0 && !look(250).is_unlikely);
    assert_true(look(29795).wait_seconds < 0 && look(29795).is_unlikely);
    assert_int_equal(look(29795).position, 29796);
    assert_false(look(29796).is_unlikely);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RIG_TEST(each_item_goes_to_the_first_who_waits_for_it),
        RIG_TEST(those_who_find_their_item_gone_wait_for_it_and_block_nobody),
        RIG_TEST(changing_the_item_keeps_the_rank_and_hands_on_an_admission),
        RIG_TEST(what_is_promised_is_kept_from_other_buyers_and_from_late_payments),
        RIG_TEST(a_first_choice_that_comes_back_goes_to_the_admitted_buyer_who_is_ahead),
        RIG_TEST(promises_follow_the_limit),
        RIG_TEST(cutting_the_stock_takes_back_the_latest_admissions_and_no_place),
        RIG_TEST(a_buyer_is_not_let_in_for_an_item_that_they_may_have_no_more_of),
        RIG_TEST(twenty_five_are_let_in_for_twenty_units_and_the_spares_get_what_is_let_go),
        RIG_TEST(a_spare_keeps_their_place_until_they_have_had_a_real_admission),
        RIG_TEST(an_admission_lapses_on_time_and_joining_again_is_at_the_back),
        RIG_TEST(an_admission_does_not_run_out_during_a_pause),
        RIG_TEST(no_more_are_admitted_in_a_second_than_allowed),
        RIG_TEST(the_pace_does_not_let_a_later_buyer_take_what_an_earlier_one_waits_for),
        RIG_TEST(positions_are_exact_as_buyers_leave_and_join_again),
        RIG_TEST(a_buyer_whom_the_stock_will_hardly_reach_is_told_so_and_gets_no_estimate),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
