/* eviction.h - when a finished sale leaves memory. Until then it is resting. */
#pragma once

#include "office/catalog.h"

/* Its sale has no holds, and is closed, or is sold out with nothing due before its closing. */
bool resident_is_finished(const struct resident_sale *resident, const struct rule_context *context);

/* For a finished sale that is being published. Returns when it should next be looked at, or
 * TIME_NEVER if it has been evicted now. */
int64_t eviction_rest(struct catalog *catalog, struct resident_sale *resident, int64_t now_ms);

/* For a resident sale that is not finished, or is about to be freed. */
void eviction_cancel(struct catalog *catalog, struct resident_sale *resident);

/* Evicts those that have gone longest unused, while too many are resting. Call it only once the
 * commands that they were read back for have been decided, and while no sale is touched. */
void eviction_make_room(struct catalog *catalog, int64_t now_ms);
