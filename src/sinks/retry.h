/* retry.h - when a webhook may try an event, and when it gives one up. It is handed the time, and
 * does no I/O.
 *
 * The hard part is to tell a bad event, or a type that the shop cannot take, from a receiver that
 * is down. The first two are set aside, and the last is waited for, however long it takes. The only
 * proof of the first two is that other events are accepted meanwhile. Each type of event backs off
 * by itself, so that one type's failures keep no other waiting. */
#pragma once

#include "http/caller.h"
#include "sinks/window.h"

/* An outage may well end during a call that takes longer than this. */
enum { HANG_US = 3 * 1000 * 1000 };

/* How one type has fared since an event of it was last accepted. */
struct type_health {
    bool has_been_accepted;
    int64_t failing_since_us;
    int64_t failed_us;      /* When its latest failure ended, */
    int64_t failed_call_us; /* and how long that call took; or 0 if it blamed no event. */
    uint32_t failed_tries;
    uint32_t failed_events;
    uint32_t failures;                   /* That look like an outage. */
    const struct attempts *last_counted; /* Among them. Only ever compared. */
    int64_t rests_us;
    uint32_t failed_alone;      /* How often it has failed again after others were accepted. */
    uint64_t accepted_at_blame; /* The sink's count when that last rose, */
    uint64_t accepted_at_try;   /* and when its latest try began. */
};

/* Zero it, and set the first two. */
struct retry {
    struct rng *rng;
    size_t calls_max;
    uint64_t calls_made;
    uint64_t accepted;
    uint64_t newest_accepted; /* The highest number of a call that was. */
    bool has_new_failure;     /* Since the last acceptance, some event has failed its first try. */
    uint32_t were_retried;    /* A bit for each of the latest that were accepted. */
    uint64_t failing;         /* The set of types that have failed since they were last accepted. */
    int64_t rests_us;         /* The receiver has asked for no call before this. */
    size_t calls[EVENT_TYPES];
    struct type_health types[EVENT_TYPES];
};

/* Whether it may be sent as a matter of course. */
bool retry_is_due(const struct retry *retry, const struct message *message, int64_t now_us);

/* Whether the type seems to be down, and it is time to try any one event of it. */
bool retry_wants_probe(const struct retry *retry, enum fact_type type, int64_t now_us);
bool retry_is_better_probe(const struct retry *retry, const struct message *message,
                           const struct message *than);

/* Whether its type has failed for long, with no proof that the receiver takes anything else. */
bool retry_needs_proof(const struct retry *retry, const struct message *message, int64_t now_us);

/* Whether the type's latest call took longer than HANG_US to fail. */
bool retry_hangs(const struct retry *retry, enum fact_type type);

/* Whether the receiver works, but is so slow to fail each event of this type that later events of
 * the same order should not wait for a try. */
bool retry_can_pass_over(const struct retry *retry, enum fact_type type, int64_t now_us);

/* Whether several events of some type have failed in a row. */
bool retry_has_failing_type(const struct retry *retry);

void retry_note_try(struct retry *retry, struct message *message, int64_t now_us);
void retry_note_accepted(struct retry *retry, const struct message *message);

/* Another type was accepted during a call of this type, which then failed. */
void retry_note_failed_alone(struct retry *retry, enum fact_type type);

/* True if the event is to be set aside. */
bool retry_note_failed(struct retry *retry, struct message *message,
                       const struct http_outcome *outcome, int64_t now_us);

/* Whether the call never arrived, or was asked to come back later. That blames no event. */
bool outcome_is_about_receiver(const struct http_outcome *outcome);
