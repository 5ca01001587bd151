/* archive.h - finished sales leave memory and start-up, and come back when they are asked for.
 *
 * A sale is finished when it is closed and has no holds. Putting one away writes nothing: each node
 * does it for itself. What spares start-up is a bookmark, a control row that lists the sales that
 * were unfinished at some entry. A start reads the control stream, then those sales' own streams,
 * and then all that follows the bookmark. */
#pragma once

#include "office/cabinet.h"

/* A folder that is being put back is finished. Returns when it should next be looked at, or
 * TIME_NEVER if it has been put away now. */
int64_t archive_rest(struct cabinet *cabinet, struct folder *folder, int64_t now_ms);

/* Queues a sale that is put away to be read back, and returns its folder. */
struct folder *archive_fetch(struct cabinet *cabinet, uint32_t number);

/* The same, unless what strangers have asked for lately has cost too much. */
bool archive_fetch_for_stranger(struct cabinet *cabinet, uint32_t number, int64_t now_ms);

/* Reads a bounded part of what is queued, up to entry `head`. END when the queue is empty. A sale
 * that turns out to be damaged fails the call only if it `is_starting`; otherwise its folder is
 * marked. */
enum journal_read_result archive_read_back(struct cabinet *cabinet, struct journal *journal,
                                           uint64_t head, bool is_starting, struct error *err);

/* Records a bookmark at `head`, if enough has finished since the last. Call it at the start of a
 * turn. */
void archive_mark(struct cabinet *cabinet, struct journal_head head, struct undo *undo);

/* For each entry that a start replays, up to `control_read_until`. False if the control entries
 * that were read ahead turn out to be from another history. */
bool archive_match(struct cabinet *cabinet, const struct journal_entry *entry, struct error *err);

/* One step of a start. END once the rest is to be replayed in order from `head`, which it has set.
 */
enum journal_read_result archive_skip_ahead(struct cabinet *cabinet, struct journal *journal,
                                            struct journal_head *head, struct error *err);
