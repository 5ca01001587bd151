#include "sinks/dispatch.h"

enum {
    SEARCH_US = 20 * 1000,
    BYPASS_BACKOFF_START = 5, /* So that the first wait is about a second. */
    OVERLAP_US = 500 * 1000,  /* Most receivers that have recovered answer sooner. */
    OVERLAP_BACKOFFS = 4,     /* An outage that ends between the two calls costs an event. */
    SKIPPING_COST = 8,        /* In failed tries; see blocker_cost. */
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

static struct message *find_probe(const struct dispatch *dispatch, int64_t now_us)
{
    const struct retry *retry = &dispatch->retry;
    struct message *best = NULL;
    for (size_t i = 0; i < dispatch->window->count; i++) {
        struct message *message = dispatch->window->messages[i];
        if (message_can_go(message) && retry_wants_probe(retry, message->type, now_us) &&
            (best == NULL || retry_is_better_probe(retry, message, best)))
            best = message;
    }
    return best;
}

/* Of the events of other types that wait for this one, the first of the least failed type. A
 * receiver that hangs may yet act on every call that it was sent, so it gets the nearest. */
static struct message *find_behind(const struct dispatch *dispatch, const struct message *blocker)
{
    const struct type_health *types = dispatch->retry.types;
    struct message *best = NULL;
    for (struct message *message = blocker->follower; message != NULL;
         message = message->follower) {
        if (message->type == blocker->type)
            continue;
        if (retry_hangs(&dispatch->retry, blocker->type))
            return message;
        if (best == NULL || types[message->type].failed_tries < types[best->type].failed_tries)
            best = message;
    }
    return best;
}

/* The types that hang, and have an event that waits for no other. Their own probes will tell when
 * they pass, at no risk to a blocker. */
static uint64_t find_probed_types(const struct dispatch *dispatch)
{
    uint64_t types = 0;
    for (size_t i = 0; i < dispatch->window->count; i++) {
        const struct message *message = dispatch->window->messages[i];
        if (message_is_pending(message) && message->chain->first == message &&
            retry_hangs(&dispatch->retry, message->type))
            types |= type_bit(message->type);
    }
    return types;
}

static bool can_be_blocker(const struct dispatch *dispatch, const struct message *message,
                           uint64_t probed_types, int64_t now_us)
{
    if (!message_can_go(message) || !retry_needs_proof(&dispatch->retry, message, now_us))
        return false;
    const struct message *behind = find_behind(dispatch, message);
    if (behind == NULL || !retry_hangs(&dispatch->retry, message->type))
        return behind != NULL;
    return now_us >= dispatch->bypass.overlap_due_us &&
           (probed_types & type_bit(behind->type)) == 0;
}

/* Overlapping calls can both be accepted, and any event between the two is then set aside. */
static uint32_t blocker_cost(const struct dispatch *dispatch, const struct message *blocker)
{
    bool skips =
        retry_hangs(&dispatch->retry, blocker->type) && blocker->follower->type == blocker->type;
    return blocker->attempts.failed + (skips ? SKIPPING_COST : 0);
}

static struct message *find_blocker(const struct dispatch *dispatch, int64_t now_us)
{
    uint64_t probed_types = find_probed_types(dispatch);
    struct message *best = NULL;
    for (size_t i = 0; i < dispatch->window->count; i++) {
        struct message *message = dispatch->window->messages[i];
        if (can_be_blocker(dispatch, message, probed_types, now_us) &&
            (best == NULL || blocker_cost(dispatch, message) < blocker_cost(dispatch, best)))
            best = message;
    }
    return best;
}

static struct message *find_probe_or_bypass(struct dispatch *dispatch, int64_t now_us)
{
    struct bypass *bypass = &dispatch->bypass;
    if (dispatch->retry.failing == 0 || now_us < dispatch->search_us)
        return NULL;
    struct message *message = NULL;
    if (bypass->blocker == NULL && now_us >= bypass->due_us)
        message = bypass->blocker = find_blocker(dispatch, now_us);
    if (message == NULL)
        message = find_probe(dispatch, now_us);
    if (message == NULL)
        dispatch->search_us = now_us + SEARCH_US;
    return message;
}

static void end_bypass(struct dispatch *dispatch, bool has_failed, int64_t now_us)
{
    struct bypass *bypass = &dispatch->bypass;
    bypass->blocker = bypass->behind = NULL;
    bypass->failures = has_failed ? bypass->failures + 1 : 0;
    bypass->due_us = now_us;
    if (has_failed)
        bypass->due_us += backoff_us(dispatch->retry.rng, BYPASS_BACKOFF_START + bypass->failures);
}

/* The second call of a bypass proves something only if it follows the first closely. */
static struct message *find_second_call(struct dispatch *dispatch, int64_t now_us)
{
    struct bypass *bypass = &dispatch->bypass;
    if (bypass->blocker == NULL || bypass->overlapping > 0)
        return NULL;
    int64_t gap_us = now_us - bypass->blocker->attempts.tried_us;
    bool is_blocker_out = bypass->behind == NULL;
    if (is_blocker_out) {
        if (!retry_hangs(&dispatch->retry, bypass->blocker->type) || gap_us < OVERLAP_US ||
            gap_us > HANG_US)
            return NULL;
        bypass->overlapping = 2;
        bypass->behind = find_behind(dispatch, bypass->blocker);
    } else if (bypass->behind->state != MESSAGE_WAITING) {
        return NULL;
    } else if (gap_us > HANG_US) {
        bypass->blocker->chain->is_busy = false;
        end_bypass(dispatch, true, now_us);
        return NULL;
    }
    return bypass->behind;
}

/* The event that may go ahead of those that are first in its order, or NULL. It has one such
 * chance, since only the first event of an order can be set aside for its own failures. */
static struct message *find_out_of_order(const struct retry *retry, const struct message *first,
                                         int64_t now_us)
{
    if (!retry_can_pass_over(retry, first->type, now_us))
        return NULL;
    struct message *message = first->follower;
    while (message != NULL && retry_can_pass_over(retry, message->type, now_us))
        message = message->follower;
    bool can_go =
        message != NULL && message->attempts.failed == 0 && retry_is_due(retry, message, now_us);
    return can_go ? message : NULL;
}

struct due_check {
    const struct retry *retry;
    int64_t now_us;
};

static bool is_due(void *context, const struct message *message)
{
    const struct due_check *check = context;
    return retry_is_due(check->retry, message, check->now_us) ||
           find_out_of_order(check->retry, message, check->now_us) != NULL;
}

static struct message *find_scheduled(struct dispatch *dispatch, int64_t now_us)
{
    struct message *first =
        schedule_next(&dispatch->schedule, is_due, &(struct due_check){&dispatch->retry, now_us});
    struct message *later =
        first != NULL ? find_out_of_order(&dispatch->retry, first, now_us) : NULL;
    return later != NULL ? later : first;
}

struct message *dispatch_next(struct dispatch *dispatch, int64_t now_us)
{
    if (now_us < dispatch->retry.rests_us)
        return NULL;
    struct message *message = find_second_call(dispatch, now_us);
    if (message == NULL)
        message = find_probe_or_bypass(dispatch, now_us);
    if (message == NULL)
        message = find_scheduled(dispatch, now_us);
    if (message == NULL)
        return NULL;
    message->state = MESSAGE_SENDING;
    message->chain->is_busy = true;
    retry_note_try(&dispatch->retry, message, now_us);
    return message;
}

static void set_aside(struct dispatch *dispatch, struct message *message, const char *reason)
{
    window_refused(dispatch->window, message, reason);
    schedule_remove(&dispatch->schedule, message);
}

/* Whatever it went ahead of is set aside, since that would now arrive out of order. */
static void deliver(struct dispatch *dispatch, struct message *message)
{
    struct bypass *bypass = &dispatch->bypass;
    for (struct message *first; (first = message->chain->first) != message;)
        set_aside(dispatch, first, first == bypass->blocker ? bypass->reason.message : passed_over);
    bypass->overlap_due_us = 0; /* Any outage is over. */
    retry_note_accepted(&dispatch->retry, message);
    window_delivered(dispatch->window, message);
    schedule_remove(&dispatch->schedule, message);
}

/* Puts it back to wait for another try. False if it is set aside instead, which only the first of
 * an order can be, and none while the calls of a bypass overlap. */
static bool note_failure(struct dispatch *dispatch, const struct http_outcome *outcome,
                         bool overlaps, int64_t now_us)
{
    struct message *message = outcome->tag;
    struct error err;
    if (outcome->status == 0)
        error_set(&err, "no answer from the receiver: %s", outcome->trouble);
    else
        error_set(&err, "the receiver answered %d", outcome->status);
    if (message == dispatch->bypass.blocker)
        dispatch->bypass.reason = err;

    if (retry_note_failed(&dispatch->retry, message, outcome, now_us) &&
        message == message->chain->first && !overlaps) {
        set_aside(dispatch, message, err.message);
        return false;
    }
    window_note_error(dispatch->window, err.message);
    message->state = MESSAGE_WAITING;
    return true;
}

static void settle_single(struct dispatch *dispatch, const struct http_outcome *outcome,
                          int64_t now_us)
{
    struct message *message = outcome->tag;
    struct bypass *bypass = &dispatch->bypass;
    bool is_pending = false;
    message->chain->is_busy = false;
    if (outcome->status / 100 == 2)
        deliver(dispatch, message);
    else
        is_pending = note_failure(dispatch, outcome, false, now_us);

    if (message == bypass->blocker && is_pending && !outcome_is_about_receiver(outcome)) {
        bypass->behind = find_behind(dispatch, message);
        message->chain->is_busy = true; /* So that the next call for the order is the bypass's. */
    } else if (message == bypass->blocker || message == bypass->behind) {
        end_bypass(dispatch, is_pending, now_us);
    }
}

/* Of the two, one that is still marked as being sent was accepted. */
static void end_overlap(struct dispatch *dispatch, int64_t now_us)
{
    struct bypass *bypass = &dispatch->bypass;
    bool blocker_accepted = bypass->blocker->state == MESSAGE_SENDING;
    bool behind_accepted = bypass->behind->state == MESSAGE_SENDING;
    bypass->blocker->chain->is_busy = false;
    if (blocker_accepted)
        deliver(dispatch, bypass->blocker);
    else if (behind_accepted)
        retry_note_failed_alone(&dispatch->retry, bypass->blocker->type);
    if (behind_accepted)
        deliver(dispatch, bypass->behind);
    end_bypass(dispatch, !blocker_accepted && !behind_accepted, now_us);
    bypass->overlap_due_us = now_us + OVERLAP_BACKOFFS * (bypass->due_us - now_us);
}

/* An acceptance waits for the other call, because an order's events are settled in order. */
static void settle_overlapping(struct dispatch *dispatch, const struct http_outcome *outcome,
                               int64_t now_us)
{
    if (outcome->status / 100 != 2)
        note_failure(dispatch, outcome, true, now_us);
    if (--dispatch->bypass.overlapping == 0)
        end_overlap(dispatch, now_us);
}

void dispatch_settle(struct dispatch *dispatch, const struct http_outcome *outcome, int64_t now_us)
{
    const struct message *message = outcome->tag;
    const struct bypass *bypass = &dispatch->bypass;
    if (bypass->overlapping > 0 && message->chain == bypass->blocker->chain)
        settle_overlapping(dispatch, outcome, now_us);
    else
        settle_single(dispatch, outcome, now_us);
    dispatch->window->has_failing_type =
        dispatch->retry.failing != 0 && retry_has_failing_type(&dispatch->retry);
}
