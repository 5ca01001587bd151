#include "mishaps.h"

#include "chance.h"
#include "clocks.h"
#include "crowd.h"
#include "hearings.h"
#include "node.h"
#include "tally.h"

#include <sys/param.h>

static void crash(void)
{
    struct node *node = &nodes[below(world.node_count)];
    if (node->sequencer == NULL)
        return;
    tally_incident(NODE_CRASHES);
    if (node->is_in_turn)
        node->link.is_cut = true;
    else
        node_stop(node);
}

/* Beyond a minute, finished sales leave memory. Beyond ten, a clock that has jumped is believed. */
static void freeze_all(void)
{
    tally_incident(ALL_FREEZE);
    int64_t frozen_ms = one_in(2) ? between(1000, 10000) : between(60000, 100000);
    world_set_clock(world.now_ms + (clocks_have_jumped() && one_in(2) ? 600000 : frozen_ms));
}

static void jump(void)
{
    int64_t jump_ms = one_in(4) ? between(60000, 900000) : between(2001, 20000);
    clocks_jump(one_in(2) ? jump_ms : -jump_ms);
}

static void reboot_with_clock_behind(void)
{
    if (world.stalls > 0)
        return;
    for (int i = 0; i < world.node_count; i++)
        if (nodes[i].sequencer != NULL)
            node_stop(&nodes[i]);
    tally_incident(CLOCK_IS_SET_BACK);
    clocks_set_back(one_in(2) ? between(5000, 20000) : between(1, 5000));
}

static void back_up(void)
{
    if (!store_is_empty())
        store_back_up();
}

static void roll_back(void)
{
    /* A file is not swapped in the middle of a call that reads it. */
    if (!world.is_shared && world.stalls > 0)
        return;
    tally_incident(STORE_ROLLS_BACK);
    bool loses_halts = store_restore();
    world.rollbacks++;
    hearings_forget_answers();
    clocks_forget_outages();
    world.acknowledged = MIN(world.acknowledged, store_head().number);
    for (int i = 0; i < world.node_count; i++)
        node_note_rollback(&nodes[i], store_head().number, loses_halts);
    referee_roll_back(store_head());
}

static void fail_over(void)
{
    if (!world.is_shared)
        return;
    if (one_in(2))
        roll_back();
    tally_incident(STORE_FAILS_OVER);
    store_halt("the store has failed over");
}

static void empty_store(void)
{
    if (!world.is_shared)
        return;
    tally_incident(STORE_IS_EMPTIED);
    store_empty();
}

static void do_nothing(void)
{
}

static const struct {
    void (*strike)(void);
    int weight;
} mishaps[] = {
    {do_nothing, 10},
    {crash, 8},
    {freeze_all, 8},
    {jump, 6},
    {reboot_with_clock_behind, 2},
    {back_up, 10},
    {roll_back, 4},
    {fail_over, 2},
    {empty_store, 1},
    {crowd_go_silent, 10},
};

enum { MISHAP_COUNT = sizeof mishaps / sizeof *mishaps };

static int weights[MISHAP_COUNT];

void mishaps_start(void)
{
    clocks_start();
    for (int i = 0; i < MISHAP_COUNT; i++)
        weights[i] = i == 0 || !one_in(3) ? mishaps[i].weight : 0;
}

void mishaps_strike(void)
{
    mishaps[weighted(weights, MISHAP_COUNT)].strike();
}

static void restart(struct node *node)
{
    bool trusts_clock =
        world.now_ms < world.furthest_ms && !clocks_have_jumped_ahead() && one_in(2);
    if (trusts_clock)
        tally_incident(NODE_TRUSTS_CLOCK);
    node_start(node, trusts_clock);
}

void mishaps_mend(void)
{
    crowd_come_back();
    if (store_is_empty()) {
        roll_back();
    } else if (store_is_halted()) {
        tally_incident(OPERATOR_RESUMES);
        store_resume();
        world.resumes++;
    }
    if (one_in(8))
        clocks_jump(0);
    if (world.now_ms < world.furthest_ms && one_in(4))
        world_set_clock(world.furthest_ms);
    for (int i = 0; i < world.node_count; i++)
        if (nodes[i].sequencer == NULL)
            restart(&nodes[i]);
}
