#include "sinks/retry.h"

#include <sys/param.h>

enum {
    OUTAGE_FAILURES = 3, /* After so many in a row, one event of the type at a time is a probe. */
    REFUSALS_MAX = 3,
    FAILURES_ALONE_MAX = 8,
    QUIET_FAILURES_MAX = 6, /* When nothing else is being sent, to compare it with. */
    OVERLOAD_RETRIED = 4,   /* Of the last 32 that were accepted. */
    OVERLOAD_FAILURES_ALONE_MAX = 32,
    TYPE_FAILURES_ALONE_MAX = 3,
    TYPE_PATIENCE_US = 10 * 1000 * 1000,
    SLOW_FAILURE_US = 500 * 1000,
    RETRY_AFTER_MAX_S = 3600,
};

bool outcome_is_about_receiver(const struct http_outcome *outcome)
{
    return (outcome->status == 0 && !outcome->was_sent) || outcome->status == 429 ||
           outcome->retry_after_s > 0;
}

static bool is_refusal(int status)
{
    return status == 400 || status == 409 || status == 413 || status == 422;
}

static bool seems_down(const struct type_health *type)
{
    return type->failures >= OUTAGE_FAILURES;
}

static bool is_failing(const struct retry *retry, enum fact_type type)
{
    return (retry->failing & type_bit(type)) != 0;
}

static bool has_failed_for_long(const struct retry *retry, enum fact_type type, int64_t now_us)
{
    return is_failing(retry, type) &&
           now_us - retry->types[type].failing_since_us >= TYPE_PATIENCE_US;
}

/* The receiver works, and takes no event of this type. Each then gets one try. */
static bool is_rejected(const struct retry *retry, enum fact_type type, int64_t now_us)
{
    const struct type_health *health = &retry->types[type];
    return health->failed_alone >= TYPE_FAILURES_ALONE_MAX &&
           health->failed_events >= OUTAGE_FAILURES && has_failed_for_long(retry, type, now_us);
}

/* A rejected type's calls may hang, so the others keep half of the calls. If there is only one,
 * they keep half of the time. */
static bool is_within_share(const struct retry *retry, enum fact_type type, int64_t now_us)
{
    const struct type_health *health = &retry->types[type];
    if (retry->calls_max > 1)
        return retry->calls[type] < retry->calls_max / 2;
    return health->failed_call_us < SLOW_FAILURE_US ||
           now_us - health->failed_us >= health->failed_call_us;
}

bool retry_is_due(const struct retry *retry, const struct message *message, int64_t now_us)
{
    const struct type_health *type = &retry->types[message->type];
    if (is_rejected(retry, message->type, now_us))
        return is_within_share(retry, message->type, now_us);
    return !seems_down(type) && message->attempts.due_us <= now_us;
}

/* Another type's success cuts the rest short: the outage is over, or this type is to blame. */
bool retry_wants_probe(const struct retry *retry, enum fact_type type, int64_t now_us)
{
    const struct type_health *health = &retry->types[type];
    bool has_news =
        retry->accepted > health->accepted_at_try && health->failed_alone < TYPE_FAILURES_ALONE_MAX;
    return seems_down(health) && !is_rejected(retry, type, now_us) && retry->calls[type] == 0 &&
           (now_us >= health->rests_us || has_news);
}

/* The least tried goes, so that one bad event cannot pass for an outage. Every second probe is the
 * most tried, or a receiver that takes one call now and then would never get to it. */
bool retry_is_better_probe(const struct retry *retry, const struct message *message,
                           const struct message *than)
{
    if (message->type != than->type)
        return priority_of_type(message->type) < priority_of_type(than->type);
    if ((retry->types[message->type].failures + retry->accepted) % 2 == 0)
        return message->attempts.failed > than->attempts.failed;
    return message->attempts.failed < than->attempts.failed;
}

bool retry_needs_proof(const struct retry *retry, const struct message *message, int64_t now_us)
{
    const struct type_health *type = &retry->types[message->type];
    return (seems_down(type) || message->attempts.failed >= OUTAGE_FAILURES) &&
           has_failed_for_long(retry, message->type, now_us) &&
           !is_rejected(retry, message->type, now_us);
}

bool retry_hangs(const struct retry *retry, enum fact_type type)
{
    return retry->types[type].failed_call_us > HANG_US;
}

/* A failure counts until the next call has had time to end, since the shop may mend the type. */
bool retry_can_pass_over(const struct retry *retry, enum fact_type type, int64_t now_us)
{
    const struct type_health *health = &retry->types[type];
    return is_rejected(retry, type, now_us) && health->failed_call_us >= SLOW_FAILURE_US &&
           now_us - health->failed_us < 2 * health->failed_call_us;
}

bool retry_has_failing_type(const struct retry *retry)
{
    for (unsigned type = 0; type < EVENT_TYPES; type++)
        if (retry->types[type].failed_events >= OUTAGE_FAILURES)
            return true;
    return false;
}

/* A call that was made before the event failed, and answered after, may have beaten an outage. */
void retry_note_try(struct retry *retry, struct message *message, int64_t now_us)
{
    message->attempts.others_passed =
        message->attempts.failed > 0 && retry->newest_accepted > message->attempts.call;
    message->attempts.call = ++retry->calls_made;
    message->attempts.tried_us = now_us;
    message->attempts.accepted_at_try = retry->accepted;
    retry->types[message->type].accepted_at_try = retry->accepted;
    retry->calls[message->type]++;
}

void retry_note_accepted(struct retry *retry, const struct message *message)
{
    retry->calls[message->type]--;
    retry->were_retried = retry->were_retried << 1 | (message->attempts.failed > 0);
    retry->accepted++;
    retry->newest_accepted = MAX(retry->newest_accepted, message->attempts.call);
    retry->has_new_failure = false;
    retry->failing &= ~type_bit(message->type);
    retry->types[message->type] = (struct type_health){.has_been_accepted = true};
}

/* Events pass after failing, so a failure says little about the event or its type. */
static bool is_overloaded(const struct retry *retry)
{
    return __builtin_popcount(retry->were_retried) >= OVERLOAD_RETRIED;
}

void retry_note_failed_alone(struct retry *retry, enum fact_type type)
{
    retry->types[type].failed_alone += is_failing(retry, type) && !is_overloaded(retry);
}

static void forgive(const struct retry *retry, struct type_health *type)
{
    type->failed_alone = 0;
    type->accepted_at_blame = retry->accepted;
}

/* A type that was passing has failed, so its successes prove nothing against the others. They get
 * an equal chance at whatever the receiver takes next. */
static void blame_receiver(struct retry *retry, int64_t now_us)
{
    for (struct type_health *type = retry->types; type < retry->types + EVENT_TYPES; type++) {
        forgive(retry, type);
        if (seems_down(type)) {
            type->failures = OUTAGE_FAILURES;
            type->rests_us = now_us + backoff_us(retry->rng, 1);
        }
    }
}

static void blame_type(struct retry *retry, const struct message *message,
                       const struct http_outcome *outcome, int64_t now_us)
{
    struct type_health *type = &retry->types[message->type];
    if (!is_failing(retry, message->type)) {
        if (type->has_been_accepted)
            blame_receiver(retry, now_us);
        type->failing_since_us = now_us;
        type->accepted_at_blame = retry->accepted;
        retry->failing |= type_bit(message->type);
    }
    type->failed_events += message->attempts.failed == 0;
    type->failed_tries++;
    type->failed_us = now_us;
    type->failed_call_us = now_us - message->attempts.tried_us;
    if (outcome_is_about_receiver(outcome)) {
        type->failed_call_us = 0;
        forgive(retry, type);
    } else if (message->attempts.accepted_at_try > type->accepted_at_blame) {
        type->failed_alone += !is_overloaded(retry);
        type->accepted_at_blame = retry->accepted;
    }
}

/* Calls that were out together, and fail together, lengthen the rest only once. One event that
 * fails by itself has its own back-off, and must not keep the next one waiting. */
static void count_towards_outage(struct retry *retry, const struct message *message, int64_t now_us)
{
    struct type_health *type = &retry->types[message->type];
    bool is_same_event = &message->attempts == type->last_counted && message->attempts.failed > 1;
    if (now_us < type->rests_us || (is_same_event && !seems_down(type)))
        return;
    type->last_counted = &message->attempts;
    if (++type->failures >= OUTAGE_FAILURES)
        type->rests_us = now_us + backoff_us(retry->rng, type->failures - OUTAGE_FAILURES + 1);
}

static bool is_bad_event(const struct retry *retry, const struct attempts *attempts, bool is_quiet)
{
    if (is_overloaded(retry))
        return attempts->failed_alone >= OVERLOAD_FAILURES_ALONE_MAX;
    return attempts->failed_alone >= FAILURES_ALONE_MAX ||
           (is_quiet && attempts->failed >= QUIET_FAILURES_MAX);
}

/* Counts a failed try against the event or the receiver. True if the event is to be set aside. */
static bool blame_event(struct retry *retry, struct message *message, int status, int64_t now_us)
{
    struct attempts *attempts = &message->attempts;
    if (is_refusal(status))
        return ++attempts->refused >= REFUSALS_MAX;
    bool is_probe = seems_down(&retry->types[message->type]);
    bool others_passed = attempts->others_passed;
    attempts->failed_alone += others_passed && attempts->tried_us >= attempts->due_us;
    bool is_quiet =
        attempts->failed_alone > 0 && !others_passed && !retry->has_new_failure && !is_probe;
    if (is_probe || !(others_passed || is_quiet))
        count_towards_outage(retry, message, now_us);
    return is_bad_event(retry, attempts, is_quiet);
}

bool retry_note_failed(struct retry *retry, struct message *message,
                       const struct http_outcome *outcome, int64_t now_us)
{
    struct attempts *attempts = &message->attempts;
    const struct type_health *type = &retry->types[message->type];
    retry->calls[message->type]--;
    retry->has_new_failure |= attempts->failed == 0;
    blame_type(retry, message, outcome, now_us);
    attempts->failed++;

    bool is_given_up = false;
    if (outcome_is_about_receiver(outcome))
        count_towards_outage(retry, message, now_us);
    else
        is_given_up = is_rejected(retry, message->type, now_us) ||
                      blame_event(retry, message, outcome->status, now_us);

    /* The probes of an outage must not keep their events waiting once it is over. */
    uint32_t failures = seems_down(type) ? attempts->failed_alone + 1 : attempts->failed;
    attempts->due_us = now_us + backoff_us(retry->rng, failures);
    if (outcome->retry_after_s > 0)
        retry->rests_us =
            MAX(retry->rests_us, now_us + MIN(outcome->retry_after_s, RETRY_AFTER_MAX_S) * 1000000);
    return is_given_up;
}
