/* sweep.h - does something to every sale on every shard, over as many trips to the office as it
 * takes to keep each turn short. Each sale's part is durable by itself, so it must be safe to
 * repeat. */
#pragma once

#include "api/core/call.h"

struct sweep {
    /* Returns how many things it changed. */
    size_t (*visit)(struct api_call *call, struct turn *turn, struct sale *sale);
    /* In its place, for a sweep that only looks. It leaves finished sales out of memory. */
    size_t (*look)(struct api_call *call, struct turn *turn, struct sale_row row);
    void (*visit_deleted)(struct api_call *call, struct turn *turn, uint32_t number); /* Or NULL. */
    bool skips_finished;      /* Those that are out of memory. Then nothing counts as deleted. */
    const char *counted;      /* The reply is an object with this one member: the sum. */
    api_call_step *last_step; /* Or else this answers, on the first shard. */
    struct slice buyer;
    struct extension extension;
    struct listing from;
    struct listing reached;
    bool is_shard_done;
};

/* The call's sweep, for the handler to fill in and for `visit` to read. */
struct sweep *sweep_attach(struct api_call *call);

void sweep_send(struct api_call *call, const struct field_errors *errors);
