#include "office/bookmark.h"

#include "control/names.h"
#include "office/archive.h"
#include "sale/schedule.h"

#include <inttypes.h>
#include <sys/param.h>

enum {
    CONTROL_STEP_BYTES = 4 * 1024 * 1024,
    MARK_BYTES_PER_SALE = 512, /* So that bookmarks are about a hundredth of the journal at most. */
};

#define BOOKMARK SLICE("bookmark")
#define MISSING_BEFORE "a journal entry before %" PRIu64 " is missing; `onsale audit` says which"

static void pack_pair(struct buffer *mark, uint32_t sale, uint64_t figure)
{
    pack_number(mark, sale);
    pack_number(mark, figure);
}

static void pack_unfinished(struct buffer *mark, const struct catalog *catalog)
{
    for (const struct resident_sale *resident = catalog->first_resident; resident != NULL;
         resident = resident->next) {
        bool is_finished =
            resident->is_fetching ? resident->need != NEED_CHANGE : resident->is_resting;
        if (!is_finished && !resident->is_broken)
            pack_pair(mark, resident->number, resident->is_fetching ? 0 : resident->entries);
    }
}

static void pack_closings(struct buffer *mark, const struct catalog *catalog)
{
    for (const struct resident_sale *resident = catalog->first_resident; resident != NULL;
         resident = resident->next) {
        int64_t closes_ms = resident->is_resting ? sale_closing_ms(resident->sale) : TIME_NEVER;
        if (closes_ms != TIME_NEVER)
            pack_pair(mark, resident->number, (uint64_t)closes_ms);
    }
    for (uint32_t i = 0; i < alarms_count(&catalog->alarms); i++) {
        const struct alarm *alarm = alarms_at(&catalog->alarms, i);
        pack_pair(mark, alarm->sale, (uint64_t)alarm->appointment.time_ms);
    }
}

void bookmark_write(struct catalog *catalog, struct journal_head head, bool is_needed,
                    struct undo *undo)
{
    struct control *control = &catalog->control;
    uint64_t marked = control_get_number(control, TABLE_COUNTERS, BOOKMARK);
    if (marked != catalog->bookmark.entry)
        catalog->bookmark.finished_bytes = 0;
    catalog->bookmark.entry = marked;
    size_t sales = catalog->resident_count + alarms_count(&catalog->alarms);
    if (!is_needed && catalog->bookmark.finished_bytes <
                          MAX(archive_limits.bookmark_bytes, sales * MARK_BYTES_PER_SALE))
        return;

    struct buffer mark = {0};
    pack_number(&mark, head.number);
    pack_word(&mark, head.checksum);
    pack_number(&mark, (uint64_t)catalog->latest_ms);
    pack_number(&mark, catalog->control_entries);
    pack_number(&mark, names_last_number(control));
    pack_unfinished(&mark, catalog);
    pack_number(&mark, 0);
    pack_closings(&mark, catalog);
    control_put(control, TABLE_COUNTERS, BOOKMARK, buffer_slice(&mark), undo);
    buffer_free(&mark);
}

static bool read_control_entry(void *context, const struct journal_entry *entry, struct error *err)
{
    struct catalog *catalog = context;
    pack_number(&catalog->bookmark.control_heads, entry->head.number);
    pack_word(&catalog->bookmark.control_heads, entry->head.checksum);
    return catalog_replay_control(catalog, entry, err);
}

/* Counts the control entries up to `last`, and leaves the rest to be matched. */
static uint64_t pass_control_up_to(struct bookmark *bookmark, uint64_t last)
{
    uint64_t count = 0;
    for (struct unpacker in = {.rest = buffer_slice(&bookmark->control_heads)}; in.rest.size > 0;) {
        bool is_passed = unpack_number(&in, UINT64_MAX) <= last;
        uint64_t checksum = unpack_word(&in);
        count += is_passed;
        bookmark->unmatched_checksums ^= is_passed ? 0 : checksum;
    }
    return count;
}

bool bookmark_match(struct bookmark *bookmark, const struct journal_entry *entry, struct error *err)
{
    if (entry->stream == JOURNAL_CONTROL_STREAM)
        bookmark->unmatched_checksums ^= entry->head.checksum;
    return entry->head.number < bookmark->control_read_until ||
           bookmark->unmatched_checksums == 0 ||
           error_set(err, "the journal lost history while it was being read");
}

/* A sale that is not evicted has been deleted since. */
static void unpack_sales(struct catalog *catalog, struct unpacker *in)
{
    for (uint32_t number;
         in->rest.size > 0 && (number = (uint32_t)unpack_number(in, UINT32_MAX)) != 0;) {
        uint32_t entries = (uint32_t)unpack_number(in, UINT32_MAX);
        if (!catalog_is_evicted(catalog, number))
            continue;
        struct resident_sale *resident = archive_ask(catalog, number, NEED_SALE);
        archive_expect_change(catalog, resident);
        resident->marked_entries = entries;
    }
    while (in->rest.size > 0) {
        uint32_t number = (uint32_t)unpack_number(in, UINT32_MAX);
        int64_t closes_ms = (int64_t)unpack_number(in, TIME_MAX_MS);
        if (catalog_is_evicted(catalog, number))
            alarms_set(&catalog->alarms, number, closes_ms);
    }
}

static bool open_at_bookmark(struct catalog *catalog, struct journal_head *head, struct error *err)
{
    struct bookmark *bookmark = &catalog->bookmark;
    const struct snapshot_start *start = &bookmark->last_snapshot.start;
    struct unpacker in = {.rest = control_get(&catalog->control, TABLE_COUNTERS, BOOKMARK)};
    bool has_bookmark = in.rest.size > 0;
    bookmark->entry = head->number = has_bookmark ? unpack_number(&in, UINT64_MAX) : 0;
    uint64_t control_entries = start->control_entries + pass_control_up_to(bookmark, head->number);
    /* A snapshot's last control entry has a bookmark, at the entry before it. */
    if (head->number < start->entry)
        return error_set(err, MISSING_BEFORE, bookmark->last_snapshot.marker.number);
    if (!has_bookmark)
        return true;
    head->checksum = unpack_word(&in);
    catalog->latest_ms = (int64_t)unpack_number(&in, TIME_MAX_MS);
    if (unpack_number(&in, UINT64_MAX) != control_entries)
        return error_set(err, MISSING_BEFORE, head->number);

    catalog_evict_up_to(catalog,
                        (uint32_t)unpack_number(&in, names_last_number(&catalog->control)));
    unpack_sales(catalog, &in);
    return !in.failed || error_set(err, "the journal's bookmark cannot be read");
}

static enum journal_read_result read_control(struct catalog *catalog, struct journal *journal,
                                             struct error *err)
{
    struct snapshot_search *snapshot = &catalog->bookmark.last_snapshot;
    if (!snapshot->is_done) {
        enum journal_read_result result = snapshot_find(snapshot, journal, err);
        if (result != JOURNAL_READ_END)
            return result;
        catalog->bookmark.control_read_until = snapshot->start.entry;
        catalog->control_entries = snapshot->start.control_entries;
    }
    enum journal_read_result result =
        journal_read_stream(journal, JOURNAL_CONTROL_STREAM, &catalog->bookmark.control_read_until,
                            CONTROL_STEP_BYTES, read_control_entry, catalog, err);
    return result == JOURNAL_READ_END ? snapshot_confirm(snapshot, journal, err) : result;
}

enum journal_read_result bookmark_skip_ahead(struct catalog *catalog, struct journal *journal,
                                             struct journal_head *head, struct error *err)
{
    if (!catalog->bookmark.has_read_control) {
        enum journal_read_result result = read_control(catalog, journal, err);
        if (result != JOURNAL_READ_END)
            return result;
        catalog->bookmark.has_read_control = true;
        bool is_open = open_at_bookmark(catalog, head, err);
        buffer_free(&catalog->bookmark.control_heads);
        if (!is_open)
            return JOURNAL_READ_DAMAGED;
        /* Ending the step has the sequencer note the resumes that go with its new head. Otherwise
         * an old one would excuse a loss that the next read meets. */
        if (catalog->fetching != NULL)
            return JOURNAL_READ_MORE;
    }
    return archive_read_back(catalog, journal, head->number, true, err);
}
