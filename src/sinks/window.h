/* window.h - the events that one sink has read and is not yet done with, in the order in which it
 * read them. It belongs to that sink's thread. */
#pragma once

#include "base/error.h"
#include "base/rng.h"
#include "sinks/position.h"

#include <stdatomic.h>
#include <sys/queue.h>

enum { WINDOW_PARCELS_MAX = 4096, WINDOW_BYTES = 8 * 1024 * 1024, REASON_BYTES = 128 };

/* Why a parcel was read, most urgent first. Each lane has a share of the window, so that none can
 * crowd another out. Only a webhook uses the first three. These numbers are in journals. */
enum window_lane {
    LANE_PAYMENTS = 0,
    LANE_EXPIRIES = 1,
    LANE_OTHER_TYPES = 2, /* Read ahead of their turn, while some type of event keeps failing. */
    LANE_ORDINARY = 3,
    LANE_REPLAYS = 4, /* Of failures, so the cursor is past them already. */
    WINDOW_LANES
};

enum { LANE_REPLAYS_PARCELS = 512 };

enum parcel_state {
    PARCEL_WAITING,
    PARCEL_SENDING,
    PARCEL_DELIVERED,
    PARCEL_REFUSED,  /* It stays until it is durably among the failures. */
    PARCEL_FINISHED, /* Its row among the failures is up to date. */
};

/* For sinks/retry.h. */
struct attempts {
    uint32_t failed;
    uint32_t refused;
    uint32_t failed_alone;    /* How often it has failed although others were accepted. */
    uint64_t call;            /* The number of its latest, among all the sink's calls. */
    uint64_t accepted_at_try; /* The sink's count when that began. */
    bool others_passed;       /* A call made between its last two was accepted. */
    int64_t tried_us;
    int64_t due_us;
};

struct parcel {
    enum parcel_state state;
    enum window_lane lane;
    bool is_in_turn;  /* Every earlier event of its type was read before it. */
    bool is_unlisted; /* A replay of one of the failures that are only counted. */
    enum fact_type type;
    struct order_id order;
    struct cursor before;
    struct cursor after;
    int64_t time_ms;
    struct buffer body; /* In the outlet's own form. */
    struct attempts attempts;
    char reason[REASON_BYTES]; /* Why it was refused. */

    /* For sinks/schedule.h, while it is waiting or being sent. */
    struct chain *chain;
    struct parcel *follower; /* The next of the same order. */
    TAILQ_ENTRY(parcel) link;
};

struct window_share {
    size_t count;
    size_t bytes;
};

struct window {
    struct parcel *parcels[WINDOW_PARCELS_MAX]; /* Those beyond `count` are spare, or NULL. */
    size_t count;
    struct window_share lanes[WINDOW_LANES];
    uint64_t settled;                   /* How many have been delivered or refused. */
    struct position marks[EVENT_TYPES]; /* See sinks/checkpoint.h. */
    bool has_failing_type;              /* The outlet would like events of other types. */
    struct rng *rng;
    uint32_t shard_count; /* So many windows share the receiver's pace. */
    uint64_t clearings;   /* The board's, when it was opened. */
    bool failing;         /* Nothing has been delivered since `error`. */
    int64_t error_ms;
    struct error error;
    atomic_bool stopping; /* Any thread may set it. */
};

/* There must be room. The caller writes the body, and adds its size to the lane's `bytes`. */
struct parcel *window_add(struct window *window, const struct event *event, enum window_lane lane);

/* Drops the parcels that need nothing more. */
void window_sweep(struct window *window);
void window_free(struct window *window);

void window_delivered(struct window *window, struct parcel *parcel);

/* `reason` holds none of the event's data. */
void window_refused(struct window *window, struct parcel *parcel, const char *reason);
void window_note_error(struct window *window, const char *message);

/* How long to wait after so many failures in a row: a tenth of a second, doubling to half a
 * minute, with jitter. */
int64_t backoff_us(struct rng *rng, uint32_t failures);

void parcel_write_id(struct buffer *out, const struct parcel *parcel);

static inline bool parcel_is_pending(const struct parcel *parcel)
{
    return parcel->state <= PARCEL_SENDING;
}

static inline bool parcel_is_replay(const struct parcel *parcel)
{
    return parcel->lane == LANE_REPLAYS;
}

/* The lane that events of this type are read for. */
static inline enum window_lane lane_of_type(enum fact_type type)
{
    if (type == FACT_ORDER_PAID || type == FACT_ORDER_REFUND_DUE)
        return LANE_PAYMENTS;
    return type == FACT_ORDER_EXPIRED ? LANE_EXPIRIES : LANE_ORDINARY;
}
