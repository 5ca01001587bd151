#include "sale/queue.h"

#include "sale/claim.h"
#include "sale/presence.h"

#include <sys/param.h>

enum { LOOKS_A_TICK = 1024, PACE_ADMISSIONS = 200 };

static const struct queue_terms *terms_of(const struct sale *sale)
{
    return &sale_definition(sale)->queue;
}

static bool has_room(const struct sale *sale)
{
    return terms_of(sale)->method != QUEUE_NONE;
}

static void record(struct sale *sale, enum fact_type type, uint32_t place,
                   const struct moment *moment)
{
    sale_record(sale, &(struct fact){.type = type, .place = place}, moment);
}

static bool awaits_draw(const struct sale *sale)
{
    return sale->room != NULL && sale->room->shuffle.stage == SHUFFLE_SEALED;
}

void queue_seal(struct sale *sale, const struct moment *moment)
{
    if (terms_of(sale)->method != QUEUE_SHUFFLE || sale->standing.opened || awaits_draw(sale))
        return;
    char seed[DRAW_SEED_BYTES];
    dice_fill(moment->dice, seed, sizeof seed);
    sale_record(sale, &(struct fact){.type = FACT_ROOM_SEALED, .seed = {seed, sizeof seed}},
                moment);
}

void queue_draw(struct sale *sale, const struct moment *moment)
{
    if (awaits_draw(sale))
        record(sale, FACT_ROOM_DRAWN, sale->room->places.count, moment);
}

/* How many buyers the free stock can serve, if each takes all that they may. */
static int64_t buyers_served(const struct sale *sale, int64_t now_ms)
{
    if (!has_room(sale) || standing_scheduled_phase(&sale->standing, now_ms) != PHASE_OPEN)
        return 0;
    int64_t limit = sale_definition(sale)->limit_per_buyer;
    return (stock_counts(&sale->standing.stock).available + limit - 1) / limit;
}

static int64_t next_admission_ms(const struct sale *sale, int64_t served)
{
    const struct room *room = sale->room;
    if (room->waiting == 0 || room->admitted >= served + terms_of(sale)->spare_buyers)
        return TIME_NEVER;
    int64_t second_ago = room->admissions.count - terms_of(sale)->admit_per_second;
    return second_ago < 0
               ? 0
               : room_place(room, room_admission(room, (uint32_t)second_ago))->admitted_ms + 1000;
}

/* An admission's time does not run while there is nothing to order, or nobody to take the order. */
static int64_t claim_start_ms(const struct room *room, const struct place *place,
                              const struct moment *moment)
{
    int64_t since_ms = MAX(room->hints.claims_since_ms, moment->in_service_since_ms);
    return MAX(place->admitted_ms, since_ms);
}

/* When the admission at `position` will have stood for `seconds`. */
static int64_t admission_due_ms(const struct room *room, uint32_t position, int64_t seconds,
                                const struct moment *moment)
{
    if (position >= room->admissions.count)
        return TIME_NEVER;
    const struct place *place = room_place(room, room_admission(room, position));
    return place->status != PLACE_ADMITTED ? 0
                                           : claim_start_ms(room, place, moment) + seconds * 1000;
}

static int64_t next_lapse_ms(const struct sale *sale, const struct moment *moment)
{
    return admission_due_ms(sale->room, sale->room->hints.oldest, terms_of(sale)->claim_seconds,
                            moment);
}

static int64_t next_unheard_ms(const struct sale *sale, const struct moment *moment)
{
    return admission_due_ms(sale->room, sale->room->hints.unheard, terms_of(sale)->away_seconds,
                            moment);
}

int64_t queue_next_ms(const struct sale *sale, const struct moment *moment)
{
    if (sale->room == NULL)
        return TIME_NEVER;
    int64_t served = buyers_served(sale, moment->now_ms);
    if ((served > 0) != (sale->room->hints.claims_since_ms != 0) ||
        presence_owes_answer(sale->room, moment))
        return moment->now_ms;
    if (served == 0)
        return TIME_NEVER;
    int64_t lapse_ms = next_lapse_ms(sale, moment);
    int64_t unheard_ms = next_unheard_ms(sale, moment);
    int64_t admission_ms = next_admission_ms(sale, served);
    int64_t calling_ms = MIN(unheard_ms, admission_ms);
    return MIN(lapse_ms, MAX(calling_ms, sale->room->hints.stalled_until_ms));
}

/* The fact comes before the hint moves, so that taking it back moves the hint back too. */
static void lapse_oldest(struct sale *sale, const struct moment *moment)
{
    struct room *room = sale->room;
    uint32_t number = room_admission(room, room->hints.oldest);
    if (room_place(room, number)->status == PLACE_ADMITTED)
        record(sale, FACT_PLACE_LAPSED, number, moment);
    room->hints.oldest++;
    room->hints.unheard = MAX(room->hints.unheard, room->hints.oldest);
}

/* One who has not been heard from since their turn came has left, and need not be waited for. */
static void check_unheard(struct sale *sale, const struct moment *moment)
{
    struct room *room = sale->room;
    uint32_t number = room_admission(room, room->hints.unheard);
    const struct place *place = room_place(room, number);
    int64_t start_ms = claim_start_ms(room, place, moment);
    if (place->status == PLACE_ADMITTED && place->seen_ms < start_ms) {
        int64_t due_ms = start_ms + terms_of(sale)->away_seconds * 1000;
        if (presence_known_until_ms(sale, AMONG_ADMITTED, due_ms, moment) == 0)
            return;
        record(sale, FACT_PLACE_LAPSED, number, moment);
    }
    room->hints.unheard++;
}

/* Such a buyer would only keep an admission from someone who can use it. */
static bool cannot_order(const struct sale *sale, const struct place *place,
                         const struct moment *moment)
{
    struct slice buyer = {place->buyer, place->buyer_bytes};
    return claim_is_at_limit(sale, buyer) || moment->is_banned(moment->bans, buyer, moment->now_ms);
}

static void call_next(struct sale *sale, const struct moment *moment)
{
    struct room *room = sale->room;
    uint32_t rank = room->hints.front;
    uint32_t number = draw_place_at(&room->shuffle.draw, rank);
    const struct place *place = room_place(room, number);
    int64_t gone_ms =
        MAX(place->seen_ms, moment->in_service_since_ms) + terms_of(sale)->away_seconds * 1000;
    if (place->status == PLACE_WAITING) {
        int64_t known_ms = moment->now_ms <= gone_ms
                               ? moment->now_ms
                               : presence_known_until_ms(sale, rank, 0, moment);
        if (known_ms == 0)
            return;
        bool is_passed_over = known_ms > gone_ms || cannot_order(sale, place, moment);
        record(sale, is_passed_over ? FACT_PLACE_LAPSED : FACT_PLACE_ADMITTED, number, moment);
    }
    room->hints.front = rank + 1;
}

size_t queue_tend(struct sale *sale, const struct moment *moment)
{
    if (sale->room == NULL)
        return 0;
    struct room_hints *hints = &sale->room->hints;
    int64_t served = buyers_served(sale, moment->now_ms);
    if ((served > 0) != (hints->claims_since_ms != 0)) {
        hints->claims_since_ms = served > 0 ? moment->now_ms : 0;
        hints->unheard = hints->oldest;
    }
    size_t looks = 0;
    for (; looks < LOOKS_A_TICK && presence_owes_answer(sale->room, moment); looks++)
        presence_answer(sale, moment);
    for (; served > 0 && looks < LOOKS_A_TICK; looks++) {
        if (next_lapse_ms(sale, moment) <= moment->now_ms)
            lapse_oldest(sale, moment);
        else if (hints->stalled_until_ms > moment->now_ms)
            return looks;
        else if (next_unheard_ms(sale, moment) <= moment->now_ms)
            check_unheard(sale, moment);
        else if (next_admission_ms(sale, served) <= moment->now_ms)
            call_next(sale, moment);
        else
            break;
    }
    return looks;
}

static bool is_standing(const struct room *room, uint32_t number)
{
    return number != NO_PLACE && room_place(room, number)->status <= PLACE_ADMITTED;
}

/* Only a room that is still to be shuffled fills early. In any other, early would be an advantage.
 */
static bool takes_newcomers(const struct sale *sale, int64_t now_ms)
{
    if (standing_scheduled_phase(&sale->standing, now_ms) == PHASE_CLOSED)
        return false;
    return sale->standing.opened || (awaits_draw(sale) && terms_of(sale)->method == QUEUE_SHUFFLE);
}

enum verdict queue_join(struct sale *sale, struct slice buyer, bool is_barred,
                        const struct moment *moment)
{
    if (!has_room(sale))
        return VERDICT_NO_QUEUE;
    uint32_t latest = room_latest(sale->room, buyer);
    if (is_standing(sale->room, latest))
        return VERDICT_REPEAT;
    if (!takes_newcomers(sale, moment->now_ms))
        return VERDICT_NOT_OPEN;
    if (claim_is_at_limit(sale, buyer) ||
        (latest != NO_PLACE &&
         room_place(sale->room, latest)->earlier_places + 1 >= BUYER_PLACES_MAX))
        return VERDICT_LIMIT_REACHED;
    /* Nobody else is told "sold out" before the opening, so that would give a ban away. */
    bool is_shunned =
        sale->standing.opened && moment->is_banned(moment->bans, buyer, moment->now_ms);
    if (is_barred || is_shunned ||
        standing_phase(&sale->standing, moment->now_ms) == PHASE_SOLD_OUT ||
        (sale->room != NULL && sale->room->places.count == SALE_PLACES_MAX))
        return VERDICT_SOLD_OUT;

    sale_record(sale, &(struct fact){.type = FACT_PLACE_TAKEN, .buyer = buyer}, moment);
    /* With nobody ahead, the answer to joining can be the admission. */
    if (sale->room->waiting == 1)
        *moment->work += queue_tend(sale, moment);
    return VERDICT_DONE;
}

enum verdict queue_leave(struct sale *sale, struct slice buyer, const struct moment *moment)
{
    uint32_t number = room_latest(sale->room, buyer);
    if (!is_standing(sale->room, number))
        return has_room(sale) ? VERDICT_REPEAT : VERDICT_NO_QUEUE;
    record(sale, FACT_PLACE_LAPSED, number, moment);
    return VERDICT_DONE;
}

bool queue_lets_in(const struct sale *sale, struct slice buyer)
{
    if (!has_room(sale))
        return true;
    uint32_t number = room_latest(sale->room, buyer);
    return number != NO_PLACE && room_place(sale->room, number)->status == PLACE_ADMITTED;
}

/* By the pace of the latest admissions, counted up to now, so that a stall lengthens the guess. */
static int64_t guess_wait_seconds(const struct sale *sale, int64_t position, int64_t now_ms)
{
    const struct room *room = sale->room;
    uint32_t count = MIN(room->admissions.count, PACE_ADMISSIONS);
    if (count == 0 || room->hints.claims_since_ms == 0)
        return -1;
    int64_t took_ms =
        now_ms -
        room_place(room, room_admission(room, room->admissions.count - count))->admitted_ms;
    int64_t by_pace = position * MIN(took_ms, HOLD_SECONDS_MAX * INT64_C(1000)) / count / 1000;
    return 1 + MAX(by_pace, position / terms_of(sale)->admit_per_second);
}

bool queue_look(struct sale *sale, struct slice buyer, const struct moment *moment,
                struct sighting *sighting)
{
    struct room *room = sale->room;
    uint32_t number = has_room(sale) ? room_latest(room, buyer) : NO_PLACE;
    if (number == NO_PLACE)
        return false;
    struct place *place = room_place(room, number);
    presence_note(place, moment);
    *sighting = (struct sighting){.status = place->status, .wait_seconds = -1};
    if (place->status == PLACE_ADMITTED && room->hints.claims_since_ms != 0)
        sighting->expires_ms =
            claim_start_ms(room, place, moment) + terms_of(sale)->claim_seconds * 1000;
    if (place->status == PLACE_WAITING && !awaits_draw(sale)) {
        /* Those who have left from the middle are among `ahead`, but not in the count. */
        uint32_t ahead = draw_rank_of(&room->shuffle.draw, number) - room->hints.front;
        sighting->position = MIN(ahead + 1, room->waiting);
        sighting->wait_seconds = guess_wait_seconds(sale, sighting->position, moment->now_ms);
    }
    return place->status != PLACE_USED;
}
