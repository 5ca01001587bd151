/* backlog.h - an index of the events that a webhook has yet to take into its window: where each
 * lies in the journal, its type, and the one before it of the same order. It holds none of their
 * data, and does no I/O. It belongs to the sink's worker, and a zeroed one is empty.
 *
 * Events are numbered as they are added. An order's events can only be taken in that order. */
#pragma once

#include "base/index.h"
#include "sinks/window.h"

enum {
    BACKLOG_EVENTS_MAX = 4 * 1024 * 1024, /* From the oldest that waits to the newest. */
    BACKLOG_CHUNK_EVENTS = 4096,
    BACKLOG_CHUNKS = BACKLOG_EVENTS_MAX / BACKLOG_CHUNK_EVENTS + 1,
};

struct backlog_type {
    uint64_t waiting;
    uint64_t oldest;     /* The number of the first that waits. */
    struct cursor floor; /* None that waits is before this, */
    int64_t floor_ms;    /* or older than this. */
};

struct backlog {
    struct backlog_item *chunks[BACKLOG_CHUNKS]; /* A ring. */
    struct index last_of_order;                  /* Of the orders that have an event waiting. */
    uint64_t front;                              /* The number of the oldest that waits. */
    uint64_t end;
    uint64_t waiting;
    uint64_t last_entry;
    struct backlog_type types[EVENT_TYPES];
};

void backlog_free(struct backlog *backlog);

static inline uint64_t backlog_room(const struct backlog *backlog)
{
    return BACKLOG_EVENTS_MAX - (backlog->end - backlog->front);
}

/* There must be room. Events come in the journal's order. */
void backlog_add(struct backlog *backlog, const struct event *event);

/* Forgets the events of this order that are waiting. */
void backlog_drop_order(struct backlog *backlog, struct order_id order);

/* Gives the numbers, rising, of up to `most` events: the oldest of the set `types`, and all that
 * wait before them in their orders. An order is split only if it cannot fit by itself. Take them in
 * that order; it is safe to stop at any. */
size_t backlog_choose(struct backlog *backlog, uint64_t types, uint64_t *numbers, size_t most);

/* It has no checksums. */
struct cursor backlog_position(const struct backlog *backlog, uint64_t number);
uint32_t backlog_sale(const struct backlog *backlog, uint64_t number);

/* `event` is the one with this number. True if no earlier one of its type is left waiting. */
bool backlog_take(struct backlog *backlog, uint64_t number, const struct event *event);
