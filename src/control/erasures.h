/* erasures.h - what is still to be taken out of the journal's older entries. Being in the journal
 * themselves, these notes outlive a crash part way through. */
#pragma once

#include "control/control.h"

struct erasure {
    uint32_t sale;
    uint32_t order;
    uint32_t version; /* The delivery details go from this version's predecessors. */
};

/* A version of 0 takes the note away. */
void erasures_note(struct control *control, struct erasure erasure, struct undo *undo);
struct erasure erasures_at(const struct control *control, uint32_t position);

/* The noted version of that order, or 0. */
uint32_t erasures_find(const struct control *control, uint32_t sale, uint32_t order);

struct deletion {
    uint32_t sale;
    uint64_t entry; /* The sale's last entry is not before this one. */
};

/* An entry of 0 takes the note away. */
void deletions_note(struct control *control, struct deletion deletion, struct undo *undo);
bool deletions_has(const struct control *control, uint32_t sale);
struct deletion deletions_at(const struct control *control, uint32_t position);

/* The last entry that every sink has passed, with no failure that may still be replayed. */
uint64_t sinks_passed_entry(const struct control *control);

/* A deleted sale's orders are not in memory, so its note names the buyer, by a hash, in their
 * place. */
struct erasure erasure_of_buyer(uint32_t sale, struct slice buyer);
