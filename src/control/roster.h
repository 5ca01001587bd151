/* roster.h - which journals are one another's shards, and which shard a sale's name lives on.
 * Shards are numbered from 0, the first. With one store both tables are empty. */
#pragma once

#include "control/names.h"

/* In the first's tables: how many shards there are, itself included. */
uint32_t roster_size(const struct control *control);

/* The first records every other shard's journal id, and each other shard records the first's. */
bool roster_find(const struct control *control, uint32_t shard, uint64_t *journal_id);
void roster_add(struct control *control, uint32_t shard, uint64_t journal_id, struct undo *undo);

/* In another shard's tables: makes a journal that has had no sale into that shard. */
void roster_join(struct control *control, uint64_t first_id, uint32_t shard, struct undo *undo);

/* Which shard these tables are of. */
uint32_t roster_own_shard(const struct control *control);

/* In the first's tables. A name with no row is the first's. A row is kept when its sale is deleted,
 * so that a node that is behind can never put the name on a second shard. */
uint32_t homes_find(const struct control *control, struct slice name);
void homes_assign(struct control *control, struct slice name, uint32_t shard, struct undo *undo);

/* Rises by one with each name that is placed. */
uint32_t homes_placed(const struct control *control);
