/* position.h - where an event lies in the journal, and whose it is. */
#pragma once

#include "wire/sink_json.h"

/* The fact_type of every event is below this, so a set of types fits in a word. */
enum { EVENT_TYPES = 64 };

/* These ignore the checksums, so they also take a cursor that has none. Those in a backlog and in a
 * checkpoint have none. */
static inline bool cursor_is_before(struct cursor a, struct cursor b)
{
    return sink_position_is_before(sink_position_of(a), sink_position_of(b));
}

static inline bool cursor_is_at(struct cursor a, struct cursor b)
{
    return a.entry == b.entry && a.events == b.events;
}

/* For qsort, of cursors or of structs that start with one. */
static inline int cursor_compare(const void *a, const void *b)
{
    const struct cursor *first = a;
    const struct cursor *second = b;
    return cursor_is_before(*second, *first) - cursor_is_before(*first, *second);
}

static inline uint64_t type_bit(unsigned type)
{
    return UINT64_C(1) << type;
}

/* A sale's own events count as those of one more order, with the number UINT32_MAX. */
static inline struct order_id order_of_event(const struct event *event)
{
    return fact_has_order(event->fact->type) ? event->fact->order.id
                                             : (struct order_id){event->sale, UINT32_MAX, 0};
}
