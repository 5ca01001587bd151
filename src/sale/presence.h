/* presence.h - who in a waiting room is still there.
 *
 * A node hears only from its own buyers, and their polls write nothing. So on a shared journal,
 * before anyone is taken to have left, the roll is called and every node says whom it has heard
 * from. */
#pragma once

#include "sale/sale.h"

#define AMONG_ADMITTED 0

void presence_note(struct place *place, const struct moment *moment);

/* The time, no earlier than `least_ms`, up to which `seen_ms` is the whole truth for the place of
 * that rank. If there is none yet it calls the roll, sets the room's `stalled_until_ms`, and gives
 * 0. */
int64_t presence_known_until_ms(struct sale *sale, uint32_t rank, int64_t least_ms,
                                const struct moment *moment);

bool presence_owes_answer(const struct room *room, const struct moment *moment);

/* Answers for one more place. */
void presence_answer(struct sale *sale, const struct moment *moment);
