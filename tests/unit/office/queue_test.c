/* The waiting room and presales, on a clock that the test moves. */
#include "office/rig.h"

#include <stdio.h>

#define BY_ARRIVAL(...) .terms.queue = {.method = QUEUE_ARRIVAL, __VA_ARGS__}

static const char *buyer(int number)
{
    static char names[2000][12];
    (void)snprintf(names[number], sizeof *names, "b%d", number);
    return names[number];
}

static void join(int from, int to)
{
    for (int i = from; i < to; i++)
        EXPECT(DONE, JOIN, .buyer = buyer(i));
}

static struct sighting look(int number)
{
    struct act act = DO(POLL, .buyer = buyer(number));
    assert_int_equal(act.verdict, VERDICT_DONE);
    return act.sighting;
}

static int count_admitted(int from, int to)
{
    int count = 0;
    for (int i = from; i < to; i++)
        count += look(i).status == PLACE_ADMITTED;
    return count;
}

static void wait_while_polling(int seconds, int from, int to)
{
    for (int i = 0; i < seconds; i++) {
        wait_ms(1000);
        count_admitted(from, to);
    }
}

TEST(twenty_five_are_let_in_for_twenty_units_and_the_next_steps_in)
{
    DO(DEFINE, ITEM("ga", 20), BY_ARRIVAL(.spare_buyers = 5));
    join(0, 40);
    assert_int_equal(count_admitted(0, 25), 25);
    assert_int_equal(look(27).position, 3);
    EXPECT(NOT_ADMITTED, CLAIM, .buyer = buyer(25));
    EXPECT(REPEAT, JOIN, .buyer = buyer(30));

    EXPECT(DONE, CLAIM, .buyer = buyer(0));
    assert_int_equal(look(25).status, PLACE_WAITING);
    EXPECT(LIMIT_REACHED, JOIN, .buyer = buyer(0));
    EXPECT(DONE, LEAVE, .buyer = buyer(1));
    assert_int_equal(look(25).status, PLACE_ADMITTED);
    EXPECT(DONE, CANCEL, .number = 0);
    assert_int_equal(look(26).status, PLACE_ADMITTED);
    EXPECT(NOT_ADMITTED, CLAIM, .buyer = buyer(0), .text = "again");
}

TEST(an_admission_lapses_on_time_and_joining_again_is_at_the_back)
{
    DO(DEFINE, ITEM("ga", 1), BY_ARRIVAL());
    join(0, 3);
    assert_int_equal(look(0).expires_ms, NOON_MS + 120000);
    wait_while_polling(119, 0, 3);
    assert_int_equal(look(0).status, PLACE_ADMITTED);
    wait_ms(1000);
    assert_int_equal(look(0).status, PLACE_LAPSED);
    assert_int_equal(look(1).status, PLACE_ADMITTED);
    join(0, 1);
    assert_int_equal(look(0).position, 2);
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

TEST(a_returned_ticket_passes_a_thousand_who_left_at_once)
{
    DO(DEFINE, ITEM("ga", 1), BY_ARRIVAL(.spare_buyers = 0));
    join(0, 1002);
    DO(CLAIM, .buyer = buyer(0));
    size_t appends = store.appends;
    wait_while_polling(100, 1001, 1002);
    assert_int_equal(store.appends, appends);

    wait_ms(25000); /* A short disconnect. */
    DO(CANCEL);
    assert_int_equal(look(1001).status, PLACE_ADMITTED);
    assert_int_equal(look(500).status, PLACE_LAPSED);
}

TEST(one_who_left_just_before_their_turn_is_not_waited_for_long)
{
    DO(DEFINE, ITEM("ga", 1), BY_ARRIVAL());
    join(0, 1000);
    wait_ms(1000);
    DO(LEAVE, .buyer = buyer(0));
    wait_while_polling(30, 999, 1000);
    assert_int_equal(look(999).status, PLACE_ADMITTED);
}

TEST(a_spare_buyer_keeps_their_turn_while_there_is_nothing_to_order)
{
    DO(DEFINE, ITEM("ga", 1), BY_ARRIVAL(.spare_buyers = 1));
    join(0, 3);
    DO(CLAIM, .buyer = buyer(0));
    EXPECT(SOLD_OUT, CLAIM, .buyer = buyer(1));
    wait_while_polling(615, 1, 3);
    assert_int_equal(look(1).expires_ms, NOON_MS + 735000);
    EXPECT(DONE, CLAIM, .buyer = buyer(1));
    DO(PAY, .number = 1);
    EXPECT(SOLD_OUT, JOIN, .buyer = buyer(7));
}

TEST(places_survive_a_crash_and_nobody_is_skipped_for_it)
{
    DO(DEFINE, ITEM("ga", 1), BY_ARRIVAL());
    join(0, 5);
    node_stop(&node);
    store.now_ms += 3600000;
    node_start(&node, false);
    wait_ms(10000);
    assert_int_equal(look(4).position, 4);
    DO(LEAVE, .buyer = buyer(0));
    assert_int_equal(look(1).status, PLACE_ADMITTED);
}

TEST(only_a_shuffled_room_fills_early_and_latecomers_go_behind)
{
    DO(DEFINE, .sale = "plain", ITEM("ga", 1),
       .terms = {.opens_ms = NOON_MS + 1000, .queue.method = QUEUE_ARRIVAL});
    EXPECT(NOT_OPEN, JOIN, .sale = "plain", .buyer = "early");

    DO(DEFINE, ITEM("ga", 1), .terms = {.opens_ms = NOON_MS + 1000, .queue.method = QUEUE_SHUFFLE});
    join(0, 200);
    assert_int_equal(look(0).position, 0);
    const struct standing *before = board_read(node.board, SLICE("gig"));
    assert_memory_equal(before->room.seed, (char[DRAW_SEED_BYTES]){0}, DRAW_SEED_BYTES);
    wait_ms(1000);
    join(200, 201);

    const struct standing *after = board_read(node.board, SLICE("gig"));
    struct sha256 hash = sha256_of((struct slice){after->room.seed, DRAW_SEED_BYTES});
    assert_memory_equal(&hash, &before->room.commitment, sizeof hash);
    struct draw draw = draw_make(after->room.seed, 200);
    for (int i = 0; i <= 200; i++)
        assert_int_equal(look(i).position, draw_rank_of(&draw, (uint32_t)i));
    board_release(before);
    board_release(after);
}

TEST(one_who_reached_their_limit_in_a_presale_is_passed_over)
{
    DO(DEFINE, ITEM("ga", 2), .terms = {.opens_ms = NOON_MS + 1000, .queue.method = QUEUE_SHUFFLE},
       .presale = {SLICE("fans"), NOON_MS, TIME_NEVER, 1});
    join(0, 1);
    EXPECT(DONE, CLAIM, .buyer = buyer(0), .is_invited = true);
    wait_ms(1000);
    assert_int_equal(look(0).status, PLACE_LAPSED);
}

TEST(a_room_changed_to_arrival_stops_filling_early)
{
    DO(DEFINE, ITEM("ga", 2), .terms = {.opens_ms = NOON_MS + 1000, .queue.method = QUEUE_SHUFFLE});
    DO(DEFINE, ITEM("ga", 2), .terms = {.opens_ms = NOON_MS + 1000, .queue.method = QUEUE_ARRIVAL});
    EXPECT(NOT_OPEN, JOIN, .buyer = "early");
}

static double chi_squared(uint32_t count, uint32_t bins)
{
    enum { DRAWS = 4000 };
    int seen[10][10] = {0};
    for (uint32_t i = 0; i < DRAWS; i++) {
        char seed[DRAW_SEED_BYTES] = {(char)i, (char)(i >> 8)};
        struct draw draw = draw_make(seed, count);
        for (uint32_t bin = 0; bin < bins; bin++) {
            uint32_t rank = draw_rank_of(&draw, bin * (count / bins));
            assert_int_equal(draw_place_at(&draw, rank), bin * (count / bins));
            seen[bin][rank / (count / bins)]++;
        }
    }
    double expected = (double)DRAWS / bins;
    double sum = 0;
    for (uint32_t i = 0; i < bins * bins; i++) {
        int found = seen[i / bins][i % bins];
        sum += (found - expected) * (found - expected) / expected;
    }
    return sum;
}

/* The bounds are passed by chance about once in a thousand. */
TEST(the_draw_favours_no_time_of_arrival)
{
    assert_true(chi_squared(3, 3) < 28);
    assert_true(chi_squared(10, 10) < 141);
    assert_true(chi_squared(1000000, 10) < 141);
}

TEST(a_presale_has_its_own_time_and_quota_on_the_same_stock_and_limits)
{
    DO(DEFINE, ITEM("ga", 3), .terms.opens_ms = NOON_MS + 9000,
       .presale = {SLICE("fans"), NOON_MS + 1000, NOON_MS + 5000, 2});
    EXPECT(NOT_OPEN, CLAIM, .buyer = "a", .is_invited = true);
    wait_ms(1000);
    EXPECT(NOT_INVITED, CLAIM, .buyer = "a");
    EXPECT(DONE, CLAIM, .buyer = "a", .is_invited = true);
    EXPECT(DONE, CLAIM, .buyer = "b", .is_invited = true);
    EXPECT(SOLD_OUT, CLAIM, .buyer = "c", .is_invited = true);
    DO(CANCEL, .number = 1);
    EXPECT(DONE, CLAIM, .buyer = "c", .is_invited = true);
    EXPECT(REFUND_DUE, PAY, .number = 1);
    EXPECT(STOCK_BELOW_SOLD, DEFINE, ITEM("ga", 3), .terms.opens_ms = NOON_MS + 9000);
    wait_ms(4000);
    EXPECT(NOT_OPEN, CLAIM, .buyer = "d", .is_invited = true);
    wait_ms(4000);
    EXPECT(LIMIT_REACHED, CLAIM, .buyer = "a", .text = "again");
    EXPECT(DONE, CLAIM, .buyer = "d");
    EXPECT(SOLD_OUT, CLAIM, .buyer = "e");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RIG_TEST(twenty_five_are_let_in_for_twenty_units_and_the_next_steps_in),
        RIG_TEST(an_admission_lapses_on_time_and_joining_again_is_at_the_back),
        RIG_TEST(no_more_are_admitted_in_a_second_than_allowed),
        RIG_TEST(a_returned_ticket_passes_a_thousand_who_left_at_once),
        RIG_TEST(one_who_left_just_before_their_turn_is_not_waited_for_long),
        RIG_TEST(a_spare_buyer_keeps_their_turn_while_there_is_nothing_to_order),
        RIG_TEST(places_survive_a_crash_and_nobody_is_skipped_for_it),
        RIG_TEST(only_a_shuffled_room_fills_early_and_latecomers_go_behind),
        RIG_TEST(one_who_reached_their_limit_in_a_presale_is_passed_over),
        RIG_TEST(a_room_changed_to_arrival_stops_filling_early),
        RIG_TEST(the_draw_favours_no_time_of_arrival),
        RIG_TEST(a_presale_has_its_own_time_and_quota_on_the_same_stock_and_limits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
