/* Finished sales leave memory and start-up, and come back when asked for. */
#include "office/archive.h"
#include "rig/old_sales.h"
#include "rig/rival.h"

enum { MANY = 3000, MINUTE_MS = 60 * 1000, HOUR_MS = 60 * MINUTE_MS };

static void run_to_the_end(int from, int to)
{
    for (int i = from; i < to; i++) {
        DO(DEFINE, .sale = name(i), ITEM("ga", 1));
        DO(PURCHASE, .sale = name(i), .buyer = "a");
        DO(CANCEL, .sale = name(i));
        DO(CLOSE, .sale = name(i));
    }
}

TEST(a_late_payment_brings_a_finished_sale_back)
{
    run_to_the_end(0, 1);
    wait_ms(60000);
    assert_true(is_posted(&node, name(0)));
    size_t before = memory_store_rows_moved;
    EXPECT(DONE, PAY, .sale = name(0));
    assert_int_equal(memory_store_rows_moved - before, 4 + 1);
    EXPECT(REPEAT, DEFINE, .sale = name(0), ITEM("ga", 1));
}

TEST(a_start_reads_only_what_is_unfinished_and_loses_nothing)
{
    DO(DEFINE, ITEM("ga", 2));
    DO(PURCHASE, .buyer = "early");
    run_to_the_end(0, MANY);
    DO(PURCHASE, .buyer = "late");
    EXPECT(DONE, PAY, .sale = name(1));
    EXPECT(DONE, DELETE, .sale = name(2));
    assert_false(is_posted(&node, name(0)));

    assert_true(restart() < batch_count(&store.rows) / 2);
    assert_int_equal(posted_counts().held, 2);
    assert_false(is_posted(&node, name(3)));
    assert_int_equal(DO(LOOK, .sale = name(1)).order.status, ORDER_PAID);
    assert_int_equal(DO(LOOK, .sale = name(2)).verdict, VERDICT_NOT_FOUND);
    EXPECT(REPEAT, DEFINE, .sale = name(3), ITEM("ga", 1));
    EXPECT(REPEAT, PURCHASE, .sale = name(4), .buyer = "a");
    wait_ms(615000);
    assert_int_equal(posted_counts().available, 2);
}

TEST(a_sale_that_was_reopened_after_the_bookmark_keeps_its_timers)
{
    DO(DEFINE, ITEM("ga", 1), .terms.closes_ms = NOON_MS + 1);
    wait_ms(1);
    run_to_the_end(0, MANY);
    DO(DEFINE, ITEM("ga", 1));
    DO(PURCHASE, .buyer = "a");
    restart();
    assert_int_equal(posted_phase(), PHASE_ALL_HELD);
    wait_ms(615000);
    assert_int_equal(posted_phase(), PHASE_OPEN);
}

TEST(a_start_notices_an_entry_missing_before_the_bookmark)
{
    DO(DEFINE, ITEM("ga", 1));
    DO(PURCHASE, .buyer = "a");
    run_to_the_end(0, MANY);
    misfile(2);
    restart();
    assert_true(sequencer_status(node.sequencer).has_given_up);
}

TEST(damage_in_a_finished_sale_stops_only_that_sale)
{
    run_to_the_end(0, MANY);
    misfile(2);
    restart();
    assert_int_equal(DO(PAY, .sale = name(0)).command.outcome, COMMAND_UNAVAILABLE);
    assert_int_equal(DO(DEFINE, .sale = name(0), ITEM("ga", 9)).command.outcome,
                     COMMAND_UNAVAILABLE);
    EXPECT(DONE, PAY, .sale = name(1));
}

TEST(others_are_served_while_a_large_sale_is_read_back)
{
    sell_out("large", 20000, (struct definition){0});
    DO(CLOSE, .sale = "large");
    DO(DEFINE, ITEM("ga", 1));
    wait_ms(60000);

    struct act refund = {.operation = REFUND, .sale = "large", .number = 19999};
    struct act purchase = {.operation = PURCHASE, .buyer = "a"};
    struct command_list finished = {0};
    node_post(&node, &refund);
    sequencer_take_turn(node.sequencer, node.waiting, &finished);
    node_post(&node, &purchase);
    sequencer_take_turn(node.sequencer, node.waiting, &finished);
    assert_ptr_equal(finished.first, &purchase);
    assert_int_equal(finished.count, 1);
    node_settle(&node);
    assert_int_equal(refund.verdict, VERDICT_DONE);
}

TEST(a_sold_out_sale_leaves_memory_and_start_up)
{
    sell_out("gig", 500, (struct definition){0});
    earn_bookmark();
    wait_ms(MINUTE_MS);
    assert_int_equal(sales_in_memory(&node), 0);
    assert_true(restart() < 20);
    assert_int_equal(sales_in_memory(&node), 0);
}

TEST(a_sold_out_sale_comes_back_for_a_retry_a_refund_and_more_stock)
{
    sell_out("gig", 2, (struct definition){0});
    earn_bookmark();
    restart();
    EXPECT(REPEAT, PURCHASE, .buyer = name(1));
    restart();
    EXPECT(DONE, REFUND);
    restart();
    wait_ms(2 * MINUTE_MS);
    assert_int_equal(posted_phase(), PHASE_OPEN);
    EXPECT(DONE, PURCHASE, .buyer = "lucky");
    wait_ms(MINUTE_MS);
    assert_int_equal(sales_in_memory(&node), 0);
    EXPECT(DONE, DEFINE, .items = {{SLICE("ga"), 3, 0, 0}});
    EXPECT(DONE, PURCHASE, .buyer = "later");
    EXPECT(SOLD_OUT, PURCHASE, .buyer = "too late");
}

static void expect_closing_at(int64_t closes_ms)
{
    size_t entries = count_entries(1);
    wait_ms(closes_ms - 1 - store.now_ms);
    assert_int_equal(sales_in_memory(&node), 0);
    assert_int_equal(count_entries(1), entries);
    wait_ms(1);
    assert_int_equal(count_entries(1), entries + 1);
    EXPECT(CLOSED, PAUSE);
}

TEST(a_sold_out_sale_that_has_left_memory_closes_on_time)
{
    sell_out("gig", 2, (struct definition){.closes_ms = NOON_MS + HOUR_MS});
    expect_closing_at(NOON_MS + HOUR_MS);
}

TEST(a_sold_out_sale_that_starts_pass_over_closes_on_time)
{
    sell_out("gig", 2, (struct definition){.closes_ms = NOON_MS + HOUR_MS});
    for (int starts = 0; starts < 2; starts++) {
        earn_bookmark();
        restart();
        assert_false(is_posted(&node, "gig"));
    }
    expect_closing_at(NOON_MS + HOUR_MS);
}

TEST(retention_keeps_a_sold_out_sale_that_has_not_closed)
{
    sequencer_configure(node.sequencer, 2 * MINUTE_MS, false);
    sell_out("gig", 2, (struct definition){0});
    wait_ms(10 * MINUTE_MS);
    assert_int_equal(sales_in_memory(&node), 0);
    EXPECT(DONE, REFUND);
}

/* Each has 512 KB of history, and together they are more than may stay in memory. */
enum { CROWD = 12 };

static void finish_a_crowd(void)
{
    archive_limits.resting_bytes = (size_t)2 * SALE_DOCUMENT_BYTES;
    archive_limits.fetching_bytes = SALE_DOCUMENT_BYTES;
    for (int i = 0; i < CROWD; i++)
        sell_out(name(i), 1, (struct definition){.document = picture(SALE_DOCUMENT_BYTES)});
    wait_ms(MINUTE_MS);
}

static void read_the_crowd_back(void)
{
    for (int i = 0; i < CROWD; i++)
        EXPECT(REPEAT, LOOK, .sale = name(i));
}

TEST(sales_that_are_read_back_in_turn_are_bounded_in_bytes)
{
    finish_a_crowd();
    read_the_crowd_back();
    assert_in_range(sales_in_memory(&node), 1, 3);
}

TEST(large_sales_that_are_asked_for_at_once_are_not_all_read_at_once)
{
    finish_a_crowd();
    struct act looks[CROWD];
    for (int i = 0; i < CROWD; i++) {
        looks[i] = (struct act){.operation = LOOK, .sale = name(i)};
        node_post(&node, &looks[i]);
    }
    size_t before = memory_store_rows_moved;
    struct command_list finished = {0};
    while (finished.count == 0)
        sequencer_take_turn(node.sequencer, node.waiting, &finished);
    assert_in_range(memory_store_rows_moved - before, 2, CROWD / 2);
    node_settle(&node);
    for (int i = 0; i < CROWD; i++)
        assert_int_equal(looks[i].verdict, VERDICT_REPEAT);
    assert_in_range(sales_in_memory(&node), 1, 3);
}

static void assert_loser_is_cheap(enum verdict verdict)
{
    size_t before = memory_store_rows_moved;
    assert_int_equal(DO(PURCHASE, .buyer = "loser").verdict, verdict);
    assert_int_equal(memory_store_rows_moved, before);
}

TEST(losers_keep_a_sold_out_sale_in_memory_and_cost_the_store_nothing)
{
    finish_a_crowd();
    sell_out("gig", 100, (struct definition){0});
    for (int round = 0; round < 30; round++) {
        for (int i = 0; i < 10; i++)
            assert_loser_is_cheap(VERDICT_SOLD_OUT);
        read_the_crowd_back();
        wait_ms(5000);
    }
}

TEST(a_sold_out_sale_stays_while_its_room_is_in_use)
{
    finish_a_crowd();
    sell_out("gig", 1, (struct definition){.queue.method = QUEUE_ARRIVAL});
    EXPECT(DONE, JOIN, .buyer = "hopeful");
    enum verdict refusal = DO(PURCHASE, .buyer = "loser").verdict;
    for (int round = 0; round < 3; round++) {
        wait_ms(9 * MINUTE_MS);
        read_the_crowd_back();
        assert_loser_is_cheap(refusal);
    }
    wait_ms(10 * MINUTE_MS);
    assert_int_equal(sales_in_memory(&node), 0);

    EXPECT(DONE, REFUND);
    DO(POLL, .buyer = "hopeful");
    wait_ms(1000);
    assert_int_equal(DO(POLL, .buyer = "hopeful").sighting.status, PLACE_ADMITTED);
}

TEST(a_sale_that_another_node_restocks_comes_back_and_keeps_its_timers)
{
    DO(DEFINE, ITEM("ga", 1));
    DO(PURCHASE, .buyer = "a");
    DO(PAY);
    wait_ms(MINUTE_MS);
    assert_int_equal(sales_in_memory(&node), 0);
    RIVAL(REFUND);
    RIVAL(PURCHASE, .buyer = "b");
    node_settle(&node);
    assert_int_equal(posted_phase(), PHASE_ALL_HELD);
    wait_ms(615000);
    assert_int_equal(posted_phase(), PHASE_OPEN);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RIG_TEST(a_late_payment_brings_a_finished_sale_back),
        RIG_TEST(a_start_reads_only_what_is_unfinished_and_loses_nothing),
        RIG_TEST(a_sale_that_was_reopened_after_the_bookmark_keeps_its_timers),
        RIG_TEST(a_start_notices_an_entry_missing_before_the_bookmark),
        RIG_TEST(damage_in_a_finished_sale_stops_only_that_sale),
        RIG_TEST(others_are_served_while_a_large_sale_is_read_back),
        RIG_TEST(a_sold_out_sale_leaves_memory_and_start_up),
        RIG_TEST(a_sold_out_sale_comes_back_for_a_retry_a_refund_and_more_stock),
        RIG_TEST(a_sold_out_sale_that_has_left_memory_closes_on_time),
        RIG_TEST(a_sold_out_sale_that_starts_pass_over_closes_on_time),
        RIG_TEST(retention_keeps_a_sold_out_sale_that_has_not_closed),
        RIG_TEST(sales_that_are_read_back_in_turn_are_bounded_in_bytes),
        RIG_TEST(large_sales_that_are_asked_for_at_once_are_not_all_read_at_once),
        RIG_TEST(losers_keep_a_sold_out_sale_in_memory_and_cost_the_store_nothing),
        RIG_TEST(a_sold_out_sale_stays_while_its_room_is_in_use),
        RIVAL_TEST(a_sale_that_another_node_restocks_comes_back_and_keeps_its_timers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
