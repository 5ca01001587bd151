#include "office/archive.h"

#include "base/log.h"
#include "base/memory.h"
#include "control/names.h"

#include <inttypes.h>
#include <stdlib.h>
#include <sys/param.h>

enum {
    REST_MS = 60 * 1000,
    STEP_BYTES = 256 * 1024,
    SALE_BYTES = 8 * 1024, /* What taking up a sale counts as. */
    CONTROL_STEP_BYTES = 4 * 1024 * 1024,
    STRANGERS_BYTES_PER_MS = 4 * 1024,
    STRANGERS_BURST_BYTES = 2 * 1024 * 1024,
    MARK_BYTES = 1024 * 1024,
    MARK_BYTES_PER_SALE = 512, /* So that bookmarks are about a hundredth of the journal at most. */
};

#define BOOKMARK SLICE("bookmark")

/* A notice outlasts its sale in memory, so that pages that poll do not keep fetching it. */
static void forget(struct cabinet *cabinet, struct rester *rester)
{
    struct folder *folder = cabinet_find(cabinet, rester->number);
    if (folder != NULL && folder->is_out)
        folder->is_resting = false; /* It takes a new place when it is put back. */
    else if (folder != NULL && folder->is_resting)
        cabinet_put_away(cabinet, folder);
    struct slice name = buffer_slice(&rester->name);
    if (name.size == 0)
        return;
    uint32_t named = names_find(&cabinet->control, name);
    if (named == 0 || (named == rester->number && cabinet_is_put_away(cabinet, named)))
        board_post(cabinet->board, name, NULL);
}

int64_t archive_rest(struct cabinet *cabinet, struct folder *folder, int64_t now_ms)
{
    if (folder->is_used)
        folder->used_ms = now_ms;
    folder->is_used = false;
    if (folder->is_resting && now_ms - folder->used_ms >= REST_MS) {
        cabinet_put_away(cabinet, folder);
        return TIME_NEVER;
    }
    if (!folder->is_resting) {
        struct rester *rester = &cabinet->resters[cabinet->rester_count++ % RESTERS_MAX];
        forget(cabinet, rester);
        rester->number = folder->number;
        rester->name.size = 0;
        buffer_add(&rester->name, folder->sale->name);
        folder->is_resting = true;
        folder->used_ms = now_ms;
    }
    cabinet->finished_bytes += folder->unmarked_bytes;
    folder->unmarked_bytes = 0;
    return folder->used_ms + REST_MS;
}

struct folder *archive_fetch(struct cabinet *cabinet, uint32_t number)
{
    struct folder *folder = cabinet_new_folder(cabinet, number);
    folder->is_fetching = true;
    *(cabinet->fetching == NULL ? &cabinet->fetching : &cabinet->last_fetching->next_fetching) =
        folder;
    cabinet->last_fetching = folder;
    return folder;
}

bool archive_fetch_for_stranger(struct cabinet *cabinet, uint32_t number, int64_t now_ms)
{
    int64_t earned = MAX(0, now_ms - cabinet->stranger_seen_ms) * STRANGERS_BYTES_PER_MS;
    cabinet->strangers_bytes = MAX(0, cabinet->strangers_bytes - earned);
    cabinet->stranger_seen_ms = now_ms;
    if (cabinet->strangers_bytes > STRANGERS_BURST_BYTES)
        return false;
    cabinet->strangers_bytes += SALE_BYTES;
    archive_fetch(cabinet, number)->is_for_stranger = true;
    return true;
}

struct reading_back {
    struct folder *folder;
    uint64_t head;
    size_t bytes;
    bool is_past_head; /* Later entries will come in their turn. */
};

static bool read_back_entry(void *context, const struct journal_entry *entry, struct error *err)
{
    struct reading_back *reading = context;
    reading->bytes += entry->body.size;
    reading->is_past_head = entry->head.number > reading->head;
    return reading->is_past_head || folder_replay(reading->folder, entry, err);
}

static bool check_whole(const struct folder *folder, struct error *err)
{
    if (folder->is_erased || (folder->sale != NULL && folder->entries >= folder->marked_entries))
        return true;
    return error_set(
        err, "a journal entry of sale number %" PRIu32 " is missing; `onsale audit` says which",
        folder->number);
}

static void end_fetch(struct cabinet *cabinet, struct folder *folder)
{
    cabinet->fetching = folder->next_fetching;
    cabinet->has_fetched = true;
    folder->is_fetching = false;
    if (folder->is_for_stranger)
        cabinet->strangers_bytes += (int64_t)folder->unmarked_bytes;
    folder->unmarked_bytes = folder->marked_entries > 0 ? folder->unmarked_bytes : 0;
    folder->changed = true;
    if (!folder->is_broken)
        cabinet_take_out(cabinet, folder);
}

/* A large sale goes to the back after each step, so that small ones need not wait for it. */
static void requeue(struct cabinet *cabinet, struct folder *folder)
{
    cabinet->last_fetching->next_fetching = folder;
    cabinet->last_fetching = folder;
    cabinet->fetching = folder->next_fetching;
    folder->next_fetching = NULL;
}

enum journal_read_result archive_read_back(struct cabinet *cabinet, struct journal *journal,
                                           uint64_t head, bool is_starting, struct error *err)
{
    struct reading_back reading = {.head = head};
    for (; cabinet->fetching != NULL && reading.bytes < STEP_BYTES; reading.bytes += SALE_BYTES) {
        struct folder *folder = reading.folder = cabinet->fetching;
        reading.is_past_head = false;
        enum journal_read_result result =
            journal_read_stream(journal, folder->number, &folder->fetched_until, STEP_BYTES,
                                read_back_entry, &reading, err);
        /* A journal that is missing is no fault of this sale's, and may be brought back. */
        if (result == JOURNAL_READ_FAILED ||
            (!is_starting && journal_doubt(journal) == DOUBT_MISSING))
            return JOURNAL_READ_FAILED;
        if (result == JOURNAL_READ_MORE && !reading.is_past_head && !folder->is_erased) {
            requeue(cabinet, folder);
            continue;
        }
        folder->is_broken = result == JOURNAL_READ_DAMAGED || !check_whole(folder, err);
        if (folder->is_broken && is_starting)
            return JOURNAL_READ_DAMAGED;
        if (folder->is_broken)
            log_error("a finished sale cannot be read back: %s", err->message);
        end_fetch(cabinet, folder);
    }
    return cabinet->fetching == NULL ? JOURNAL_READ_END : JOURNAL_READ_MORE;
}

void archive_mark(struct cabinet *cabinet, struct journal_head head, struct undo *undo)
{
    struct control *control = &cabinet->control;
    uint64_t marked = control_get_number(control, TABLE_COUNTERS, BOOKMARK);
    if (marked != cabinet->marked_entry)
        cabinet->finished_bytes = 0;
    cabinet->marked_entry = marked;
    if (cabinet->finished_bytes < MAX(MARK_BYTES, cabinet->folder_count * MARK_BYTES_PER_SALE))
        return;

    struct buffer mark = {0};
    pack_number(&mark, head.number);
    pack_word(&mark, head.checksum);
    pack_number(&mark, (uint64_t)cabinet->latest_ms);
    pack_number(&mark, cabinet->control_entries);
    pack_number(&mark, names_last_number(control));
    for (const struct folder *folder = cabinet->first_folder; folder != NULL;
         folder = folder->next) {
        if (folder->is_resting || folder->is_broken)
            continue;
        pack_number(&mark, folder->number);
        pack_number(&mark, folder->is_fetching ? 0 : folder->entries);
    }
    control_put(control, TABLE_COUNTERS, BOOKMARK, buffer_slice(&mark), undo);
    buffer_free(&mark);
}

static bool read_control_entry(void *context, const struct journal_entry *entry, struct error *err)
{
    struct cabinet *cabinet = context;
    pack_number(&cabinet->control_heads, entry->head.number);
    pack_word(&cabinet->control_heads, entry->head.checksum);
    return cabinet_replay_control(cabinet, entry, err);
}

/* Counts the control entries up to `last`, and leaves the rest to be matched. */
static uint64_t pass_control_up_to(struct cabinet *cabinet, uint64_t last)
{
    uint64_t count = 0;
    for (struct unpacker in = {.rest = buffer_slice(&cabinet->control_heads)}; in.rest.size > 0;) {
        bool is_passed = unpack_number(&in, UINT64_MAX) <= last;
        uint64_t checksum = unpack_word(&in);
        count += is_passed;
        cabinet->unmatched_checksums ^= is_passed ? 0 : checksum;
    }
    return count;
}

bool archive_match(struct cabinet *cabinet, const struct journal_entry *entry, struct error *err)
{
    if (entry->stream == JOURNAL_CONTROL_STREAM)
        cabinet->unmatched_checksums ^= entry->head.checksum;
    return entry->head.number < cabinet->control_read_until || cabinet->unmatched_checksums == 0 ||
           error_set(err, "the journal lost history while it was being read");
}

static bool open_at_bookmark(struct cabinet *cabinet, struct journal_head *head, struct error *err)
{
    struct unpacker in = {.rest = control_get(&cabinet->control, TABLE_COUNTERS, BOOKMARK)};
    bool has_bookmark = in.rest.size > 0;
    cabinet->marked_entry = head->number = has_bookmark ? unpack_number(&in, UINT64_MAX) : 0;
    uint64_t control_entries = pass_control_up_to(cabinet, head->number);
    if (!has_bookmark)
        return true;
    head->checksum = unpack_word(&in);
    cabinet->latest_ms = (int64_t)unpack_number(&in, TIME_MAX_MS);
    if (unpack_number(&in, UINT64_MAX) != control_entries)
        return error_set(err,
                         "a journal entry before %" PRIu64 " is missing; `onsale audit` says which",
                         head->number);

    cabinet_put_away_up_to(cabinet,
                           (uint32_t)unpack_number(&in, names_last_number(&cabinet->control)));
    while (in.rest.size > 0) {
        uint32_t number = (uint32_t)unpack_number(&in, UINT32_MAX);
        uint32_t entries = (uint32_t)unpack_number(&in, UINT32_MAX);
        /* One that is not has been deleted since. */
        if (cabinet_is_put_away(cabinet, number))
            archive_fetch(cabinet, number)->marked_entries = entries;
    }
    return !in.failed || error_set(err, "the journal's bookmark cannot be read");
}

enum journal_read_result archive_skip_ahead(struct cabinet *cabinet, struct journal *journal,
                                            struct journal_head *head, struct error *err)
{
    if (!cabinet->has_read_control) {
        enum journal_read_result result =
            journal_read_stream(journal, JOURNAL_CONTROL_STREAM, &cabinet->control_read_until,
                                CONTROL_STEP_BYTES, read_control_entry, cabinet, err);
        if (result != JOURNAL_READ_END)
            return result;
        cabinet->has_read_control = true;
        bool is_open = open_at_bookmark(cabinet, head, err);
        buffer_free(&cabinet->control_heads);
        if (!is_open)
            return JOURNAL_READ_DAMAGED;
    }
    return archive_read_back(cabinet, journal, head->number, true, err);
}
