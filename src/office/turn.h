/* turn.h - what a command can reach while it is being decided. Nothing here outlasts the call. */
#pragma once

#include "control/control.h"
#include "sale/sale.h"

struct cabinet;

struct turn {
    struct moment moment;
    struct cabinet *cabinet;
    uint64_t last_entry;     /* Before this turn. */
    struct sale *last_named; /* In a stampede, nearly every command names the same sale. */
    size_t work;             /* So far, in orders' worth. */
};

/* Each is NULL if there is no such sale. */
struct sale *turn_sale_named(struct turn *turn, struct slice name);
struct sale *turn_sale_numbered(struct turn *turn, uint32_t number);

/* Sales are numbered from 1 to this, with gaps where they were deleted. */
uint32_t turn_last_sale_number(const struct turn *turn);

/* A sale under a name that is free, which the caller must now define. NULL if numbers have run out.
 */
struct sale *turn_new_sale(struct turn *turn, struct slice name);

enum verdict turn_delete_sale(struct turn *turn, struct sale *sale);

struct control *turn_control(struct turn *turn);

/* The tables that hold bans and lists, which are the first shard's. Unlock them at once. */
const struct control *turn_lock_above(struct turn *turn);
void turn_unlock_above(struct turn *turn);

/* For a moment's is_banned. */
bool cabinet_has_ban(const void *cabinet, struct slice buyer, int64_t now_ms);

static inline bool turn_has_ban(const struct turn *turn, struct slice buyer)
{
    return cabinet_has_ban(turn->cabinet, buyer, turn->moment.now_ms);
}

/* A command that costs more than an order says so, which keeps turns short. */
static inline void turn_add_work(struct turn *turn, size_t orders_worth)
{
    turn->work += orders_worth;
}
