/* rig.h - real sequencers and rules on a store in memory, one step at a time. */
#pragma once

#include "office/sequencer.h"
#include "office/turn.h"
#include "rig/memory_store.h"
#include "sale/purchase.h"
#include "sale/room/queue.h"
#include "sale/room/sighting.h"
#include "unit.h"

#define NOON_MS INT64_C(1800000000000)

struct node {
    struct journal *journal;
    struct board *board;
    struct sequencer *sequencer;
    struct command_list waiting[LANE_COUNT];
};

/* The set-up leaves the clock at noon, and `node` ready on an empty `store`. */
extern struct memory_store store;
extern struct node node;
int rig_set_up(void **state);
int rig_tear_down(void **state);
#define RIG_TEST(name) cmocka_unit_test_setup_teardown(name, rig_set_up, rig_tear_down)

void node_start(struct node *which, bool shared);
void node_stop(struct node *which);

/* Takes turns until no command waits and nothing is due. */
void node_settle(struct node *which);

/* Moves the clock in steps too short to look like an outage, and lets `node` keep up. */
void wait_ms(int64_t duration_ms);

/* Stops it, and starts it again after so long. */
void node_restart(struct node *which, int64_t down_ms);

/* Of the holds of "gig", which must be as many as now until that many milliseconds have passed. */
void assert_next_expiry_in(int64_t duration_ms);

enum operation {
    DEFINE,
    PAUSE,
    RESUME,
    CLOSE,
    EXTEND_ALL,
    DELETE,
    JOIN,
    LEAVE,
    POLL,
    PURCHASE,
    LOOK,
    PAY,
    CANCEL,
    REFUND,
    EXTEND,
    MOVE_HOUSE
};

/* One command. What is left zero has a sensible meaning. */
struct act {
    struct command command;
    enum operation operation;
    const char *sale; /* "gig" */
    struct definition
        terms;            /* Open since noon, for ever; limit 1; holds of 600 s and 15 s' grace. */
    struct item items[2]; /* The second is there if it has an id. `terms` can have more. */
    struct presale presale; /* There if it has an id. */
    const char *buyer;
    bool is_invited;
    const char *wants;     /* The item to wait for. Any, or what it was. */
    const char *or_else;   /* A second choice. */
    const char *text;      /* The key, payment id or address. */
    int64_t quantities[3]; /* One of the first item. */
    uint32_t number;       /* Of the order. */
    int64_t amount;        /* Of the payment; the new deadline; or, if not 0, "do not restock". */

    enum verdict verdict; /* VERDICT_COUNT if there is no such sale or order. */
    struct order order;   /* Without its texts. */
    struct shortfall shortfall;
    struct sighting sighting;
};

void node_post(struct node *which, struct act *act);

/* Has `node` do it, and gives it back with its outcome. */
struct act act_out(struct act act);
#define DO(...) act_out((struct act){.operation = __VA_ARGS__})
#define EXPECT(wanted, ...) assert_int_equal(DO(__VA_ARGS__).verdict, VERDICT_##wanted)
#define ITEM(name, units) .items = {{.id = SLICE(name), .stock = (units), .price = 2500}}

/* What the board shows of "gig". */
struct counts posted_counts(void);
enum phase posted_phase(void);

/* In all that they know of every sale, order and place. */
void assert_nodes_agree(struct node *one, struct node *other);
