/* cabinet.h - all that one journal's entries add up to: the control tables, and a folder for each
 * sale. It belongs to the office's thread. */
#pragma once

#include "control/control.h"
#include "journal/journal.h"
#include "office/agenda.h"
#include "office/board.h"
#include "sale/sale.h"

#include <pthread.h>

struct folder {
    struct appointment appointment; /* First, so that the agenda leads back to the folder. */
    struct sale *sale;
    struct folder *next_out;
    bool is_out;
    bool changed; /* Durably, since it was last put back. */
};

struct cabinet {
    struct control control;
    struct shelf folders; /* Pointers, by sale number less one. NULL once deleted. */
    struct folder *out;   /* Those that have been looked at since they were last put back. */
    struct agenda agenda;
    struct board *board;
    int64_t latest_ms; /* The time of the last entry. */
    pthread_t shredder;
    bool shredding;
};

void cabinet_open(struct cabinet *cabinet, struct board *board);
void cabinet_close(struct cabinet *cabinet);

/* NULL if there is no such sale. */
struct folder *cabinet_find(const struct cabinet *cabinet, uint32_t number);

/* Call it before anything that may change the folder's sale. */
void cabinet_take_out(struct cabinet *cabinet, struct folder *folder);

/* All those with an appointment, so that it is set again. */
void cabinet_take_out_all(struct cabinet *cabinet);

/* A folder, taken out, for the next sale number. Its sale has no definition yet. */
struct folder *cabinet_add(struct cabinet *cabinet, uint32_t number, struct slice name);

/* A journal_visitor: applies an entry that is already durable. */
bool cabinet_replay(void *cabinet, const struct journal_entry *entry, struct error *err);

/* Posts what has changed, sets each sale's next appointment, and drops the sales that were deleted
 * or never came to be. Call it only when nothing in the cabinet is waiting to be durable. */
void cabinet_put_back(struct cabinet *cabinet, const struct moment *moment);
