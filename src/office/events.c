#include "office/events.h"

struct reading {
    struct cursor *cursor;
    event_visitor *visit;
    void *context;
    bool stopped;
};

static bool read_entry(void *context, const struct journal_entry *entry, struct error *err)
{
    struct reading *reading = context;
    struct cursor *cursor = reading->cursor;
    if (cursor->events > 0 && cursor->next_checksum != entry->head.checksum)
        return error_set(err, "it is from another history than the cursor");

    struct unpacker in = {.rest = entry->body};
    struct fact fact = {0};
    struct event event = {.sale = entry->stream, .time_ms = entry->time_ms, .fact = &fact};
    uint32_t seen = 0;
    while (entry->stream != JOURNAL_CONTROL_STREAM && fact_next(&in, entry->stream, &fact)) {
        if (!fact_is_event(fact.type) || seen++ < cursor->events)
            continue;
        event.before = *cursor;
        event.after = (struct cursor){cursor->entry, cursor->checksum, seen, entry->head.checksum};
        reading->stopped = !reading->visit(reading->context, &event);
        if (reading->stopped)
            return error_set(err, "its reader has enough");
        *cursor = event.after;
    }
    if (in.failed)
        return error_set(err, "it holds a fact that this version cannot read");
    *cursor = cursor_after(entry->head);
    return true;
}

enum journal_read_result events_read(struct journal *journal, struct cursor *cursor,
                                     size_t most_bytes, event_visitor *visit, void *context,
                                     struct error *err)
{
    struct reading reading = {cursor, visit, context, false};
    struct journal_head place = {cursor->entry, cursor->checksum};
    enum journal_read_result result =
        journal_read(journal, &place, most_bytes, read_entry, &reading, err);
    if (reading.stopped)
        return JOURNAL_READ_MORE;
    if (result == JOURNAL_READ_END && cursor->events > 0) {
        error_set(err, "the cursor lies beyond the journal's head");
        return JOURNAL_READ_DAMAGED;
    }
    return result;
}
