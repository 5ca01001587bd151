/* holds.h - what time does to held orders.
 *
 * Holds run on a clock of their own, which lags the real one by all the sale's pauses. So resuming
 * moves every deadline in one step, however many there are. The shop is told of each one
 * afterwards, a run of orders at a time. */
#pragma once

#include "sale/sale.h"

/* When there will next be something for holds_tend to do, or TIME_NEVER. It may be too early. */
int64_t holds_next_ms(const struct sale *sale, const struct moment *moment);

/* Expires, or tells of a moved deadline, in one run of orders. Returns how many it recorded. */
size_t holds_tend(struct sale *sale, const struct moment *moment);

/* Sees to it that no hold, present or to come, ends before `until_ms`. */
enum verdict holds_extend(struct sale *sale, int64_t until_ms, const struct moment *moment);
