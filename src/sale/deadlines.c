#include "sale/deadlines.h"

#include "base/memory.h"

#include <stdlib.h>
#include <sys/param.h>

void deadlines_free(struct deadlines *deadlines)
{
    free(deadlines->runs);
    *deadlines = DEADLINES_NONE;
}

void deadlines_watch(struct deadlines *deadlines, uint32_t order, int64_t deadline_ms)
{
    uint32_t run = order / DEADLINE_RUN_ORDERS;
    if (run >= deadlines->run_count) {
        deadlines->runs = memory_resize(deadlines->runs, (run + 1) * sizeof(int64_t));
        while (deadlines->run_count <= run)
            deadlines->runs[deadlines->run_count++] = TIME_NEVER;
    }
    deadlines->runs[run] = MIN(deadlines->runs[run], deadline_ms);
    deadlines->soonest_ms = MIN(deadlines->soonest_ms, deadline_ms);
}

uint32_t deadlines_first_due(const struct deadlines *deadlines, int64_t time_ms)
{
    if (deadlines->soonest_ms > time_ms)
        return deadlines->run_count;
    uint32_t run = 0;
    while (deadlines->runs[run] > time_ms)
        run++;
    return run;
}

void deadlines_settle(struct deadlines *deadlines, uint32_t run, int64_t soonest_ms)
{
    deadlines->runs[run] = soonest_ms;
    for (uint32_t i = 0; i < deadlines->run_count; i++)
        soonest_ms = MIN(soonest_ms, deadlines->runs[i]);
    deadlines->soonest_ms = soonest_ms;
}
