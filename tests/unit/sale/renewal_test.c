/* A buyer who orders again as soon as a hold ends. Holds last 10 minutes, with 15 s of grace. */
#include "base/check.h"
#include "rig/rig.h"

#include <stdio.h>

enum { SECOND_MS = 1000, MINUTE_MS = 60 * SECOND_MS, HOLD_MS = 10 * MINUTE_MS, GRACE_MS = 15000 };

/* Orders under a key that has not been used. */
static struct act order_anew(const char *buyer, int64_t first_item, int64_t second_item)
{
    static int keys;
    char key[16];
    (void)snprintf(key, sizeof key, "%d", ++keys);
    return DO(PURCHASE, .buyer = buyer, .text = key, .quantities = {first_item, second_item},
              .invited_to = {"fans"});
}

static struct order hold(const char *buyer, int64_t first_item, int64_t second_item)
{
    struct act act = order_anew(buyer, first_item, second_item);
    assert_int_equal(act.verdict, VERDICT_DONE);
    return act.order;
}

static void cancel(struct order order)
{
    EXPECT(DONE, CANCEL, .number = order.id.number);
}

static void wait_until(int64_t time_ms)
{
    wait_ms(time_ms - store.now_ms);
}

static void cancel_at_the_last(struct order order)
{
    wait_until(order.expires_ms - 1);
    cancel(order);
}

/* Leaves the clock at the cancellation of the tout's second hold. */
static void hold_twice(int64_t units)
{
    for (int i = 0; i < 2; i++)
        cancel_at_the_last(hold("tout", units, 0));
}

/* Fifty others each try once. Returns how many got a unit. */
static int let_the_crowd_try(void)
{
    int winners = 0;
    for (int i = 0; i < 50; i++) {
        char buyer[16];
        (void)snprintf(buyer, sizeof buyer, "fan %d", i);
        winners += order_anew(buyer, 1, 0).verdict == VERDICT_DONE;
    }
    return winners;
}

TEST(cancelling_before_each_deadline_keeps_a_unit_for_a_hold_and_a_half)
{
    DO(DEFINE, ITEM("ga", 1));
    for (int i = 0; i < 2; i++) {
        struct order order = hold("tout", 1, 0);
        assert_int_equal(let_the_crowd_try(), 0);
        cancel_at_the_last(order);
    }
    assert_int_equal(store.now_ms, NOON_MS + HOLD_MS * 3 / 2 - 1);
    assert_int_equal(order_anew("tout", 1, 0).verdict, VERDICT_TOO_SOON);
    assert_int_equal(let_the_crowd_try(), 1);
    assert_int_equal(order_anew("tout", 1, 0).verdict, VERDICT_SOLD_OUT);
}

TEST(ordering_in_the_instant_of_each_expiry_keeps_it_no_longer)
{
    DO(DEFINE, ITEM("ga", 1));
    for (int i = 0; i < 2; i++)
        wait_until(hold("tout", 1, 0).expires_ms + GRACE_MS);
    assert_int_equal(store.now_ms, NOON_MS + HOLD_MS * 3 / 2 + GRACE_MS);
    assert_int_equal(order_anew("tout", 1, 0).verdict, VERDICT_TOO_SOON);
    hold("fan", 1, 0);
}

TEST(a_newer_hold_does_not_renew_an_older_one)
{
    DO(DEFINE, ITEM("ga", 2), .terms.limit_per_buyer = 2);
    struct order older = hold("tout", 1, 0);
    wait_ms(9 * MINUTE_MS);
    struct order newer = hold("tout", 1, 0);
    assert_int_equal(newer.expires_ms, store.now_ms + HOLD_MS);

    cancel_at_the_last(older);
    older = hold("tout", 1, 0);
    cancel_at_the_last(older);
    assert_int_equal(order_anew("tout", 1, 0).verdict, VERDICT_TOO_SOON);
    cancel(newer);
    assert_int_equal(order_anew("tout", 1, 0).verdict, VERDICT_TOO_SOON);
    hold("fan", 2, 0);
}

TEST(a_unit_that_nobody_took_can_be_had_at_the_time_that_was_told)
{
    DO(DEFINE, ITEM("ga", 1));
    hold_twice(1);
    int64_t retry_ms = order_anew("tout", 1, 0).shortfall.retry_ms;
    assert_int_equal(retry_ms, store.now_ms + MINUTE_MS);
    wait_until(retry_ms - 1);
    assert_int_equal(order_anew("tout", 1, 0).shortfall.retry_ms, retry_ms);
    wait_ms(1);
    assert_int_equal(hold("tout", 1, 0).expires_ms, retry_ms + HOLD_MS);
}

TEST(the_time_that_is_told_allows_for_a_hold_that_expires_meanwhile)
{
    DO(DEFINE, ITEM("ga", 2), .terms.limit_per_buyer = 2);
    cancel_at_the_last(hold("tout", 2, 0));
    struct order left_to_expire = hold("tout", 1, 0);
    cancel_at_the_last(hold("tout", 1, 0));
    int64_t retry_ms = order_anew("tout", 1, 0).shortfall.retry_ms;
    assert_int_equal(retry_ms, left_to_expire.expires_ms + GRACE_MS + SECOND_MS + MINUTE_MS);
    wait_until(retry_ms);
    hold("tout", 2, 0);
}

TEST(a_basket_can_be_changed_throughout_the_first_hold)
{
    DO(DEFINE, .items = {{SLICE("ga"), 2, 2500, 0}, {SLICE("vip"), 1, 9000, 0}},
       .terms.limit_per_buyer = 2);
    struct order order = hold("fan", 1, 0);
    for (int minute = 1; minute <= 12; minute++) {
        wait_ms(MINUTE_MS);
        cancel(order);
        order = hold("fan", 1, minute % 2);
        assert_int_equal(order.expires_ms,
                         NOON_MS + (minute < 5 ? minute + 10 : 15) * (int64_t)MINUTE_MS);
    }
    EXPECT(DONE, PAY, .number = order.id.number);
}

TEST(with_plenty_left_every_order_has_a_whole_hold)
{
    static const struct {
        int64_t stock, limit;
    } plenty[] = {{2, 1}, {5, 4}, {11, QUANTITY_MAX}};
    for (size_t i = 0; i < COUNT_OF(plenty); i++) {
        DO(DEFINE, ITEM("ga", plenty[i].stock), .terms.limit_per_buyer = plenty[i].limit);
        int64_t start_ms = store.now_ms;
        hold_twice(1);
        assert_int_equal(store.now_ms, start_ms + INT64_C(2) * (HOLD_MS - 1));
    }
}

TEST(leaving_less_than_another_buyer_may_want_is_scarce)
{
    DO(DEFINE, ITEM("ga", 2), .terms.limit_per_buyer = 2);
    hold_twice(1);
    assert_int_equal(order_anew("tout", 1, 0).verdict, VERDICT_TOO_SOON);
}

TEST(changing_items_does_not_keep_the_last_of_the_capacity)
{
    DO(DEFINE, .items = {{SLICE("ga"), 99, 2500, 0}, {SLICE("vip"), 99, 9000, 0}},
       .terms.capacity = 1);
    hold_twice(1);
    assert_int_equal(order_anew("tout", 0, 1).verdict, VERDICT_TOO_SOON);
}

TEST(the_last_of_a_presales_quota_is_scarce)
{
    DO(DEFINE, ITEM("ga", 99), .terms.opens_ms = NOON_MS + INT64_C(9) * HOLD_MS,
       .presales[0] = {SLICE("fans"), NOON_MS, TIME_NEVER, .quota = 1});
    hold_twice(1);
    assert_int_equal(order_anew("tout", 1, 0).verdict, VERDICT_TOO_SOON);
}

TEST(a_hold_on_another_item_is_not_renewed)
{
    DO(DEFINE, .items = {{SLICE("ga"), 500, 2500, 0}, {SLICE("vip"), 1, 9000, 0}});
    cancel_at_the_last(hold("fan", 1, 0));
    assert_int_equal(hold("fan", 0, 1).expires_ms, store.now_ms + HOLD_MS);
}

TEST(paying_ends_the_chain)
{
    DO(DEFINE, ITEM("ga", 3), .terms.limit_per_buyer = 4);
    cancel_at_the_last(hold("fan", 1, 0));
    struct order renewal = hold("fan", 2, 0);
    assert_true(renewal.is_renewal);
    EXPECT(DONE, PAY, .number = renewal.id.number);
    assert_int_equal(hold("fan", 1, 0).expires_ms, store.now_ms + HOLD_MS);
}

TEST(a_pause_uses_up_none_of_the_time)
{
    DO(DEFINE, ITEM("ga", 1));
    cancel(hold("fan", 1, 0));
    struct order order = hold("fan", 1, 0);
    DO(PAUSE);
    wait_ms(INT64_C(2) * HOLD_MS);
    DO(RESUME);
    cancel(order);
    assert_int_equal(hold("fan", 1, 0).expires_ms, store.now_ms + HOLD_MS);
}

TEST(the_shops_extension_counts_for_the_first_hold_only)
{
    DO(DEFINE, ITEM("ga", 1));
    for (int i = 0; i < 2; i++) {
        uint32_t number = hold("tout", 1, 0).id.number;
        cancel_at_the_last(
            DO(EXTEND, .number = number, .until_ms = store.now_ms + INT64_C(3) * HOLD_MS).order);
    }
    assert_int_equal(order_anew("tout", 1, 0).verdict, VERDICT_TOO_SOON);
}

TEST(a_restart_forgets_nothing)
{
    DO(DEFINE, ITEM("ga", 1));
    hold_twice(1);
    node_stop(&node);
    node_start(&node, false);
    assert_int_equal(order_anew("tout", 1, 0).shortfall.retry_ms, store.now_ms + MINUTE_MS);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RIG_TEST(cancelling_before_each_deadline_keeps_a_unit_for_a_hold_and_a_half),
        RIG_TEST(ordering_in_the_instant_of_each_expiry_keeps_it_no_longer),
        RIG_TEST(a_newer_hold_does_not_renew_an_older_one),
        RIG_TEST(a_unit_that_nobody_took_can_be_had_at_the_time_that_was_told),
        RIG_TEST(the_time_that_is_told_allows_for_a_hold_that_expires_meanwhile),
        RIG_TEST(a_basket_can_be_changed_throughout_the_first_hold),
        RIG_TEST(with_plenty_left_every_order_has_a_whole_hold),
        RIG_TEST(leaving_less_than_another_buyer_may_want_is_scarce),
        RIG_TEST(changing_items_does_not_keep_the_last_of_the_capacity),
        RIG_TEST(the_last_of_a_presales_quota_is_scarce),
        RIG_TEST(a_hold_on_another_item_is_not_renewed),
        RIG_TEST(paying_ends_the_chain),
        RIG_TEST(a_pause_uses_up_none_of_the_time),
        RIG_TEST(the_shops_extension_counts_for_the_first_hold_only),
        RIG_TEST(a_restart_forgets_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
