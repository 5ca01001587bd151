#include "sinks/backlog.h"

#include "base/check.h"
#include "unit.h"

static const uint64_t PAYMENTS = UINT64_C(1) << FACT_ORDER_PAID;

/* Three to an entry, with entries' numbers that cross 2^32. */
static struct event event_at(uint64_t count, const struct fact *fact)
{
    struct cursor before = {.entry = UINT32_MAX - 100 + count / 3, .events = (uint32_t)(count % 3)};
    return (struct event){.before = before, .after = before, .sale = 1, .fact = fact};
}

static void add(struct backlog *backlog, enum fact_type type, uint32_t order)
{
    struct fact fact = {.type = type, .order.id = {1, order, 0}};
    struct event event = event_at(backlog->end, &fact);
    backlog_add(backlog, &event);
}

static bool take(struct backlog *backlog, uint64_t number)
{
    struct event event = event_at(number, NULL);
    assert_true(cursor_is_at(backlog_position(backlog, number), event.before));
    return backlog_take(backlog, number, &event);
}

TEST(a_payment_behind_a_million_holds_brings_only_its_own_order)
{
    enum { HOLDS = 1000 * 1000 };
    struct backlog backlog = {0};
    uint64_t numbers[8];
    for (uint32_t order = 0; order < HOLDS; order++)
        add(&backlog, FACT_ORDER_HELD, order);
    add(&backlog, FACT_ORDER_EXTENDED, 765432);
    add(&backlog, FACT_ORDER_PAID, 765432);
    add(&backlog, FACT_ORDER_REFUNDED, 765432);

    assert_int_equal(backlog_choose(&backlog, PAYMENTS, numbers, COUNT_OF(numbers)), 3);
    assert_memory_equal(numbers, ((uint64_t[]){765432, HOLDS, HOLDS + 1}), 3 * sizeof *numbers);
    assert_false(take(&backlog, numbers[0]));
    assert_true(take(&backlog, numbers[1]));
    assert_true(take(&backlog, numbers[2]));
    assert_int_equal(backlog_choose(&backlog, PAYMENTS, numbers, COUNT_OF(numbers)), 0);
    assert_int_equal(backlog.waiting, HOLDS);
    backlog_free(&backlog);
}

TEST(an_order_with_more_events_than_fit_comes_oldest_first)
{
    struct backlog backlog = {0};
    uint64_t numbers[4];
    for (int i = 0; i < 10; i++)
        add(&backlog, FACT_ORDER_UPDATED, 7);
    add(&backlog, FACT_ORDER_PAID, 7);
    for (uint64_t next = 0; next < 11;) {
        size_t count = backlog_choose(&backlog, PAYMENTS, numbers, COUNT_OF(numbers));
        assert_int_not_equal(count, 0);
        for (size_t i = 0; i < count; i++, next++) {
            assert_int_equal(numbers[i], next);
            take(&backlog, next);
        }
    }
    backlog_free(&backlog);
}

TEST(dropping_an_order_leaves_the_others)
{
    struct backlog backlog = {0};
    uint64_t numbers[4];
    add(&backlog, FACT_ORDER_HELD, 1);
    add(&backlog, FACT_ORDER_HELD, 2);
    add(&backlog, FACT_ORDER_EXTENDED, 1);
    backlog_drop_order(&backlog, (struct order_id){1, 1, 0});
    assert_int_equal(backlog_choose(&backlog, UINT64_MAX, numbers, COUNT_OF(numbers)), 1);
    assert_int_equal(numbers[0], 1);
    backlog_free(&backlog);
}

TEST(a_full_index_goes_round_its_ring_and_gives_its_memory_back)
{
    struct backlog backlog = {0};
    uint64_t numbers[3 * BACKLOG_CHUNK_EVENTS + 1];
    while (backlog_room(&backlog) > 0)
        add(&backlog, FACT_ORDER_HELD, (uint32_t)backlog.end % 1000 + 1);
    size_t count = backlog_choose(&backlog, UINT64_MAX, numbers, COUNT_OF(numbers));
    for (size_t i = 0; i < count; i++)
        assert_true(take(&backlog, numbers[i]));
    assert_int_equal(backlog_room(&backlog), count);

    uint64_t hold = backlog.end + 2 * BACKLOG_CHUNK_EVENTS;
    while (backlog_room(&backlog) > 1)
        add(&backlog, FACT_ORDER_HELD, backlog.end == hold ? 0 : 1);
    add(&backlog, FACT_ORDER_PAID, 0);
    assert_int_equal(backlog_choose(&backlog, PAYMENTS, numbers, COUNT_OF(numbers)), 2);
    assert_int_equal(numbers[0], hold);

    for (uint32_t order = 0; order <= 1000; order++)
        backlog_drop_order(&backlog, (struct order_id){1, order, 0});
    assert_memory_equal(&backlog, &(struct backlog){0}, sizeof backlog);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_payment_behind_a_million_holds_brings_only_its_own_order),
        cmocka_unit_test(an_order_with_more_events_than_fit_comes_oldest_first),
        cmocka_unit_test(dropping_an_order_leaves_the_others),
        cmocka_unit_test(a_full_index_goes_round_its_ring_and_gives_its_memory_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
