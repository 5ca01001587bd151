/* Finished sales leave memory and start-up, and come back when asked for. */
#include "office/rig.h"

#include <stdio.h>

enum { MANY = 3000 };

static const char *name(int number)
{
    static char names[MANY][12];
    (void)snprintf(names[number], sizeof *names, "s%d", number);
    return names[number];
}

static void run_to_the_end(int from, int to)
{
    for (int i = from; i < to; i++) {
        DO(DEFINE, .sale = name(i), ITEM("ga", 1));
        DO(CLAIM, .sale = name(i), .buyer = "a");
        DO(CANCEL, .sale = name(i));
        DO(CLOSE, .sale = name(i));
    }
}

static bool is_posted(const char *sale)
{
    const struct standing *standing = board_read(node.board, slice_of(sale));
    board_release(standing);
    return standing != NULL;
}

static size_t restart(void)
{
    node_stop(&node);
    size_t before = memory_store_rows_moved;
    node_start(&node, false);
    return memory_store_rows_moved - before;
}

TEST(a_late_payment_brings_a_finished_sale_back)
{
    run_to_the_end(0, 1);
    wait_ms(60000);
    assert_true(is_posted(name(0)));
    size_t before = memory_store_rows_moved;
    EXPECT(DONE, PAY, .sale = name(0));
    assert_int_equal(memory_store_rows_moved - before, 4 + 1);
    EXPECT(REPEAT, DEFINE, .sale = name(0), ITEM("ga", 1));
}

TEST(a_start_reads_only_what_is_unfinished_and_loses_nothing)
{
    DO(DEFINE, ITEM("ga", 2));
    DO(CLAIM, .buyer = "early");
    run_to_the_end(0, MANY);
    DO(CLAIM, .buyer = "late");
    EXPECT(DONE, PAY, .sale = name(1));
    EXPECT(DONE, DELETE, .sale = name(2));
    assert_false(is_posted(name(0)));

    assert_true(restart() < batch_count(&store.rows) / 2);
    assert_int_equal(posted_counts().held, 2);
    assert_false(is_posted(name(3)));
    assert_int_equal(DO(LOOK, .sale = name(1)).order.status, ORDER_PAID);
    assert_int_equal(DO(LOOK, .sale = name(2)).verdict, VERDICT_COUNT);
    EXPECT(REPEAT, DEFINE, .sale = name(3), ITEM("ga", 1));
    EXPECT(REPEAT, CLAIM, .sale = name(4), .buyer = "a");
    wait_ms(615000);
    assert_int_equal(posted_counts().available, 2);
}

TEST(a_sale_that_was_reopened_after_the_bookmark_keeps_its_timers)
{
    DO(DEFINE, ITEM("ga", 1), .terms.closes_ms = NOON_MS + 1);
    wait_ms(1);
    run_to_the_end(0, MANY);
    DO(DEFINE, ITEM("ga", 1));
    DO(CLAIM, .buyer = "a");
    restart();
    assert_int_equal(posted_phase(), PHASE_ALL_HELD);
    wait_ms(615000);
    assert_int_equal(posted_phase(), PHASE_OPEN);
}

static void misfile(size_t index)
{
    ((struct row *)(void *)store.rows.rows.data)[index].stream = UINT32_MAX;
}

TEST(a_start_notices_an_entry_missing_before_the_bookmark)
{
    DO(DEFINE, ITEM("ga", 1));
    DO(CLAIM, .buyer = "a");
    run_to_the_end(0, MANY);
    misfile(2);
    restart();
    assert_true(clerk_has_given_up(node.clerk));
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
    DO(DEFINE, .sale = "large", .items = {{SLICE("ga"), 20000, 0, 0}});
    for (int i = 0; i < 20000; i++) {
        char buyer[12];
        (void)snprintf(buyer, sizeof buyer, "%d", i);
        DO(CLAIM, .sale = "large", .buyer = buyer);
    }
    DO(CLOSE, .sale = "large");
    DO(DEFINE, ITEM("ga", 1));
    wait_ms(60000);

    struct act refund = {.deed = REFUND, .sale = "large", .number = 19999};
    struct act claim = {.deed = CLAIM, .buyer = "a"};
    struct command_list finished = {0};
    node_post(&node, &refund);
    clerk_take_turn(node.clerk, node.waiting, &finished);
    node_post(&node, &claim);
    clerk_take_turn(node.clerk, node.waiting, &finished);
    assert_ptr_equal(finished.first, &claim);
    assert_int_equal(finished.count, 1);
    node_settle(&node);
    assert_int_equal(refund.verdict, VERDICT_DONE);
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
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
