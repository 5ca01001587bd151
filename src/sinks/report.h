/* report.h - makes durable what a sink has done: its progress and its failures, in one entry. */
#pragma once

#include "sinks/replays.h"

/* Nothing lands unless the sink still has this generation. Marks the messages whose rows among the
 * failures are now right as finished, and ends `unlisted` once all of it has been settled. False if
 * it must be tried again. */
bool report_send(struct office *office, const struct sink *sink,
                 const struct sink_progress *progress, struct window *window,
                 struct unlisted_replay *unlisted);

static inline bool report_concerns(const struct message *message)
{
    return message->state == MESSAGE_REFUSED ||
           (message->state == MESSAGE_DELIVERED && message_is_replay(message));
}

/* Counts pending events, none of which is older than `oldest_ms` or lies before `floor`. For
 * replays, which do not hold the place back, `floor` is NULL. */
void progress_add_backlog(struct sink_progress *progress, uint64_t count,
                          const struct cursor *floor, int64_t oldest_ms);
