#include "office/rival.h"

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

struct act at_rival(struct act act)
{
    node_post(&rival, &act);
    node_settle(&rival);
    return act;
}
