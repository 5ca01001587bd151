#include "api/buyer/abuse_guard.h"

#include "base/check.h"
#include "base/clock.h"
#include "base/map.h"
#include "base/memory.h"
#include "control/bans.h"
#include "control/lists.h"
#include "office/office.h"
#include "office/turn.h"

#include <pthread.h>
#include <stdlib.h>

enum {
    REPORTED_BYTES = 32 * 1024, /* A script whose report does not fit will earn another. */
    ROWS_A_ROUND = 1024,
};

struct progress {
    uint32_t ban;
    uint32_t member;
    bool is_sweeping_members;
};

/* One visit to the office. */
struct round {
    struct command command;
    struct buffer buyers; /* Packed texts. */
    int64_t ban_ms;
    struct progress from;
    struct progress reached;
};

struct abuse_guard {
    struct office *office;
    struct abuse_guard_rules rules;
    struct limiter *buyers;                /* Or NULL. */
    struct limiter *addresses[COST_COUNT]; /* The same. */
    struct shared_limits *shared;          /* The same. */
    pthread_t thread;

    pthread_mutex_t lock; /* For all that follows. */
    pthread_cond_t has_work;
    struct buffer reported;
    struct map checked; /* Only its keys matter. */
    bool stopping;
};

static void decide_round(struct command *command, struct turn *turn)
{
    struct round *round = (struct round *)command;
    struct control *control = turn_control(turn);
    struct undo *undo = turn->context.undo;
    int64_t now_ms = turn->context.now_ms;
    for (struct unpacker in = {.rest = buffer_slice(&round->buyers)}; in.rest.size > 0;) {
        struct ban ban = {unpack_text(&in, SIZE_MAX), now_ms + round->ban_ms, now_ms, true,
                          SLICE("Kept far over the rate limit")};
        bans_set(control, &ban, undo);
    }
    round->reached =
        (struct progress){.ban = bans_sweep(control, round->from.ban, ROWS_A_ROUND, now_ms, undo)};
    if (!lists_tidy(control, now_ms, undo))
        return;
    uint32_t member = lists_sweep(control, round->from.member, ROWS_A_ROUND, undo);
    round->reached.is_sweeping_members = member < control_count(control, TABLE_LIST_MEMBERS);
    round->reached.member = round->reached.is_sweeping_members ? member : 0;
    turn_add_work(turn, ROWS_A_ROUND);
}

/* Waits for a second, unless there is work. False when it should stop. */
static bool prepare_round(struct abuse_guard *abuse_guard, struct round *round)
{
    struct timespec until;
    clock_gettime(CLOCK_MONOTONIC, &until);
    until.tv_sec++;
    buffer_free(&round->buyers);
    pthread_mutex_lock(&abuse_guard->lock);
    if (abuse_guard->reported.size == 0 && !round->from.is_sweeping_members &&
        !abuse_guard->stopping)
        pthread_cond_clockwait(&abuse_guard->has_work, &abuse_guard->lock, CLOCK_MONOTONIC, &until);
    bool goes_on = !abuse_guard->stopping;
    if (goes_on) {
        round->buyers = abuse_guard->reported;
        abuse_guard->reported = (struct buffer){0};
    }
    pthread_mutex_unlock(&abuse_guard->lock);
    return goes_on;
}

static void *run(void *context)
{
    struct abuse_guard *abuse_guard = context;
    pthread_setname_np(pthread_self(), "warden");
    struct round round = {.command.decide = decide_round,
                          .ban_ms = abuse_guard->rules.ban_seconds * 1000};
    while (prepare_round(abuse_guard, &round)) {
        if (office_call(abuse_guard->office, &round.command) == COMMAND_DECIDED)
            round.from = round.reached;
        else
            round.from.is_sweeping_members = false;
    }
    return NULL;
}

static struct limiter *limiter_if_on(struct abuse_guard *abuse_guard,
                                     const struct limiter_rules *rules, const char *name)
{
    struct limiter *limiter = rules->per_second > 0 ? limiter_new(rules) : NULL;
    if (limiter != NULL && abuse_guard->shared != NULL)
        shared_limits_add(abuse_guard->shared, limiter, name);
    return limiter;
}

struct abuse_guard *abuse_guard_start(struct office *office, const struct abuse_guard_rules *rules)
{
    struct abuse_guard *abuse_guard = memory_zeroed(sizeof *abuse_guard);
    abuse_guard->office = office;
    abuse_guard->rules = *rules;
    abuse_guard->shared = rules->redis != NULL ? shared_limits_start(rules->redis) : NULL;
    abuse_guard->buyers = limiter_if_on(abuse_guard, &rules->buyers, "buyer");
    abuse_guard->addresses[COST_BAD_TOKEN] =
        limiter_if_on(abuse_guard, &rules->addresses, "bad-token");
    abuse_guard->addresses[COST_SIGN_UP] = limiter_if_on(abuse_guard, &rules->addresses, "sign-up");
    abuse_guard->addresses[COST_WASTED_CHECK] =
        limiter_if_on(abuse_guard, &rules->addresses, "wasted-check");
    pthread_mutex_init(&abuse_guard->lock, NULL);
    pthread_cond_init(&abuse_guard->has_work, NULL);
    CHECK(pthread_create(&abuse_guard->thread, NULL, run, abuse_guard) == 0);
    return abuse_guard;
}

void abuse_guard_stop(struct abuse_guard *abuse_guard)
{
    pthread_mutex_lock(&abuse_guard->lock);
    abuse_guard->stopping = true;
    pthread_cond_signal(&abuse_guard->has_work);
    pthread_mutex_unlock(&abuse_guard->lock);
    pthread_join(abuse_guard->thread, NULL);

    pthread_cond_destroy(&abuse_guard->has_work);
    pthread_mutex_destroy(&abuse_guard->lock);
    buffer_free(&abuse_guard->reported);
    map_free(&abuse_guard->checked, NULL);
    shared_limits_stop(abuse_guard->shared);
    limiter_free(abuse_guard->buyers);
    for (size_t cost = 0; cost < COST_COUNT; cost++)
        limiter_free(abuse_guard->addresses[cost]);
    free(abuse_guard);
}

static void report(struct abuse_guard *abuse_guard, struct slice buyer)
{
    pthread_mutex_lock(&abuse_guard->lock);
    if (abuse_guard->reported.size < REPORTED_BYTES)
        pack_text(&abuse_guard->reported, buyer);
    pthread_cond_signal(&abuse_guard->has_work);
    pthread_mutex_unlock(&abuse_guard->lock);
}

enum treatment abuse_guard_count_buyer(struct abuse_guard *abuse_guard, struct slice buyer)
{
    if (abuse_guard->buyers == NULL)
        return TREATMENT_SERVE;
    enum rate rate = limiter_count(abuse_guard->buyers, buyer, clock_steady_us());
    if (rate == RATE_WITHIN)
        return TREATMENT_SERVE;

    struct board *board = office_board(abuse_guard->office);
    int64_t now_ms = clock_now_ms();
    bool is_banned = bans_has(board_lock_control(board), buyer, now_ms);
    board_unlock_control(board);
    if (is_banned)
        return TREATMENT_DELAY;
    if (rate == RATE_HAMMERING)
        report(abuse_guard, buyer);
    return TREATMENT_REFUSE;
}

void abuse_guard_pardon(struct abuse_guard *abuse_guard, struct slice buyer)
{
    if (abuse_guard->buyers != NULL)
        limiter_forget(abuse_guard->buyers, buyer);
}

bool abuse_guard_start_check(struct abuse_guard *abuse_guard, struct slice claimant)
{
    pthread_mutex_lock(&abuse_guard->lock);
    bool is_first = map_put(&abuse_guard->checked, claimant, abuse_guard) == NULL;
    pthread_mutex_unlock(&abuse_guard->lock);
    return is_first;
}

void abuse_guard_end_check(struct abuse_guard *abuse_guard, struct slice claimant)
{
    pthread_mutex_lock(&abuse_guard->lock);
    map_put(&abuse_guard->checked, claimant, NULL);
    pthread_mutex_unlock(&abuse_guard->lock);
}

struct address abuse_guard_address(const struct abuse_guard *abuse_guard,
                                   const struct http_request *request)
{
    return address_of_client(request, &abuse_guard->rules.proxies);
}

bool abuse_guard_count_address(struct abuse_guard *abuse_guard, const struct http_request *request,
                               enum address_cost cost)
{
    if (abuse_guard->addresses[cost] == NULL)
        return true;
    struct address address = abuse_guard_address(abuse_guard, request);
    return limiter_count(abuse_guard->addresses[cost], address_subscriber(&address),
                         clock_steady_us()) == RATE_WITHIN;
}

bool abuse_guard_address_has_room(struct abuse_guard *abuse_guard,
                                  const struct http_request *request, enum address_cost cost)
{
    if (abuse_guard->addresses[cost] == NULL)
        return true;
    struct address address = abuse_guard_address(abuse_guard, request);
    return limiter_has_room(abuse_guard->addresses[cost], address_subscriber(&address),
                            clock_steady_us());
}
