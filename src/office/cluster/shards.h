/* shards.h - a node's offices, one for each store. A shard counts as still replaying until it has
 * been proved to be in its place. Any thread may call these.
 *
 * A shard's number may be beyond this node's stores, if another node has added one since this one
 * started. Such a shard is halted. */
#pragma once

#include "office/cluster/stores.h"
#include "office/office.h"

struct shards;

/* Takes over the stores' journals. */
struct shards *shards_start(const struct stores *stores, const struct office_rules *rules);
void shards_stop(struct shards *shards);

/* How many this node has, and how many there are. */
uint32_t shards_count(const struct shards *shards);
uint32_t shards_total(const struct shards *shards);

/* For one that this node has. */
struct office *shards_office(const struct shards *shards, uint32_t shard);
struct board *shards_board(const struct shards *shards, uint32_t shard);
const char *shards_store(const struct shards *shards, uint32_t shard);

enum service shards_service(const struct shards *shards, uint32_t shard);

/* Whether its board and its journal may be shown. */
bool shards_can_read(const struct shards *shards, uint32_t shard);

/* Where a sale's name lives, as far as the boards know. If they do not, the first decides. */
uint32_t shards_home(const struct shards *shards, struct slice name);

/* Where to send a command about that name. It takes no lock that other threads share, since a first
 * shard that can decide will itself pass on a name that the boards have no row for. */
uint32_t shards_route(const struct shards *shards, struct slice name);

/* As board_read, at its home. */
const struct sale_state *shards_read_state(const struct shards *shards, struct slice name);

/* As office_post. */
void shards_post(struct shards *shards, uint32_t shard, enum lane lane,
                 struct command_list *commands);

/* True, with `err` set, if the stores do not belong together, or an office has given up. */
bool shards_are_broken(struct shards *shards, struct error *err);
