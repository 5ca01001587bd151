/* Buyers who go quiet, and outages that make them seem to. */
#include "rig/rival.h"
#include "rig/waiting.h"

/* One unit, which buyer 0 holds, and the others up to `end` waiting. */
static void hold_the_only_unit(int end)
{
    DO(DEFINE, ITEM("ga", 1), BY_ARRIVAL());
    join(0, end);
    EXPECT(DONE, PURCHASE, .buyer = buyer(0));
}

/* The last in line is heard from first, and a newcomer before them. */
static void expect_every_place_kept(int end)
{
    join(end, end + 1);
    wait_while_polling(20, end, end + 1);
    for (int i = end; i > 1; i--)
        assert_int_equal(look(i).position, i);
    EXPECT(DONE, PURCHASE, .buyer = buyer(1));
}

TEST(nobody_loses_a_place_while_no_request_reaches_the_node)
{
    hold_the_only_unit(19901);
    wait_ms(33000);
    DO(CANCEL);
    wait_ms(2000);
    expect_every_place_kept(19901);
}

TEST(nor_after_a_restart_outside_the_load_balancer)
{
    hold_the_only_unit(500);
    node_stop(&node);
    store.now_ms += 10000;
    node_start(&node, false);
    wait_ms(40000);
    DO(CANCEL);
    wait_ms(25000);
    expect_every_place_kept(500);
}

TEST(an_admission_does_not_run_out_while_the_whole_room_is_silent)
{
    DO(DEFINE, ITEM("ga", 1), BY_ARRIVAL());
    join(0, 2);
    wait_while_polling(110, 0, 2);
    wait_ms(20000);
    wait_while_polling(20, 0, 2);
    EXPECT(DONE, PURCHASE, .buyer = buyer(0));
}

TEST(the_absent_are_passed_over_at_once_and_have_their_rank_on_return)
{
    hold_the_only_unit(1003);
    wait_while_polling(40, 1001, 1003);
    size_t appends = store.appends;
    wait_while_polling(100, 1001, 1003);
    assert_int_equal(store.appends, appends);

    DO(CANCEL);
    assert_int_equal(look(1001).status, PLACE_ADMITTED);
    assert_int_equal(look(500).position, 500);
    DO(LEAVE, .buyer = buyer(1001));
    assert_int_equal(look(500).status, PLACE_ADMITTED);
    assert_int_equal(look(1002).position, 1001);
}

TEST(one_who_left_just_before_their_admission_is_not_waited_for_long)
{
    DO(DEFINE, ITEM("ga", 1), BY_ARRIVAL());
    join(0, 1000);
    DO(LEAVE, .buyer = buyer(0));
    wait_while_polling(34, 999, 1000);
    assert_int_equal(look(999).status, PLACE_ADMITTED);
    assert_int_equal(look(1).position, 1);
}

TEST(a_lone_buyer_who_polls_slowly_still_gets_past_those_who_left)
{
    hold_the_only_unit(4);
    DO(CANCEL);
    int polls = 0;
    for (; look(3).status != PLACE_ADMITTED; wait_ms(25000))
        assert_true(++polls < 5);
}

TEST(one_who_knows_of_their_admission_keeps_it_while_away_and_then_their_rank)
{
    DO(DEFINE, ITEM("ga", 1), BY_ARRIVAL());
    join(0, 3);
    wait_while_polling(119, 1, 3);
    assert_int_equal(count_admitted(1, 3), 0);
    wait_while_polling(13, 1, 3);
    assert_int_equal(look(1).status, PLACE_ADMITTED);
    assert_int_equal(look(0).position, 1);
    assert_int_equal(look(2).position, 3);
}

TEST(two_accounts_cannot_keep_a_unit_for_ever_by_going_quiet_in_turn)
{
    hold_the_only_unit(4);
    DO(CANCEL);
    int admissions = 0;
    for (; look(3).status != PLACE_ADMITTED; admissions++) {
        assert_true(admissions <= 2 * PLACE_MISSED_ADMISSIONS_MAX);
        wait_while_polling(28, 3, 4);
        look(2 - admissions % 2);
    }
    assert_true(admissions > PLACE_MISSED_ADMISSIONS_MAX);
}

static struct sighting look_at_rival(int number)
{
    return RIVAL(POLL, .buyer = buyer(number)).sighting;
}

TEST(nodes_know_who_is_at_the_others_before_any_admission_comes)
{
    hold_the_only_unit(300);
    for (int second = 0; second < 60; second++) {
        both_wait_ms(1000);
        look_at_rival(200);
        look(299);
    }
    size_t appends = store.appends;
    for (int second = 0; second < 60; second++) {
        both_wait_ms(1000);
        look_at_rival(200);
        look(299);
    }
    assert_int_equal(store.appends, appends + 2 * 60 / 10);

    DO(CANCEL);
    assert_int_equal(look_at_rival(200).status, PLACE_ADMITTED);
    assert_int_equal(look(299).status, PLACE_WAITING);
    assert_nodes_agree(&node, &rival);
}

TEST(nodes_that_stall_across_the_opening_cost_their_buyers_nothing)
{
    DO(DEFINE, ITEM("ga", 450),
       .terms = {.opens_ms = NOON_MS + 100000, .queue.method = QUEUE_SHUFFLE});
    join(0, 900);
    for (int second = 0; second < 99; second++) {
        for (int i = second % 10; i < 900; i += 10)
            (i < 300 ? look_at_rival : look)(i);
        both_wait_ms(1000);
    }
    wait_while_polling(3, 300, 900);
    const struct sale_state *posted = board_read(node.board, SLICE("gig"));
    struct draw draw = draw_make(posted->room.seed, 900);
    board_release(posted);
    for (int i = 0; i < 300; i++) {
        uint32_t rank = draw_rank_of(&draw, (uint32_t)i);
        struct sighting sighting = look_at_rival(i);
        assert_int_equal(sighting.status, rank < 450 ? PLACE_ADMITTED : PLACE_WAITING);
        assert_int_equal(sighting.position, rank < 450 ? 0 : rank + 1);
    }
}

TEST(nodes_keep_to_the_deadline_that_a_buyers_own_node_shows)
{
    DO(DEFINE, ITEM("ga", 1), BY_ARRIVAL());
    join(0, 2);
    for (int second = 0; second < 60; second++, both_wait_ms(1000))
        look(1);
    int64_t expires_ms = look_at_rival(0).expires_ms;
    for (; store.now_ms < expires_ms; both_wait_ms(1000)) {
        assert_int_equal(look_at_rival(0).expires_ms, expires_ms);
        assert_int_equal(look(1).status, PLACE_WAITING);
    }
    assert_int_equal(look_at_rival(0).status, PLACE_LAPSED);
}

TEST(nodes_pass_over_the_buyers_of_one_that_has_died_and_keep_their_ranks)
{
    hold_the_only_unit(1);
    RIVAL(JOIN, .buyer = buyer(1));
    join(2, 4);
    wait_while_polling(45, 2, 4);
    DO(CANCEL);
    assert_int_equal(look(2).status, PLACE_ADMITTED);
    assert_int_equal(look(1).position, 1);
    DO(LEAVE, .buyer = buyer(2));
    assert_int_equal(look(1).status, PLACE_ADMITTED);
}

TEST(nodes_admit_at_the_set_pace_although_some_buyers_have_just_left)
{
    DO(DEFINE, ITEM("ga", 4000), BY_ARRIVAL(.admit_per_second = 100));
    join(0, 4000);
    for (int second = 1; second < 40; second++) {
        wait_ms(1000);
        for (int i = (second + 1) * 100 + second % 5; i < 4000; i += 5)
            look(i);
        for (int i = second * 100 + 1; i < (second + 1) * 100; i++)
            EXPECT(DONE, PURCHASE, .buyer = buyer(i));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RIG_TEST(nobody_loses_a_place_while_no_request_reaches_the_node),
        RIG_TEST(nor_after_a_restart_outside_the_load_balancer),
        RIG_TEST(an_admission_does_not_run_out_while_the_whole_room_is_silent),
        RIG_TEST(the_absent_are_passed_over_at_once_and_have_their_rank_on_return),
        RIG_TEST(one_who_left_just_before_their_admission_is_not_waited_for_long),
        RIG_TEST(a_lone_buyer_who_polls_slowly_still_gets_past_those_who_left),
        RIG_TEST(one_who_knows_of_their_admission_keeps_it_while_away_and_then_their_rank),
        RIG_TEST(two_accounts_cannot_keep_a_unit_for_ever_by_going_quiet_in_turn),
        RIVAL_TEST(nodes_know_who_is_at_the_others_before_any_admission_comes),
        RIVAL_TEST(nodes_that_stall_across_the_opening_cost_their_buyers_nothing),
        RIVAL_TEST(nodes_keep_to_the_deadline_that_a_buyers_own_node_shows),
        RIVAL_TEST(nodes_pass_over_the_buyers_of_one_that_has_died_and_keep_their_ranks),
        RIVAL_TEST(nodes_admit_at_the_set_pace_although_some_buyers_have_just_left),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
