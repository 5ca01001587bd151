/* A webhook against shops that fail in many ways, on a clock that the test moves. */
#include "sinks/dispatch.h"

#include "base/check.h"
#include "base/memory.h"
#include "unit.h"

#include <stdlib.h>
#include <sys/param.h>

enum { CALLS = 4, CALL_US = 5 * 1000, SECOND_US = 1000 * 1000, NO_ANSWER = 0, UNREACHABLE = -1 };
enum { TIMEOUT_US = 15 * SECOND_US, TICK_US = 50 * 1000 };

struct call {
    struct message *message;
    int status;
    int64_t end_us;
};

static struct run {
    struct window window;
    struct dispatch dispatch;
    int (*shop)(const struct message *message); /* Gives a status. */
    int status;                                 /* The one with which it fails. */
    int64_t now_us;
    int64_t next_token_us;
    int64_t timeout_us;
    int64_t frozen_until_us; /* A call that starts earlier is answered then, if it is still out. */
    struct call out[CALLS];
    size_t out_count;
    size_t calls;
    size_t accepted[EVENT_TYPES];
    uint64_t last_accepted[WINDOW_MESSAGES_MAX]; /* Of each order. */
} * run;

static void start(int (*shop)(const struct message *), int status)
{
    run = memory_zeroed(sizeof *run);
    run->shop = shop;
    run->status = status;
    run->now_us = SECOND_US;
    run->timeout_us = TIMEOUT_US;
    run->window.rng = rng_new((const uint8_t[RNG_SEED_BYTES]){1});
    dispatch_init(&run->dispatch, &run->window, CALLS);
}

static void finish(void)
{
    dispatch_free(&run->dispatch);
    window_free(&run->window);
    free(run);
}

/* One event for each order from `first` on. */
static void add(enum fact_type type, uint32_t first, uint32_t count)
{
    for (uint32_t order = first; order < first + count; order++) {
        struct fact fact = {.type = type, .order.id = {1, order, 0}};
        struct event event = {.before.entry = run->window.count + 1, .fact = &fact};
        schedule_add(&run->dispatch.schedule,
                     window_add(&run->window, &event, priority_of_type(type)));
    }
}

static void answer_with(struct message *message, int status)
{
    run->calls++;
    if (status == 200) {
        assert_true(run->last_accepted[message->order.number] < message->before.entry);
        run->last_accepted[message->order.number] = message->before.entry;
        run->accepted[message->type]++;
    }
    struct http_outcome outcome = {.tag = message,
                                   .status = status > 0 ? status : 0,
                                   .trouble = "trouble",
                                   .was_sent = status != UNREACHABLE};
    dispatch_settle(&run->dispatch, &outcome, run->now_us);
}

static void answer(struct message *message)
{
    answer_with(message, run->shop(message));
}

/* Sends what is due, and answers it. When nothing is, more time passes, to keep the tests quick. */
static void step(void)
{
    struct message *out[CALLS];
    size_t count = 0;
    while (count < CALLS && (out[count] = dispatch_next(&run->dispatch, run->now_us)) != NULL)
        count++;
    run->now_us += count > 0 ? CALL_US : 20 * CALL_US;
    for (size_t i = 0; i < count; i++)
        answer(out[i]);
}

static void pass_seconds(int64_t seconds)
{
    int64_t end_us = run->now_us + seconds * SECOND_US;
    while (run->now_us < end_us && !schedule_is_empty(&run->dispatch.schedule))
        step();
    run->now_us = end_us;
}

static void start_call(struct message *message)
{
    struct call call = {message, run->shop(message), MAX(run->now_us, run->frozen_until_us)};
    if (call.status == NO_ANSWER || call.end_us > run->now_us + run->timeout_us)
        call = (struct call){message, NO_ANSWER, run->now_us + run->timeout_us};
    run->out[run->out_count++] = call;
}

static void start_calls(void)
{
    while (run->out_count < run->dispatch.retry.calls_max) {
        struct message *message = dispatch_next(&run->dispatch, run->now_us);
        if (message == NULL)
            return;
        start_call(message);
    }
}

static void end_calls(void)
{
    size_t kept = 0;
    for (size_t i = 0; i < run->out_count; i++) {
        if (run->out[i].end_us <= run->now_us)
            answer_with(run->out[i].message, run->out[i].status);
        else
            run->out[kept++] = run->out[i];
    }
    run->out_count = kept;
}

/* Like pass_seconds, but a call with no answer stays out until its timeout. */
static void pass_seconds_with_hangs(int64_t seconds)
{
    for (int64_t end_us = run->now_us + seconds * SECOND_US; run->now_us < end_us;) {
        start_calls();
        run->now_us += TICK_US;
        end_calls();
    }
}

static size_t count_set_aside(void)
{
    size_t count = 0;
    for (size_t i = 0; i < run->window.count; i++)
        count += run->window.messages[i]->state == MESSAGE_REFUSED;
    return count;
}

static int takes_all(const struct message *message)
{
    (void)message;
    return 200;
}

static int fails_all(const struct message *message)
{
    (void)message;
    return run->status;
}

static int fails_extensions(const struct message *message)
{
    return message->type == FACT_ORDER_EXTENDED ? run->status : 200;
}

static int takes_only_payments(const struct message *message)
{
    return message->type == FACT_ORDER_PAID ? 200 : run->status;
}

static int fails_order_zero(const struct message *message)
{
    return message->order.number == 0 ? run->status : 200;
}

static int fails_one_order_in_ten(const struct message *message)
{
    return message->order.number % 10 == 0 ? run->status : 200;
}

static int takes_ten_a_second(const struct message *message)
{
    (void)message;
    if (run->now_us < run->next_token_us)
        return run->status;
    run->next_token_us = run->now_us + SECOND_US / 10;
    return 200;
}

static int fails_half_by_chance(const struct message *message)
{
    (void)message;
    return rng_word(run->window.rng) % 2 == 0 ? run->status : 200;
}

TEST(payments_go_first_then_expiries_and_the_rest_still_move)
{
    start(takes_all, 0);
    add(FACT_ORDER_HELD, 0, 1000);
    add(FACT_ORDER_EXPIRED, 1000, 1000);
    add(FACT_ORDER_PAID, 2000, 1000);
    while (run->accepted[FACT_ORDER_PAID] < 1000)
        step();
    assert_in_range(run->accepted[FACT_ORDER_EXPIRED], 20, 100);
    assert_in_range(run->accepted[FACT_ORDER_HELD], 20, 100);
    while (run->accepted[FACT_ORDER_EXPIRED] < 1000)
        step();
    assert_in_range(run->accepted[FACT_ORDER_HELD], 100, 300);
    finish();
}

TEST(a_type_that_fails_keeps_no_payment_waiting_for_a_minute)
{
    static const int statuses[] = {400, 404, 500, 502, 503, NO_ANSWER};
    static const uint32_t counts[] = {1, 2, 20, 1000};
    for (size_t i = 0; i < COUNT_OF(statuses) * COUNT_OF(counts) * 2; i++) {
        uint32_t count = counts[i / 2 % COUNT_OF(counts)];
        start(fails_extensions, statuses[i / 2 / COUNT_OF(counts)]);
        add(FACT_ORDER_EXTENDED, 0, count);
        pass_seconds(i % 2 == 0 ? 0 : 300);
        add(FACT_ORDER_PAID, 0, count);
        pass_seconds(30);
        assert_int_equal(run->accepted[FACT_ORDER_PAID], count);
        assert_int_equal(count_set_aside(), count);
        finish();
    }
}

TEST(nor_do_several_types_that_fail)
{
    start(takes_only_payments, 500);
    add(FACT_ORDER_HELD, 0, 500);
    add(FACT_ORDER_EXTENDED, 0, 500);
    add(FACT_ORDER_UPDATED, 0, 500);
    add(FACT_ORDER_PAID, 0, 500);
    pass_seconds(60);
    assert_int_equal(run->accepted[FACT_ORDER_PAID], 500);
    finish();
}

TEST(a_type_that_is_mended_is_delivered_again)
{
    start(fails_extensions, 500);
    add(FACT_ORDER_EXTENDED, 0, 20);
    add(FACT_ORDER_PAID, 0, 20);
    pass_seconds(60);
    run->shop = takes_all;
    add(FACT_ORDER_EXTENDED, 20, 20);
    pass_seconds(1);
    assert_int_equal(run->accepted[FACT_ORDER_EXTENDED], 20);
    finish();
}

TEST(a_type_that_hangs_keeps_payments_waiting_for_only_a_few_timeouts)
{
    static const uint32_t counts[] = {1, 2, 3, 150};
    for (size_t i = 0; i < COUNT_OF(counts) * 2 * (CALLS - 1); i++) {
        uint32_t count = counts[i / 2 / (CALLS - 1)];
        start(fails_extensions, NO_ANSWER);
        run->dispatch.retry.calls_max = 2 + i / 2 % (CALLS - 1);
        add(FACT_ORDER_EXTENDED, 0, 2 * count);
        add(FACT_ORDER_EXTENDED, 0, i % 2 * count);
        add(FACT_ORDER_PAID, 0, count);
        pass_seconds_with_hangs(run->dispatch.retry.calls_max < CALLS ? 120 : 90);
        assert_int_equal(run->accepted[FACT_ORDER_PAID], count);
        finish();
    }
}

TEST(so_does_one_that_hangs_until_a_short_timeout)
{
    start(fails_extensions, NO_ANSWER);
    run->timeout_us = 2 * SECOND_US;
    add(FACT_ORDER_EXTENDED, 0, 500);
    add(FACT_ORDER_PAID, 0, 500);
    pass_seconds_with_hangs(45);
    assert_int_equal(run->accepted[FACT_ORDER_PAID], 500);
    finish();
}

TEST(later_payments_do_not_wait_and_the_type_is_delivered_once_mended)
{
    start(fails_extensions, NO_ANSWER);
    add(FACT_ORDER_EXTENDED, 0, 300);
    add(FACT_ORDER_PAID, 0, 10);
    pass_seconds_with_hangs(90);
    add(FACT_ORDER_PAID, 250, 50);
    pass_seconds_with_hangs(2);
    assert_int_equal(run->accepted[FACT_ORDER_PAID], 60);

    run->shop = takes_all;
    pass_seconds_with_hangs(30);
    assert_in_range(run->accepted[FACT_ORDER_EXTENDED], 220, 240);
    assert_int_equal(run->accepted[FACT_ORDER_EXTENDED] + count_set_aside(), 300);
    finish();
}

TEST(an_old_hang_passes_nothing_over)
{
    start(fails_extensions, NO_ANSWER);
    add(FACT_ORDER_EXTENDED, 0, 20);
    add(FACT_ORDER_PAID, 0, 20);
    pass_seconds_with_hangs(300);
    run->shop = takes_all;
    add(FACT_ORDER_EXTENDED, 20, 20);
    add(FACT_ORDER_PAID, 20, 20);
    pass_seconds_with_hangs(2);
    assert_int_equal(run->accepted[FACT_ORDER_EXTENDED], 20);
    finish();
}

/* Gives how many events are set aside by an outage in which every call hangs. */
static size_t outlast_hang(int64_t length_s, bool is_frozen, uint32_t lone_payments)
{
    start(is_frozen ? takes_all : fails_all, NO_ANSWER);
    run->frozen_until_us = is_frozen ? run->now_us + length_s * SECOND_US : 0;
    add(FACT_ORDER_EXTENDED, 0, 10);
    add(FACT_ORDER_PAID, 0, 10 + lone_payments);
    pass_seconds_with_hangs(length_s);
    run->shop = takes_all;
    pass_seconds_with_hangs(60);
    assert_true(schedule_is_empty(&run->dispatch.schedule));
    size_t count = count_set_aside();
    finish();
    return count;
}

TEST(an_outage_that_hangs_sets_nothing_aside_while_a_payment_waits_for_no_other_event)
{
    for (int64_t length_s = 1; length_s <= 200; length_s++)
        assert_int_equal(outlast_hang(length_s, false, 1) + outlast_hang(length_s, true, 1), 0);
}

TEST(otherwise_it_costs_one_event_only_if_it_ends_between_the_calls_of_a_bypass)
{
    size_t unlucky = 0;
    for (int64_t i = 0; i < 400; i++) {
        size_t count = outlast_hang(1 + i / 2, i % 2 == 0, 0);
        assert_in_range(count, 0, 1);
        unlucky += count;
    }
    assert_in_range(unlucky, 0, 8);
}

TEST(an_outage_of_any_length_sets_nothing_aside_and_gets_few_calls)
{
    static const int statuses[] = {401, 404, 410, 429, 500, 502, 503, NO_ANSWER, UNREACHABLE};
    static const int64_t lengths_s[] = {1, 12, 45, 600};
    for (size_t i = 0; i < COUNT_OF(statuses) * COUNT_OF(lengths_s); i++) {
        int64_t length_s = lengths_s[i % COUNT_OF(lengths_s)];
        start(takes_all, statuses[i / COUNT_OF(lengths_s)]);
        add(FACT_ORDER_HELD, 0, 100);
        add(FACT_ORDER_EXTENDED, 0, 100);
        add(FACT_ORDER_PAID, 0, 50);
        add(FACT_ORDER_EXPIRED, 50, 50);
        for (int steps = 0; steps < 10; steps++)
            step();
        run->shop = fails_all;
        run->calls = 0;
        pass_seconds(length_s);
        assert_in_range(run->calls, 1, 70 + length_s / 3);
        run->shop = takes_all;
        pass_seconds(35);
        assert_true(schedule_is_empty(&run->dispatch.schedule));
        assert_int_equal(count_set_aside(), 0);
        finish();
    }
}

TEST(an_answer_that_comes_as_an_outage_begins_proves_nothing)
{
    start(fails_order_zero, 502);
    add(FACT_ORDER_HELD, 1, 1);
    add(FACT_ORDER_HELD, 0, 1);
    struct message *slow = dispatch_next(&run->dispatch, run->now_us);
    step();
    answer(slow);
    pass_seconds(600);
    assert_int_equal(count_set_aside(), 0);
    finish();
}

TEST(events_that_always_fail_while_others_pass_are_set_aside)
{
    static const int statuses[] = {404, 408, 410, 500, 502, 503, 504, NO_ANSWER};
    for (size_t i = 0; i < COUNT_OF(statuses) * 2; i++) {
        start(i % 2 == 0 ? fails_order_zero : fails_one_order_in_ten, statuses[i / 2]);
        add(FACT_ORDER_HELD, 0, 600);
        pass_seconds(60);
        assert_true(schedule_is_empty(&run->dispatch.schedule));
        assert_int_equal(count_set_aside(), i % 2 == 0 ? 1 : 60);
        finish();
    }
}

TEST(one_that_is_told_to_wait_is_never_set_aside)
{
    start(fails_order_zero, 429);
    add(FACT_ORDER_HELD, 0, 600);
    pass_seconds(600);
    assert_int_equal(run->accepted[FACT_ORDER_HELD], 599);
    assert_int_equal(count_set_aside(), 0);
    finish();
}

TEST(an_overloaded_receiver_gets_everything_in_the_end)
{
    for (int i = 0; i < 2; i++) {
        start(i == 0 ? takes_ten_a_second : fails_half_by_chance, 503);
        add(FACT_ORDER_HELD, 0, 600);
        add(FACT_ORDER_PAID, 0, 300);
        add(FACT_ORDER_EXPIRED, 300, 100);
        pass_seconds(30);
        assert_in_range(run->accepted[FACT_ORDER_PAID], 50, 300);
        pass_seconds(600);
        assert_true(schedule_is_empty(&run->dispatch.schedule));
        assert_int_equal(count_set_aside(), 0);
        finish();
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(payments_go_first_then_expiries_and_the_rest_still_move),
        cmocka_unit_test(a_type_that_fails_keeps_no_payment_waiting_for_a_minute),
        cmocka_unit_test(nor_do_several_types_that_fail),
        cmocka_unit_test(a_type_that_is_mended_is_delivered_again),
        cmocka_unit_test(a_type_that_hangs_keeps_payments_waiting_for_only_a_few_timeouts),
        cmocka_unit_test(so_does_one_that_hangs_until_a_short_timeout),
        cmocka_unit_test(later_payments_do_not_wait_and_the_type_is_delivered_once_mended),
        cmocka_unit_test(an_old_hang_passes_nothing_over),
        cmocka_unit_test(
            an_outage_that_hangs_sets_nothing_aside_while_a_payment_waits_for_no_other_event),
        cmocka_unit_test(
            otherwise_it_costs_one_event_only_if_it_ends_between_the_calls_of_a_bypass),
        cmocka_unit_test(an_outage_of_any_length_sets_nothing_aside_and_gets_few_calls),
        cmocka_unit_test(an_answer_that_comes_as_an_outage_begins_proves_nothing),
        cmocka_unit_test(events_that_always_fail_while_others_pass_are_set_aside),
        cmocka_unit_test(one_that_is_told_to_wait_is_never_set_aside),
        cmocka_unit_test(an_overloaded_receiver_gets_everything_in_the_end),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
