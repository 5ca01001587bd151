/* renewal.h - keeps one buyer from holding scarce stock for ever by ordering it again and again.
 *
 * Refusals are never written, so the sale cannot know who else is trying. What it can do is leave
 * them an opening. An order for scarce stock that follows the end of the buyer's hold on that
 * stock, before others have had time to take it, is a renewal. It goes on using that hold's time:
 * no chain of renewals lasts more than half a hold past the deadline of the order that began it.
 * Paying for an order ends the chains of all earlier ones. */
#pragma once

#include "sale/sale.h"

/* Whether the buyer, who would then have `buyer_units`, could be in another's way by leaving only
 * `left` on sale. Nobody can order more than `limit`. */
bool renewal_is_scarce(int64_t left, int64_t buyer_units, int64_t limit);

/* What an order would leave too little of. */
struct scarcity {
    bool is_shared; /* The capacity or a quota, which a hold on any item draws on. */
    size_t item_count;
    struct slice items[BASKET_LINES_MAX];
};

struct renewal {
    int64_t chain_end_ms; /* DONE: the latest deadline, or TIME_NEVER if it is no renewal. */
    int64_t retry_ms;     /* TOO_SOON: when the buyer can have a whole hold again. */
};

/* For an order of scarce stock by the buyer whose newest order is `latest`. */
enum verdict renewal_judge(const struct sale *sale, uint32_t latest,
                           const struct scarcity *scarcity, const struct rule_context *context,
                           struct renewal *renewal);

/* Marks the order as a renewal whose chain ends at `ends_ms`. Set its `expires_ms` first. */
void renewal_set_end(struct order *order, int64_t ends_ms);
