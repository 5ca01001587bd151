#include "office/turn.h"

#include "control/bans.h"
#include "control/erasures.h"
#include "control/names.h"
#include "office/archive.h"
#include "sale/schedule.h"

enum { READ_AHEAD_SALES = 64 };

struct sale *turn_sale_in_memory(struct turn *turn, uint32_t number)
{
    struct folder *folder = cabinet_find(turn->cabinet, number);
    if (folder == NULL || folder->is_fetching || folder->is_broken || folder->is_erased ||
        folder->sale->standing.deleted)
        return NULL;
    cabinet_take_out(turn->cabinet, folder);
    folder->is_used = true;
    return folder->sale;
}

static void fetch_ahead(struct turn *turn, uint32_t number, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        if (cabinet_is_put_away(turn->cabinet, number + i))
            archive_fetch(turn->cabinet, number + i);
}

struct sale *turn_sale_numbered(struct turn *turn, uint32_t number)
{
    struct sale *sale = turn_sale_in_memory(turn, number);
    if (sale != NULL)
        return sale;
    fetch_ahead(turn, number, 1);
    const struct folder *folder = cabinet_find(turn->cabinet, number);
    if (folder != NULL && (folder->is_fetching || folder->is_broken))
        turn->miss = folder->is_broken ? MISS_BROKEN : MISS_FETCHING;
    return NULL;
}

struct sale *turn_walk_to(struct turn *turn, uint32_t number, bool is_empty, bool *is_absent)
{
    struct sale *sale = turn_sale_numbered(turn, number);
    *is_absent = sale == NULL && turn->miss == MISS_NONE;
    if (turn->miss == MISS_FETCHING)
        fetch_ahead(turn, number, READ_AHEAD_SALES);
    if (!is_empty)
        turn->miss = MISS_NONE;
    return sale;
}

bool turn_admit_stranger(struct turn *turn, struct slice name)
{
    uint32_t number = names_find(turn_control(turn), name);
    return !cabinet_is_put_away(turn->cabinet, number) ||
           archive_fetch_for_stranger(turn->cabinet, number, turn->moment.now_ms);
}

struct sale *turn_sale_named(struct turn *turn, struct slice name)
{
    const struct sale *last = turn->last_named;
    if (last == NULL || last->standing.deleted || !slice_equal(last->name, name))
        turn->last_named = turn_sale_numbered(turn, names_find(turn_control(turn), name));
    return turn->last_named;
}

uint32_t turn_last_sale_number(const struct turn *turn)
{
    return names_last_number(&turn->cabinet->control);
}

struct sale *turn_new_sale(struct turn *turn, struct slice name)
{
    uint32_t number =
        turn->miss != MISS_NONE ? 0 : names_assign(turn_control(turn), name, turn->moment.undo);
    if (number == 0)
        return NULL;
    struct folder *folder = cabinet_new_folder(turn->cabinet, number);
    cabinet_take_out(turn->cabinet, folder);
    return folder->sale = sale_new(number, name);
}

enum verdict turn_delete_sale(struct turn *turn, struct sale *sale)
{
    enum verdict verdict = sale_delete(sale, &turn->moment);
    if (verdict == VERDICT_DONE) {
        names_release(turn_control(turn), sale->name, turn->moment.undo);
        /* The control entry comes first in an append. */
        deletions_note(turn_control(turn), (struct deletion){sale->number, turn->last_entry + 2},
                       turn->moment.undo);
    }
    return verdict;
}

struct control *turn_control(struct turn *turn)
{
    return &turn->cabinet->control;
}

const struct control *turn_lock_above(struct turn *turn)
{
    struct board *above = board_above(turn->cabinet->board);
    return above == NULL ? turn_control(turn) : board_lock_control(above);
}

void turn_unlock_above(struct turn *turn)
{
    struct board *above = board_above(turn->cabinet->board);
    if (above != NULL)
        board_unlock_control(above);
}

bool cabinet_has_ban(const void *cabinet, struct slice buyer, int64_t now_ms)
{
    const struct cabinet *own = cabinet;
    struct board *above = board_above(own->board);
    if (above == NULL)
        return bans_has(&own->control, buyer, now_ms);
    bool has_ban = bans_has(board_lock_control(above), buyer, now_ms);
    board_unlock_control(above);
    return has_ban;
}
