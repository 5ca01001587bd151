#include "cli/bench/script.h"

#include <math.h>

/* A spike falls by a factor of e this many times, to under 1% of its peak. */
enum { SPIKE_FALLS = 5 };

const char *shape_name(enum shape shape)
{
    static const char *const names[SHAPE_END] = {"closed", "fixed", "ramp", "spike"};
    return names[shape];
}

/* Each is the inverse of the number who have arrived by a time. */
static double arrival_seconds(const struct script *script, double buyer)
{
    double rate = (double)script->rate;
    double seconds = (double)script->seconds;
    double fall_seconds = seconds / SPIKE_FALLS;
    switch (script->shape) {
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

int64_t script_arrival_us(const struct script *script, int64_t buyer)
{
    double seconds = arrival_seconds(script, (double)buyer);
    return buyer < script->buyers && seconds < (double)script->seconds ? (int64_t)(seconds * 1e6)
                                                                       : SCRIPT_NEVER;
}

bool script_pays(const struct script *script, int64_t winner)
{
    return (winner + 1) * script->pay_percent / 100 > winner * script->pay_percent / 100;
}
