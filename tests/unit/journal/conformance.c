#include "conformance.h"

#include "base/clock.h"
#include "base/memory.h"
#include "sample.h"

#include <stdlib.h>

static enum journal_read_result read_on(struct journal *journal, struct journal_head *place,
                                        size_t most_bytes, struct error *err)
{
    return journal_read(journal, place, most_bytes, sample_check, NULL, err);
}

TEST(a_new_journal_is_empty_and_keeps_its_id)
{
    struct journal *journal = sample_open(*state, JOURNAL_SERVE);
    uint64_t id = journal_id(journal);
    assert_in_range(journal_now_ms(journal), clock_now_ms() - 60000, clock_now_ms() + 60000);
    journal_close(journal);

    assert_int_equal(sample_count(*state), 0);
    journal = sample_open(*state, JOURNAL_SERVE);
    assert_int_equal(journal_id(journal), id);
    journal_close(journal);
}

TEST(entries_come_back_after_a_restart_and_the_chain_goes_on)
{
    struct journal *journal = sample_open(*state, JOURNAL_SERVE);
    struct journal_head head = {0};
    struct error err;
    sample_append(journal, &head, 30);
    assert_int_equal(sample_try(journal, &head, 10, &err), JOURNAL_APPENDED);
    assert_int_equal(head.number, 40);
    journal_close(journal);

    journal = sample_open(*state, JOURNAL_SERVE);
    struct journal_head place = {0};
    assert_true(journal_read_all(journal, &place, sample_check, NULL, &err));
    assert_memory_equal(&place, &head, sizeof head);
    sample_append(journal, &place, 1);
    journal_close(journal);
    assert_int_equal(sample_count(*state), 41);
}

struct trimming {
    struct journal *journal;
    size_t seen;
    size_t bytes;
};

static bool count_bodies(void *context, const struct journal_entry *entry, struct error *err)
{
    (void)err;
    struct trimming *trimming = context;
    trimming->seen++;
    trimming->bytes += entry->body.size;
    if (trimming->journal != NULL && entry->body.size > 1)
        journal_stage_shorter(trimming->journal, (struct slice){entry->body.data, 1});
    return true;
}

TEST(one_stream_can_be_read_and_shortened_with_history_unchanged)
{
    struct journal *journal = sample_open(*state, JOURNAL_SERVE);
    struct journal_entry entries[] = {{.stream = 1, .body = SLICE("one")},
                                      {.stream = 2, .body = SLICE("other")},
                                      {.stream = 1, .body = SLICE("three")}};
    struct journal_head head = {0};
    struct error err;
    assert_int_equal(journal_append(journal, &head, entries, 3, &err), JOURNAL_APPENDED);

    /* Staged twice over, the second of each finds that its entry has changed. */
    struct trimming trimming = {.journal = journal};
    for (int pass = 0; pass < 3; pass++) {
        uint64_t after = 0;
        assert_int_equal(
            journal_read_stream(journal, 1, &after, SIZE_MAX, count_bodies, &trimming, &err),
            JOURNAL_READ_END);
        assert_int_equal(after, 3);
        if (pass > 0)
            assert_int_equal(journal_write_staged(journal, &err),
                             pass == 1 ? JOURNAL_CONFLICT : JOURNAL_APPENDED);
    }
    assert_int_equal(trimming.bytes, 3 * 8);
    assert_true(journal_forget(journal));

    struct trimming whole = {0};
    struct journal_head place = {0};
    assert_true(journal_read_all(journal, &place, count_bodies, &whole, &err));
    assert_int_equal(whole.bytes, 1 + 5 + 1);
    assert_memory_equal(&place, &head, sizeof head);
    journal_close(journal);
}

TEST(an_append_on_any_other_head_writes_nothing)
{
    struct journal *journal = sample_open(*state, JOURNAL_SERVE);
    struct journal_head head = {0};
    sample_append(journal, &head, 1);
    struct journal_head stale = head;
    sample_append(journal, &head, 1);

    struct journal_head wrong[] = {{0}, stale, {2, head.checksum ^ 1}, {3, head.checksum}};
    for (size_t i = 0; i < sizeof wrong / sizeof *wrong; i++) {
        struct journal_head tried = wrong[i];
        struct error err;
        assert_int_equal(sample_try(journal, &tried, 3, &err), JOURNAL_CONFLICT);
        assert_memory_equal(&tried, &wrong[i], sizeof tried);
    }
    sample_append(journal, &head, 1);
    journal_close(journal);
    assert_int_equal(sample_count(*state), 3);
}

TEST(a_read_stops_after_the_entry_that_fills_it)
{
    struct journal *journal = sample_open(*state, JOURNAL_SERVE);
    struct journal_head head = {0};
    struct journal_head place = {0};
    struct error err;
    sample_append(journal, &head, 60);

    assert_int_equal(read_on(journal, &place, 0, &err), JOURNAL_READ_MORE);
    assert_int_equal(place.number, 1);
    assert_int_equal(read_on(journal, &place, 10000, &err), JOURNAL_READ_MORE);
    assert_int_equal(place.number, 5);
    assert_int_equal(read_on(journal, &place, 400000, &err), JOURNAL_READ_MORE);
    assert_int_equal(place.number, 43);
    assert_int_equal(read_on(journal, &place, 400000, &err), JOURNAL_READ_END);
    assert_int_equal(place.number, 60);
    journal_close(journal);
}

TEST(a_reader_follows_a_writer)
{
    struct journal *writer = sample_open(*state, JOURNAL_SERVE);
    struct journal *reader = sample_open(*state, JOURNAL_READ);
    struct journal_head head = {0};
    struct journal_head place = {0};
    struct error err;
    for (size_t count = 0; count < 4; count++) {
        sample_append(writer, &head, count);
        assert_int_equal(read_on(reader, &place, SIZE_MAX, &err), JOURNAL_READ_END);
        assert_memory_equal(&place, &head, sizeof head);
    }
    journal_close(reader);
    journal_close(writer);
}

TEST(a_place_from_another_history_is_refused)
{
    struct journal *journal = sample_open(*state, JOURNAL_SERVE);
    struct journal_head head = {0};
    struct error err;
    sample_append(journal, &head, 3);

    struct journal_head places[] = {{1, head.checksum}, {3, head.checksum ^ 1}, {4, head.checksum}};
    const char *reasons[] = {"entry 2 is from another", "entry 3 is from another", "gone back"};
    for (size_t i = 0; i < sizeof places / sizeof *places; i++) {
        assert_int_equal(read_on(journal, &places[i], SIZE_MAX, &err), JOURNAL_READ_DAMAGED);
        assert_says(err, reasons[i]);
    }
    journal_close(journal);
}

static bool refuse_the_third(void *context, const struct journal_entry *entry, struct error *err)
{
    (void)context;
    return entry->head.number != 3 || error_set(err, "not this one");
}

TEST(a_refused_entry_is_named_and_not_passed)
{
    struct journal *journal = sample_open(*state, JOURNAL_SERVE);
    struct journal_head head = {0};
    struct journal_head place = {0};
    struct error err;
    sample_append(journal, &head, 5);

    assert_int_equal(journal_read(journal, &place, SIZE_MAX, refuse_the_third, NULL, &err),
                     JOURNAL_READ_DAMAGED);
    assert_string_equal(err.message, "journal entry 3: not this one");
    assert_int_equal(place.number, 2);
    assert_int_equal(read_on(journal, &place, SIZE_MAX, &err), JOURNAL_READ_END);
    journal_close(journal);
}

static bool is_the_body(void *context, const struct journal_entry *entry, struct error *err)
{
    return slice_equal(entry->body, *(struct slice *)context) || error_set(err, "differs");
}

TEST(a_large_entry_comes_back_whole)
{
    enum { BYTES = 9 * 1024 * 1024 };
    char *bytes = memory_new(BYTES);
    memset(bytes, 'x', BYTES);
    struct journal_entry entry = {.body = {bytes, BYTES}};
    struct journal *journal = sample_open(*state, JOURNAL_SERVE);
    struct journal_head head = {0};
    struct journal_head place = {0};
    struct error err;

    assert_int_equal(journal_append(journal, &head, &entry, 1, &err), JOURNAL_APPENDED);
    assert_true(journal_read_all(journal, &place, is_the_body, &entry.body, &err));
    assert_int_equal(place.number, 1);
    journal_close(journal);
    free(bytes);
}

int conformance_run(CMFixtureFunction setup, CMFixtureFunction teardown)
{
#define CASE(name) cmocka_unit_test_setup_teardown(name, setup, teardown)
    const struct CMUnitTest conformance[] = {
        CASE(a_new_journal_is_empty_and_keeps_its_id),
        CASE(entries_come_back_after_a_restart_and_the_chain_goes_on),
        CASE(an_append_on_any_other_head_writes_nothing),
        CASE(one_stream_can_be_read_and_shortened_with_history_unchanged),
        CASE(a_read_stops_after_the_entry_that_fills_it),
        CASE(a_reader_follows_a_writer),
        CASE(a_place_from_another_history_is_refused),
        CASE(a_refused_entry_is_named_and_not_passed),
        CASE(a_large_entry_comes_back_whole),
    };
    return cmocka_run_group_tests(conformance, NULL, NULL);
}
