#include "sale/presence.h"

#include <sys/param.h>

enum {
    ANSWER_MS = 1000,    /* Nodes read the journal ten times as often. */
    ROLL_GOOD_MS = 5000, /* Then too many may have come back since. */
    ROLL_RANKS = 32 * 1024,
};

void presence_note(struct place *place, const struct moment *moment)
{
    place->seen_ms = moment->now_ms;
    place->is_seen_here = true;
}

int64_t presence_known_until_ms(struct sale *sale, uint32_t rank, int64_t least_ms,
                                const struct moment *moment)
{
    if (!moment->is_shared)
        return moment->now_ms;
    struct room *room = sale->room;
    int64_t age_ms = moment->now_ms - room->roll.time_ms;
    bool is_being_answered = age_ms >= 0 && age_ms < ANSWER_MS;
    if (age_ms >= ANSWER_MS && age_ms < ROLL_GOOD_MS && rank < room->roll.end_rank &&
        room->roll.time_ms >= least_ms)
        return room->roll.time_ms;
    if (!is_being_answered) {
        uint32_t end_rank = MIN(room->hints.front + ROLL_RANKS, room->places.count);
        sale_record(sale, &(struct fact){.type = FACT_ROLL_CALLED, .place = end_rank}, moment);
    }
    room->hints.stalled_until_ms = room->roll.time_ms + ANSWER_MS;
    return 0;
}

bool presence_owes_answer(const struct room *room, const struct moment *moment)
{
    const struct roll_call *roll = &room->roll;
    return moment->now_ms - roll->time_ms < ROLL_GOOD_MS &&
           (roll->next_rank < roll->end_rank || roll->next_admission < room->admissions.count);
}

void presence_answer(struct sale *sale, const struct moment *moment)
{
    struct room *room = sale->room;
    bool by_rank = room->roll.next_rank < room->roll.end_rank;
    uint32_t number = by_rank ? draw_place_at(&room->shuffle.draw, room->roll.next_rank)
                              : room_admission(room, room->roll.next_admission);
    const struct place *place = room_place(room, number);
    if (place->is_seen_here && place->status <= PLACE_ADMITTED)
        sale_record(sale,
                    &(struct fact){.type = FACT_PLACE_SEEN,
                                   .place = number,
                                   .ago_ms = MAX(0, moment->now_ms - place->seen_ms)},
                    moment);
    ++*(by_rank ? &room->roll.next_rank : &room->roll.next_admission);
}
