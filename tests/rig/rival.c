#include "rig/rival.h"

struct node rival;

int rival_set_up(void **state)
{
    rig_set_up(state);
    node_stop(&node);
    node_start(&node, true);
    node_start(&rival, true);
    return 0;
}

int rival_tear_down(void **state)
{
    node_stop(&rival);
    return rig_tear_down(state);
}

void both_wait_ms(int64_t duration_ms)
{
    for (; duration_ms > 0; duration_ms -= 100) {
        wait_ms(100);
        node_settle(&rival);
    }
}

struct act at_rival(struct act act)
{
    node_post(&rival, &act);
    node_settle(&rival);
    return act;
}
