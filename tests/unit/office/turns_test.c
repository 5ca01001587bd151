/* Turns: batching, undoing, and a store that fails. */
#include "rig/rig.h"

#include <stdio.h>
#include <stdlib.h>

struct named_act {
    struct act act;
    char buyer[16];
};

static struct named_act *post_crowd(size_t count)
{
    struct named_act *crowd = calloc(count, sizeof *crowd);
    for (size_t i = 0; i < count; i++) {
        (void)snprintf(crowd[i].buyer, sizeof crowd[i].buyer, "%zu", i);
        crowd[i].act = (struct act){.operation = PURCHASE, .buyer = crowd[i].buyer};
        node_post(&node, &crowd[i].act);
    }
    return crowd;
}

TEST(a_crowd_costs_one_commit_and_losers_cost_none)
{
    DO(DEFINE, ITEM("ga", 4));
    size_t appends = store.appends;
    struct named_act *crowd = post_crowd(120);
    node_settle(&node);
    for (size_t i = 0; i < 120; i++)
        assert_int_equal(crowd[i].act.verdict, i < 4 ? VERDICT_DONE : VERDICT_SOLD_OUT);
    EXPECT(SOLD_OUT, PURCHASE, .buyer = "late");
    assert_int_equal(store.appends, appends + 1);
    free(crowd);
}

TEST(in_one_turn_a_payment_beats_expiry_and_expiry_serves_a_buyer)
{
    DO(DEFINE, ITEM("ga", 2));
    DO(PURCHASE, .buyer = "a");
    DO(PURCHASE, .buyer = "b");
    wait_ms(614999);
    store.now_ms++;
    struct named_act *crowd = post_crowd(2);
    assert_int_equal(DO(PAY).order.version, 2);
    assert_int_equal(crowd[0].act.verdict, VERDICT_DONE);
    assert_int_equal(crowd[1].act.verdict, VERDICT_SOLD_OUT);
    free(crowd);
}

TEST(a_failed_turn_gives_no_answer_and_shows_nothing)
{
    DO(DEFINE, ITEM("ga", 2));
    DO(PURCHASE, .buyer = "a");
    store.fault = FAULT_LOSES_APPEND;
    struct act cancel = {.operation = CANCEL};
    node_post(&node, &cancel);
    struct named_act *crowd = post_crowd(2);
    struct act look = DO(LOOK);

    assert_int_equal(cancel.command.outcome, COMMAND_UNAVAILABLE);
    assert_int_equal(crowd[1].act.command.outcome, COMMAND_UNAVAILABLE);
    assert_int_equal(look.command.outcome, COMMAND_DECIDED);
    assert_int_equal(look.order.status, ORDER_HELD);
    assert_int_equal(posted_counts().held, 1);
    wait_ms(5000);
    assert_int_equal(sequencer_status(node.sequencer).service, SERVICE_INTERRUPTED);

    store.fault = FAULT_NONE;
    wait_ms(200);
    assert_int_equal(DO(PURCHASE, .buyer = "b").order.id.number, 1);
    free(crowd);
}

TEST(an_append_whose_reply_was_lost_is_found_by_the_retry)
{
    DO(DEFINE, ITEM("ga", 1));
    store.fault = FAULT_LOSES_REPLY;
    assert_int_equal(DO(PURCHASE, .buyer = "a").command.outcome, COMMAND_UNAVAILABLE);
    store.fault = FAULT_NONE;
    wait_ms(200);
    EXPECT(REPEAT, PURCHASE, .buyer = "a");
    EXPECT(SOLD_OUT, PURCHASE, .buyer = "b");
}

TEST(a_journal_that_has_gone_back_is_not_fresh_stock)
{
    DO(DEFINE, ITEM("ga", 1));
    struct memory_store earlier = store;
    DO(PURCHASE, .buyer = "a");
    DO(CANCEL);
    memory_store_go_back(&store, &earlier);
    assert_int_equal(DO(PURCHASE, .buyer = "b").command.outcome, COMMAND_UNAVAILABLE);
    wait_ms(1000);
    assert_int_equal(sequencer_status(node.sequencer).service, SERVICE_HALTED);
    assert_int_equal(DO(LOOK).command.outcome, COMMAND_UNAVAILABLE);
}

TEST(a_mass_expiry_takes_short_turns_and_delays_no_opening)
{
    enum { HOLDS = 20000 };
    DO(DEFINE, ITEM("ga", HOLDS));
    DO(DEFINE, .sale = "next", ITEM("ga", 1), .terms.opens_ms = NOON_MS + 615001);
    struct named_act *crowd = post_crowd(HOLDS);
    node_settle(&node);
    wait_ms(614999);
    for (int turn = 0; turn < 4; turn++) {
        store.now_ms++;
        sequencer_take_turn(node.sequencer, node.waiting, &(struct command_list){0});
    }
    const struct sale_state *next = board_read(node.board, SLICE("next"));
    assert_true(next->opened);
    board_release(next);
    assert_in_range(posted_counts().held, HOLDS / 2, HOLDS - 1);
    node_settle(&node);
    assert_int_equal(posted_counts().available, HOLDS);
    free(crowd);
}

static struct act random_act(struct rng *rng)
{
    static const enum operation operations[] = {
        DEFINE,   DEFINE,     PAUSE,    RESUME, RESUME, DELETE, PURCHASE, PURCHASE,
        PURCHASE, PURCHASE,   PURCHASE, PAY,    PAY,    CANCEL, REFUND,   EXTEND,
        EDIT,     EXTEND_ALL, JOIN,     JOIN,   JOIN,   LEAVE,  POLL};
    static const char *const words[] = {"a", "b", "c", "d", "e", "f"};
    uint8_t r[20];
    rng_fill(rng, (char *)r, sizeof r);
    struct act act = {
        .operation =
            r[0] == 0 ? CLOSE : operations[r[1] % (sizeof operations / sizeof *operations)],
        .sale = words[r[2] % 2],
        .terms = {.limit_per_buyer = r[3] % 5,
                  .capacity = r[4] % 12,
                  .hold_seconds = 1 + r[5] % 4,
                  .grace_seconds = 1,
                  .opens_ms = r[13] % 8 == 0 ? store.now_ms + 900 : 0,
                  .closes_ms = r[14] % 8 == 0 ? store.now_ms + 1900 : 0},
        .items = {{SLICE("ga"), r[6] % 10, 2500, 0},
                  {r[7] % 4 ? SLICE("vip") : SLICE(""), 3, 0, 1}},
        .buyer = words[r[8] % 6],
        .text = words[r[9] % 6],
        .quantities = {r[10] % 3, r[11] % 2},
        .number = r[12] % 12,
    };
    act.terms.queue = (struct queue_terms){r[16] % 3, r[17] % 2, 3, 2, 2};
    act.presales[0] =
        (struct presale){r[18] % 4 ? SLICE("fans") : SLICE(""), NOON_MS, TIME_NEVER, 3};
    act.invited_to[0] = r[19] % 2 ? "fans" : NULL;
    act.until_ms = store.now_ms + 3000;
    act.amount = act.keeps_stock = r[15] % 4 == 0;
    return act;
}

static void play(uint8_t seed)
{
    struct rng *rng = rng_new((uint8_t[RNG_SEED_BYTES]){seed});
    for (int round = 0; round < 150; round++) {
        struct act acts[6];
        for (size_t i = 0; i < sizeof acts / sizeof *acts; i++) {
            acts[i] = random_act(rng);
            node_post(&node, &acts[i]);
        }
        uint64_t luck = rng_word(rng) % 6;
        store.fault = luck <= FAULT_LOSES_REPLY ? (enum fault)luck : FAULT_NONE;
        store.now_ms += 100;
        node_settle(&node);
        store.fault = FAULT_NONE;
        wait_ms(200 + (int64_t)(rng_word(rng) % 1500));
    }
    rng_free(rng);
}

TEST(whatever_fails_memory_is_what_the_journal_says)
{
    for (uint8_t seed = 1; seed <= 40; seed++) {
        print_message("seed %d\n", seed);
        play(seed);
        DO(DEFINE, .sale = "last", ITEM("ga", 1)); /* So that a start finds no outage. */
        struct node fresh;
        node_start(&fresh, false);
        assert_nodes_agree(&node, &fresh);
        node_stop(&fresh);
        rig_tear_down(NULL);
        rig_set_up(NULL);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RIG_TEST(a_crowd_costs_one_commit_and_losers_cost_none),
        RIG_TEST(in_one_turn_a_payment_beats_expiry_and_expiry_serves_a_buyer),
        RIG_TEST(a_failed_turn_gives_no_answer_and_shows_nothing),
        RIG_TEST(an_append_whose_reply_was_lost_is_found_by_the_retry),
        RIG_TEST(a_journal_that_has_gone_back_is_not_fresh_stock),
        RIG_TEST(a_mass_expiry_takes_short_turns_and_delays_no_opening),
        RIG_TEST(whatever_fails_memory_is_what_the_journal_says),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
