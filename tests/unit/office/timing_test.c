/* A shared store that changes at the worst moment. The simulator found each of these. */
#include "rig/rival.h"

static struct memory_store earlier;
static struct store_type usual;
static void (*mishap)(void);
static uint64_t mishap_entry;
static bool fails_to_read;

/* Gives one entry at a time, and runs `mishap` before the one after `mishap_entry`. */
static enum journal_read_result read_slowly(struct store *shared, uint64_t after, size_t most_bytes,
                                            struct batch *batch, struct journal_head *head,
                                            struct error *err)
{
    (void)most_bytes;
    void (*due)(void) = after == mishap_entry ? mishap : NULL;
    if (due != NULL) {
        mishap = NULL;
        due();
    }
    if (!fails_to_read)
        return usual.read(shared, after, 1, batch, head, err);
    error_set(err, "the test broke the store");
    return JOURNAL_READ_FAILED;
}

static void plan_mishap(uint64_t after, void (*which)(void))
{
    usual = store.type;
    store.type.read = read_slowly;
    mishap_entry = after;
    mishap = which;
}

static int set_up(void **state)
{
    rival_set_up(state);
    DO(DEFINE, ITEM("ga", 5));
    earlier = store;
    return 0;
}

#undef RIG_TEST
#define RIG_TEST(name) cmocka_unit_test_setup_teardown(name, set_up, rival_tear_down)

static void go_back(void)
{
    memory_store_go_back(&store, &earlier);
}

static void halt_and_resume(void)
{
    struct error err;
    assert_true(journal_halt(rival.journal, "a failover", &err));
    assert_true(journal_resume(rival.journal, &err));
}

static void take_one_turn(struct node *which)
{
    sequencer_take_turn(which->sequencer, which->waiting, &(struct command_list){0});
}

/* Its first read is yet to come. */
static void replace_sequencer(void)
{
    sequencer_free(node.sequencer);
    node.sequencer = sequencer_new(node.journal, node.board, NULL);
}

TEST(a_resume_that_a_busy_node_appended_across_does_not_excuse_a_later_loss)
{
    halt_and_resume();
    size_t reads = store.reads;
    EXPECT(DONE, PURCHASE, .buyer = "a");
    assert_int_equal(store.reads, reads);
    go_back();
    assert_int_equal(DO(PURCHASE, .buyer = "b").command.outcome, COMMAND_UNAVAILABLE);
    assert_int_equal(journal_doubt(node.journal), DOUBT_HALTED);
}

TEST(a_node_that_sees_a_loss_while_it_starts_halts_the_journal)
{
    DO(PURCHASE, .buyer = "a");
    DO(PURCHASE, .buyer = "b");
    replace_sequencer();
    plan_mishap(earlier.head.number + 1, go_back);
    node_settle(&node);
    assert_int_equal(journal_doubt(node.journal), DOUBT_HALTED);
}

TEST(a_node_that_finds_its_bookmark_lost_halts_the_journal)
{
    static const char document[SALE_DOCUMENT_BYTES];
    for (int stock = 1; stock <= 3; stock++)
        DO(DEFINE, ITEM("ga", stock), .terms.document = {document, sizeof document});
    DO(CLOSE);
    uint64_t bookmark = store.head.number;
    wait_ms(1);
    replace_sequencer();
    plan_mishap(bookmark, go_back);
    node_settle(&node);
    assert_int_equal(sequencer_status(node.sequencer).head.number, bookmark);
    assert_int_equal(journal_doubt(node.journal), DOUBT_HALTED);
}

static void go_back_and_sell_on(void)
{
    go_back();
    RIVAL(PURCHASE, .buyer = "a");
    RIVAL(PURCHASE, .buyer = "b");
}

TEST(a_start_does_not_mix_one_historys_names_with_anothers_sales)
{
    DO(DEFINE, .sale = "lost", ITEM("ga", 1));
    replace_sequencer();
    plan_mishap(0, go_back_and_sell_on);
    node_settle(&node);
    assert_true(sequencer_status(node.sequencer).has_given_up);
    assert_non_null(
        strstr(sequencer_status(node.sequencer).trouble->message, "while it was being read"));
}

TEST(a_node_that_gives_up_while_it_starts_stays_halted)
{
    struct journal_head head = store.head;
    struct journal_entry entry = {.time_ms = store.now_ms, .body = SLICE("not a fact")};
    assert_int_equal(journal_append(rival.journal, &head, &entry, 1, &(struct error){0}),
                     JOURNAL_APPENDED);
    replace_sequencer();
    take_one_turn(&node);
    assert_true(sequencer_status(node.sequencer).has_given_up);
    assert_int_equal(sequencer_status(node.sequencer).service, SERVICE_HALTED);
}

static void evict_the_sale(void)
{
    DO(CLOSE);
    wait_ms(61000);
    assert_int_equal(sequencer_status(node.sequencer).figures.sales_in_memory, 0);
}

TEST(a_request_that_waits_for_a_finished_sale_outlasts_a_resume)
{
    evict_the_sale();
    earlier = store;
    RIVAL(DEFINE, .sale = "other", ITEM("ga", 1));
    struct act waiter = {.operation = CLOSE};
    struct act writer = {.operation = PAUSE, .sale = "other"};
    node_post(&node, &waiter);
    node_post(&node, &writer);
    take_one_turn(&node);
    assert_int_equal(sequencer_status(node.sequencer).parked[LANE_SHOP], 1);

    go_back();
    halt_and_resume();
    sequencer_queue(node.sequencer);
    assert_int_equal(sequencer_status(node.sequencer).service, SERVICE_REPLAYING);
    node_settle(&node);
    assert_int_equal(sequencer_status(node.sequencer).parked[LANE_SHOP], 0);
    assert_int_equal(waiter.verdict, VERDICT_REPEAT);
}

static enum journal_read_result find_no_journal(struct store *shared, uint32_t stream,
                                                uint64_t after, size_t most_bytes,
                                                struct batch *batch, struct error *err)
{
    (void)stream, (void)after, (void)most_bytes, (void)batch;
    shared->is_missing = true;
    error_set(err, "there is no journal");
    return JOURNAL_READ_DAMAGED;
}

TEST(a_finished_sale_is_not_blamed_for_a_journal_that_was_briefly_missing)
{
    evict_the_sale();
    usual = store.type;
    store.type.read_stream = find_no_journal;
    assert_int_equal(DO(CLOSE).command.outcome, COMMAND_UNAVAILABLE);
    store.type = usual;
    store.store.is_missing = false;
    wait_ms(1000);
    struct act again = DO(CLOSE);
    assert_int_equal(again.command.outcome, COMMAND_DECIDED);
    assert_int_equal(again.verdict, VERDICT_REPEAT);
}

static void break_the_link(void)
{
    fails_to_read = true;
}

TEST(a_read_that_stops_inside_an_append_leaves_no_state_of_a_deleted_sale)
{
    node_settle(&rival);
    DO(PAUSE);
    struct act acts[] = {{.operation = DELETE}, {.operation = DEFINE, ITEM("ga", 9)}};
    node_post(&node, &acts[0]);
    node_post(&node, &acts[1]);
    take_one_turn(&node);

    /* The last entry is the old sale's deletion, after the new sale's definition. */
    plan_mishap(store.head.number - 1, break_the_link);
    take_one_turn(&rival);
    fails_to_read = false;
    store.now_ms += 1000;
    node_settle(&rival);
    const struct sale_state *posted = board_read(rival.board, SLICE("gig"));
    assert_int_equal(stock_counts(&posted->stock).stock, 9);
    board_release(posted);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RIG_TEST(a_resume_that_a_busy_node_appended_across_does_not_excuse_a_later_loss),
        RIG_TEST(a_node_that_sees_a_loss_while_it_starts_halts_the_journal),
        RIG_TEST(a_node_that_finds_its_bookmark_lost_halts_the_journal),
        RIG_TEST(a_start_does_not_mix_one_historys_names_with_anothers_sales),
        RIG_TEST(a_node_that_gives_up_while_it_starts_stays_halted),
        RIG_TEST(a_request_that_waits_for_a_finished_sale_outlasts_a_resume),
        RIG_TEST(a_finished_sale_is_not_blamed_for_a_journal_that_was_briefly_missing),
        RIG_TEST(a_read_that_stops_inside_an_append_leaves_no_state_of_a_deleted_sale),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
