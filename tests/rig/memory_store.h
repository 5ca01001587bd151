/* memory_store.h - a store in memory, with a clock that the test moves and faults that it chooses.
 */
#pragma once

#include "journal/store.h"

enum fault {
    FAULT_NONE,
    FAULT_LOSES_APPEND, /* Nothing is written, and the outcome is unknown. */
    FAULT_LOSES_REPLY,  /* It is written, and the outcome is unknown. */
};

/* Zeroed, it is empty. It outlives the journals that are opened on it. */
struct memory_store {
    struct store store;
    struct store_type type;
    struct batch rows;
    struct journal_head head;
    int64_t now_ms;  /* By the steady clock, and by a wall clock that is right. */
    int64_t fast_ms; /* How wrong the wall clock is. */
    enum fault fault;
    bool fails_to_read_streams;
    size_t appends;
    size_t reads;
    size_t turns;                /* That were queued for. */
    void (*before_append)(void); /* Runs once, so that another node can get in first. */
};

struct journal *memory_store_open(struct memory_store *memory, bool shared);

/* Loses every entry since `earlier`, a copy of the struct, was taken. */
void memory_store_go_back(struct memory_store *memory, const struct memory_store *earlier);

void memory_store_free(struct memory_store *memory);

extern size_t memory_store_rows_moved; /* Read or written. */
