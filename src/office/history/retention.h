/* retention.h - deletes each finished sale once its last change is old enough.
 *
 * The journal is already in the order of time, so this follows it at that distance, and looks at a
 * sale only on meeting its last entry. Its position is a control row, saved with deletions. */
#pragma once

#include "journal/journal.h"
#include "office/turn.h"

/* Zeroed, it deletes nothing. */
struct retention {
    int64_t period_ms;
    struct buffer due;        /* Sales' entries that are old enough, in order. */
    struct journal_head read; /* Where those end. */
    uint64_t passed;          /* The entries up to this one need nothing more. */
    int64_t rest_until_ms;
};

/* Frees all that it has read, and keeps the period. */
void retention_reset(struct retention *retention);

/* When it next has something to do, or TIME_NEVER. */
int64_t retention_next_ms(const struct retention *retention);

/* Does a bounded part of the work, as facts of this turn. Call it before any command. */
void retention_step(struct retention *retention, struct journal *journal, struct turn *turn);
