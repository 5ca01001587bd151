/* standing.h - where a sale stands, apart from its orders. Small enough to copy for other threads.
 */
#pragma once

#include "sale/fact.h"
#include "sale/stock.h"

struct standing {
    struct stock stock; /* With the definition. */
    bool opened;
    bool paused;
    bool closed;
    bool closed_by_operator;
    bool deleted;
    char url_secret[URL_SECRET_BYTES]; /* Once opened. */
    int64_t paused_since_ms;
    int64_t hold_clock_lag_ms; /* All the pauses so far. */
    int64_t least_deadline_ms; /* Of any hold, by the holds' clock. */
    uint32_t hold_moves;       /* How often every hold's deadline has been moved at once. */
};

enum phase {
    PHASE_SCHEDULED,
    PHASE_OPEN,
    PHASE_PAUSED,
    PHASE_ALL_HELD,
    PHASE_SOLD_OUT,
    PHASE_CLOSED
};

enum phase standing_phase(const struct standing *standing, int64_t now_ms);

/* The same, but PHASE_OPEN whatever the stock. */
enum phase standing_scheduled_phase(const struct standing *standing, int64_t now_ms);

/* The real time at which a hold ends, from its own deadline by the holds' clock. */
static inline int64_t standing_hold_ends_ms(const struct standing *standing, int64_t deadline_ms)
{
    int64_t least_ms = standing->least_deadline_ms;
    return (deadline_ms > least_ms ? deadline_ms : least_ms) + standing->hold_clock_lag_ms;
}

/* The time that holds count from, which stands still during a pause. */
static inline int64_t standing_hold_time_ms(const struct standing *standing, int64_t now_ms)
{
    return standing->paused ? standing->paused_since_ms : now_ms;
}
