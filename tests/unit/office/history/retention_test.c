/* Finished sales are deleted once they are old, and what is deleted leaves the store. */
#include "rig/old_sales.h"

#include <stdio.h>

enum { PERIOD_MS = 300 * 1000, A_LOOK_MS = 2000, RETRY_MS = 10 * 1000 };

static void sell_one_and_close(const char *sale, const char *buyer)
{
    DO(DEFINE, .sale = sale, ITEM("ga", 1));
    DO(PURCHASE, .sale = sale, .buyer = buyer);
    DO(PAY, .sale = sale);
    EXPECT(DONE, CLOSE, .sale = sale);
}

/* Long enough for a finished sale to leave memory, and no more. */
static void wait_until_evicted(void)
{
    wait_ms(62000);
    assert_int_equal(sequencer_status(node.sequencer).figures.sales_in_memory, 0);
}

TEST(a_finished_sale_goes_when_it_is_old_and_an_open_one_stays)
{
    sequencer_configure(node.sequencer, PERIOD_MS, false);
    sell_one_and_close("over", "annabel");
    DO(DEFINE, .sale = "running", ITEM("ga", 1));

    wait_ms(PERIOD_MS - 1);
    assert_true(store_mentions("annabel"));
    wait_ms(A_LOOK_MS);

    assert_false(store_mentions("annabel"));
    EXPECT(NOT_FOUND, LOOK, .sale = "over");
    EXPECT(DONE, PURCHASE, .sale = "running", .buyer = "bob");
}

TEST(a_refund_starts_the_period_again)
{
    sequencer_configure(node.sequencer, PERIOD_MS, false);
    sell_one_and_close("gig", "annabel");
    wait_until_evicted();
    EXPECT(DONE, REFUND);

    wait_ms(PERIOD_MS - 1);
    assert_true(store_mentions("annabel"));
    wait_ms(A_LOOK_MS);
    assert_false(store_mentions("annabel"));
}

TEST(a_backlog_of_old_sales_goes_once_retention_is_switched_on)
{
    for (int i = 0; i < 400; i++) {
        sell_one_and_close(name(i), "annabel");
    }
    wait_ms(PERIOD_MS);
    assert_true(store_mentions("annabel"));

    sequencer_configure(node.sequencer, PERIOD_MS, false);
    wait_ms(A_LOOK_MS);

    assert_false(store_mentions("annabel"));
}

TEST(a_store_that_cannot_be_searched_only_puts_the_deletion_off)
{
    sequencer_configure(node.sequencer, PERIOD_MS, false);
    sell_one_and_close("gig", "annabel");
    wait_until_evicted();

    store.fails_to_read_streams = true;
    wait_ms(PERIOD_MS);
    assert_true(store_mentions("annabel"));
    EXPECT(DONE, DEFINE, .sale = "next", ITEM("ga", 1));

    store.fails_to_read_streams = false;
    wait_ms(RETRY_MS + A_LOOK_MS);
    assert_false(store_mentions("annabel"));
}

TEST(an_erasure_that_failed_is_finished_even_after_a_restart)
{
    sell_one_and_close("gig", "annabel");
    store.fails_to_read_streams = true;
    EXPECT(DONE, DELETE);
    wait_ms(3 * RETRY_MS);
    assert_true(store_mentions("annabel"));

    store.fails_to_read_streams = false;
    node_stop(&node);
    node_start(&node, false);
    wait_ms(A_LOOK_MS);

    assert_false(store_mentions("annabel"));
}

/* Another thread frees a sale of this size, which the sanitizers watch. */
TEST(a_sale_with_a_huge_crowd_is_deleted_and_its_name_starts_afresh)
{
    DO(DEFINE, ITEM("ga", 1), .terms.queue.method = QUEUE_ARRIVAL);
    for (int i = 0; i < 100 * 1000; i++) {
        char buyer[12];
        (void)snprintf(buyer, sizeof buyer, "fan-%d", i);
        DO(JOIN, .buyer = buyer);
    }
    DO(CLOSE);

    EXPECT(DONE, DELETE);

    EXPECT(DONE, DEFINE, ITEM("ga", 1), .terms.queue.method = QUEUE_ARRIVAL);
    EXPECT(DONE, JOIN, .buyer = "fan-99999");
    EXPECT(DONE, PURCHASE, .buyer = "fan-99999");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RIG_TEST(a_finished_sale_goes_when_it_is_old_and_an_open_one_stays),
        RIG_TEST(a_refund_starts_the_period_again),
        RIG_TEST(a_backlog_of_old_sales_goes_once_retention_is_switched_on),
        RIG_TEST(a_store_that_cannot_be_searched_only_puts_the_deletion_off),
        RIG_TEST(an_erasure_that_failed_is_finished_even_after_a_restart),
        RIG_TEST(a_sale_with_a_huge_crowd_is_deleted_and_its_name_starts_afresh),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
