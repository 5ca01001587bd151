/* catalog.h - all that one journal's entries add up to: the control tables, and a resident sale for
 * each sale that is in memory. It belongs to the office's thread. */
#pragma once

#include "control/control.h"
#include "journal/journal.h"
#include "office/agenda.h"
#include "office/board.h"
#include "office/bookmark.h"
#include "office/slots.h"
#include "office/snapshot.h"
#include "office/summary_cache.h"
#include "sale/sale.h"

#include <pthread.h>

/* What a sale that was evicted is read for. Each includes those before it. */
enum need {
    NEED_SUMMARY, /* A row of a list. */
    NEED_STATE,   /* Its page and state. */
    NEED_SALE,
    NEED_CHANGE, /* It may not be finished any more. */
};

struct resident_sale {
    struct appointment appointment; /* First, so that the agenda leads back to the resident sale. */
    struct sale *sale;              /* NULL until its first entry has been read. */
    struct resident_sale *next, *previous; /* Of all the catalog's. */
    struct resident_sale *next_touched;
    uint32_t number;
    uint32_t entries;
    size_t bytes; /* What its entries cost to read, which is also about what it takes in memory. */
    uint64_t last_entry;
    int64_t changed_ms; /* The time of that entry. */
    uint64_t defined_entry;
    const struct definition *definition; /* A share of the one that that entry gave. */
    bool is_touched;
    bool changed;   /* Durably, since it was last published. */
    bool is_erased; /* An empty entry has said that it was deleted. */

    /* For archive.h. */
    bool is_fetching;
    bool is_for_stranger;
    bool is_broken;
    bool lacks_summary; /* One was looked for in vain. */
    enum need need;
    uint32_t marked_entries; /* How many the bookmark says that it has. */
    size_t unmarked_bytes;   /* Of its entries, not yet counted towards a bookmark. */
    uint64_t fetched_until;
    struct resident_sale *next_fetching;

    /* For eviction.h. */
    bool is_used;    /* By a command or another node, since it was last published. */
    bool has_buyers; /* Some buyer has used it since it came into memory. */
    bool is_resting;
    int busy_turns;
    int64_t used_ms;
    size_t resting_bytes; /* What it counts as among those that may be pushed out, or 0. */
    TAILQ_ENTRY(resident_sale) in_resting;
};

/* NULL unless its sale is whole, and has not been deleted. */
static inline const struct sale *resident_whole_sale(const struct resident_sale *resident)
{
    bool is_whole = !resident->is_fetching && !resident->is_broken && !resident->is_erased;
    return is_whole && !resident->sale->state.deleted ? resident->sale : NULL;
}

/* For eviction.h: the resting sales that may be pushed out, the longest unused first. */
struct resting_list {
    TAILQ_HEAD(, resident_sale) sales;
    size_t count;
    size_t bytes;
    bool has_newcomer;
};

struct catalog {
    struct control control;
    struct slots slots;
    struct resident_sale *first_resident;
    size_t resident_count;
    size_t most_residents;         /* Since memory was last given back. */
    size_t freed_bytes;            /* Of large sales, since then. */
    struct resident_sale *touched; /* Since they were last published. */
    struct agenda agenda;
    struct board *board;
    int64_t latest_ms; /* The time of the last entry. */
    uint64_t control_entries;
    struct buffer extra_entries; /* This turn's, as streams and bodies, that are no sale's. */
    pthread_t shredder;
    bool shredding;

    /* For archive.h. */
    struct resident_sale *fetching, *last_fetching;
    struct resident_sale *large_fetch; /* The one of those that never waits for room, or NULL. */
    size_t fetching_bytes;
    bool has_fetched;        /* The sequencer clears it. */
    int64_t strangers_bytes; /* Read back for them, less what time has earned. */
    int64_t stranger_seen_ms;
    struct alarms alarms;
    struct summary_cache summaries;
    struct buffer queued_summaries;

    struct bookmark bookmark;
    struct snapshot_writer snapshot;
    struct resting_list resting;
};

void catalog_open(struct catalog *catalog, struct board *board);
void catalog_close(struct catalog *catalog);

/* NULL if there is no such sale, or it is evicted. */
struct resident_sale *catalog_find(const struct catalog *catalog, uint32_t number);
bool catalog_is_evicted(const struct catalog *catalog, uint32_t number);

/* An empty resident sale, for a number that has none. */
struct resident_sale *catalog_new_resident(struct catalog *catalog, uint32_t number);

/* Frees a resident sale that is not touched. Its posted state stays on the board. */
void catalog_evict(struct catalog *catalog, struct resident_sale *resident);

/* For a start: of the sales up to this one, those that still have names are evicted. */
void catalog_evict_up_to(struct catalog *catalog, uint32_t last_number);

/* Call it before anything that may change the sale. */
void catalog_touch(struct catalog *catalog, struct resident_sale *resident);

/* All those with an appointment, so that it is set again. */
void catalog_touch_all(struct catalog *catalog);

/* Each applies an entry that is already durable. The first is a journal_visitor. */
bool catalog_replay(void *catalog, const struct journal_entry *entry, struct error *err);
bool catalog_replay_control(struct catalog *catalog, const struct journal_entry *entry,
                            struct error *err);
bool resident_replay(struct resident_sale *resident, const struct journal_entry *entry,
                     struct error *err);

/* Has this turn's append include an entry that is neither control's nor a sale's. */
void catalog_add_entry(struct catalog *catalog, uint32_t stream, struct slice body);

/* For each entry of this node's own append, once it is durable. */
void catalog_note_entry(struct catalog *catalog, const struct journal_entry *entry);

/* Posts what has changed, sets each sale's next appointment, and drops the sales that were deleted
 * or never came to be. Call it only when nothing in the catalog is waiting to be durable. */
void catalog_publish(struct catalog *catalog, const struct rule_context *context);
