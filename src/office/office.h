/* office.h - the thread that owns one journal's state. Commands gather while its last turn is at
 * the store, so a hot item costs one commit for hundreds of orders. Any thread may call these. */
#pragma once

#include "office/sequencer.h"

struct office;

struct office_rules {
    size_t waiting_max;   /* For each lane. */
    bool trusts_clock;    /* See sequencer_configure. */
    int64_t retention_ms; /* See office/history/retention.h. */
};

/* Takes over the journal, borrows the board, and starts to replay. */
struct office *office_start(struct journal *journal, struct board *board,
                            const struct office_rules *rules);

/* Nothing may be posted, or still be out, from here on. Closes the journal. */
void office_stop(struct office *office);

/* Empties `commands`. Each comes back through its sender, perhaps before this returns. */
void office_post(struct office *office, enum lane lane, struct command_list *commands);

/* Sends them all back undecided. */
void office_turn_away(struct command_list *commands, enum command_outcome outcome);

enum service office_service(struct office *office);

/* Whether it has been without a shared store for so long that other nodes may have moved on. */
bool office_is_cut_off(struct office *office);

/* As of the end of its last turn, except for `waiting`. */
struct office_figures {
    struct sequencer_figures sequencer;
    size_t waiting; /* Commands that are in a turn, or await one. */
    uint64_t head;
    int64_t clock_offset_ms; /* The store's clock less this machine's. */
    struct error trouble;    /* Stale while it is selling. */
    bool has_given_up;       /* As in sequencer_status. */
};

struct office_figures office_figures(struct office *office);

struct board *office_board(struct office *office);

/* The last entry that is known to be durable. */
struct journal_head office_head(struct office *office);

/* Waits up to `timeout_ms` for an entry beyond `number`, and returns the head, maybe early. */
struct journal_head office_await_entry(struct office *office, uint64_t number, int64_t timeout_ms);

/* Ends every office_await_entry that is waiting now, so that its caller can look at other work. */
void office_wake_waiters(struct office *office);

/* Posts one command in the shop's lane and waits for it. Never call it on a loop. */
enum command_outcome office_call(struct office *office, struct command *command);

bool office_is_shared(const struct office *office);

/* Waits until the board and the head show all that other nodes had written at the call. False if
 * the store cannot be read. Never call it on a loop. */
bool office_catch_up(struct office *office);

/* A copy of the loss in sequencer_status. The caller frees its entries. */
struct loss office_loss(struct office *office);
