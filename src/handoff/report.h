/* report.h - makes durable what a sink has done: its progress and its failures, in one entry. */
#pragma once

#include "control/sinks.h"
#include "handoff/window.h"
#include "office/office.h"

/* Nothing lands unless the sink still has this generation. Marks the parcels whose rows among the
 * failures are now right as finished. A refused one that finds no room there stays in the window,
 * and holds the cursor back. False if it must be tried again. */
bool report_send(struct office *office, const struct sink *sink,
                 const struct sink_progress *progress, struct window *window);

static inline bool report_concerns(const struct parcel *parcel)
{
    return parcel->state == PARCEL_REFUSED ||
           (parcel->state == PARCEL_DELIVERED && parcel->is_replay);
}
