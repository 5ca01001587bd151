/* archive.h - finished sales leave memory and start-up, and come back when they are asked for.
 *
 * Each node evicts sales for itself (eviction.h). Lists and pages are then answered from a
 * summary (summary_stream.h), and anything else has the sale read back. A bookmark (bookmark.h) and
 * a snapshot (snapshot.h) spare a start what is over. */
#pragma once

#include "office/catalog.h"

/* What reading an entry costs, beside its body. The sizes of histories below include it. */
enum { ENTRY_BYTES = 256 };

/* The sizes by which sales leave memory and start-up. Only tests change them, before any sequencer
 * exists, so that a small journal behaves like a large one. */
struct archive_limits {
    size_t summary_bytes;  /* A history that is shorter is read whole in place of a summary. */
    size_t resting_bytes;  /* Of the finished sales in memory, beside the largest. */
    size_t fetching_bytes; /* Of the sales that are part read, beside one. */
    size_t cached_bytes;   /* Of the summaries and posted states of sales that have left memory. */
    size_t bookmark_bytes; /* The least that a bookmark must save a start. */
    size_t snapshot_bytes; /* The same for a snapshot. */
    size_t snapshot_step_bytes; /* For each table. */
};

extern struct archive_limits archive_limits;

/* Queues a sale that is evicted to be read, or adds to what is needed of one that is being read.
 * Returns its resident sale, or NULL if there is no such sale. */
struct resident_sale *archive_ask(struct catalog *catalog, uint32_t number, enum need need);

/* As archive_ask, unless what strangers have asked for lately has cost too much. */
bool archive_ask_for_stranger(struct catalog *catalog, uint32_t number, enum need need,
                              int64_t now_ms);

/* For a sale that is being read, and may not be as it was evicted. Nothing old is shown of it. */
void archive_expect_change(struct catalog *catalog, struct resident_sale *resident);

/* Reads a bounded part of what is queued, up to entry `head`. END when the queue is empty. A sale
 * that turns out to be damaged fails the call only if it `is_starting`; otherwise its resident sale
 * is marked. */
enum journal_read_result archive_read_back(struct catalog *catalog, struct journal *journal,
                                           uint64_t head, bool is_starting, struct error *err);

/* At the start of the turn that follows `head`: records the summaries, snapshot and bookmark that
 * are due, and fetches the sales that are to close. */
void archive_begin_turn(struct catalog *catalog, struct journal_head head,
                        const struct rule_context *context);

/* When that next has something to do, or TIME_NEVER. */
int64_t archive_next_ms(const struct catalog *catalog);
