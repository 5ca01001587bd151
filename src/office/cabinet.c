#include "office/cabinet.h"

#include "base/check.h"
#include "base/memory.h"
#include "control/names.h"
#include "sale/schedule.h"

#include <stdlib.h>
#include <sys/param.h>

/* Giving a sale this large back to the system would be a pause of its own. */
enum { SHRED_ASIDE_ORDERS = 100 * 1000 };

/* Stands in the place of a deleted sale, whose entries may be only part erased. */
static struct folder gone;

void cabinet_open(struct cabinet *cabinet, struct board *board)
{
    *cabinet = (struct cabinet){.folders.item_bytes = sizeof(struct folder *), .board = board};
}

static struct folder **slot_of(const struct cabinet *cabinet, uint32_t number)
{
    return shelf_at(&cabinet->folders, serial_of_sale(number) - 1);
}

struct folder *cabinet_find(const struct cabinet *cabinet, uint32_t number)
{
    uint32_t serial = serial_of_sale(number);
    struct folder *folder =
        serial == 0 || serial > cabinet->folders.count ? NULL : *slot_of(cabinet, number);
    return folder == NULL || folder == &gone || folder->sale->number != number ? NULL : folder;
}

void cabinet_take_out(struct cabinet *cabinet, struct folder *folder)
{
    if (folder->is_out)
        return;
    folder->is_out = true;
    folder->next_out = cabinet->out;
    cabinet->out = folder;
}

void cabinet_take_out_all(struct cabinet *cabinet)
{
    for (size_t place = 1; place <= cabinet->agenda.count; place++)
        cabinet_take_out(cabinet, (struct folder *)cabinet->agenda.heap[place]);
}

static struct folder **make_slot(struct cabinet *cabinet, uint32_t number)
{
    while (cabinet->folders.count < serial_of_sale(number))
        *(struct folder **)shelf_add(&cabinet->folders) = NULL;
    return slot_of(cabinet, number);
}

struct folder *cabinet_add(struct cabinet *cabinet, uint32_t number, struct slice name)
{
    CHECK(*make_slot(cabinet, number) == NULL);
    struct folder *folder = memory_zeroed(sizeof *folder);
    folder->sale = sale_new(number, name);
    *slot_of(cabinet, number) = folder;
    cabinet_take_out(cabinet, folder);
    return folder;
}

static void *shred(void *sale)
{
    sale_free(sale);
    return NULL;
}

static void finish_shredding(struct cabinet *cabinet)
{
    if (cabinet->shredding)
        pthread_join(cabinet->shredder, NULL);
    cabinet->shredding = false;
}

static void drop(struct cabinet *cabinet, struct folder *folder)
{
    struct sale *sale = folder->sale;
    *slot_of(cabinet, sale->number) = sale->standing.deleted ? &gone : NULL;
    agenda_set(&cabinet->agenda, &folder->appointment, TIME_NEVER);
    free(folder);
    if (book_count(&sale->book) + (sale->room != NULL ? sale->room->places.count : 0) >=
        SHRED_ASIDE_ORDERS) {
        finish_shredding(cabinet);
        cabinet->shredding = pthread_create(&cabinet->shredder, NULL, shred, sale) == 0;
        if (cabinet->shredding)
            return;
    }
    sale_free(sale);
}

void cabinet_close(struct cabinet *cabinet)
{
    for (uint32_t serial = 1; serial <= cabinet->folders.count; serial++)
        if (*slot_of(cabinet, serial) != NULL && *slot_of(cabinet, serial) != &gone)
            drop(cabinet, *slot_of(cabinet, serial));
    finish_shredding(cabinet);
    shelf_free(&cabinet->folders);
    agenda_free(&cabinet->agenda);
    control_free(&cabinet->control);
}

static struct folder *add_from_heading(struct cabinet *cabinet, const struct journal_entry *entry)
{
    struct unpacker in = {.rest = entry->body};
    struct fact first;
    bool has_heading = fact_next(&in, entry->stream, &first) && first.type == FACT_HEADING;
    return has_heading ? cabinet_add(cabinet, entry->stream, first.heading.name) : NULL;
}

/* An empty entry says that the sale has been deleted, further on, and is being erased. */
static bool replay_into_sale(struct cabinet *cabinet, const struct journal_entry *entry)
{
    uint32_t last = names_last_number(&cabinet->control);
    if (entry->stream > last || shard_of_sale(entry->stream) != shard_of_sale(last) ||
        serial_of_sale(entry->stream) == 0)
        return false;
    struct folder **slot = make_slot(cabinet, entry->stream);
    if (*slot == NULL && entry->body.size == 0)
        *slot = &gone;
    if (*slot == &gone || (*slot != NULL && (*slot)->sale->standing.deleted))
        return true;

    struct folder *folder = *slot != NULL ? *slot : add_from_heading(cabinet, entry);
    if (folder == NULL)
        return false;
    cabinet_take_out(cabinet, folder);
    folder->changed = true;
    folder->sale->standing.deleted = entry->body.size == 0;
    return sale_replay(folder->sale, entry->body, entry->time_ms);
}

static bool replay_into_control(struct cabinet *cabinet, const struct journal_entry *entry)
{
    board_post_control(cabinet->board, entry->body);
    return control_replay(&cabinet->control, entry->body, TABLES_ALL);
}

bool cabinet_replay(void *context, const struct journal_entry *entry, struct error *err)
{
    struct cabinet *cabinet = context;
    cabinet->latest_ms = entry->time_ms;
    bool applied = entry->stream == JOURNAL_CONTROL_STREAM ? replay_into_control(cabinet, entry)
                                                           : replay_into_sale(cabinet, entry);
    return applied || error_set(err, "it holds a fact that is from a later version, or that cannot "
                                     "have happened; `onsale audit` says more");
}

static void put_back(struct cabinet *cabinet, struct folder *folder, const struct moment *moment)
{
    struct sale *sale = folder->sale;
    if (sale_definition(sale) == NULL || sale->standing.deleted) {
        /* The name may have gone to a new sale since. */
        uint32_t named = names_find(&cabinet->control, sale->name);
        if (named == 0 || named == sale->number)
            board_post(cabinet->board, sale->name, NULL);
        drop(cabinet, folder);
        return;
    }
    if (folder->changed) {
        struct standing standing = sale_standing(sale);
        board_post(cabinet->board, sale->name, &standing);
    }
    folder->changed = folder->is_out = false;

    /* One that is overdue keeps its place, and one that has just been seen to goes behind those
     * that are waiting, so that a mass expiry cannot hold up another sale's opening. */
    int64_t next_ms = sale_next_tick_ms(sale, moment);
    bool is_waiting =
        folder->appointment.place != 0 && folder->appointment.time_ms <= moment->now_ms;
    if (!is_waiting)
        agenda_set(&cabinet->agenda, &folder->appointment, MAX(next_ms, moment->now_ms));
}

void cabinet_put_back(struct cabinet *cabinet, const struct moment *moment)
{
    while (cabinet->out != NULL) {
        struct folder *folder = cabinet->out;
        cabinet->out = folder->next_out;
        put_back(cabinet, folder, moment);
    }
}
