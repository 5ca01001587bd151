/* ration.h - a quarter of one thread's time, for work that may turn out to be wasted. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Zeroed, it is whole. */
struct ration {
    int64_t whole_us; /* When it will be whole again. */
};

enum { RATION_SHARE = 4, RATION_BURST_US = 25 * 1000 };

static inline bool ration_has_room(const struct ration *ration, int64_t steady_us)
{
    return ration->whole_us - steady_us < (int64_t)RATION_SHARE * RATION_BURST_US;
}

/* Counts the time from `start_us` to `end_us`. It runs up no debt beyond one more burst. */
static inline void ration_spend(struct ration *ration, int64_t start_us, int64_t end_us)
{
    int64_t from_us = ration->whole_us > start_us ? ration->whole_us : start_us;
    int64_t whole_us = from_us + RATION_SHARE * (end_us - start_us);
    int64_t latest_us = end_us + 2 * (int64_t)RATION_SHARE * RATION_BURST_US;
    ration->whole_us = whole_us < latest_us ? whole_us : latest_us;
}
