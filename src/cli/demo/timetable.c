#include "cli/demo/timetable.h"

/* In thousandths of the time for which the sale is open. */
enum { TRICKLE_ENDS = 600, RUSH_ENDS = 950 };

enum { ABANDONS_ONE_IN = 4 };

static int64_t moment_ms(const struct timetable *timetable, int64_t thousandths)
{
    return timetable->opens_at_ms + timetable->seconds * thousandths;
}

int64_t timetable_closes_at_ms(const struct timetable *timetable)
{
    return moment_ms(timetable, 1000);
}

int64_t timetable_hold_seconds(const struct timetable *timetable)
{
    return timetable->seconds / 3;
}

int64_t timetable_arrival_ms(const struct timetable *timetable, int64_t buyer)
{
    if (buyer < timetable->stock)
        return timetable->opens_at_ms +
               timetable->seconds * TRICKLE_ENDS * buyer / timetable->stock;

    int64_t rush_ms = timetable->seconds * (RUSH_ENDS - TRICKLE_ENDS);
    int64_t rushers = timetable->crowd - timetable->stock;
    return moment_ms(timetable, TRICKLE_ENDS) + rush_ms * (buyer - timetable->stock) / rushers;
}

bool timetable_abandons(const struct timetable *timetable, int64_t buyer)
{
    /* Only while the ticket would come back in time for someone else to buy it. */
    int64_t back_ms = timetable_arrival_ms(timetable, buyer) +
                      (timetable_hold_seconds(timetable) + TIMETABLE_GRACE_SECONDS) * 1000;
    return buyer % ABANDONS_ONE_IN == 0 && back_ms < moment_ms(timetable, RUSH_ENDS);
}
