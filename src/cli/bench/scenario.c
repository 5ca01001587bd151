#include "cli/bench/scenario.h"

#include <math.h>

/* A spike falls by a factor of e this many times, to under 1% of its peak. */
enum { SPIKE_FALLS = 5 };

const char *shape_name(enum shape shape)
{
    static const char *const names[SHAPE_END] = {"closed", "fixed", "ramp", "spike"};
    return names[shape];
}

/* Each is the inverse of the number who have arrived by a time. */
static double arrival_seconds(const struct scenario *scenario, double buyer)
{
    double rate = (double)scenario->rate;
    double seconds = (double)scenario->seconds;
    double fall_seconds = seconds / SPIKE_FALLS;
    switch (scenario->shape) {
    case SHAPE_FIXED:
        return buyer / rate;
    case SHAPE_RAMP:
        return sqrt(2 * buyer * seconds / rate);
    case SHAPE_SPIKE:
        return buyer < rate * fall_seconds ? -fall_seconds * log1p(-buyer / (rate * fall_seconds))
                                           : seconds;
    default:
        return 0;
    }
}

int64_t scenario_arrival_us(const struct scenario *scenario, int64_t buyer)
{
    double seconds = arrival_seconds(scenario, (double)buyer);
    return buyer < scenario->buyers && seconds < (double)scenario->seconds
               ? (int64_t)(seconds * 1e6)
               : SCENARIO_NEVER;
}

bool scenario_pays(const struct scenario *scenario, int64_t winner)
{
    return (winner + 1) * scenario->pay_percent / 100 > winner * scenario->pay_percent / 100;
}
