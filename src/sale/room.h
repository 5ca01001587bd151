/* room.h - a sale's waiting room in memory: the sum of its facts. It judges nothing; queue.h does.
 */
#pragma once

#include "base/arena.h"
#include "base/index.h"
#include "base/shelf.h"
#include "base/undo.h"
#include "sale/fact.h"

#define NO_PLACE INDEX_NONE

enum place_status {
    PLACE_WAITING,
    PLACE_ADMITTED,
    PLACE_LAPSED, /* Left, was away when its turn came, or did not order in time. */
    PLACE_USED,
};

/* Numbered from 0 in order of arrival. A buyer who joins again gets a new one. */
struct place {
    const char *buyer;
    int64_t admitted_ms;
    int64_t seen_ms; /* When the buyer was last heard from, as far as this node knows. */
    uint8_t buyer_bytes;
    uint8_t status;
    uint8_t earlier_places;
    bool is_seen_here; /* Other nodes have not been told of `seen_ms`. */
};

/* How far queue.c has looked. These may lag, never lead, and no fact depends on them. */
struct room_hints {
    uint32_t front;   /* Nobody of a lower rank is waiting. */
    uint32_t oldest;  /* No earlier admission stands. */
    uint32_t unheard; /* Earlier admissions have been checked for a buyer who never heard. */
    int64_t stalled_until_ms; /* For the answers to a roll call. */
    int64_t claims_since_ms; /* When the admitted could last start to order; 0 while they cannot. */
};

struct shuffle {
    enum shuffle_stage stage;
    char seed[DRAW_SEED_BYTES];
    struct draw draw;
};

/* The latest, on a shared journal. It covers the admitted, and those waiting below a rank. */
struct roll_call {
    int64_t time_ms;
    uint32_t end_rank;
    uint32_t next_rank; /* These two are hints: how far this node has got with its answer. */
    uint32_t next_admission;
};

struct room {
    struct shelf places;
    struct index latest_by_buyer;
    struct arena texts;
    struct shelf admissions; /* Of places' numbers, in order of admission. */
    uint32_t waiting;
    uint32_t admitted;
    struct shuffle shuffle;
    struct roll_call roll;
    struct room_hints hints;
};

struct room *room_new(void);
void room_free(struct room *room); /* Accepts NULL. */

static inline struct place *room_place(const struct room *room, uint32_t number)
{
    return shelf_at(&room->places, number);
}

static inline uint32_t room_admission(const struct room *room, uint32_t position)
{
    return *(const uint32_t *)shelf_at(&room->admissions, position);
}

/* The buyer's newest place, or NO_PLACE. Accepts a NULL room. */
uint32_t room_latest(const struct room *room, struct slice buyer);

/* As apply_fact, for the facts of a waiting room. */
bool room_apply(struct room *room, const struct fact *fact, int64_t time_ms, struct undo *undo);

/* An order has been placed. Uses up its buyer's admission, if there is one. */
void room_use_admission(struct room *room, struct slice buyer, struct undo *undo);
