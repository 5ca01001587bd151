/* lookup.h - finds what a call is about, on the office's thread. */
#pragma once

#include "api/core/call.h"

/* The sale that the call's path names. If there is none, answers 404 and returns NULL; or 401, if
 * the buyer is a guest whom it does not take. */
struct sale *find_sale(struct api_call *call, struct turn *turn);

/* The same for someone with no token, who gets a 503 if too many finished sales are being read. */
struct sale *find_sale_for_stranger(struct api_call *call, struct turn *turn);

/* The same, but it only has the sale's posted state put on the board. */
void find_state(struct api_call *call, struct turn *turn);

/* As find_sale, for an order and its sale. A buyer finds only their own. */
struct sale *find_order(struct api_call *call, struct turn *turn, struct order *order);

/* The shard to which the first should redirect a call whose sale it lacks, or 0. */
uint32_t find_home(const struct api_call *call, struct turn *turn);
