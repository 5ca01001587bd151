/* shuffle.h - when a waiting room is shuffled: at the opening of each presale that goes through it,
 * at the sale's own opening, and at `shuffle_at`. Each draw's seed is chosen ahead of it. */
#pragma once

#include "sale/sale.h"

static inline bool shuffle_is_to_come(const struct sale *sale)
{
    return sale->room != NULL && sale->room->shuffle.is_sealed;
}

/* When shuffle_tend will next draw, or TIME_NEVER. The sale's own opening is not counted. */
int64_t shuffle_next_ms(const struct sale *sale);

/* Whether an edit to `next` begins a later release: it sets `shuffle_at`, or adds stock before that
 * time. Nobody is let in from then until the draw, so any other edit must not. */
bool shuffle_edit_is_release(const struct sale *sale, const struct definition *next,
                             int64_t now_ms);

/* Chooses the seed of the next draw, unless it has one. */
void shuffle_seal(struct sale *sale, const struct rule_context *context);

/* Makes the draw that is due, and chooses the seed of the next. Call it after each definition. */
void shuffle_tend(struct sale *sale, const struct rule_context *context);

/* Call it at each opening. */
void shuffle_at_opening(struct sale *sale, const struct rule_context *context);
