#include "sale/room.h"

#include "base/memory.h"

#include <stdlib.h>
#include <sys/param.h>

struct room *room_new(void)
{
    struct room *room = memory_zeroed(sizeof *room);
    room->places.item_bytes = sizeof(struct place);
    room->admissions.item_bytes = sizeof(uint32_t);
    return room;
}

void room_free(struct room *room)
{
    if (room == NULL)
        return;
    shelf_free(&room->places);
    shelf_free(&room->admissions);
    index_free(&room->latest_by_buyer);
    arena_free(&room->texts);
    free(room);
}

static struct slice buyer_at(const struct room *room, uint32_t number)
{
    const struct place *place = room_place(room, number);
    return (struct slice){place->buyer, place->buyer_bytes};
}

uint32_t room_latest(const struct room *room, struct slice buyer)
{
    if (room == NULL)
        return NO_PLACE;
    struct index_search search = index_search(&room->latest_by_buyer, index_hash(buyer));
    uint32_t number = index_next(&search);
    while (number != NO_PLACE && !slice_equal(buyer_at(room, number), buyer))
        number = index_next(&search);
    return number;
}

static void set_status(struct room *room, struct place *place, enum place_status status)
{
    room->waiting += (uint32_t)((status == PLACE_WAITING) - (place->status == PLACE_WAITING));
    room->admitted += (uint32_t)((status == PLACE_ADMITTED) - (place->status == PLACE_ADMITTED));
    place->status = (uint8_t)status;
}

struct join_note {
    struct room *room;
    struct arena texts;
    uint32_t earlier;
};

static void undo_join(void *saved, bool kept)
{
    if (kept)
        return;
    const struct join_note *note = saved;
    struct room *room = note->room;
    uint32_t last = room->places.count - 1;
    index_move(&room->latest_by_buyer, index_hash(buyer_at(room, last)), last, note->earlier);
    room->waiting--;
    room->places.count = last;
    room->hints.front = MIN(room->hints.front, last);
    arena_rewind(&room->texts, note->texts);
}

static bool join(struct room *room, struct slice buyer, int64_t time_ms, struct undo *undo)
{
    uint32_t earlier = room_latest(room, buyer);
    const struct place *before = earlier == NO_PLACE ? NULL : room_place(room, earlier);
    if (before != NULL && before->status <= PLACE_ADMITTED)
        return false;
    if (undo != NULL)
        *(struct join_note *)undo_note(undo, undo_join, sizeof(struct join_note)) =
            (struct join_note){room, room->texts, earlier};

    index_move(&room->latest_by_buyer, index_hash(buyer), earlier, room->places.count);
    *(struct place *)shelf_add(&room->places) = (struct place){
        .buyer = before != NULL ? before->buyer : arena_copy(&room->texts, buyer).data,
        .buyer_bytes = (uint8_t)buyer.size,
        .seen_ms = time_ms,
        .earlier_places = (uint8_t)(before != NULL ? before->earlier_places + 1 : 0),
    };
    room->waiting++;
    return true;
}

struct status_note {
    struct room *room;
    uint32_t number;
    enum place_status before;
    uint32_t oldest;
    uint32_t unheard;
};

static void undo_status(void *saved, bool kept)
{
    if (kept)
        return;
    const struct status_note *note = saved;
    struct room *room = note->room;
    struct place *place = room_place(room, note->number);
    if (place->status == PLACE_ADMITTED)
        room->admissions.count--;
    set_status(room, place, note->before);
    if (note->before == PLACE_WAITING)
        room->hints.front = MIN(room->hints.front, draw_rank_of(&room->shuffle.draw, note->number));
    room->hints.oldest = MIN(room->hints.oldest, note->oldest);
    room->hints.unheard = MIN(room->hints.unheard, note->unheard);
}

static void change_status(struct room *room, uint32_t number, enum place_status status,
                          struct undo *undo)
{
    struct place *place = room_place(room, number);
    if (undo != NULL)
        *(struct status_note *)undo_note(undo, undo_status, sizeof(struct status_note)) =
            (struct status_note){room, number, place->status, room->hints.oldest,
                                 room->hints.unheard};
    set_status(room, place, status);
}

static bool has_status_up_to(const struct room *room, uint32_t number, enum place_status status)
{
    return number < room->places.count && room_place(room, number)->status <= status;
}

struct draw_note {
    struct room *room;
    struct shuffle before;
};

static void undo_draw(void *saved, bool kept)
{
    const struct draw_note *note = saved;
    if (kept)
        return;
    note->room->shuffle = note->before;
    note->room->hints.front = 0;
}

/* A sale that is postponed with nobody in its room is sealed afresh. */
static bool seal_or_draw(struct room *room, const struct fact *fact, struct undo *undo)
{
    struct shuffle *shuffle = &room->shuffle;
    bool draws = fact->type == FACT_ROOM_DRAWN;
    if (draws ? shuffle->stage != SHUFFLE_SEALED || fact->place != room->places.count
              : room->places.count > 0)
        return false;
    if (undo != NULL)
        *(struct draw_note *)undo_note(undo, undo_draw, sizeof(struct draw_note)) =
            (struct draw_note){room, *shuffle};
    shuffle->stage = draws ? SHUFFLE_DRAWN : SHUFFLE_SEALED;
    if (draws)
        shuffle->draw = draw_make(shuffle->seed, fact->place);
    else
        slice_copy(fact->seed, shuffle->seed);
    return true;
}

struct roll_note {
    struct room *room;
    struct roll_call before;
    uint32_t seen; /* A place, or NO_PLACE. */
};

static void undo_roll(void *saved, bool kept)
{
    const struct roll_note *note = saved;
    if (kept)
        return;
    note->room->roll = note->before;
    if (note->seen != NO_PLACE)
        room_place(note->room, note->seen)->is_seen_here = true;
}

static bool call_or_answer(struct room *room, const struct fact *fact, int64_t time_ms,
                           struct undo *undo)
{
    bool answers = fact->type == FACT_PLACE_SEEN;
    if (answers ? fact->place >= room->places.count : fact->place > room->places.count)
        return false;
    if (undo != NULL)
        *(struct roll_note *)undo_note(undo, undo_roll, sizeof(struct roll_note)) =
            (struct roll_note){room, room->roll, answers ? fact->place : NO_PLACE};
    if (!answers) {
        room->roll =
            (struct roll_call){time_ms, fact->place, room->hints.front, room->hints.oldest};
        return true;
    }
    struct place *place = room_place(room, fact->place);
    if (time_ms - fact->ago_ms >= place->seen_ms) {
        place->seen_ms = time_ms - fact->ago_ms;
        place->is_seen_here = false;
    }
    return true;
}

bool room_apply(struct room *room, const struct fact *fact, int64_t time_ms, struct undo *undo)
{
    switch (fact->type) {
    case FACT_PLACE_TAKEN:
        return join(room, fact->buyer, time_ms, undo);
    case FACT_PLACE_ADMITTED:
        if (!has_status_up_to(room, fact->place, PLACE_WAITING))
            return false;
        change_status(room, fact->place, PLACE_ADMITTED, undo);
        room->hints.front = draw_rank_of(&room->shuffle.draw, fact->place) + 1;
        room_place(room, fact->place)->admitted_ms = time_ms;
        *(uint32_t *)shelf_add(&room->admissions) = fact->place;
        return true;
    case FACT_PLACE_LAPSED:
        if (!has_status_up_to(room, fact->place, PLACE_ADMITTED))
            return false;
        change_status(room, fact->place, PLACE_LAPSED, undo);
        return true;
    case FACT_ROLL_CALLED:
    case FACT_PLACE_SEEN:
        return call_or_answer(room, fact, time_ms, undo);
    default:
        return seal_or_draw(room, fact, undo);
    }
}

void room_use_admission(struct room *room, struct slice buyer, struct undo *undo)
{
    uint32_t number = room_latest(room, buyer);
    if (number != NO_PLACE && room_place(room, number)->status == PLACE_ADMITTED)
        change_status(room, number, PLACE_USED, undo);
}
