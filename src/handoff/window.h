/* window.h - the events that one sink has read and is not yet done with, oldest first. It belongs
 * to that sink's thread. */
#pragma once

#include "base/dice.h"
#include "base/error.h"
#include "sale/event.h"

#include <stdatomic.h>

enum { WINDOW_PARCELS_MAX = 4096, WINDOW_BYTES = 8 * 1024 * 1024, REASON_BYTES = 128 };

enum parcel_state {
    PARCEL_WAITING,
    PARCEL_SENDING,
    PARCEL_DELIVERED,
    PARCEL_REFUSED,  /* It stays until it is durably among the failures. */
    PARCEL_FINISHED, /* Its row among the failures is up to date. */
};

/* For an outlet that retries each parcel by itself. */
struct attempts {
    struct parcel *follower; /* The next of the same order. */
    bool follows;
    uint32_t failed;
    uint32_t refused;
    uint32_t failed_alone;     /* How often it has failed although others were accepted. */
    uint64_t accepted_earlier; /* The outlet's count when its last failed try began, */
    uint64_t accepted_at_try;  /* and when its latest did. */
    int64_t due_us;
};

struct parcel {
    enum parcel_state state;
    bool is_replay; /* Of a failure, so the cursor is past it already. */
    enum fact_type type;
    struct order_id order; /* A sale's own events have the number UINT32_MAX. */
    struct cursor before;
    struct cursor after;
    uint64_t events_before; /* How many the feed had read, wanted or not. */
    int64_t time_ms;
    struct buffer body; /* In the outlet's own form. */
    struct attempts attempts;
    char reason[REASON_BYTES]; /* Why it was refused. */
};

struct window {
    struct parcel *parcels[WINDOW_PARCELS_MAX]; /* Those beyond `count` are spare, or NULL. */
    size_t count;
    size_t bytes;
    struct dice *dice;
    uint32_t shard_count; /* So many windows share the receiver's pace. */
    uint64_t clearings;   /* The board's, when it was opened. */
    bool failing;         /* Nothing has been delivered since `error`. */
    int64_t error_ms;
    struct error error;
    atomic_bool stopping; /* Any thread may set it. */
};

/* There must be room. The caller writes the body, and adds its size to `bytes`. */
struct parcel *window_add(struct window *window, const struct event *event);

/* Drops the parcels that need nothing more. */
void window_sweep(struct window *window);
void window_free(struct window *window);

void window_delivered(struct window *window, struct parcel *parcel);

/* `reason` holds none of the event's data. */
void window_refused(struct window *window, struct parcel *parcel, const char *reason);
void window_note_error(struct window *window, const char *message);

/* How long to wait after so many failures in a row: a tenth of a second, doubling to half a
 * minute, with jitter. */
int64_t window_backoff_us(struct window *window, uint32_t failures);

void parcel_write_id(struct buffer *out, const struct parcel *parcel);
