/* room.h - a sale's waiting room in memory: the sum of its facts. queue.h does the judging. */
#pragma once

#include "base/arena.h"
#include "base/undo.h"
#include "sale/fact.h"
#include "sale/room/index.h"

#define NO_PLACE INDEX_NONE

enum place_status {
    PLACE_WAITING,
    PLACE_ADMITTED,
    PLACE_LAPSED, /* Left, or did not order in time. */
    PLACE_USED,
};

/* Numbered from 0 in order of arrival. A buyer who joins again gets a new one. */
struct place {
    const char *buyer;
    const struct known_want *want;
    int64_t seen_ms;    /* When this node last heard from the buyer. No fact depends on it. */
    uint32_t listeners; /* A bit for each that says the buyer is present. */
    uint32_t admission; /* Its position in `admissions`, while admitted. */
    uint8_t buyer_bytes;
    uint8_t status;
    uint8_t earlier_places;
    uint8_t changes; /* Of what the buyer wants, in their earlier places too. */
    uint8_t missed_admissions;
    bool is_told; /* The buyer has been heard from since they were admitted. */
};

struct admission {
    int64_t time_ms;
    const char *promise;
    uint32_t promise_bytes;
    uint32_t place;
};

/* A node that hears from buyers. A journal of one node has only the first, which never reports. */
struct listener {
    uint64_t node;
    int64_t reported_ms;
    int64_t listened_ms; /* As in its report. */
    uint32_t places;     /* That have its bit. */
};

/* Only the latest draw counts: it gives every place that there was then a new rank. */
struct shuffle {
    bool is_sealed; /* A draw is to come, by `sealed_seed`. */
    bool is_drawn;
    char sealed_seed[DRAW_SEED_BYTES];
    char drawn_seed[DRAW_SEED_BYTES];
    int64_t drawn_ms;
    struct draw draw;
};

/* This node's own notes. No fact depends on them. */
struct room_hints {
    int64_t heard_ms;           /* When anybody was last heard from; 0 until it hears somebody. */
    int64_t listening_since_ms; /* The end of the last silence. */
    int64_t short_silence_ms;   /* The end of the last that was under `away_seconds`. */
    int64_t away_seconds;       /* By which buyers have been told how often to poll. */
    int64_t swept_ms;           /* `heard_ms`, when the last search for the absent began. */
    uint32_t unswept;           /* How many places that search has yet to look at. */
    uint32_t listener;          /* The one that was this node's when it last looked. */

    int64_t admitting_since_ms; /* 0 while nobody can order. */
    uint32_t oldest;            /* No earlier admission stands. */
    uint32_t revised_for; /* The index's count of definitions, when promises were last revised. */
    uint32_t unrevised;   /* Admissions below this have yet to be. */
    uint32_t rechecked;   /* So many of the latest admissions have a promise that holds. */
};

struct room {
    struct chunk_array places;
    struct index latest_by_buyer;
    struct arena texts;
    struct chunk_array admissions;
    uint32_t waiting;
    uint32_t admitted;
    struct shuffle shuffle;

    struct listener listeners[ROOM_LISTENERS_MAX];
    int64_t reported_ms; /* By any of them. */

    /* After a draw the index is filled again from the front, a part at a time. */
    struct room_index index;
    uint32_t indexed_ranks;

    struct room_hints hints;
};

struct room *room_new(void);
void room_free(struct room *room); /* Accepts NULL. */

static inline struct place *room_place(const struct room *room, uint32_t number)
{
    return chunk_array_at(&room->places, number);
}

static inline struct slice place_buyer(const struct place *place)
{
    return (struct slice){place->buyer, place->buyer_bytes};
}

static inline bool place_stands(const struct place *place)
{
    return place->status <= PLACE_ADMITTED;
}

static inline uint32_t room_rank(const struct room *room, uint32_t number)
{
    return draw_rank_of(&room->shuffle.draw, number);
}

static inline struct admission *room_admission(const struct room *room, uint32_t position)
{
    return chunk_array_at(&room->admissions, position);
}

bool room_admission_stands(const struct room *room, uint32_t position);

/* Each lasts until the turn ends. The second is for a place that is admitted. */
void place_read_want(const struct place *place, struct want *want);
void room_read_promise(const struct room *room, const struct place *place, struct promise *promise);

/* The buyer's newest place, or NO_PLACE. All three accept a NULL room. */
uint32_t room_latest(const struct room *room, struct slice buyer);
uint32_t room_live_place(const struct room *room, struct slice buyer);
uint32_t room_admitted_place(const struct room *room, struct slice buyer);

/* Indexes a bounded number of ranks more, and returns how many it did. */
uint32_t room_index_more(struct room *room);

/* As apply_fact, for the facts of a waiting room. */
bool room_apply(struct room *room, const struct fact *fact, const struct definition *definition,
                int64_t time_ms, struct undo *undo);

/* An order has been placed. Uses up its buyer's admission, if there is one. */
void room_use_admission(struct room *room, struct slice buyer, struct undo *undo);
