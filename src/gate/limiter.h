/* limiter.h - how often each buyer, or each address, may ask. Any thread.
 *
 * It is a fixed table that forgets whoever is furthest within their limit to make room, and someone
 * whom it does not know is let in. So a crowd can never use up another's allowance. */
#pragma once

#include "base/slice.h"

struct limiter_rules {
    int64_t per_second;        /* 1 to LIMITER_RATE_MAX. */
    int64_t burst;             /* At once, after a rest. */
    int64_t hammering_seconds; /* Of asking at over twice the rate, or 0 never to report it. */
};

enum { LIMITER_RATE_MAX = 50000, LIMITER_SECONDS_MAX = 240 };

enum rate {
    RATE_WITHIN,
    RATE_OVER,
    RATE_HAMMERING, /* Also over. Said once, and then the seconds are counted anew. */
};

struct limiter;

struct limiter *limiter_new(const struct limiter_rules *rules);
void limiter_free(struct limiter *limiter); /* Accepts NULL. */

/* Counts one request. One that is over the limit uses none of the allowance. */
enum rate limiter_count(struct limiter *limiter, struct slice who, int64_t steady_us);

/* Whether a count would now be within the limit. It counts nothing. */
bool limiter_has_room(struct limiter *limiter, struct slice who, int64_t steady_us);

/* Is told what someone's last few requests have used, as the time that it takes to earn them back.
 * Whoever asks only a few times, or with rests in between, is never reported. */
typedef void limiter_reporter(void *context, struct slice who, int64_t cost_us);

/* Call it before the first count. `reporter` runs on the threads that count. */
void limiter_report_to(struct limiter *limiter, limiter_reporter *reporter, void *context);

/* Makes `who` at least `debt_us` short of being rested, for what they have asked elsewhere. */
void limiter_charge(struct limiter *limiter, struct slice who, int64_t debt_us, int64_t steady_us);

void limiter_forget(struct limiter *limiter, struct slice who);
