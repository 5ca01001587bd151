/* action_record.h - an admin request on its way into the record of actions.
 *
 * The record is the first shard's. A change there is recorded in its own turn. A change on another
 * shard, or a status that was not final, takes one more trip before the answer is sent. */
#pragma once

#include "api/core/call.h"
#include "control/actions.h"

struct action_record {
    struct action action; /* Its texts are the call's. */

    /* A trip may be decided more than once, so it starts from `settled`. */
    struct action_record_progress {
        bool has_changed;
        uint64_t number; /* 0 until it is recorded, */
        int status;      /* with this. */
    } settled, reached;
    bool is_last_trip;
};

/* NULL for a request that is never recorded. The caller frees it. */
struct action_record *action_record_new(const struct http_request *request, struct arena *texts);

/* In place of the call's `decide`. */
void action_record_decide(struct api_call *call, struct turn *turn);

/* Call it once the call has its answer. True if the call has been sent on its last trip, after
 * which this must be called again. */
bool action_record_finish(struct api_call *call);
