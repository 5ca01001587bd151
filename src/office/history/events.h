/* events.h - reads what has happened to sales from a journal, not from the office's memory, so that
 * it costs the order path nothing. Any thread, with a journal handle of its own. */
#pragma once

#include "journal/journal.h"
#include "sale/event.h"

/* The event is borrowed for the call. Returning false stops the read before this event. */
typedef bool event_visitor(void *context, const struct event *event);

#define EVENTS_TO_HEAD UINT64_MAX

/* A read of this much is brief enough to take turns with others. */
enum { EVENTS_STEP_BYTES = 256 * 1024 };

struct event_scan {
    uint64_t last_entry; /* END comes after this one, which must exist; or EVENTS_TO_HEAD. */

    /* Sees each entry of a sale before its events. False passes over it undecoded. May be NULL. */
    bool (*wants)(void *context, const struct journal_entry *entry);
    event_visitor *visit;
    void *context;
};

/* Visits the events after `cursor` in order, and moves it past those that were accepted. Gives MORE
 * if it stopped at the visitor's word or after about `most_bytes`, and DAMAGED also if the cursor
 * is not a position in this journal. Unless `sale` is 0 it reads only that sale's entries, and
 * cannot tell if one of them is missing. */
enum journal_read_result events_scan(struct journal *journal, uint32_t sale, struct cursor *cursor,
                                     size_t most_bytes, const struct event_scan *scan,
                                     struct error *err);

/* Whether the sale had this name. It decodes only the heading. */
bool entry_is_of_sale(const struct journal_entry *entry, struct slice name);

static inline struct cursor cursor_after(struct journal_head head)
{
    return (struct cursor){.entry = head.number, .checksum = head.checksum};
}
