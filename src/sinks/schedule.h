/* schedule.h - which of a webhook's pending messages goes next. Urgent ones go first, but each
 * order's go one at a time and in order. It belongs to the sink's worker. */
#pragma once

#include "base/map.h"
#include "sinks/window.h"

/* The pending messages of one order. */
struct chain {
    struct message *first;
    struct message *last;
    bool is_busy; /* A call is out for one of them. */
};

struct schedule {
    struct window *window;
    struct map chains;
    TAILQ_HEAD(, message) queues[PRIORITIES];
    uint64_t turns;
};

void schedule_init(struct schedule *schedule, struct window *window);
void schedule_free(struct schedule *schedule);

void schedule_add(struct schedule *schedule, struct message *message);

/* For the first message of a chain, once it is settled. It moves the window's marks. */
void schedule_remove(struct schedule *schedule, struct message *message);

/* Of the messages that are first in an idle chain, the most urgent that `is_due`; or NULL. A
 * message is as urgent as any that waits behind it. */
struct message *schedule_next(struct schedule *schedule,
                              bool (*is_due)(void *context, const struct message *message),
                              void *context);

static inline bool schedule_is_empty(const struct schedule *schedule)
{
    return map_count(&schedule->chains) == 0;
}

static inline bool message_can_go(const struct message *message)
{
    return message->state == MESSAGE_WAITING && message->chain->first == message &&
           !message->chain->is_busy;
}
