#include "api/core/sweep.h"

enum { SALES_A_TRIP = 1024 };

struct sweep *sweep_attach(struct api_call *call)
{
    return api_call_attach(call, sizeof(struct sweep));
}

/* Each is false if the trip must end before this sale. */
static bool visit(struct api_call *call, struct turn *turn, uint32_t number, bool is_first)
{
    struct sweep *sweep = call->extra;
    bool is_absent = false;
    struct sale *sale = sweep->skips_finished ? turn_sale_in_memory(turn, number)
                                              : turn_walk_to(turn, number, is_first, &is_absent);
    if (sale != NULL)
        sweep->reached.found += sweep->visit(call, turn, sale);
    else if (is_absent && sweep->visit_deleted != NULL)
        sweep->visit_deleted(call, turn, number);
    return sale != NULL || is_absent || sweep->skips_finished;
}

static bool look_at(struct api_call *call, struct turn *turn, uint32_t number, bool is_first)
{
    struct sweep *sweep = call->extra;
    bool is_absent = false;
    struct sale_row row = turn_walk_to_row(turn, number, is_first, &is_absent);
    if (row.state != NULL)
        sweep->reached.found += sweep->look(call, turn, row);
    return row.state != NULL || is_absent;
}

static void decide(struct api_call *call, struct turn *turn)
{
    struct sweep *sweep = call->extra;
    struct listing *reached = &sweep->reached;
    *reached = sweep->from;
    for (size_t i = 0; i < SALES_A_TRIP && reached->next < turn_last_sale_number(turn); i++) {
        uint32_t number = (uint32_t)reached->next + 1;
        if (!(sweep->look != NULL ? look_at : visit)(call, turn, number, i == 0))
            break;
        reached->next = number;
        turn_add_work(turn, 1);
    }
    sweep->is_shard_done = reached->next >= turn_last_sale_number(turn);
}

static bool goes_on(struct api_call *call)
{
    struct sweep *sweep = call->extra;
    sweep->from = sweep->reached;
    if (!sweep->is_shard_done)
        return true;
    if (api_call_walk_on(call)) {
        sweep->from.next = api_call_sales_start(call);
        return true;
    }
    if (sweep->last_step != NULL) {
        call->command.shard = 0;
        call->decide = sweep->last_step;
        call->goes_on = NULL;
        return true;
    }
    buffer_add_format(&call->reply, "{\"%s\":%zu}", sweep->counted, sweep->reached.found);
    return false;
}

void sweep_send(struct api_call *call, const struct field_errors *errors)
{
    call->goes_on = goes_on;
    api_call_change(call, decide, errors);
}
