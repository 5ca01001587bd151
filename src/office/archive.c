#include "office/archive.h"

#include "base/log.h"
#include "office/bookmark.h"
#include "office/summary_stream.h"

#include <inttypes.h>
#include <sys/param.h>

enum {
    STEP_BYTES = 256 * 1024,
    SALE_BYTES = 8 * 1024, /* What taking up a sale counts as. */
    STRANGERS_BYTES_PER_MS = 4 * 1024,
    STRANGERS_BURST_BYTES = 2 * 1024 * 1024,
    SUMMARY_DISCOUNT = 8, /* A definition's bytes are only copied, where orders' are replayed. */
    ALARMS_A_TURN = 1024,
};

enum { KB = 1024, MB = 1024 * KB };

struct archive_limits archive_limits = {
    .summary_bytes = (size_t)16 * KB,
    .resting_bytes = (size_t)32 * MB,
    .fetching_bytes = (size_t)4 * MB,
    .cached_bytes = (size_t)16 * MB,
    .bookmark_bytes = MB,
    .snapshot_bytes = MB,
    .snapshot_step_bytes = (size_t)64 * KB,
};

static void enqueue(struct catalog *catalog, struct resident_sale *resident)
{
    *(catalog->fetching == NULL ? &catalog->fetching : &catalog->last_fetching->next_fetching) =
        resident;
    catalog->last_fetching = resident;
}

static struct resident_sale *dequeue(struct catalog *catalog)
{
    struct resident_sale *resident = catalog->fetching;
    catalog->fetching = resident->next_fetching;
    resident->next_fetching = NULL;
    return resident;
}

struct resident_sale *archive_ask(struct catalog *catalog, uint32_t number, enum need need)
{
    struct resident_sale *resident = catalog_find(catalog, number);
    if (resident != NULL && resident->is_fetching)
        resident->need = MAX(resident->need, need);
    if (!catalog_is_evicted(catalog, number))
        return resident;
    resident = catalog_new_resident(catalog, number);
    resident->is_fetching = true;
    resident->need = need;
    enqueue(catalog, resident);
    return resident;
}

bool archive_ask_for_stranger(struct catalog *catalog, uint32_t number, enum need need,
                              int64_t now_ms)
{
    const struct resident_sale *resident = catalog_find(catalog, number);
    if (resident != NULL ? !resident->is_fetching || resident->need >= need
                         : !catalog_is_evicted(catalog, number))
        return true;
    int64_t earned = MAX(0, now_ms - catalog->stranger_seen_ms) * STRANGERS_BYTES_PER_MS;
    catalog->strangers_bytes = MAX(0, catalog->strangers_bytes - earned);
    catalog->stranger_seen_ms = now_ms;
    if (catalog->strangers_bytes > STRANGERS_BURST_BYTES)
        return false;
    catalog->strangers_bytes += SALE_BYTES;
    archive_ask(catalog, number, need)->is_for_stranger = true;
    return true;
}

void archive_expect_change(struct catalog *catalog, struct resident_sale *resident)
{
    resident->need = NEED_CHANGE;
    summary_cache_remove(&catalog->summaries, resident->number, false);
}

struct reading_back {
    struct catalog *catalog;
    struct journal *journal;
    uint64_t head;
    bool is_starting;
    struct resident_sale *resident; /* The first in the queue. */
    size_t bytes;
    bool is_past_head; /* Later entries will come in their turn. */
};

static bool read_back_entry(void *context, const struct journal_entry *entry, struct error *err)
{
    struct reading_back *reading = context;
    reading->bytes += entry->body.size;
    reading->is_past_head = entry->head.number > reading->head;
    return reading->is_past_head || resident_replay(reading->resident, entry, err);
}

static bool check_whole(const struct resident_sale *resident, struct error *err)
{
    if (resident->is_erased ||
        (resident->sale != NULL && resident->entries >= resident->marked_entries))
        return true;
    return error_set(
        err, "a journal entry of sale number %" PRIu32 " is missing; `onsale audit` says which",
        resident->number);
}

static void end_fetch(struct catalog *catalog, struct resident_sale *resident)
{
    dequeue(catalog);
    catalog->has_fetched = true;
    catalog->fetching_bytes -= resident->bytes;
    if (catalog->large_fetch == resident)
        catalog->large_fetch = NULL;
    resident->is_fetching = false;
    if (resident->is_for_stranger)
        catalog->strangers_bytes += (int64_t)resident->bytes;
    resident->unmarked_bytes = resident->marked_entries > 0 ? resident->unmarked_bytes : 0;
    resident->changed = true;
    summary_cache_remove(&catalog->summaries, resident->number,
                         !resident->is_broken && !resident->is_erased);
    alarms_set(&catalog->alarms, resident->number, TIME_NEVER);
    if (!resident->is_broken)
        catalog_touch(catalog, resident);
}

/* Sales take steps in turn, so that small ones need not wait for a large one. But when many large
 * ones are part read, one of them goes on alone until it is done. */
static bool is_crowded(const struct catalog *catalog)
{
    return catalog->large_fetch != NULL &&
           catalog->fetching_bytes - catalog->large_fetch->bytes > archive_limits.fetching_bytes;
}

static void choose_next(struct catalog *catalog)
{
    while (is_crowded(catalog) && catalog->fetching != catalog->large_fetch)
        enqueue(catalog, dequeue(catalog));
}

/* A start keeps all that it reads, so it has no use for a bound. */
static void put_off(struct reading_back *reading)
{
    struct catalog *catalog = reading->catalog;
    if (catalog->large_fetch == NULL && !reading->is_starting)
        catalog->large_fetch = reading->resident;
    if (!is_crowded(catalog))
        enqueue(catalog, dequeue(catalog));
}

static enum journal_read_result read_sale(struct reading_back *reading, struct error *err)
{
    struct resident_sale *resident = reading->resident;
    size_t earlier_bytes = resident->bytes;
    reading->is_past_head = false;
    enum journal_read_result result =
        journal_read_stream(reading->journal, resident->number, &resident->fetched_until,
                            STEP_BYTES, read_back_entry, reading, err);
    reading->catalog->fetching_bytes += resident->bytes - earlier_bytes;
    /* A journal that is missing is no fault of this sale's, and may be brought back. */
    if (result == JOURNAL_READ_FAILED ||
        (!reading->is_starting && journal_doubt(reading->journal) == DOUBT_MISSING))
        return JOURNAL_READ_FAILED;
    if (result == JOURNAL_READ_MORE && !reading->is_past_head && !resident->is_erased) {
        put_off(reading);
        return JOURNAL_READ_MORE;
    }
    resident->is_broken = result == JOURNAL_READ_DAMAGED || !check_whole(resident, err);
    if (resident->is_broken && reading->is_starting)
        return JOURNAL_READ_DAMAGED;
    if (resident->is_broken)
        log_error("a finished sale cannot be read back: %s", err->message);
    end_fetch(reading->catalog, resident);
    return JOURNAL_READ_MORE;
}

/* Without a summary, the sale is read whole, which makes one. */
static enum journal_read_result read_summary(struct reading_back *reading, struct error *err)
{
    struct catalog *catalog = reading->catalog;
    struct resident_sale *resident = reading->resident;
    size_t bytes = 0;
    enum summary_result result = summary_stream_read(catalog, reading->journal, resident->number,
                                                     resident->need == NEED_STATE, &bytes, err);
    reading->bytes += bytes;
    if (resident->is_for_stranger)
        catalog->strangers_bytes += (int64_t)bytes / SUMMARY_DISCOUNT;
    if (result == SUMMARY_FAILED)
        return JOURNAL_READ_FAILED;
    resident->lacks_summary = result == SUMMARY_NONE;
    if (resident->lacks_summary)
        return read_sale(reading, err);
    catalog->has_fetched = true;
    catalog_evict(catalog, dequeue(catalog));
    return JOURNAL_READ_MORE;
}

enum journal_read_result archive_read_back(struct catalog *catalog, struct journal *journal,
                                           uint64_t head, bool is_starting, struct error *err)
{
    struct reading_back reading = {catalog, journal, head, is_starting, .bytes = 0};
    for (; catalog->fetching != NULL && reading.bytes < STEP_BYTES; reading.bytes += SALE_BYTES) {
        choose_next(catalog);
        const struct resident_sale *resident = reading.resident = catalog->fetching;
        enum journal_read_result result = resident->need < NEED_SALE && !resident->lacks_summary
                                              ? read_summary(&reading, err)
                                              : read_sale(&reading, err);
        if (result != JOURNAL_READ_MORE)
            return result;
    }
    return catalog->fetching == NULL ? JOURNAL_READ_END : JOURNAL_READ_MORE;
}

/* The posted state can stay meanwhile, since a phase goes by the time too. */
static void fetch_those_to_close(struct catalog *catalog, int64_t now_ms)
{
    const struct agenda *agenda = &catalog->alarms.agenda;
    for (size_t i = 0; i < ALARMS_A_TURN && agenda_next_ms(agenda) <= now_ms; i++) {
        uint32_t number = ((const struct alarm *)agenda_first(agenda))->sale;
        alarms_set(&catalog->alarms, number, TIME_NEVER);
        archive_ask(catalog, number, NEED_CHANGE);
    }
}

void archive_begin_turn(struct catalog *catalog, struct journal_head head,
                        const struct rule_context *context)
{
    fetch_those_to_close(catalog, context->now_ms);
    summary_stream_write(catalog, head.number, context->undo);
    bool ends_snapshot = snapshot_step(catalog, head.number, context->now_ms, context->undo);
    bookmark_write(catalog, head, ends_snapshot, context->undo);
}

int64_t archive_next_ms(const struct catalog *catalog)
{
    int64_t alarm_ms = agenda_next_ms(&catalog->alarms.agenda);
    int64_t snapshot_ms = snapshot_next_ms(&catalog->snapshot);
    return catalog->queued_summaries.size > 0 ? 0 : MIN(alarm_ms, snapshot_ms);
}
