/* presence.h - who in a waiting room is there.
 *
 * A node hears only from its own buyers, and most of their polls write nothing. It records just the
 * changes: that a buyer has come to it, or has been quiet for `away_seconds`. So every node knows
 * who is present before their admission comes, and none has to ask. On a shared journal a node also
 * reports that it is still hearing from buyers. If it stops, the others take its word back.
 *
 * Silence is measured up to the last time that anybody was heard from. While the whole room is
 * silent nobody becomes absent and no admission runs out, and afterwards all start afresh. */
#pragma once

#include "sale/sale.h"

/* So many polls fit in `away_seconds`, which lets some be lost. */
enum { POLLS_PER_AWAY = 3 };

static inline int64_t presence_poll_ms(const struct queue_terms *terms)
{
    return terms->away_seconds * 1000 / POLLS_PER_AWAY;
}

/* Nothing is held against an admission for the time before this. It starts afresh after a silence
 * or an outage, and when a node that hears from its buyer says so. */
int64_t presence_admission_since_ms(const struct room *room, const struct place *place,
                                    const struct rule_context *context);

/* Notes that somebody has been heard from, which records nothing. All that follow need a room. */
void presence_note_anyone(struct sale *sale, const struct rule_context *context);

/* The listener that is this node's. It may record a report. */
uint8_t presence_own_listener(struct sale *sale, const struct rule_context *context);

/* Records that the buyer is present, unless that is known. Returns whether it did. */
bool presence_confirm(struct sale *sale, uint32_t number, const struct rule_context *context);

/* Whether the buyer will soon be absent, unless they are heard from. */
bool presence_is_fading(const struct sale *sale, const struct place *place,
                        const struct rule_context *context);

/* Records the absence of a buyer who has been quiet too long. Returns whether they are present. */
bool presence_check(struct sale *sale, uint32_t number, const struct rule_context *context);

/* Takes back the admission of a buyer who is not there. */
void presence_miss_admission(struct sale *sale, uint32_t number,
                             const struct rule_context *context);

bool presence_has_work(const struct sale *sale, const struct rule_context *context);

/* Checks a bounded number of places, and returns its rough cost, in orders' worth of work. */
size_t presence_tend(struct sale *sale, const struct rule_context *context);
