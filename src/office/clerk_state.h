/* clerk_state.h - what the clerk's three files share: clerk.c keeps up with the journal, selling.c
 * decides and appends, and recovery.c deals with a store that fails or loses history. */
#pragma once

#include "office/cabinet.h"
#include "office/clerk.h"
#include "office/eraser.h"
#include "office/retention.h"

struct clerk {
    struct journal *journal;
    struct journal_head head;
    struct cabinet cabinet;
    struct eraser eraser;
    struct retention retention;
    struct moment moment;
    struct undo undo;
    struct buffer entries;                  /* Of struct journal_entry. */
    struct command_list parked[LANE_COUNT]; /* Until a sale has been read back. */
    bool has_skipped_ahead;
    int64_t clock_lag_ms;
    bool trusts_clock;
    struct clerk_figures figures;

    enum service service;
    struct error trouble;
    bool has_given_up;
    int64_t retry_ms;

    /* Only for a shared journal. */
    bool wrote_last_turn;  /* Or tried to. */
    bool has_turn;         /* Other nodes are waiting for it. */
    int64_t rival_seen_ms; /* When it last read what another node had written. */
    uint64_t resumes; /* The journal's, when what is in memory was last known to be its history. */
    bool has_sought_loss;
    bool was_missing;
    struct tail tail;
    struct loss loss;
};

/* clerk.c */
void clerk_read_clock(struct clerk *clerk);
bool clerk_check_clock(struct clerk *clerk);

/* Applies one step of what the journal holds beyond our head. True if that was all of it. */
bool clerk_catch_up(struct clerk *clerk);

/* Appends `entries` and remembers them. */
enum journal_append_result clerk_append(struct clerk *clerk, struct journal_entry *entries,
                                        size_t count);

/* selling.c. Unless `is_current`, the journal has not been read since the commands came. */
void clerk_sell(struct clerk *clerk, bool is_current, struct command_list waiting[LANE_COUNT],
                struct command_list *finished);
void clerk_refuse_changes(struct clerk *clerk, struct command_list *waiting,
                          struct command_list *finished);

/* recovery.c. Call the first two with `trouble` set. */
void clerk_interrupt(struct clerk *clerk);
void clerk_halt(struct clerk *clerk);
int64_t clerk_ms_until_retry(struct clerk *clerk);
void clerk_try_store_again(struct clerk *clerk);
void clerk_await_resume(struct clerk *clerk);
