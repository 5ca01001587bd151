#include "sale/room/room.h"

#include "base/check.h"
#include "base/memory.h"

#include <stdlib.h>
#include <sys/param.h>

enum { RANKS_A_STEP = 8192 };

/* Leaves a note of that type for `step`. A replay has no undo log. */
#define NOTE(undo, step, type, ...)                                             \
    do {                                                                        \
        if ((undo) != NULL)                                                     \
            *(type *)undo_note(undo, step, sizeof(type)) = (type){__VA_ARGS__}; \
    } while (0)

struct room *room_new(void)
{
    struct room *room = memory_zeroed(sizeof *room);
    room->places.item_bytes = sizeof(struct place);
    room->admissions.item_bytes = sizeof(struct admission);
    return room;
}

void room_free(struct room *room)
{
    if (room == NULL)
        return;
    chunk_array_free(&room->places);
    chunk_array_free(&room->admissions);
    index_free(&room->latest_by_buyer);
    arena_free(&room->texts);
    room_index_free(&room->index);
    free(room);
}

uint32_t room_latest(const struct room *room, struct slice buyer)
{
    if (room == NULL)
        return NO_PLACE;
    struct index_search search = index_search(&room->latest_by_buyer, index_hash(buyer));
    uint32_t number = index_next(&search);
    while (number != NO_PLACE && !slice_equal(place_buyer(room_place(room, number)), buyer))
        number = index_next(&search);
    return number;
}

uint32_t room_live_place(const struct room *room, struct slice buyer)
{
    uint32_t number = room_latest(room, buyer);
    return number != NO_PLACE && place_stands(room_place(room, number)) ? number : NO_PLACE;
}

uint32_t room_admitted_place(const struct room *room, struct slice buyer)
{
    uint32_t number = room_latest(room, buyer);
    bool is_admitted = number != NO_PLACE && room_place(room, number)->status == PLACE_ADMITTED;
    return is_admitted ? number : NO_PLACE;
}

bool room_admission_stands(const struct room *room, uint32_t position)
{
    const struct place *place = room_place(room, room_admission(room, position)->place);
    return place->status == PLACE_ADMITTED && place->admission == position;
}

void place_read_want(const struct place *place, struct want *want)
{
    CHECK(want_unpack(place->want->packed, want));
}

void room_read_promise(const struct room *room, const struct place *place, struct promise *promise)
{
    const struct admission *admission = room_admission(room, place->admission);
    CHECK(promise_unpack((struct slice){admission->promise, admission->promise_bytes}, promise));
}

static void index_place(struct room *room, const struct place *place, uint32_t rank, bool is_in)
{
    if (place_stands(place))
        room_index_put_live(place->want, rank, is_in);
    if (place->status == PLACE_WAITING && place->listeners != 0)
        room_index_put_ready(place->want, rank, is_in);
    if (place->status == PLACE_ADMITTED && place->listeners != 0) {
        struct promise promise;
        room_read_promise(room, place, &promise);
        room_index_put_short(&room->index, &promise, rank, is_in);
    }
}

uint32_t room_index_more(struct room *room)
{
    uint32_t count = MIN(RANKS_A_STEP, room->places.count - room->indexed_ranks);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t rank = room->indexed_ranks++;
        index_place(room, room_place(room, draw_place_at(&room->shuffle.draw, rank)), rank, true);
    }
    return count;
}

/* Everything that is summed over places is counted here, in or out. */
static void count_place(struct room *room, const struct place *place, uint32_t rank, bool is_in)
{
    if (!place_stands(place))
        return;
    uint32_t step = is_in ? 1 : UINT32_MAX;
    *(place->status == PLACE_WAITING ? &room->waiting : &room->admitted) += step;
    for (uint32_t bits = place->listeners; bits != 0; bits &= bits - 1)
        room->listeners[__builtin_ctz(bits)].places += step;
    if (place->status == PLACE_ADMITTED) {
        struct promise promise;
        room_read_promise(room, place, &promise);
        room_index_put_promise(&room->index, &promise, is_in);
    }
    if (rank < room->indexed_ranks)
        index_place(room, place, rank, is_in);
}

static void replace_place(struct room *room, uint32_t number, struct place next)
{
    struct place *place = room_place(room, number);
    uint32_t rank = room->indexed_ranks == 0 ? 0 : room_rank(room, number);
    count_place(room, place, rank, false);
    next.seen_ms = place->seen_ms;
    *place = next;
    count_place(room, place, rank, true);
}

struct place_note {
    struct room *room;
    uint32_t number;
    struct place before;
};

static void undo_change(void *saved, bool kept)
{
    const struct place_note *note = saved;
    if (kept)
        return;
    struct room_hints *hints = &note->room->hints;
    bool was_taken_back = room_place(note->room, note->number)->status == PLACE_WAITING;
    replace_place(note->room, note->number, note->before);
    if (note->before.status == PLACE_ADMITTED) {
        hints->oldest = MIN(hints->oldest, note->before.admission);
        if (was_taken_back)
            hints->revised_for = 0;
    }
    hints->rechecked = 0;
}

static void change_place(struct room *room, uint32_t number, struct place next, struct undo *undo)
{
    NOTE(undo, undo_change, struct place_note, room, number, *room_place(room, number));
    replace_place(room, number, next);
}

/* For a place or an admission that is added at the end. */
struct addition_note {
    struct room *room;
    struct arena texts;
    uint32_t earlier; /* The buyer's place before this one. */
};

static void undo_join(void *saved, bool kept)
{
    if (kept)
        return;
    const struct addition_note *note = saved;
    struct room *room = note->room;
    uint32_t last = room->places.count - 1;
    const struct place *place = room_place(room, last);
    count_place(room, place, last, false);
    index_move(&room->latest_by_buyer, index_hash(place_buyer(place)), last, note->earlier);
    room->places.count = last;
    room->indexed_ranks = MIN(room->indexed_ranks, last);
    room->hints.unswept = MIN(room->hints.unswept, last);
    arena_rewind(&room->texts, note->texts);
}

static bool join(struct room *room, const struct fact *fact, int64_t time_ms, struct undo *undo)
{
    uint32_t number = room->places.count;
    uint32_t earlier = room_latest(room, fact->buyer);
    const struct place *before = earlier == NO_PLACE ? NULL : room_place(room, earlier);
    if (before != NULL && place_stands(before))
        return false;
    NOTE(undo, undo_join, struct addition_note, room, room->texts, earlier);
    index_move(&room->latest_by_buyer, index_hash(fact->buyer), earlier, number);
    struct place *place = chunk_array_add(&room->places);
    *place = (struct place){
        .buyer = before != NULL ? before->buyer : arena_copy(&room->texts, fact->buyer).data,
        .buyer_bytes = (uint8_t)fact->buyer.size,
        .want = room_index_want(&room->index, fact->want),
        .seen_ms = time_ms,
        .listeners = 1U << fact->listener,
        .earlier_places = (uint8_t)(before != NULL ? before->earlier_places + 1 : 0),
        .changes = before != NULL ? before->changes : 0,
    };
    room->indexed_ranks += room->indexed_ranks == number;
    count_place(room, place, number, true);
    return true;
}

static void undo_admission(void *saved, bool kept)
{
    const struct addition_note *note = saved;
    if (kept)
        return;
    struct room *room = note->room;
    room->admissions.count--;
    room->hints.oldest = MIN(room->hints.oldest, room->admissions.count);
    room->hints.unrevised = MIN(room->hints.unrevised, room->admissions.count);
    arena_rewind(&room->texts, note->texts);
}

/* A fact with no promise let its buyer race the others for up to the limit, as a spare does. */
static struct slice keep_promise(struct room *room, struct slice packed, int64_t limit)
{
    if (packed.size > 0)
        return arena_copy(&room->texts, packed);
    struct buffer spare = {0};
    promise_pack(&spare, &(struct promise){.is_spare = true, .units = limit});
    struct slice kept = arena_copy(&room->texts, buffer_slice(&spare));
    buffer_free(&spare);
    return kept;
}

static uint32_t add_admission(struct room *room, const struct fact *fact, int64_t limit,
                              int64_t time_ms, struct undo *undo)
{
    NOTE(undo, undo_admission, struct addition_note, room, room->texts, NO_PLACE);
    struct slice promise = keep_promise(room, fact->promise, limit);
    *(struct admission *)chunk_array_add(&room->admissions) =
        (struct admission){time_ms, promise.data, (uint32_t)promise.size, fact->place};
    return room->admissions.count - 1;
}

static bool is_spare(const struct room *room, const struct place *place)
{
    struct promise promise;
    room_read_promise(room, place, &promise);
    return promise.is_spare;
}

static void replace_admission(struct room *room, struct admission next)
{
    const struct place *place = room_place(room, next.place);
    uint32_t rank = room_rank(room, next.place);
    count_place(room, place, rank, false);
    *room_admission(room, place->admission) = next;
    count_place(room, place, rank, true);
}

struct promise_note {
    struct room *room;
    struct arena texts;
    struct admission before;
};

static void undo_promise(void *saved, bool kept)
{
    const struct promise_note *note = saved;
    if (kept)
        return;
    replace_admission(note->room, note->before);
    arena_rewind(&note->room->texts, note->texts);
    note->room->hints.revised_for = 0;
}

static bool change_promise(struct room *room, const struct fact *fact, struct undo *undo)
{
    const struct place *place = room_place(room, fact->place);
    if (place->status != PLACE_ADMITTED)
        return false;
    struct admission next = *room_admission(room, place->admission);
    NOTE(undo, undo_promise, struct promise_note, room, room->texts, next);
    next.promise = arena_copy(&room->texts, fact->promise).data;
    next.promise_bytes = (uint32_t)fact->promise.size;
    replace_admission(room, next);
    return true;
}

static bool apply_to_place(struct room *room, const struct fact *fact, int64_t limit,
                           int64_t time_ms, struct undo *undo)
{
    if (fact->place >= room->places.count || !place_stands(room_place(room, fact->place)))
        return false;
    struct place next = *room_place(room, fact->place);
    switch (fact->type) {
    case FACT_PLACE_ADMITTED:
        if (next.status == PLACE_ADMITTED && !is_spare(room, &next))
            return false;
        next.status = PLACE_ADMITTED;
        next.admission = add_admission(room, fact, limit, time_ms, undo);
        next.is_told = false;
        break;
    case FACT_PLACE_PROMISED:
        return change_promise(room, fact, undo);
    case FACT_PLACE_RETURNED:
        if (next.status != PLACE_ADMITTED)
            return false;
        next.status = PLACE_WAITING;
        next.missed_admissions += fact->is_missed;
        next.listeners = fact->is_missed ? 0 : next.listeners;
        break;
    case FACT_PLACE_CHANGED:
        next.want = room_index_want(&room->index, fact->want);
        next.changes = (uint8_t)MIN(next.changes + 1, UINT8_MAX);
        break;
    case FACT_PLACE_PRESENT:
        next.listeners |= 1U << fact->listener;
        next.is_told = true;
        break;
    case FACT_PLACE_ABSENT:
        next.listeners &= ~(1U << fact->listener);
        break;
    default:
        next.status = PLACE_LAPSED;
    }
    change_place(room, fact->place, next, undo);
    return true;
}

static void set_shuffle(struct room *room, const struct shuffle *shuffle, bool has_new_ranks)
{
    room->shuffle = *shuffle;
    if (!has_new_ranks)
        return;
    room_index_forget_ranks(&room->index);
    room->indexed_ranks = 0;
    room_index_more(room);
}

struct shuffle_note {
    struct room *room;
    struct shuffle before;
    bool has_new_ranks;
};

static void undo_shuffle(void *saved, bool kept)
{
    const struct shuffle_note *note = saved;
    if (!kept)
        set_shuffle(note->room, &note->before, note->has_new_ranks);
}

static bool seal_or_draw(struct room *room, const struct fact *fact, int64_t time_ms,
                         struct undo *undo)
{
    struct shuffle next = room->shuffle;
    bool draws = fact->type == FACT_ROOM_DRAWN;
    if (draws ? !next.is_sealed || fact->place != room->places.count
              : next.is_sealed && room->places.count > 0)
        return false;
    NOTE(undo, undo_shuffle, struct shuffle_note, room, next, draws);
    next.is_sealed = !draws;
    if (draws) {
        memcpy(next.drawn_seed, next.sealed_seed, DRAW_SEED_BYTES);
        next.draw = draw_make(next.drawn_seed, fact->place);
        next.drawn_ms = time_ms;
    } else {
        slice_copy(fact->seed, next.sealed_seed);
    }
    /* A sale that is postponed with nobody in its room starts afresh. */
    next.is_drawn = draws || (next.is_drawn && room->places.count > 0);
    set_shuffle(room, &next, draws);
    return true;
}

struct report_note {
    struct room *room;
    struct listener *listener;
    struct listener before;
    int64_t reported_ms;
};

static void undo_report(void *saved, bool kept)
{
    const struct report_note *note = saved;
    if (kept)
        return;
    *note->listener = note->before;
    note->room->reported_ms = note->reported_ms;
}

static void take_report(struct room *room, const struct fact *fact, int64_t time_ms,
                        struct undo *undo)
{
    struct listener *listener = &room->listeners[fact->listener];
    NOTE(undo, undo_report, struct report_note, room, listener, *listener, room->reported_ms);
    listener->node = fact->node;
    listener->listened_ms = fact->listened_ms;
    listener->reported_ms = room->reported_ms = time_ms;
}

bool room_apply(struct room *room, const struct fact *fact, const struct definition *definition,
                int64_t time_ms, struct undo *undo)
{
    switch (fact->type) {
    case FACT_PLACE_TAKEN:
        return join(room, fact, time_ms, undo);
    case FACT_ROOM_SEALED:
    case FACT_ROOM_DRAWN:
        return seal_or_draw(room, fact, time_ms, undo);
    case FACT_LISTENER_REPORTED:
        take_report(room, fact, time_ms, undo);
        return true;
    case FACT_ROLL_CALLED:
        return fact->place <= room->places.count;
    case FACT_PLACE_SEEN:
        return fact->place < room->places.count;
    default:
        return apply_to_place(room, fact, definition->limit_per_buyer, time_ms, undo);
    }
}

void room_use_admission(struct room *room, struct slice buyer, struct undo *undo)
{
    uint32_t number = room_admitted_place(room, buyer);
    if (number == NO_PLACE)
        return;
    struct place next = *room_place(room, number);
    next.status = PLACE_USED;
    change_place(room, number, next, undo);
}
