/* plan.h - the timetable of a demo.
 *
 * A real crowd would take everything in the first second, and leave a person nothing to click. So
 * as many buyers as there are tickets trickle in first, and the rush comes only after them. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { PLAN_GRACE_SECONDS = 1 };

struct plan {
    int64_t crowd;
    int64_t stock;
    int64_t seconds; /* From opening to closing. */
    int64_t opens_at_ms;
};

int64_t plan_closes_at_ms(const struct plan *plan);
int64_t plan_hold_seconds(const struct plan *plan);

/* When a buyer, numbered from 0, orders. Later buyers never come earlier. */
int64_t plan_arrival_ms(const struct plan *plan, int64_t buyer);

/* Whether a buyer who wins walks away without paying. */
bool plan_abandons(const struct plan *plan, int64_t buyer);
