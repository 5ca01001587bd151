/* index.h - who in a waiting room wants what, by rank, and how much is promised. room.c keeps
 * it in step with the places.
 *
 * It knows items and presales by their ids, so that an edit of the sale changes nothing in it. */
#pragma once

#include "base/map.h"
#include "sale/definition.h"
#include "sale/room/rank_set.h"
#include "sale/room/want.h"

/* Units that admitted buyers may yet take. */
struct demand {
    int64_t promised;
    int64_t spare;
};

struct room_item {
    uint32_t number; /* In order of first mention. */
    struct demand demand;
};

/* The ranks of some buyers who are present, by what they want. */
struct wanting {
    struct rank_set any;
    struct rank_set *by_item; /* By the item's number. */
    uint32_t item_count;
};

/* The places that take part in one presale, or in the general sale, which has them all. */
struct room_line {
    struct rank_set live;    /* Waiting or admitted. */
    struct rank_set ready;   /* Waiting and present. */
    struct wanting waiting;  /* The same. */
    struct wanting short_of; /* Admitted, with a promise that is short. */
    struct demand demand;
};

/* A want, kept once for all who have it. It lasts as long as the index. */
struct known_want {
    struct slice packed;
    uint8_t item_count;
    uint8_t line_count;
    uint32_t *items;           /* Their numbers. */
    struct room_line *lines[]; /* The general sale's first. */
};

/* A zeroed index is empty. */
struct room_index {
    struct map items;
    struct map presales;
    struct map wants;
    struct room_line general; /* Its demand is that of every admission. */
    struct demand unnamed;    /* Of the admissions that name no item. */
    int64_t promised_by_name; /* The sum over the items. */

    /* Those of the definition that it was last asked about, in its order. */
    const struct definition *definition;
    uint32_t definitions; /* How many it has been asked about. */
    struct room_item **defined_items;
    struct room_line *defined_presales[SALE_PRESALES_MAX];
};

void room_index_free(struct room_index *index);

/* `packed` is a sound want. */
const struct known_want *room_index_want(struct room_index *index, struct slice packed);

/* Brings `definitions` up to date. The next two do that themselves. */
void room_index_follow(struct room_index *index, const struct definition *definition);

/* By a position in the definition's `items` or `presales`. A presale of -1 is the general sale. */
const struct room_item *room_index_item(struct room_index *index,
                                        const struct definition *definition, size_t item);
const struct room_line *room_index_line(struct room_index *index,
                                        const struct definition *definition, int presale);

const struct rank_set *wanting_item(const struct wanting *wanting, const struct room_item *item);

/* Each puts one place, or promise, in or out. */
void room_index_put_live(const struct known_want *want, uint32_t rank, bool is_in);
void room_index_put_ready(const struct known_want *want, uint32_t rank, bool is_in);
void room_index_put_short(struct room_index *index, const struct promise *promise, uint32_t rank,
                          bool is_in);
void room_index_put_promise(struct room_index *index, const struct promise *promise, bool is_in);

/* Empties every set of ranks. */
void room_index_forget_ranks(struct room_index *index);
