/* nodes.h - the nodes that have started on a shared store, and not stopped cleanly. */
#pragma once

#include "control/control.h"

enum { NODES_MAX = 256, NODE_NAME_BYTES = 128, NODE_VERSION_BYTES = 32 };

/* One run of a process. A restart is another node. */
struct node_run {
    char name[NODE_NAME_BYTES + 1];
    char version[NODE_VERSION_BYTES + 1];
    int64_t started_ms;
};

bool node_equal(const struct node_run *a, const struct node_run *b);

struct node_run nodes_at(const struct control *control, uint32_t position);

/* Each writes nothing if it would change nothing. Adding does nothing at NODES_MAX. */
void nodes_add(struct control *control, const struct node_run *node, struct undo *undo);
void nodes_remove(struct control *control, const struct node_run *node, struct undo *undo);
