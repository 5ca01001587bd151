/* tail.h - a copy of a shared journal's latest entries, so that if the store loses them this node
 * can say what they were. A zeroed tail is empty. */
#pragma once

#include "base/buffer.h"
#include "journal/journal.h"

/* It keeps at least this much, and at most twice it: some 100,000 orders. */
enum { TAIL_BYTES = 8 * 1024 * 1024 };

struct tail {
    struct buffer older;
    struct buffer newer;
    struct journal_head start;       /* The position before `older`, */
    struct journal_head newer_start; /* and before `newer`. */
    struct journal_head end;
};

void tail_free(struct tail *tail);

/* For an empty tail: the position that its first entry will follow. */
void tail_start(struct tail *tail, struct journal_head position);

/* `entry` is the next, with its head set. */
void tail_add(struct tail *tail, const struct journal_entry *entry);

/* What a node had read or written that its store no longer has. */
struct loss {
    uint64_t first_entry; /* 0 if nothing is known to be lost. */
    uint64_t last_entry;
    bool is_whole;   /* False if earlier entries may be lost too. */
    bool is_unknown; /* Sales have halted, and the store has yet to be compared with the tail. */
    uint64_t order_changes;
    struct buffer entries; /* For loss_next. */
};

/* Compares the tail with the store. False if that did not answer. The caller frees `entries`. */
bool tail_find_loss(const struct tail *tail, struct journal *journal, struct loss *loss);

/* Takes the first entry off `entries`, which it borrows from. False at the end. */
bool loss_next(struct slice *entries, struct journal_entry *entry);
