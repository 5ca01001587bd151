#include "sale/room/presence.h"

#include <stdlib.h>
#include <sys/param.h>

enum { SWEEPS_PER_AWAY = 10, SWEEP_WORK = 512, PLACES_PER_WORK = 64 };

static const struct queue_terms *terms_of(const struct sale *sale)
{
    return &sale_definition(sale)->queue;
}

static int64_t away_ms(const struct sale *sale)
{
    return terms_of(sale)->away_seconds * 1000;
}

/* Nothing is held against a buyer for the time before this. */
static int64_t presence_since_ms(const struct room *room, const struct rule_context *context)
{
    return MAX(room->hints.listening_since_ms, context->in_service_since_ms);
}

static int64_t own_admissions_since_ms(const struct room *room, const struct rule_context *context)
{
    int64_t since_ms = presence_since_ms(room, context);
    return MAX(since_ms, room->hints.admitting_since_ms);
}

static int64_t reported_since_ms(const struct listener *listener)
{
    return listener->reported_ms - listener->listened_ms;
}

int64_t presence_admission_since_ms(const struct room *room, const struct place *place,
                                    const struct rule_context *context)
{
    int64_t since_ms = own_admissions_since_ms(room, context);
    for (uint32_t bits = context->is_shared ? place->listeners : 0; bits != 0; bits &= bits - 1)
        since_ms = MAX(since_ms, reported_since_ms(&room->listeners[__builtin_ctz(bits)]));
    return since_ms;
}

/* A gap of over half `away_seconds` may be an outage, or a lone buyer who polls slowly. It is taken
 * for an outage only so often, or that buyer would wait for ever behind those who have gone. */
static void note_hearing(struct sale *sale, int64_t time_ms)
{
    struct room_hints *hints = &sale->room->hints;
    int64_t gap_ms = time_ms - hints->heard_ms;
    int64_t settling_ms = 2 * away_ms(sale) + terms_of(sale)->admission_seconds * 1000;
    bool is_long = gap_ms < 0 || gap_ms >= away_ms(sale);
    bool is_short =
        !is_long && gap_ms > away_ms(sale) / 2 && time_ms - hints->short_silence_ms > settling_ms;
    if (is_short)
        hints->short_silence_ms = time_ms;
    if (is_long || is_short)
        hints->listening_since_ms = hints->swept_ms = time_ms;
    hints->heard_ms = time_ms;
}

/* Another node's report means that the room is not silent. */
static bool has_unnoted_report(const struct room *room, const struct rule_context *context)
{
    return room->hints.heard_ms != 0 && room->reported_ms > room->hints.heard_ms &&
           room->reported_ms <= context->now_ms;
}

/* Buyers and nodes need time to fall in with a new `away_seconds`. */
static void catch_up(struct sale *sale, const struct rule_context *context)
{
    struct room_hints *hints = &sale->room->hints;
    if (has_unnoted_report(sale->room, context))
        note_hearing(sale, sale->room->reported_ms);
    if (hints->away_seconds != terms_of(sale)->away_seconds)
        hints->listening_since_ms = context->now_ms;
    hints->away_seconds = terms_of(sale)->away_seconds;
}

void presence_note_anyone(struct sale *sale, const struct rule_context *context)
{
    catch_up(sale, context);
    note_hearing(sale, context->now_ms);
}

/* The listener's bit, or 0 if this node has none. */
static uint32_t own_bit(const struct room *room, const struct rule_context *context)
{
    if (!context->is_shared)
        return 1;
    uint32_t listener = room->hints.listener;
    return room->listeners[listener].node == context->node ? 1U << listener : 0;
}

/* A node that hears from anybody reports within one poll's time. */
static bool has_stopped_reporting(const struct sale *sale, const struct listener *listener,
                                  const struct rule_context *context)
{
    int64_t since_ms = MAX(listener->reported_ms, presence_since_ms(sale->room, context));
    return sale->room->hints.heard_ms - since_ms > away_ms(sale) + presence_poll_ms(terms_of(sale));
}

/* This node's own; or else the one that reported longest ago, of those with no buyers if any. */
static uint32_t choose_listener(const struct room *room, const struct rule_context *context)
{
    uint32_t best = 0;
    for (uint32_t i = 0; i < ROOM_LISTENERS_MAX; i++) {
        const struct listener *listener = &room->listeners[i];
        const struct listener *rival = &room->listeners[best];
        if (listener->node == context->node)
            return i;
        bool is_unused = listener->places == 0;
        if (is_unused != (rival->places == 0) ? is_unused
                                              : listener->reported_ms < rival->reported_ms)
            best = i;
    }
    return best;
}

uint8_t presence_own_listener(struct sale *sale, const struct rule_context *context)
{
    struct room *room = sale->room;
    if (!context->is_shared)
        return 0;
    if (own_bit(room, context) == 0)
        room->hints.listener = choose_listener(room, context);
    const struct listener *own = &room->listeners[room->hints.listener];
    int64_t since_ms = own_admissions_since_ms(room, context);
    since_ms = MIN(since_ms, context->now_ms);
    if (own->node != context->node || since_ms > reported_since_ms(own) ||
        llabs(context->now_ms - own->reported_ms) >= presence_poll_ms(terms_of(sale)))
        sale_record(sale,
                    &(struct fact){.type = FACT_LISTENER_REPORTED,
                                   .listener = (uint8_t)room->hints.listener,
                                   .node = context->node,
                                   .listened_ms = context->now_ms - since_ms},
                    context);
    return (uint8_t)room->hints.listener;
}

bool presence_confirm(struct sale *sale, uint32_t number, const struct rule_context *context)
{
    const struct place *place = room_place(sale->room, number);
    uint8_t listener = presence_own_listener(sale, context);
    if ((place->listeners & 1U << listener) != 0 &&
        (place->status != PLACE_ADMITTED || place->is_told))
        return false;
    sale_record(sale,
                &(struct fact){.type = FACT_PLACE_PRESENT, .place = number, .listener = listener},
                context);
    return true;
}

bool presence_is_fading(const struct sale *sale, const struct place *place,
                        const struct rule_context *context)
{
    bool is_heard_elsewhere = (place->listeners & ~own_bit(sale->room, context)) != 0;
    int64_t quiet_ms = context->now_ms - place->seen_ms;
    return place->listeners == 0 ||
           (!is_heard_elsewhere && quiet_ms > away_ms(sale) - presence_poll_ms(terms_of(sale)));
}

/* The bits of the place's listeners whose word no longer holds. */
static uint32_t stale_listeners(const struct sale *sale, const struct place *place,
                                const struct rule_context *context)
{
    const struct room *room = sale->room;
    uint32_t own = own_bit(room, context);
    int64_t quiet_ms = room->hints.heard_ms - MAX(place->seen_ms, presence_since_ms(room, context));
    uint32_t stale = quiet_ms > away_ms(sale) ? place->listeners & own : 0;
    for (uint32_t bits = place->listeners & ~own; bits != 0; bits &= bits - 1)
        if (has_stopped_reporting(sale, &room->listeners[__builtin_ctz(bits)], context))
            stale |= 1U << __builtin_ctz(bits);
    return stale;
}

/* Without a limit, two accounts could keep one unit from everybody by going quiet in turn. */
void presence_miss_admission(struct sale *sale, uint32_t number, const struct rule_context *context)
{
    bool is_last =
        room_place(sale->room, number)->missed_admissions + 1 >= PLACE_MISSED_ADMISSIONS_MAX;
    struct fact fact = {.type = is_last ? FACT_PLACE_LAPSED : FACT_PLACE_RETURNED,
                        .place = number,
                        .is_missed = true};
    sale_record(sale, &fact, context);
}

bool presence_check(struct sale *sale, uint32_t number, const struct rule_context *context)
{
    const struct place *place = room_place(sale->room, number);
    for (uint32_t bits = stale_listeners(sale, place, context); bits != 0; bits &= bits - 1)
        sale_record(sale,
                    &(struct fact){.type = FACT_PLACE_ABSENT,
                                   .place = number,
                                   .listener = (uint8_t)__builtin_ctz(bits)},
                    context);
    /* One who knows of their admission may be in another app, looking for their card. */
    if (place->listeners == 0 && place->status == PLACE_ADMITTED && !place->is_told)
        presence_miss_admission(sale, number, context);
    return place->listeners != 0;
}

static bool is_sweep_due(const struct sale *sale)
{
    const struct room_hints *hints = &sale->room->hints;
    return hints->heard_ms - hints->swept_ms > away_ms(sale) / SWEEPS_PER_AWAY;
}

bool presence_has_work(const struct sale *sale, const struct rule_context *context)
{
    const struct room *room = sale->room;
    return room->hints.unswept > 0 || is_sweep_due(sale) || has_unnoted_report(room, context);
}

size_t presence_tend(struct sale *sale, const struct rule_context *context)
{
    struct room *room = sale->room;
    catch_up(sale, context);
    if (room->hints.unswept == 0 && is_sweep_due(sale)) {
        room->hints.swept_ms = room->hints.heard_ms;
        room->hints.unswept = room->places.count;
    }
    size_t looks = 0;
    while (room->hints.unswept > 0 && looks < SWEEP_WORK * PLACES_PER_WORK) {
        const struct place *place = room_place(room, --room->hints.unswept);
        uint32_t before = place->listeners;
        if (before != 0 && place_stands(place))
            presence_check(sale, room->hints.unswept, context);
        looks += place->listeners != before ? PLACES_PER_WORK : 1;
    }
    return looks / PLACES_PER_WORK;
}
