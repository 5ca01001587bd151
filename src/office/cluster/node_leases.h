/* node_leases.h - which other nodes share the first store, and which of them are alive.
 *
 * A node writes to the journal when it starts and when it stops. In between it holds a lease, which
 * is not in the journal, and which the others look at. On SQLite it is alone, and does nothing. */
#pragma once

#include "control/nodes.h"
#include "office/cluster/shards.h"

struct node_leases;

struct node_leases *node_leases_start(const struct shards *shards, const struct node_run *self);

/* The first office must still be running. */
void node_leases_stop(struct node_leases *leases);

struct peer {
    struct node_run node;
    int64_t seen_ms; /* When its lease was last found to be held, or 0. */
};

struct peers {
    size_t count;
    struct peer of[NODES_MAX];
};

/* The others, as of the last look. Any thread. */
void node_leases_read(struct node_leases *leases, struct peers *peers);
