/* node.h - a real sequencer, driven as office.c drives it, and watched for what a model of sales
 * cannot see: when it answers, what it posts, and whether it stops when it should. */
#pragma once

#include "office/sequencer.h"
#include "store.h"
#include "world.h"

enum { CALLS_MAX = TURN_DECISIONS_MAX };

struct call;

struct node {
    struct link link; /* First, so that the link leads back to the node. */
    struct journal *journal;
    struct board *board;
    struct sequencer *sequencer; /* NULL while it is down. */
    struct command_list posted[LANE_COUNT];
    struct command_list waiting[LANE_COUNT];
    struct call *calls[CALLS_MAX];
    size_t call_count;
    bool is_in_turn;

    int rollbacks_at_start;
    struct journal_head lost_head;     /* What it knew when a rollback took that away. */
    int resumes_needed;                /* The operator's count at which it may sell again. */
    bool may_halt_again;               /* It cannot know which loss the operator accepted. */
    int64_t awake_ms;                  /* The clock's furthest, at the end of its last turn. */
    int64_t began_ms, began_before_ms; /* The clock's least since this turn, and the last, began. */
    struct draft *draft;
};

extern struct node nodes[NODES_MAX];

void node_start(struct node *node, bool trusts_clock);

/* Those who were waiting for it get no answer. */
void node_stop(struct node *node);

/* A node that is down or full lets it drop. */
void node_post(struct node *node, const struct request *request);

/* Does nothing if it is down, or stalled in a turn already. */
void node_take_turn(struct node *node);

bool node_is_selling(const struct node *node);
void node_note_clock_back(struct node *node);

/* Call it before the referee hears of it. */
void node_note_rollback(struct node *node, uint64_t last_kept, bool loses_halts);
