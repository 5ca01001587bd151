#include "cli/demo/plan.h"

/* In thousandths of the time for which the sale is open. */
enum { TRICKLE_ENDS = 600, RUSH_ENDS = 950 };

enum { ABANDONS_ONE_IN = 4 };

static int64_t moment_ms(const struct plan *plan, int64_t thousandths)
{
    return plan->opens_at_ms + plan->seconds * thousandths;
}

int64_t plan_closes_at_ms(const struct plan *plan)
{
    return moment_ms(plan, 1000);
}

int64_t plan_hold_seconds(const struct plan *plan)
{
    return plan->seconds / 3;
}

int64_t plan_arrival_ms(const struct plan *plan, int64_t buyer)
{
    if (buyer < plan->stock)
        return plan->opens_at_ms + plan->seconds * TRICKLE_ENDS * buyer / plan->stock;

    int64_t rush_ms = plan->seconds * (RUSH_ENDS - TRICKLE_ENDS);
    int64_t rushers = plan->crowd - plan->stock;
    return moment_ms(plan, TRICKLE_ENDS) + rush_ms * (buyer - plan->stock) / rushers;
}

bool plan_abandons(const struct plan *plan, int64_t buyer)
{
    /* Only while the ticket would come back in time for someone else to buy it. */
    int64_t back_ms =
        plan_arrival_ms(plan, buyer) + (plan_hold_seconds(plan) + PLAN_GRACE_SECONDS) * 1000;
    return buyer % ABANDONS_ONE_IN == 0 && back_ms < moment_ms(plan, RUSH_ENDS);
}
