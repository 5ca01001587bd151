/* score.h - what a rehearsal has seen. Zero all but `step_us`. Times count from its start. */
#pragma once

#include "base/slice.h"

enum { SCORE_STEPS = 40, SCORE_REASONS = 24, REASON_BYTES = 32, LATENCY_BUCKETS = 2048 };

/* To within 2%. */
struct latencies {
    int64_t count;
    int64_t slowest_us;
    uint32_t buckets[LATENCY_BUCKETS];
};

double latencies_percentile_ms(const struct latencies *latencies, int percent);

struct step {
    int64_t arrivals; /* These four are of what was due in the step. */
    int64_t unsent;
    int64_t failures;
    struct latencies latencies;
    int64_t requests; /* These two are of what was answered in it. */
    int64_t orders;
};

struct score {
    int64_t step_us;
    int64_t elapsed_us; /* Until the last answer to a buyer. */
    int64_t buyers;
    int64_t still_waiting; /* In the waiting room, at the end. */
    int64_t unsent;        /* Were due, but found no free connection before the end. */
    int64_t requests;
    int64_t hammer_requests;
    int64_t orders;
    int64_t paid;
    int64_t failures;        /* No answer, or a 5xx. */
    int64_t unsure_orders;   /* Failed, so they may or may not have been made. */
    int64_t unsure_payments; /* Likewise. */
    double busy_share;       /* Of one core, used by the bench itself. */
    struct latencies latencies;
    struct step steps[SCORE_STEPS + 1]; /* The last has whatever came after the end. */
    struct reason {
        char code[REASON_BYTES];
        int64_t count;
    } reasons[SCORE_REASONS];
};

struct step *score_step(struct score *score, int64_t time_us);
void score_wait(struct score *score, int64_t due_us, int64_t now_us);

/* Counts a refusal or a failure. The last slot is shared by the codes that find no other. */
void score_reason(struct score *score, struct slice code);

/* For a ramp: the arrivals a second in the last step before latency turned up for good, or 0. */
double score_knee(const struct score *score);
