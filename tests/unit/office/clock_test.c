/* A wall clock that jumps against the steady one opens, closes and expires nothing. */
#include "rig/rival.h"

enum {
    SECOND = 1000,
    MINUTE = 60 * SECOND,
    HOUR = 60 * MINUTE,
    GRACE = 15 * SECOND,
    HOLD = 10 * MINUTE,
    SETTLE = 10 * MINUTE,
};

static void set_clock_off_by(int64_t fast_ms)
{
    store.fast_ms = fast_ms;
    node_settle(&node);
}

static struct sale_state posted(const char *name)
{
    const struct sale_state *posted = board_read(node.board, slice_of(name));
    struct sale_state copy = *posted;
    board_release(posted);
    return copy;
}

static int64_t time_of(struct node *which)
{
    return journal_steady_ms(which->journal) + sequencer_clock_offset_ms(which->sequencer);
}

/* "gig" has a hold and closes in two hours, and "tonight" opens in seven. */
static void plan_the_day(void)
{
    DO(DEFINE, ITEM("ga", 3), .terms.closes_ms = NOON_MS + 2 * HOUR);
    DO(DEFINE, .sale = "tonight", ITEM("ga", 1), .terms.opens_ms = NOON_MS + 7 * HOUR);
    DO(PURCHASE, .buyer = "a");
}

static void assert_the_day_is_as_planned(void)
{
    assert_false(posted("gig").closed);
    assert_false(posted("tonight").opened);
    assert_int_equal(DO(LOOK).order.expires_ms, NOON_MS + HOLD);
    assert_int_equal(DO(LOOK).order.status, ORDER_HELD);
    assert_int_equal(time_of(&node), store.now_ms);
}

static void jump_for_twenty_seconds(int64_t fast_ms)
{
    plan_the_day();
    set_clock_off_by(fast_ms);
    wait_ms(20 * SECOND);
    assert_int_equal(sequencer_status(node.sequencer).figures.clock_jump_ms, fast_ms);
    assert_int_equal(DO(PURCHASE, .buyer = "b").order.created_ms, store.now_ms);
    assert_the_day_is_as_planned();
    set_clock_off_by(0);
    assert_int_equal(DO(PURCHASE, .buyer = "c").order.created_ms, store.now_ms);
    assert_the_day_is_as_planned();
    assert_next_expiry_in(HOLD + GRACE - 20 * SECOND);
}

TEST(eight_hours_fast_for_twenty_seconds_changes_nothing)
{
    jump_for_twenty_seconds(8 * HOUR);
}

TEST(eight_hours_slow_for_twenty_seconds_changes_nothing)
{
    jump_for_twenty_seconds(-8 * HOUR);
}

TEST(a_sale_opens_on_time_while_the_clock_is_wrong)
{
    DO(DEFINE, ITEM("ga", 1), .terms.opens_ms = NOON_MS + MINUTE);
    set_clock_off_by(HOUR);
    wait_ms(MINUTE - 1);
    assert_int_equal(sequencer_idle_ms(node.sequencer), 1);
    EXPECT(NOT_OPEN, PURCHASE, .buyer = "a");
    wait_ms(1);
    EXPECT(DONE, PURCHASE, .buyer = "a");
}

TEST(many_small_steps_add_up_to_a_jump)
{
    plan_the_day();
    for (int step = 0; step < 8 * HOUR / 1500; step++)
        set_clock_off_by(store.fast_ms + 1500);
    assert_the_day_is_as_planned();
}

TEST(a_clock_that_drifts_is_followed)
{
    for (int second = 0; second < 5000; second++) {
        store.fast_ms++;
        wait_ms(SECOND);
    }
    assert_int_equal(time_of(&node), store.now_ms + 5000);
}

TEST(a_turns_time_does_not_follow_the_clock_a_little_way_back)
{
    DO(DEFINE, ITEM("ga", 2));
    set_clock_off_by(-SECOND);
    assert_int_equal(DO(PURCHASE, .buyer = "a").order.created_ms, NOON_MS);
}

TEST(retention_deletes_nothing_for_a_jump)
{
    sequencer_configure(node.sequencer, HOUR, false);
    DO(DEFINE, ITEM("ga", 1));
    DO(CLOSE);
    set_clock_off_by(8 * HOUR);
    wait_ms(20 * SECOND);
    EXPECT(REPEAT, CLOSE);
}

TEST(a_restart_during_a_jump_ahead_does_not_believe_it)
{
    plan_the_day();
    set_clock_off_by(8 * HOUR);
    node_restart(&node, 10 * SECOND);
    assert_the_day_is_as_planned();
}

TEST(a_restart_after_the_clock_was_put_right_believes_it)
{
    plan_the_day();
    set_clock_off_by(8 * HOUR);
    store.fast_ms = 0;
    node_restart(&node, 10 * SECOND);
    assert_the_day_is_as_planned();
}

TEST(holds_wait_for_a_jump_ahead_as_for_an_outage)
{
    plan_the_day();
    wait_ms(HOLD);
    set_clock_off_by(2 * MINUTE);
    assert_next_expiry_in(2 * MINUTE);
}

TEST(holds_that_waited_expire_once_the_clock_is_right)
{
    plan_the_day();
    wait_ms(HOLD);
    set_clock_off_by(HOUR);
    wait_ms(MINUTE);
    assert_int_equal(posted_counts().held, 1);
    set_clock_off_by(0);
    assert_int_equal(posted_counts().held, 0);
}

/* The hold has five minutes left when the jump is believed. */
static void correct_by(int64_t fast_ms)
{
    set_clock_off_by(fast_ms);
    wait_ms(5 * MINUTE);
    DO(PURCHASE, .buyer = "a");
    wait_ms(SETTLE - 5 * MINUTE - 1);
    assert_int_equal(time_of(&node), store.now_ms);
    wait_ms(1);
    assert_int_equal(time_of(&node), store.now_ms + fast_ms);
    assert_int_equal(DO(LOOK).order.expires_ms, time_of(&node) + 5 * MINUTE);
}

TEST(a_jump_ahead_that_stays_is_believed_and_costs_no_hold_its_time)
{
    DO(DEFINE, ITEM("ga", 2));
    DO(DEFINE, .sale = "tonight", ITEM("ga", 1), .terms.opens_ms = NOON_MS + 7 * HOUR);
    correct_by(8 * HOUR);
    assert_true(posted("tonight").opened);
    node_restart(&node, SECOND);
    assert_next_expiry_in(5 * MINUTE + GRACE - SECOND);
}

TEST(a_jump_back_that_stays_is_believed_and_gives_no_hold_more_time)
{
    DO(DEFINE, ITEM("ga", 2));
    correct_by(-8 * HOUR);
    assert_next_expiry_in(5 * MINUTE + GRACE);
    node_restart(&node, SECOND);
    EXPECT(DONE, PURCHASE, .buyer = "b");
}

TEST(a_pause_across_a_correction_gives_back_its_true_length)
{
    DO(DEFINE, ITEM("ga", 2));
    DO(PURCHASE, .buyer = "a");
    DO(PAUSE);
    set_clock_off_by(-8 * HOUR);
    wait_ms(SETTLE + MINUTE);
    DO(RESUME);
    assert_next_expiry_in(HOLD + GRACE);
}

TEST(a_waiting_room_keeps_its_pace_across_a_correction_back)
{
    DO(DEFINE, ITEM("ga", 2), .terms.opens_ms = NOON_MS - 9 * HOUR,
       .terms.queue = {.method = QUEUE_ARRIVAL, .admit_per_second = 1});
    DO(JOIN, .buyer = "a");
    EXPECT(DONE, PURCHASE, .buyer = "a");
    set_clock_off_by(-8 * HOUR);
    wait_ms(SETTLE);
    DO(JOIN, .buyer = "b");
    EXPECT(DONE, PURCHASE, .buyer = "b");
}

TEST(a_clock_that_jumps_again_must_stand_again)
{
    set_clock_off_by(HOUR);
    wait_ms(SETTLE - SECOND);
    set_clock_off_by(2 * HOUR);
    wait_ms(SETTLE - SECOND);
    assert_int_equal(time_of(&node), store.now_ms);
}

TEST(a_clock_that_has_lost_its_setting_is_never_believed)
{
    set_clock_off_by(-NOON_MS);
    wait_ms(2 * SETTLE);
    assert_int_equal(time_of(&node), store.now_ms);
}

static void restart_trusting_the_clock(void)
{
    sequencer_free(node.sequencer);
    node.sequencer = sequencer_new(node.journal, node.board, NULL);
    sequencer_configure(node.sequencer, 0, true);
    node_settle(&node);
}

TEST(the_operator_can_have_a_jump_ahead_believed_at_once)
{
    plan_the_day();
    set_clock_off_by(8 * HOUR);
    restart_trusting_the_clock();
    assert_true(posted("tonight").opened);
    assert_next_expiry_in(HOLD + GRACE);
}

TEST(a_start_far_behind_the_journal_sells_once_the_clock_is_right)
{
    plan_the_day();
    store.fast_ms = -8 * HOUR;
    node_restart(&node, SECOND);
    assert_int_equal(DO(PURCHASE, .buyer = "b").command.outcome, COMMAND_UNAVAILABLE);
    assert_non_null(strstr(sequencer_status(node.sequencer).trouble->message, "--trust-clock"));
    store.fast_ms = 0;
    wait_ms(SECOND);
    EXPECT(DONE, PURCHASE, .buyer = "b");
}

TEST(trusting_the_clock_takes_back_what_a_start_by_a_fast_one_gave_to_holds)
{
    DO(DEFINE, ITEM("ga", 2), .terms.opens_ms = NOON_MS - HOUR);
    DO(PURCHASE, .buyer = "a");
    store.fast_ms = 8 * HOUR;
    node_restart(&node, SECOND);
    store.fast_ms = 0;
    restart_trusting_the_clock();
    assert_int_equal(DO(PURCHASE, .buyer = "b").order.expires_ms, store.now_ms + HOLD);
    assert_next_expiry_in(HOLD);
}

TEST(a_node_that_joins_during_a_jump_of_the_stores_clock_goes_by_the_others)
{
    plan_the_day();
    set_clock_off_by(8 * HOUR);
    node_restart(&rival, SECOND);
    assert_int_equal(RIVAL(PURCHASE, .buyer = "b").order.created_ms, store.now_ms);
    assert_the_day_is_as_planned();
}

TEST(one_node_records_a_correction_and_the_others_follow)
{
    DO(DEFINE, ITEM("ga", 2));
    store.fast_ms = -HOUR;
    node_settle(&rival);
    correct_by(-HOUR);
    assert_int_equal(RIVAL(PURCHASE, .buyer = "b").order.created_ms, store.now_ms - HOUR);
    assert_nodes_agree(&node, &rival);
    assert_next_expiry_in(5 * MINUTE + GRACE);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RIG_TEST(eight_hours_fast_for_twenty_seconds_changes_nothing),
        RIG_TEST(eight_hours_slow_for_twenty_seconds_changes_nothing),
        RIG_TEST(a_sale_opens_on_time_while_the_clock_is_wrong),
        RIG_TEST(many_small_steps_add_up_to_a_jump),
        RIG_TEST(a_clock_that_drifts_is_followed),
        RIG_TEST(a_turns_time_does_not_follow_the_clock_a_little_way_back),
        RIG_TEST(retention_deletes_nothing_for_a_jump),
        RIG_TEST(a_restart_during_a_jump_ahead_does_not_believe_it),
        RIG_TEST(a_restart_after_the_clock_was_put_right_believes_it),
        RIG_TEST(holds_wait_for_a_jump_ahead_as_for_an_outage),
        RIG_TEST(holds_that_waited_expire_once_the_clock_is_right),
        RIG_TEST(a_jump_ahead_that_stays_is_believed_and_costs_no_hold_its_time),
        RIG_TEST(a_jump_back_that_stays_is_believed_and_gives_no_hold_more_time),
        RIG_TEST(a_pause_across_a_correction_gives_back_its_true_length),
        RIG_TEST(a_waiting_room_keeps_its_pace_across_a_correction_back),
        RIG_TEST(a_clock_that_jumps_again_must_stand_again),
        RIG_TEST(a_clock_that_has_lost_its_setting_is_never_believed),
        RIG_TEST(the_operator_can_have_a_jump_ahead_believed_at_once),
        RIG_TEST(a_start_far_behind_the_journal_sells_once_the_clock_is_right),
        RIG_TEST(trusting_the_clock_takes_back_what_a_start_by_a_fast_one_gave_to_holds),
        RIVAL_TEST(a_node_that_joins_during_a_jump_of_the_stores_clock_goes_by_the_others),
        RIVAL_TEST(one_node_records_a_correction_and_the_others_follow),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
