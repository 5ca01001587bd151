/* A start reads the control rows that stand, and not all that they have replaced. */
#include "control/names.h"
#include "office/archive.h"
#include "rig/old_sales.h"
#include "rig/rival.h"

enum { ROWS = 10 * 1000, VALUE_BYTES = 40, LARGE_BYTES = 200 * 1024 };

struct put {
    struct command command;
    enum control_table table;
    int from, to;
    struct slice value;
};

static void decide_put(struct command *command, struct turn *turn)
{
    const struct put *put = (struct put *)command;
    for (int i = put->from; i < put->to; i++)
        control_put(turn_control(turn), put->table, slice_of(name(i)), put->value,
                    turn->context.undo);
}

static void put_rows(struct node *which, enum control_table table, int from, int to,
                     struct slice value)
{
    struct put put = {{.decide = decide_put}, table, from, to, value};
    command_list_add(&which->waiting[LANE_SHOP], &put.command);
    node_settle(which);
}

static void save_cursors(int count)
{
    for (int i = 0; i < count; i++)
        put_rows(&node, TABLE_SINK_CURSORS, 0, 1, slice_of(name(i)));
}

static bool has_row(enum control_table table, int key, struct slice value)
{
    bool has =
        slice_equal(control_get(board_lock_control(node.board), table, slice_of(name(key))), value);
    board_unlock_control(node.board);
    return has;
}

static void replace_a_large_row(int times)
{
    for (int i = 0; i < times; i++) {
        put_rows(&node, TABLE_NODES, 0, 1, picture(LARGE_BYTES));
        put_rows(&node, TABLE_NODES, 0, 1, (struct slice){0});
    }
}

/* Leaves one that needs several steps after its first. The clock stands still until then. */
static void begin_long_snapshot(void)
{
    put_rows(&node, TABLE_BANS, 0, ROWS, picture(VALUE_BYTES));
    replace_a_large_row(12);
    assert_int_equal(count_entries(STREAM_SNAPSHOTS), 0);
    assert_in_range(sequencer_idle_ms(node.sequencer), 1, 10);
}

static void finish_snapshot(void)
{
    for (int steps = 0; count_entries(STREAM_SNAPSHOTS) == 0; steps++) {
        assert_true(steps < 100);
        size_t before = store.rows.frames.size;
        wait_ms(500);
        assert_true(store.rows.frames.size - before < archive_limits.snapshot_step_bytes + 1024);
    }
}

static void assert_bans_are(int from, int to)
{
    for (int i = 0; i < ROWS; i++)
        assert_true(has_row(TABLE_BANS, i, picture(i >= from && i < to ? VALUE_BYTES : 0)));
}

TEST(cursors_do_not_lengthen_a_start)
{
    DO(DEFINE, ITEM("ga", 1));
    DO(PURCHASE, .buyer = "a");
    for (int round = 0; round < 3; round++) {
        save_cursors(15000);
        assert_true(restart() < 2 * archive_limits.snapshot_bytes / ENTRY_BYTES + 20);
        assert_true(has_row(TABLE_SINK_CURSORS, 0, slice_of(name(14999))));
    }
    assert_int_equal(posted_counts().held, 1);
    EXPECT(DONE, DEFINE, .sale = "next", ITEM("ga", 1));
    assert_int_equal(count_entries(2), 1);
}

TEST(a_start_finds_the_last_of_many_snapshots_in_few_reads)
{
    replace_a_large_row(900);
    assert_true(count_entries(STREAM_SNAPSHOTS) > 100);
    assert_true(restart() < 50);
}

TEST(large_tables_are_not_copied_to_save_little)
{
    put_rows(&node, TABLE_LIST_MEMBERS, 0, ROWS, picture(200));
    size_t before = store.rows.frames.size;
    for (int round = 0; round < 3; round++) {
        save_cursors(5000);
        wait_ms(1000);
    }
    assert_true(store.rows.frames.size - before < (size_t)15000 * 100);
}

TEST(rows_that_move_while_a_snapshot_is_written_are_all_in_it)
{
    begin_long_snapshot();
    put_rows(&node, TABLE_BANS, 0, 500, (struct slice){0});
    finish_snapshot();
    misfile(0);
    restart();
    assert_bans_are(500, ROWS);
}

TEST(a_snapshot_survives_turns_that_are_taken_back)
{
    begin_long_snapshot();
    store.now_ms += 10;
    store.fault = FAULT_LOSES_APPEND;
    put_rows(&node, TABLE_BANS, 0, ROWS, (struct slice){0});
    store.fault = FAULT_NONE;
    finish_snapshot();
    restart();
    assert_bans_are(0, ROWS);
}

TEST(a_snapshot_that_a_crash_cut_short_has_no_effect_and_is_made_again)
{
    begin_long_snapshot();
    restart();
    assert_bans_are(0, ROWS);
    finish_snapshot();
    restart();
    assert_bans_are(0, ROWS);
}

TEST(another_node_changes_rows_meanwhile_and_writes_no_snapshot_of_its_own)
{
    begin_long_snapshot();
    size_t entries = count_entries(JOURNAL_CONTROL_STREAM);
    node_settle(&rival);
    assert_int_equal(count_entries(JOURNAL_CONTROL_STREAM), entries);
    put_rows(&rival, TABLE_BANS, 0, 500, (struct slice){0});
    finish_snapshot();
    entries = count_entries(JOURNAL_CONTROL_STREAM);
    node_settle(&rival);
    assert_int_equal(count_entries(JOURNAL_CONTROL_STREAM), entries);
    restart();
    assert_bans_are(500, ROWS);
}

TEST(a_start_notices_that_any_part_of_its_snapshot_is_missing)
{
    begin_long_snapshot();
    size_t from = batch_count(&store.rows);
    finish_snapshot();
    for (size_t index = from; index < batch_count(&store.rows); index++) {
        struct row *row = (struct row *)(void *)store.rows.rows.data + index;
        uint64_t stream = row->stream;
        misfile(index);
        restart();
        assert_true(sequencer_status(node.sequencer).has_given_up);
        row->stream = stream;
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RIG_TEST(cursors_do_not_lengthen_a_start),
        RIG_TEST(a_start_finds_the_last_of_many_snapshots_in_few_reads),
        RIG_TEST(large_tables_are_not_copied_to_save_little),
        RIG_TEST(rows_that_move_while_a_snapshot_is_written_are_all_in_it),
        RIG_TEST(a_snapshot_survives_turns_that_are_taken_back),
        RIG_TEST(a_snapshot_that_a_crash_cut_short_has_no_effect_and_is_made_again),
        RIVAL_TEST(another_node_changes_rows_meanwhile_and_writes_no_snapshot_of_its_own),
        RIG_TEST(a_start_notices_that_any_part_of_its_snapshot_is_missing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
