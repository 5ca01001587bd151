/* bookmark.h - what spares a start the finished sales: a control row that lists the sales that were
 * unfinished at some entry. A start reads the control stream from its last snapshot, then those
 * sales' own streams, and then all that follows the bookmark. */
#pragma once

#include "office/snapshot.h"

struct bookmark {
    uint64_t entry;
    size_t finished_bytes; /* What a new bookmark would save a start from reading. */

    /* For a start. */
    struct snapshot_search last_snapshot;
    bool has_read_control;
    uint64_t control_read_until;  /* Ahead of the rest. */
    struct buffer control_heads;  /* Of those entries, until the bookmark is known. */
    uint64_t unmatched_checksums; /* The XOR of those that the replay has yet to come to. */
};

/* Records a bookmark at `head`, if it `is_needed` or enough has finished since the last. Call it at
 * the start of a turn. */
void bookmark_write(struct catalog *catalog, struct journal_head head, bool is_needed,
                    struct undo *undo);

/* One step of a start. END once it has set `head`, from which the rest is replayed in order. */
enum journal_read_result bookmark_skip_ahead(struct catalog *catalog, struct journal *journal,
                                             struct journal_head *head, struct error *err);

/* For each entry that a start replays, up to `control_read_until`. False if the control entries
 * that were read ahead turn out to be from another history. */
bool bookmark_match(struct bookmark *bookmark, const struct journal_entry *entry,
                    struct error *err);
