/* After an outage, no hold expires for as long as it lasted: at least the grace, at most a hold. */
#include "rig/rival.h"

#include <stdio.h>

enum { SECOND = 1000, MINUTE = 60 * SECOND, GRACE = 15 * SECOND, HOLD = 10 * MINUTE };

static void hold_one(void)
{
    DO(DEFINE, ITEM("ga", 2));
    DO(PURCHASE, .buyer = "a");
}

/* The journal's last entry is then a second before the hold's deadline. */
static void hold_one_until_nearly_due(void)
{
    hold_one();
    wait_ms(HOLD - SECOND);
    DO(EDIT, .text = "elsewhere");
}

TEST(a_hundred_holds_are_paid_a_minute_after_eleven_minutes_down)
{
    DO(DEFINE, ITEM("ga", 100));
    char buyer[8];
    for (int i = 0; i < 100; i++) {
        (void)snprintf(buyer, sizeof buyer, "%d", i);
        DO(PURCHASE, .buyer = buyer);
    }
    node_restart(&node, 11 * MINUTE);
    wait_ms(MINUTE);
    EXPECT(SOLD_OUT, PURCHASE, .buyer = "late");
    for (uint32_t number = 0; number < 100; number++)
        EXPECT(DONE, PAY, .number = number);
    assert_int_equal(posted_counts().paid, 100);
}

TEST(the_allowance_is_as_long_as_the_outage_and_the_deadline_says_so)
{
    hold_one_until_nearly_due();
    node_restart(&node, 2 * MINUTE);
    assert_int_equal(DO(LOOK).order.expires_ms, store.now_ms + 2 * MINUTE - GRACE);
    assert_next_expiry_in(2 * MINUTE);
}

TEST(the_allowance_is_at_least_the_grace)
{
    hold_one_until_nearly_due();
    node_restart(&node, 5 * SECOND);
    assert_int_equal(DO(LOOK).order.expires_ms, NOON_MS + HOLD);
    assert_next_expiry_in(GRACE);
}

TEST(the_allowance_is_at_most_a_hold)
{
    hold_one();
    node_restart(&node, 60 * MINUTE);
    assert_int_equal(DO(PURCHASE, .buyer = "b").order.expires_ms, store.now_ms + HOLD);
    assert_next_expiry_in(HOLD);
}

TEST(a_hold_with_time_to_spare_is_left_alone)
{
    hold_one_until_nearly_due();
    struct order later = DO(PURCHASE, .buyer = "b").order;
    node_restart(&node, MINUTE);
    assert_int_equal(DO(LOOK, .number = 0).order.version, 3);
    assert_int_equal(DO(LOOK, .number = 1).order.version, 1);
    assert_int_equal(DO(LOOK, .number = 1).order.expires_ms, later.expires_ms);
}

TEST(a_frozen_process_knows_how_long_it_was_frozen)
{
    hold_one();
    wait_ms(8 * MINUTE);
    store.now_ms += 3 * MINUTE;
    node_settle(&node);
    assert_next_expiry_in(3 * MINUTE);
}

static void fail_for(enum fault fault, int64_t duration_ms)
{
    store.fault = fault;
    assert_int_equal(DO(PURCHASE, .buyer = "b").command.outcome, COMMAND_UNAVAILABLE);
    wait_ms(duration_ms - SECOND);
    store.fault = FAULT_NONE;
}

TEST(a_store_that_failed_is_an_outage)
{
    hold_one_until_nearly_due();
    fail_for(FAULT_LOSES_APPEND, 4 * MINUTE);
    wait_ms(SECOND);
    assert_next_expiry_in(4 * MINUTE);
}

TEST(appends_that_landed_unconfirmed_are_no_sign_of_service)
{
    hold_one_until_nearly_due();
    fail_for(FAULT_LOSES_REPLY, 4 * MINUTE);
    node_restart(&node, SECOND);
    assert_next_expiry_in(4 * MINUTE);
}

TEST(a_second_short_outage_does_not_shorten_the_allowance)
{
    hold_one();
    node_restart(&node, 11 * MINUTE);
    wait_ms(10 * SECOND);
    DO(PURCHASE, .buyer = "b");
    node_restart(&node, 20 * SECOND);
    assert_next_expiry_in(HOLD - 30 * SECOND);
}

TEST(a_pause_adds_to_the_allowance_only_after_the_outage)
{
    hold_one_until_nearly_due();
    DO(PAUSE);
    node_restart(&node, 5 * MINUTE);
    wait_ms(MINUTE);
    DO(RESUME);
    assert_next_expiry_in(5 * MINUTE);
}

TEST(a_quick_restart_of_a_quiet_sale_extends_nothing)
{
    hold_one();
    wait_ms(9 * MINUTE);
    node_restart(&node, SECOND);
    assert_next_expiry_in(MINUTE - SECOND + GRACE);
}

TEST(heartbeats_are_few_and_end_with_the_holds)
{
    wait_ms(MINUTE);
    assert_int_equal(store.appends, 0);
    hold_one();
    size_t appends = store.appends;
    wait_ms(HOLD + GRACE);
    assert_in_range(store.appends - appends, 2, 20);
    appends = store.appends;
    wait_ms(60 * MINUTE);
    assert_int_equal(store.appends, appends);
}

TEST(a_crash_between_the_turns_that_extend_many_sales_loses_none)
{
    enum { SALES = 2500 };
    char name[8];
    for (int i = 0; i < SALES; i++) {
        (void)snprintf(name, sizeof name, "s%d", i);
        DO(DEFINE, .sale = name, ITEM("ga", 1));
        DO(PURCHASE, .sale = name, .buyer = "a");
    }
    store.now_ms += 11 * MINUTE;
    uint64_t head = store.head.number;
    sequencer_take_turn(node.sequencer, node.waiting, &(struct command_list){0});
    assert_in_range(store.head.number - head, 1, SALES - 1);

    node_restart(&node, SECOND);
    wait_ms(HOLD - 2 * SECOND);
    for (int i = 0; i < SALES; i++) {
        (void)snprintf(name, sizeof name, "s%d", i);
        assert_int_equal(DO(LOOK, .sale = name).order.status, ORDER_HELD);
    }
}

TEST(a_node_that_keeps_restarting_while_another_serves_extends_nothing)
{
    hold_one();
    for (int64_t left_ms = HOLD; left_ms > 0; left_ms -= 50 * SECOND) {
        node_stop(&rival);
        wait_ms(50 * SECOND);
        node_start(&rival, true);
    }
    assert_next_expiry_in(GRACE);
}

TEST(nodes_that_come_back_one_at_a_time_keep_the_first_ones_allowance)
{
    hold_one();
    node_stop(&node);
    node_restart(&rival, 11 * MINUTE);
    store.now_ms += SECOND;
    RIVAL(PURCHASE, .buyer = "b");
    node_start(&node, true);
    assert_next_expiry_in(HOLD - SECOND);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RIG_TEST(a_hundred_holds_are_paid_a_minute_after_eleven_minutes_down),
        RIG_TEST(the_allowance_is_as_long_as_the_outage_and_the_deadline_says_so),
        RIG_TEST(the_allowance_is_at_least_the_grace),
        RIG_TEST(the_allowance_is_at_most_a_hold),
        RIG_TEST(a_hold_with_time_to_spare_is_left_alone),
        RIG_TEST(a_frozen_process_knows_how_long_it_was_frozen),
        RIG_TEST(a_store_that_failed_is_an_outage),
        RIG_TEST(appends_that_landed_unconfirmed_are_no_sign_of_service),
        RIG_TEST(a_second_short_outage_does_not_shorten_the_allowance),
        RIG_TEST(a_pause_adds_to_the_allowance_only_after_the_outage),
        RIG_TEST(a_quick_restart_of_a_quiet_sale_extends_nothing),
        RIG_TEST(heartbeats_are_few_and_end_with_the_holds),
        RIG_TEST(a_crash_between_the_turns_that_extend_many_sales_loses_none),
        RIVAL_TEST(a_node_that_keeps_restarting_while_another_serves_extends_nothing),
        RIVAL_TEST(nodes_that_come_back_one_at_a_time_keep_the_first_ones_allowance),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
