/* replays.h - brings back into a sink's window the failures that the operator has asked to have
 * sent again. It belongs to that sink's worker. */
#pragma once

#include "control/sinks.h"
#include "sinks/intake.h"

/* The unlisted failures of one type, as far as they have been read. */
struct unlisted_replay {
    bool is_active;
    enum fact_type type;
    struct cursor cursor;
    struct cursor end;
};

/* A zeroed one is ready. */
struct replays {
    uint64_t failures_seen; /* The table's count of changes when all listed ones were taken. */
    struct unlisted_replay unlisted;
};

/* Looks at the sink's failures, and adds the listed ones that the window has room for. */
void replays_look(struct replays *replays, struct intake *intake, struct slice name);

/* Reads on through the unlisted ones, but not past `settled`: the events from there on may have yet
 * to be sent for the first time. True if there is more to read at once. */
bool replays_fill(struct replays *replays, struct intake *intake, struct cursor settled);

static inline bool unlisted_is_read(const struct unlisted_replay *unlisted)
{
    return unlisted->is_active && !cursor_is_before(unlisted->cursor, unlisted->end);
}
