/* summary_stream.h - finished sales' summaries in the journal.
 *
 * Each is an entry of a stream of their own, which a start never reads and which can be erased with
 * the sale. A control row says where a sale's latest is, and each one says where the one before it
 * is. Nothing ever marks a summary as stale: its reader asks the journal whether the sale has a
 * later entry, which holds whichever node wrote that entry, and whenever it crashed. */
#pragma once

#include "office/catalog.h"

struct summary_location {
    uint64_t entry;      /* 0 if the sale has no summary. */
    uint64_t last_entry; /* The sale's own, when it was summed up. Any later one outdates it. */
};

struct summary_location summaries_find(const struct control *control, uint32_t sale);

/* A zeroed location removes the row. */
void summaries_note(struct control *control, uint32_t sale, struct summary_location location,
                    struct undo *undo);

/* Packs the summary of a sale that is finished, and has nothing waiting to be durable. */
void summary_stream_pack(struct buffer *out, const struct resident_sale *resident);

/* Has that summary written in a later turn, unless the sale is too small to need one. */
void summary_stream_queue(struct catalog *catalog, const struct resident_sale *resident);

/* Adds a bounded part of the queue to the turn that follows entry `head`. They must be the turn's
 * first extra entries. */
void summary_stream_write(struct catalog *catalog, uint64_t head, struct undo *undo);

enum summary_result {
    SUMMARY_FAILED, /* The store did not answer. */
    SUMMARY_NONE,   /* There is none that is current and can be read. */
    SUMMARY_CACHED,
};

/* Reads a sale's summary into the catalog's cache, and posts its state if it `needs_state`.
 * Adds what that cost to `bytes`. */
enum summary_result summary_stream_read(struct catalog *catalog, struct journal *journal,
                                        uint32_t number, bool needs_state, size_t *bytes,
                                        struct error *err);

/* Stages the erasure of the summary at `entry`, and moves that to the one before it, or to 0. */
enum journal_read_result summary_stream_erase(struct journal *journal, uint64_t *entry,
                                              struct error *err);
