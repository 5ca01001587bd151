/* sequencer.h - takes turns at one journal: decides commands, makes their facts durable, and only
 * then lets their answers go. It has no thread and goes by no clocks but the journal's, so a test
 * can drive it step by step. */
#pragma once

#include "journal/journal.h"
#include "office/board.h"
#include "office/cluster/tail.h"
#include "office/command.h"

enum service {
    SERVICE_REPLAYING,
    SERVICE_SELLING,
    SERVICE_INTERRUPTED, /* The store has failed. The sequencer keeps trying it. */
    SERVICE_HALTED,      /* The journal cannot be trusted. Only an operator can help. */
};

struct sequencer;

/* Borrows the journal and the board. `seed` is as for rng_new. */
struct sequencer *sequencer_new(struct journal *journal, struct board *board, const uint8_t *seed);
void sequencer_free(struct sequencer *sequencer);

/* A retention of 0, as at first, keeps finished sales for ever. `trusts_clock` has it follow at
 * once the clock that it starts with, even one far behind the journal or known to have jumped. */
void sequencer_configure(struct sequencer *sequencer, int64_t retention_ms, bool trusts_clock);

/* The time that it goes by, less the journal's steady clock. 0 until it has begun to sell. */
int64_t sequencer_clock_offset_ms(const struct sequencer *sequencer);

struct sequencer_figures {
    size_t sales_in_memory;
    uint64_t turns;   /* An idle sequencer takes them too. */
    uint64_t appends; /* Tried, since it was made. */
    uint64_t conflicts;
    int64_t append_us;
    int64_t clock_jump_ms; /* That it is not following. */
};

/* How it stands now. The pointers lead into the sequencer. */
struct sequencer_status {
    enum service service;
    bool has_given_up; /* It is halted, and an operator's resume will not start it again. */
    const struct error *trouble; /* Why it is interrupted or halted. */
    const struct loss *loss;     /* What it found lost, at its latest halt that lost anything. */
    struct journal_head head;    /* The last entry that it has read or written. */
    size_t parked[LANE_COUNT];   /* Commands that it keeps while their sales are read back. */
    struct sequencer_figures figures;
};

struct sequencer_status sequencer_status(const struct sequencer *sequencer);

/* Waits behind other nodes, if need be. Then take a turn at once, with all that has gathered. */
void sequencer_queue(struct sequencer *sequencer);

/* Takes one turn, of bounded length. Moves the commands that it has finished with from `waiting` to
 * `finished`; the rest keep their order. */
void sequencer_take_turn(struct sequencer *sequencer, struct command_list waiting[LANE_COUNT],
                         struct command_list *finished);

/* How long until the next turn is due, if no command comes. */
int64_t sequencer_idle_ms(struct sequencer *sequencer);
