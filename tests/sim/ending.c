#include "ending.h"

#include "clocks.h"
#include "crowd.h"
#include "mishaps.h"
#include "node.h"
#include "report.h"
#include "shop.h"
#include "tables.h"

enum { ROUNDS_MAX = 5000, ROUND_MS = 1500, TURNS_MAX = 100 };

static void take_turns_until_idle(struct node *node)
{
    int turns = 0;
    do {
        REQUIRE(turns++ < TURNS_MAX, "a node never comes to rest");
        node_take_turn(node);
    } while (node->sequencer != NULL &&
             (node->call_count > 0 || sequencer_idle_ms(node->sequencer) == 0));
}

static const char *awaited(void)
{
    for (int i = 0; i < world.node_count; i++)
        if (!node_is_selling(&nodes[i]))
            return "a node's return to selling";
    const char *by_model = model_awaits(referee_model(), world.now_ms, world.retention_ms);
    if (by_model != NULL)
        return by_model;
    shop_read_all();
    if (shop_save_cursor())
        return "the saving of the shop's cursor";
    /* No head records an erasure, so a node that is part way through one cannot tell if a rollback
     * undoes its earlier steps. */
    return !world.has_lost_erasure && shop_finds_remains() ? "an erasure" : NULL;
}

static void wait_for_all_that_is_owed(void)
{
    const char *what = "the end";
    for (int round = 0; what != NULL; round++) {
        REQUIRE(round < ROUNDS_MAX, "%s never came", what);
        world_set_clock(world.furthest_ms + ROUND_MS);
        mishaps_mend();
        for (int i = 0; i < world.node_count; i++)
            take_turns_until_idle(&nodes[i]);
        what = awaited();
    }
}

static void ask(struct node *node, struct request request)
{
    if (node->call_count == CALLS_MAX)
        take_turns_until_idle(node);
    node_post(node, &request);
}

static void ask_about_everything(struct node *node)
{
    for (int name = 0; name < NAMES; name++) {
        const struct model_sale *sale = &referee_model()->sales[name];
        ask(node, (struct request){.operation = COUNT_STOCK, .name = name});
        for (int number = 0; number < sale->order_count; number++)
            ask(node, request_for_order(LOOK, sale, number));
        for (int buyer = 0; buyer < BUYERS && sale->place_count > 0; buyer++)
            ask(node, (struct request){.operation = POLL, .name = name, .buyer = buyer});
    }
    take_turns_until_idle(node);
}

void ending_play(void)
{
    TRACE("the faults end");
    world.failure_odds = world.stall_odds = world.crash_odds = world.short_read_odds = 0;
    clocks_jump(0);
    while (store_deliver_late())
        continue;
    /* With no other writer, an idle node has no cause to look at its store. */
    if (!world.is_shared && nodes[0].sequencer != NULL &&
        !referee_has(sequencer_status(nodes[0].sequencer).head))
        node_stop(&nodes[0]);
    wait_for_all_that_is_owed();
    for (int i = 0; i < world.node_count; i++)
        ask_about_everything(&nodes[i]);

    if (nodes[0].sequencer != NULL)
        node_stop(&nodes[0]);
    node_start(&nodes[0], false);
    take_turns_until_idle(&nodes[0]);
    REQUIRE(node_is_selling(&nodes[0]), "a new node cannot read the journal");
    tables_check(&nodes[0]);
    ask_about_everything(&nodes[0]);
}
