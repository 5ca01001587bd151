/* Draws, presales and later releases. */
#include "rig/waiting.h"

#define SHUFFLED_AT(time_ms) .terms = {.opens_ms = (time_ms), .queue.method = QUEUE_SHUFFLE}

static struct room_state posted_room(void)
{
    const struct sale_state *state = board_read(node.board, SLICE("gig"));
    struct room_state room = state->room;
    board_release(state);
    return room;
}

/* The draw that has been made since `before` was posted, by the seed that it committed to. */
static struct draw draw_since(struct room_state before, uint32_t count)
{
    struct room_state after = posted_room();
    struct sha256 hash = sha256_of((struct slice){after.seed, DRAW_SEED_BYTES});
    assert_true(before.is_sealed);
    assert_memory_equal(&hash, &before.commitment, sizeof hash);
    assert_int_equal(after.drawn_count, count);
    return draw_make(after.seed, count);
}

TEST(only_a_shuffled_room_fills_early_and_latecomers_go_behind)
{
    DO(DEFINE, .sale = "plain", ITEM("ga", 1),
       .terms = {.opens_ms = NOON_MS + 1000, .queue.method = QUEUE_ARRIVAL});
    EXPECT(NOT_OPEN, JOIN, .sale = "plain", .buyer = "early");

    DO(DEFINE, ITEM("ga", 0), SHUFFLED_AT(NOON_MS + 1000));
    join(0, 20000);
    assert_int_equal(look(0).position, 0);
    assert_int_equal(look(0).draw_ms, NOON_MS + 1000);
    struct room_state before = posted_room();
    assert_memory_equal(before.seed, (char[DRAW_SEED_BYTES]){0}, DRAW_SEED_BYTES);
    wait_ms(1000);
    join(20000, 20001);

    struct draw draw = draw_since(before, 20000);
    for (int i = 0; i <= 20000; i++)
        assert_int_equal(look(i).position, draw_rank_of(&draw, (uint32_t)i) + 1);
}

TEST(the_first_drawn_has_the_only_unit_for_the_whole_of_their_admission)
{
    DO(DEFINE, ITEM("ga", 1), SHUFFLED_AT(NOON_MS + 1000));
    join(0, 3);
    struct room_state before = posted_room();
    wait_while_polling(120, 0, 3);
    struct draw draw = draw_since(before, 3);
    EXPECT(NOT_ADMITTED, PURCHASE, .buyer = buyer((int)draw_place_at(&draw, 2)));
    EXPECT(NOT_ADMITTED, PURCHASE, .buyer = buyer((int)draw_place_at(&draw, 1)));
    EXPECT(DONE, PURCHASE, .buyer = buyer((int)draw_place_at(&draw, 0)));
}

TEST(people_join_while_all_is_sold_and_a_later_release_is_shuffled_afresh)
{
    DO(DEFINE, ITEM("ga", 1), BY_ARRIVAL());
    join(0, 20);
    DO(PURCHASE, .buyer = buyer(0));
    DO(PAY);
    join(20, 40);
    DO(DEFINE, ITEM("ga", 11), BY_ARRIVAL(.shuffle_ms = NOON_MS + 9000));
    join(40, 60);
    wait_while_polling(8, 1, 60);
    assert_int_equal(count_admitted(1, 60), 0);
    assert_int_equal(look(1).draw_ms, NOON_MS + 9000);

    struct room_state before = posted_room();
    wait_ms(1000);
    struct draw draw = draw_since(before, 60);
    for (uint32_t rank = 0, ahead = 0; rank < 60; rank++)
        if (draw_place_at(&draw, rank) != 0)
            assert_int_equal(look((int)draw_place_at(&draw, rank)).status,
                             ahead++ < 10 ? PLACE_ADMITTED : PLACE_WAITING);
}

TEST(a_shuffle_that_is_set_in_advance_holds_back_only_stock_that_is_added)
{
    DO(DEFINE, ITEM("ga", 2), BY_ARRIVAL(.shuffle_ms = NOON_MS + 9000));
    DO(DEFINE, ITEM("ga", 2), BY_ARRIVAL(.shuffle_ms = NOON_MS + 9000, .admission_seconds = 60));
    join(0, 3);
    assert_int_equal(count_admitted(0, 3), 2);
    DO(DEFINE, ITEM("ga", 3), BY_ARRIVAL(.shuffle_ms = NOON_MS + 9000));
    assert_int_equal(count_admitted(0, 3), 2);
    wait_ms(9000);
    assert_int_equal(count_admitted(0, 3), 3);
}

TEST(a_presale_through_the_room_has_its_own_draw_and_quota)
{
    DO(DEFINE, ITEM("ga", 5), SHUFFLED_AT(NOON_MS + 9000),
       .presales[0] = {SLICE("fans"), NOON_MS + 1000, NOON_MS + 5000, 2, .uses_queue = true});
    join(0, 20);
    for (int i = 20; i < 30; i++)
        EXPECT(DONE, JOIN, .buyer = buyer(i), .invited_to = {"fans"});
    assert_int_equal(look(20).draw_ms, NOON_MS + 1000);
    struct room_state before = posted_room();
    wait_ms(1000);
    struct draw draw = draw_since(before, 30);
    assert_int_equal(look(0).draw_ms, NOON_MS + 9000);

    int fans[10];
    for (uint32_t rank = 0, found = 0; rank < 30; rank++)
        if (draw_place_at(&draw, rank) >= 20)
            fans[found++] = (int)draw_place_at(&draw, rank);
    assert_int_equal(count_admitted(0, 30), 2);
    for (int i = 1; i < 20; i++)
        EXPECT(REPEAT, JOIN, .buyer = buyer(i), .invited_to = {"fans"});
    assert_int_equal(look(fans[9]).position, 10);
    assert_int_equal(look(19).position, 29);
    EXPECT(NOT_ADMITTED, PURCHASE, .buyer = buyer(fans[2]), .invited_to = {"fans"});
    EXPECT(NOT_INVITED, PURCHASE, .buyer = buyer(0));
    EXPECT(DONE, PURCHASE, .buyer = buyer(fans[0]));

    wait_ms(4000);
    assert_int_equal(look(fans[1]).draw_ms, NOON_MS + 9000);
    before = posted_room();
    wait_ms(4000);
    draw_since(before, 49);
    DO(LEAVE, .buyer = buyer(fans[0]));
    join(30, 31);
    assert_int_equal(look(30).position, 30);
}

TEST(by_arrival_only_the_invited_can_join_during_a_presale)
{
    DO(DEFINE, ITEM("ga", 5), .terms = {.opens_ms = NOON_MS + 9000, .queue.method = QUEUE_ARRIVAL},
       .presales[0] = {SLICE("fans"), NOON_MS + 1000, TIME_NEVER, 1, .uses_queue = true});
    EXPECT(NOT_OPEN, JOIN, .buyer = buyer(0), .invited_to = {"fans"});
    wait_ms(1000);
    EXPECT(NOT_OPEN, JOIN, .buyer = buyer(0));
    EXPECT(DONE, JOIN, .buyer = buyer(1), .invited_to = {"fans"});
    EXPECT(DONE, JOIN, .buyer = buyer(2), .invited_to = {"fans"});
    assert_int_equal(count_admitted(1, 3), 1);
    wait_ms(8000);
    assert_int_equal(count_admitted(1, 3), 2);
}

TEST(one_who_reached_their_limit_in_a_presale_is_passed_over)
{
    DO(DEFINE, ITEM("ga", 2), .terms = {.opens_ms = NOON_MS + 1000, .queue.method = QUEUE_SHUFFLE},
       .presales[0] = {SLICE("fans"), NOON_MS, TIME_NEVER, 1});
    join(0, 1);
    EXPECT(DONE, PURCHASE, .buyer = buyer(0), .invited_to = {"fans"});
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
       .presales[0] = {SLICE("fans"), NOON_MS + 1000, NOON_MS + 5000, 2});
    EXPECT(NOT_OPEN, PURCHASE, .buyer = "a", .invited_to = {"fans"});
    wait_ms(1000);
    EXPECT(NOT_INVITED, PURCHASE, .buyer = "a");
    EXPECT(DONE, PURCHASE, .buyer = "a", .invited_to = {"fans"});
    EXPECT(DONE, PURCHASE, .buyer = "b", .invited_to = {"fans"});
    EXPECT(SOLD_OUT, PURCHASE, .buyer = "c", .invited_to = {"fans"});
    DO(CANCEL, .number = 1);
    EXPECT(DONE, PURCHASE, .buyer = "c", .invited_to = {"fans"});
    EXPECT(REFUND_DUE, PAY, .number = 1);
    EXPECT(STOCK_BELOW_SOLD, DEFINE, ITEM("ga", 3), .terms.opens_ms = NOON_MS + 9000);
    wait_ms(4000);
    EXPECT(NOT_OPEN, PURCHASE, .buyer = "d", .invited_to = {"fans"});
    wait_ms(4000);
    EXPECT(LIMIT_REACHED, PURCHASE, .buyer = "a", .text = "again");
    EXPECT(DONE, PURCHASE, .buyer = "d");
    EXPECT(SOLD_OUT, PURCHASE, .buyer = "e");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RIG_TEST(only_a_shuffled_room_fills_early_and_latecomers_go_behind),
        RIG_TEST(the_first_drawn_has_the_only_unit_for_the_whole_of_their_admission),
        RIG_TEST(people_join_while_all_is_sold_and_a_later_release_is_shuffled_afresh),
        RIG_TEST(a_shuffle_that_is_set_in_advance_holds_back_only_stock_that_is_added),
        RIG_TEST(a_presale_through_the_room_has_its_own_draw_and_quota),
        RIG_TEST(by_arrival_only_the_invited_can_join_during_a_presale),
        RIG_TEST(one_who_reached_their_limit_in_a_presale_is_passed_over),
        RIG_TEST(a_room_changed_to_arrival_stops_filling_early),
        RIG_TEST(the_draw_favours_no_time_of_arrival),
        RIG_TEST(a_presale_has_its_own_time_and_quota_on_the_same_stock_and_limits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
