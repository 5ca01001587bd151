/* lookahead.h - fills a webhook's window so that urgent events overtake a backlog. It reads the
 * journal to its head into an index, and then fetches what each priority's share has room for. It
 * belongs to the sink's worker. */
#pragma once

#include "control/sinks.h"
#include "sinks/intake.h"

struct lookahead;

/* `checkpoint` is the one that was saved with the intake's cursor. */
struct lookahead *lookahead_new(struct intake *intake, struct slice checkpoint);
void lookahead_free(struct lookahead *lookahead); /* Accepts NULL. */

/* True if there is more to read at once. */
bool lookahead_fill(struct lookahead *lookahead);

/* Until it has read past all that the checkpoint covers, it cannot tell what is left to do.
 * False for NULL. */
bool lookahead_is_restoring(const struct lookahead *lookahead);

/* Adds the events that are not yet in the window to the backlog, and holds the place back. */
void lookahead_measure(const struct lookahead *lookahead, struct sink_progress *progress);
