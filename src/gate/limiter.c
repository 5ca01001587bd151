#include "gate/limiter.h"

#include "base/check.h"
#include "base/index.h"
#include "base/memory.h"

#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/param.h>

enum { BUCKETS = 8192, WAYS = 3, SECOND_US = 1000 * 1000 };

enum {
    REQUESTS_A_REPORT = 8,
    DEBT_BURSTS_MAX = 16, /* So that no charge shuts anyone out for long. */
};

/* A second in which as many were refused as the rate allows is a strike. Any other second takes a
 * strike away. */
struct record {
    uint16_t refused; /* In `second`. */
    uint8_t second;   /* It wraps, which at worst forgives too little once in four minutes. */
    uint8_t strikes;
};

/* One cache line, so that a request costs at most one miss. */
struct bucket {
    _Alignas(CACHE_LINE_BYTES) uint64_t hashes[WAYS];
    int64_t rested_us[WAYS]; /* When the whole burst is available again. */
    struct record records[WAYS];
    uint8_t unreported[WAYS];
    atomic_bool is_locked;
};

_Static_assert(sizeof(struct bucket) == CACHE_LINE_BYTES, "a bucket is one cache line");

struct limiter {
    struct limiter_rules rules;
    int64_t gap_us;
    limiter_reporter *reporter; /* Or NULL. */
    void *reporter_context;
    struct bucket buckets[BUCKETS];
};

struct limiter *limiter_new(const struct limiter_rules *rules)
{
    CHECK(rules->per_second > 0 && rules->per_second <= LIMITER_RATE_MAX);
    struct limiter *limiter = aligned_alloc(CACHE_LINE_BYTES, sizeof *limiter);
    CHECK(limiter != NULL);
    memset(limiter, 0, sizeof *limiter);
    limiter->rules = *rules;
    limiter->gap_us = SECOND_US / rules->per_second;
    return limiter;
}

void limiter_free(struct limiter *limiter)
{
    free(limiter);
}

static struct bucket *lock_bucket(struct limiter *limiter, uint64_t hash)
{
    struct bucket *bucket = &limiter->buckets[hash % BUCKETS];
    while (atomic_exchange_explicit(&bucket->is_locked, true, memory_order_acquire))
        sched_yield();
    return bucket;
}

static void unlock_bucket(struct bucket *bucket)
{
    atomic_store_explicit(&bucket->is_locked, false, memory_order_release);
}

static size_t take_way(struct bucket *bucket, uint64_t hash)
{
    size_t calmest = 0;
    for (size_t way = 0; way < WAYS; way++) {
        if (bucket->hashes[way] == hash)
            return way;
        if (bucket->rested_us[way] < bucket->rested_us[calmest])
            calmest = way;
    }
    bucket->hashes[calmest] = hash;
    bucket->rested_us[calmest] = 0;
    return calmest;
}

static enum rate note_refusal(struct record *record, const struct limiter_rules *rules,
                              int64_t steady_us)
{
    uint8_t second = (uint8_t)(steady_us / SECOND_US);
    int passed = (uint8_t)(second - record->second);
    /* Another thread may have read the clock a moment later and got here first. */
    if (passed != 0 && passed != UINT8_MAX) {
        int calm_seconds = record->refused == rules->per_second ? passed - 1 : passed;
        *record = (struct record){0, second, (uint8_t)MAX(record->strikes - calm_seconds, 0)};
    }
    if (rules->hammering_seconds == 0 || record->refused == rules->per_second ||
        ++record->refused < rules->per_second || ++record->strikes < rules->hammering_seconds)
        return RATE_OVER;
    record->strikes = 0;
    return RATE_HAMMERING;
}

/* The way of `hash`, with a clean sheet if its owner is new or has been resting for a second. */
static size_t current_way(struct bucket *bucket, uint64_t hash, int64_t steady_us)
{
    size_t way = take_way(bucket, hash);
    if (bucket->rested_us[way] + SECOND_US <= steady_us) {
        bucket->records[way] = (struct record){.second = (uint8_t)(steady_us / SECOND_US)};
        bucket->unreported[way] = 0;
    }
    return way;
}

static bool is_within(const struct limiter *limiter, int64_t rested_us, int64_t steady_us)
{
    return rested_us - steady_us <= (limiter->rules.burst - 1) * limiter->gap_us;
}

enum rate limiter_count(struct limiter *limiter, struct slice who, int64_t steady_us)
{
    uint64_t hash = index_wide_hash(who);
    struct bucket *bucket = lock_bucket(limiter, hash);
    size_t way = current_way(bucket, hash, steady_us);
    bucket->rested_us[way] = MAX(bucket->rested_us[way], steady_us);
    enum rate rate = RATE_WITHIN;
    if (is_within(limiter, bucket->rested_us[way], steady_us))
        bucket->rested_us[way] += limiter->gap_us;
    else
        rate = note_refusal(&bucket->records[way], &limiter->rules, steady_us);
    bool is_due = rate == RATE_WITHIN && ++bucket->unreported[way] % REQUESTS_A_REPORT == 0;
    unlock_bucket(bucket);

    if (is_due && limiter->reporter != NULL)
        limiter->reporter(limiter->reporter_context, who, REQUESTS_A_REPORT * limiter->gap_us);
    return rate;
}

bool limiter_has_room(struct limiter *limiter, struct slice who, int64_t steady_us)
{
    uint64_t hash = index_wide_hash(who);
    struct bucket *bucket = lock_bucket(limiter, hash);
    bool has_room = true;
    for (size_t way = 0; way < WAYS; way++)
        if (bucket->hashes[way] == hash)
            has_room = is_within(limiter, bucket->rested_us[way], steady_us);
    unlock_bucket(bucket);
    return has_room;
}

void limiter_report_to(struct limiter *limiter, limiter_reporter *reporter, void *context)
{
    limiter->reporter = reporter;
    limiter->reporter_context = context;
}

void limiter_charge(struct limiter *limiter, struct slice who, int64_t debt_us, int64_t steady_us)
{
    int64_t most_us =
        DEBT_BURSTS_MAX * MAX(limiter->rules.burst, REQUESTS_A_REPORT) * limiter->gap_us;
    int64_t rested_us = steady_us + MIN(debt_us, most_us);
    uint64_t hash = index_wide_hash(who);
    struct bucket *bucket = lock_bucket(limiter, hash);
    size_t way = current_way(bucket, hash, steady_us);
    bucket->rested_us[way] = MAX(bucket->rested_us[way], rested_us);
    unlock_bucket(bucket);
}

void limiter_forget(struct limiter *limiter, struct slice who)
{
    uint64_t hash = index_wide_hash(who);
    struct bucket *bucket = lock_bucket(limiter, hash);
    for (size_t way = 0; way < WAYS; way++)
        if (bucket->hashes[way] == hash)
            bucket->rested_us[way] = 0;
    unlock_bucket(bucket);
}
