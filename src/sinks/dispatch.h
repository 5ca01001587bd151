/* dispatch.h - which event a webhook sends next, and what becomes of it. It is handed the time and
 * the outcomes of calls, and does no I/O. It belongs to the sink's worker. */
#pragma once

#include "sinks/retry.h"
#include "sinks/schedule.h"

/* A test for head-of-line blocking. When one type keeps failing, every event of another may be
 * waiting behind one of it, as payments do behind extensions. That looks just like an outage. So a
 * bypass tries such a blocker once more and, if it fails, an event that waits behind it. If that is
 * accepted, the blocker is set aside.
 *
 * If the type hangs, an outage could end before the blocker's call does. The two calls then
 * overlap: the second starts while the first is out, and the bypass ends once both have ended. */
struct bypass {
    struct message *blocker; /* NULL between bypasses. */
    struct message *behind;  /* Set once the blocker has failed, or the calls overlap. */
    uint32_t overlapping;    /* How many of two such calls are still out. */
    uint32_t failures;       /* Bypasses in a row that proved nothing. */
    int64_t due_us;          /* When the next may start, */
    int64_t overlap_due_us;  /* and when the next whose calls overlap may. */
    struct error reason;     /* Why the blocker failed. */
};

struct dispatch {
    struct window *window;
    struct schedule schedule;
    struct retry retry;
    struct bypass bypass;
    int64_t search_us; /* When next to look through the window for a probe or a bypass. */
};

/* It must not move afterwards. Add messages to its schedule. */
void dispatch_init(struct dispatch *dispatch, struct window *window, size_t calls_max);
void dispatch_free(struct dispatch *dispatch);

/* The message to send now, or NULL. In order of choice, it is the second call of a bypass, the
 * first of a new one, a probe of a type that seems to be down, or the next in the schedule. The
 * caller keeps to `calls_max` and to the sink's rate. */
struct message *dispatch_next(struct dispatch *dispatch, int64_t now_us);

/* The outcome's tag is its message. */
void dispatch_settle(struct dispatch *dispatch, const struct http_outcome *outcome, int64_t now_us);
