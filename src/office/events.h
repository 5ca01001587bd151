/* events.h - reads what has happened to sales from a journal, not from the office's memory, so that
 * it costs the order path nothing. Any thread, with a journal handle of its own. */
#pragma once

#include "journal/journal.h"
#include "sale/event.h"

/* The event is borrowed for the call. Returning false stops the read before this event. */
typedef bool event_visitor(void *context, const struct event *event);

/* Visits the events after `cursor` in order, and moves it past those that were accepted. Gives MORE
 * if it stopped at the visitor's word or after about `most_bytes`, and DAMAGED also if the cursor
 * is not a place in this journal. */
enum journal_read_result events_read(struct journal *journal, struct cursor *cursor,
                                     size_t most_bytes, event_visitor *visit, void *context,
                                     struct error *err);

static inline struct cursor cursor_after(struct journal_head head)
{
    return (struct cursor){.entry = head.number, .checksum = head.checksum};
}
