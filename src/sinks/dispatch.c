#include "sinks/dispatch.h"

#include <stdio.h>

enum {
    SEARCH_US = 20 * 1000,
    TRIAL_BACKOFF_START = 5, /* So that the first wait is about a second. */
    OVERLAP_US = 500 * 1000, /* Most receivers that have recovered answer sooner. */
    OVERLAP_BACKOFFS = 4,    /* An outage that ends between the two calls costs an event. */
    SKIPPING_COST = 8,
};

static const char passed_over[] = "passed over, because events of this type keep failing";

void dispatch_init(struct dispatch *dispatch, struct window *window, size_t calls_max)
{
    *dispatch =
        (struct dispatch){.window = window, .retry = {.rng = window->rng, .calls_max = calls_max}};
    schedule_init(&dispatch->schedule, window);
}

void dispatch_free(struct dispatch *dispatch)
{
    schedule_free(&dispatch->schedule);
}

static struct parcel *find_probe(const struct dispatch *dispatch, int64_t now_us)
{
    const struct retry *retry = &dispatch->retry;
    struct parcel *best = NULL;
    for (size_t i = 0; i < dispatch->window->count; i++) {
        struct parcel *parcel = dispatch->window->parcels[i];
        if (parcel_can_go(parcel) && retry_wants_probe(retry, parcel->type, now_us) &&
            (best == NULL || retry_is_better_probe(retry, parcel, best)))
            best = parcel;
    }
    return best;
}

/* Of the events of other types that wait for this one, the first of the least failed type. A
 * receiver that hangs may yet act on every call that it was sent, so it gets the nearest. */
static struct parcel *find_behind(const struct dispatch *dispatch, const struct parcel *blocker)
{
    const struct type_health *types = dispatch->retry.types;
    struct parcel *best = NULL;
    for (struct parcel *parcel = blocker->follower; parcel != NULL; parcel = parcel->follower) {
        if (parcel->type == blocker->type)
            continue;
        if (retry_hangs(&dispatch->retry, blocker->type))
            return parcel;
        if (best == NULL || types[parcel->type].failed_tries < types[best->type].failed_tries)
            best = parcel;
    }
    return best;
}

/* The types that hang, and have an event that waits for no other. Their own probes will tell when
 * they pass, at no risk to a blocker. */
static uint64_t find_probed_types(const struct dispatch *dispatch)
{
    uint64_t types = 0;
    for (size_t i = 0; i < dispatch->window->count; i++) {
        const struct parcel *parcel = dispatch->window->parcels[i];
        if (parcel_is_pending(parcel) && parcel->chain->first == parcel &&
            retry_hangs(&dispatch->retry, parcel->type))
            types |= type_bit(parcel->type);
    }
    return types;
}

static bool can_be_blocker(const struct dispatch *dispatch, const struct parcel *parcel,
                           uint64_t probed_types, int64_t now_us)
{
    if (!parcel_can_go(parcel) || !retry_needs_proof(&dispatch->retry, parcel, now_us))
        return false;
    const struct parcel *behind = find_behind(dispatch, parcel);
    if (behind == NULL || !retry_hangs(&dispatch->retry, parcel->type))
        return behind != NULL;
    return now_us >= dispatch->trial.overlap_due_us && (probed_types & type_bit(behind->type)) == 0;
}

/* Overlapping calls can both be accepted, and any event between the two is then set aside. */
static uint32_t blocker_cost(const struct dispatch *dispatch, const struct parcel *blocker)
{
    bool skips =
        retry_hangs(&dispatch->retry, blocker->type) && blocker->follower->type == blocker->type;
    return blocker->attempts.failed + (skips ? SKIPPING_COST : 0);
}

static struct parcel *find_blocker(const struct dispatch *dispatch, int64_t now_us)
{
    uint64_t probed_types = find_probed_types(dispatch);
    struct parcel *best = NULL;
    for (size_t i = 0; i < dispatch->window->count; i++) {
        struct parcel *parcel = dispatch->window->parcels[i];
        if (can_be_blocker(dispatch, parcel, probed_types, now_us) &&
            (best == NULL || blocker_cost(dispatch, parcel) < blocker_cost(dispatch, best)))
            best = parcel;
    }
    return best;
}

static struct parcel *find_probe_or_trial(struct dispatch *dispatch, int64_t now_us)
{
    struct trial *trial = &dispatch->trial;
    if (dispatch->retry.failing == 0 || now_us < dispatch->search_us)
        return NULL;
    struct parcel *parcel = NULL;
    if (trial->blocker == NULL && now_us >= trial->due_us)
        parcel = trial->blocker = find_blocker(dispatch, now_us);
    if (parcel == NULL)
        parcel = find_probe(dispatch, now_us);
    if (parcel == NULL)
        dispatch->search_us = now_us + SEARCH_US;
    return parcel;
}

static void end_trial(struct dispatch *dispatch, bool has_failed, int64_t now_us)
{
    struct trial *trial = &dispatch->trial;
    trial->blocker = trial->behind = NULL;
    trial->failures = has_failed ? trial->failures + 1 : 0;
    trial->due_us = now_us;
    if (has_failed)
        trial->due_us += backoff_us(dispatch->retry.rng, TRIAL_BACKOFF_START + trial->failures);
}

/* The second call of a trial proves something only if it follows the first closely. */
static struct parcel *continue_trial(struct dispatch *dispatch, int64_t now_us)
{
    struct trial *trial = &dispatch->trial;
    if (trial->behind == NULL || trial->overlapping > 0 || trial->behind->state != PARCEL_WAITING)
        return NULL;
    if (now_us - trial->blocker->attempts.tried_us <= HANG_US)
        return trial->behind;
    trial->blocker->chain->is_busy = false;
    end_trial(dispatch, true, now_us);
    return NULL;
}

static struct parcel *overlap_trial(struct dispatch *dispatch, int64_t now_us)
{
    struct trial *trial = &dispatch->trial;
    if (trial->blocker == NULL || trial->behind != NULL ||
        !retry_hangs(&dispatch->retry, trial->blocker->type))
        return NULL;
    int64_t gap_us = now_us - trial->blocker->attempts.tried_us;
    if (gap_us < OVERLAP_US || gap_us > HANG_US)
        return NULL;
    trial->overlapping = 2;
    trial->behind = find_behind(dispatch, trial->blocker);
    return trial->behind;
}

/* The event that may go ahead of those that are first in its order, or NULL. It has one such
 * chance, since only the first event of an order can be set aside for its own failures. */
static struct parcel *find_passer(const struct retry *retry, const struct parcel *first,
                                  int64_t now_us)
{
    if (!retry_can_pass_over(retry, first->type, now_us))
        return NULL;
    struct parcel *parcel = first->follower;
    while (parcel != NULL && retry_can_pass_over(retry, parcel->type, now_us))
        parcel = parcel->follower;
    bool can_go =
        parcel != NULL && parcel->attempts.failed == 0 && retry_is_due(retry, parcel, now_us);
    return can_go ? parcel : NULL;
}

struct due_check {
    const struct retry *retry;
    int64_t now_us;
};

static bool is_due(void *context, const struct parcel *parcel)
{
    const struct due_check *check = context;
    return retry_is_due(check->retry, parcel, check->now_us) ||
           find_passer(check->retry, parcel, check->now_us) != NULL;
}

static struct parcel *find_scheduled(struct dispatch *dispatch, int64_t now_us)
{
    struct parcel *first =
        schedule_next(&dispatch->schedule, is_due, &(struct due_check){&dispatch->retry, now_us});
    struct parcel *passer = first != NULL ? find_passer(&dispatch->retry, first, now_us) : NULL;
    return passer != NULL ? passer : first;
}

/* Accepts NULL. */
static struct parcel *start_call(struct dispatch *dispatch, struct parcel *parcel, int64_t now_us)
{
    if (parcel != NULL) {
        parcel->state = PARCEL_SENDING;
        parcel->chain->is_busy = true;
        retry_note_try(&dispatch->retry, parcel, now_us);
    }
    return parcel;
}

struct parcel *dispatch_next(struct dispatch *dispatch, int64_t now_us)
{
    if (now_us < dispatch->retry.rests_us)
        return NULL;
    struct parcel *parcel = continue_trial(dispatch, now_us);
    if (parcel == NULL)
        parcel = overlap_trial(dispatch, now_us);
    if (parcel == NULL)
        parcel = find_probe_or_trial(dispatch, now_us);
    if (parcel == NULL)
        parcel = find_scheduled(dispatch, now_us);
    return start_call(dispatch, parcel, now_us);
}

static void set_aside(struct dispatch *dispatch, struct parcel *parcel, const char *reason)
{
    window_refused(dispatch->window, parcel, reason);
    schedule_remove(&dispatch->schedule, parcel);
}

/* Whatever it went ahead of is set aside, since that would now arrive out of order. */
static void deliver(struct dispatch *dispatch, struct parcel *parcel)
{
    struct trial *trial = &dispatch->trial;
    for (struct parcel *first; (first = parcel->chain->first) != parcel;)
        set_aside(dispatch, first, first == trial->blocker ? trial->reason : passed_over);
    trial->overlap_due_us = 0; /* Any outage is over. */
    retry_note_accepted(&dispatch->retry, parcel);
    window_delivered(dispatch->window, parcel);
    schedule_remove(&dispatch->schedule, parcel);
}

static void settle_accepted(struct dispatch *dispatch, struct parcel *parcel, int64_t now_us)
{
    deliver(dispatch, parcel);
    if (parcel == dispatch->trial.blocker || parcel == dispatch->trial.behind)
        end_trial(dispatch, false, now_us);
}

static struct error describe_failure(const struct http_outcome *outcome)
{
    struct error err;
    if (outcome->status == 0)
        error_set(&err, "no answer from the receiver: %s", outcome->trouble);
    else
        error_set(&err, "the receiver answered %d", outcome->status);
    return err;
}

static void keep_reason(struct trial *trial, const char *reason)
{
    snprintf(trial->reason, sizeof trial->reason, "%.*s", REASON_BYTES - 1, reason);
}

/* The chain stays busy, so that the next call for the order is the trial's. */
static void go_on_with_trial(struct dispatch *dispatch, const char *reason)
{
    struct trial *trial = &dispatch->trial;
    trial->behind = find_behind(dispatch, trial->blocker);
    trial->blocker->chain->is_busy = true;
    keep_reason(trial, reason);
}

static void settle_failed(struct dispatch *dispatch, const struct http_outcome *outcome,
                          int64_t now_us)
{
    struct parcel *parcel = outcome->tag;
    struct trial *trial = &dispatch->trial;
    struct error err = describe_failure(outcome);
    bool is_given_up = retry_note_failed(&dispatch->retry, parcel, outcome, now_us) &&
                       parcel == parcel->chain->first;
    if (parcel == trial->blocker && !outcome_is_about_receiver(outcome) && !is_given_up)
        go_on_with_trial(dispatch, err.message);
    else if (parcel == trial->blocker || parcel == trial->behind)
        end_trial(dispatch, !is_given_up, now_us);

    if (is_given_up) {
        set_aside(dispatch, parcel, err.message);
    } else {
        window_note_error(dispatch->window, err.message);
        parcel->state = PARCEL_WAITING;
    }
}

/* Of the two, one that is still marked as being sent was accepted. */
static void end_overlap(struct dispatch *dispatch, int64_t now_us)
{
    struct trial *trial = &dispatch->trial;
    bool blocker_passed = trial->blocker->state == PARCEL_SENDING;
    bool behind_passed = trial->behind->state == PARCEL_SENDING;
    trial->blocker->chain->is_busy = false;
    if (blocker_passed)
        deliver(dispatch, trial->blocker);
    else if (behind_passed)
        retry_note_failed_alone(&dispatch->retry, trial->blocker->type);
    if (behind_passed)
        deliver(dispatch, trial->behind);
    end_trial(dispatch, !blocker_passed && !behind_passed, now_us);
    trial->overlap_due_us = now_us + OVERLAP_BACKOFFS * (trial->due_us - now_us);
}

/* An acceptance waits for the other call, because an order's events are settled in order. */
static void settle_overlapping(struct dispatch *dispatch, const struct http_outcome *outcome,
                               int64_t now_us)
{
    struct parcel *parcel = outcome->tag;
    if (outcome->status / 100 != 2) {
        struct error err = describe_failure(outcome);
        retry_note_failed(&dispatch->retry, parcel, outcome, now_us);
        window_note_error(dispatch->window, err.message);
        parcel->state = PARCEL_WAITING;
        if (parcel == dispatch->trial.blocker)
            keep_reason(&dispatch->trial, err.message);
    }
    if (--dispatch->trial.overlapping == 0)
        end_overlap(dispatch, now_us);
}

void dispatch_settle(struct dispatch *dispatch, const struct http_outcome *outcome, int64_t now_us)
{
    struct parcel *parcel = outcome->tag;
    const struct trial *trial = &dispatch->trial;
    bool overlaps = trial->overlapping > 0 && parcel->chain == trial->blocker->chain;
    parcel->chain->is_busy = overlaps;
    if (overlaps)
        settle_overlapping(dispatch, outcome, now_us);
    else if (outcome->status / 100 == 2)
        settle_accepted(dispatch, parcel, now_us);
    else
        settle_failed(dispatch, outcome, now_us);
    dispatch->window->has_failing_type =
        dispatch->retry.failing != 0 && retry_has_failing_type(&dispatch->retry);
}
