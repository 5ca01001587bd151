#include "cli/bench/troupe.h"

#include "base/check.h"
#include "base/clock.h"
#include "base/memory.h"
#include "cli/bench/backlog.h"
#include "cli/bench/reply.h"
#include "cli/bench/report.h"

#include <poll.h>
#include <sys/epoll.h>
#include <sys/param.h>
#include <sys/queue.h>
#include <time.h>
#include <unistd.h>

enum { SECOND_US = 1000 * 1000, TICK_US = SECOND_US / 10, PATIENCE_US = 10 * SECOND_US };
enum { HAMMER_GAP_US = 2000, POLL_GAP_US = SECOND_US, SHOP_CONNECTIONS = 256, EVENTS = 512 };

struct seat {
    struct link link; /* First, since an event carries its address. */
    STAILQ_ENTRY(seat) next;
    struct seats *home; /* Where it waits while it is free. */
    enum deed deed;
    int64_t who;
    int64_t due_us;
    int64_t sent_us;
};

STAILQ_HEAD(seats, seat);

struct waiter {
    int64_t who;
    int64_t due_us;
};

struct troupe {
    const struct script *script;
    struct score *score;
    struct scribe *scribe;
    struct error *err;
    int poller;
    bool queued;
    bool given_up;
    int64_t start_us, now_us, end_us, heard_us, arrival_us;
    int64_t in_flight;
    struct seats buyers, hammerers, shop;
    struct seats resting;             /* Broke, and are not used before the next tick. */
    struct backlog waiters, payments; /* Each has at most one entry a buyer. */
    size_t seat_count;
    struct seat seats[];
};

static struct seat *take_seat(struct seats *seats)
{
    struct seat *seat = STAILQ_FIRST(seats);
    STAILQ_REMOVE_HEAD(seats, next);
    return seat;
}

static bool is_buyer(enum deed deed)
{
    return deed != DEED_HAMMER && deed != DEED_PAY;
}

static void give_up(struct troupe *troupe, const char *why, struct slice detail)
{
    if (!troupe->given_up)
        error_set(troupe->err, "%s: %.*s", why, SLICE_ARGS(detail));
    troupe->given_up = true;
}

static void count_failure(struct troupe *troupe, const struct seat *seat)
{
    troupe->score->failures++;
    troupe->score->unsure_orders += seat->deed == DEED_ORDER || seat->deed == DEED_HAMMER;
    troupe->score->unsure_payments += seat->deed == DEED_PAY;
    score_step(troupe->score, seat->due_us)->failures += is_buyer(seat->deed);
}

static void release(struct troupe *troupe, struct seat *seat, struct seats *to)
{
    if (is_buyer(seat->deed)) {
        score_wait(troupe->score, seat->due_us, troupe->now_us);
        troupe->score->elapsed_us = troupe->now_us;
    }
    seat->deed = DEED_NONE;
    troupe->in_flight--;
    STAILQ_INSERT_TAIL(to, seat, next);
}

static void on_broken(struct troupe *troupe, struct seat *seat)
{
    score_reason(troupe->score, SLICE("no_answer"));
    count_failure(troupe, seat);
    release(troupe, seat, &troupe->resting);
    if (troupe->now_us - troupe->heard_us > PATIENCE_US)
        give_up(troupe, "the server has stopped answering", slice_of(seat->link.fault));
}

static void launch(struct troupe *troupe, struct seat *seat, enum deed deed, int64_t due_us)
{
    seat->deed = deed;
    seat->due_us = due_us;
    seat->sent_us = troupe->now_us;
    troupe->in_flight++;
    if (deed != DEED_PAY)
        scribe_ask(troupe->scribe, &seat->link, deed, seat->who);
    if (link_send(&seat->link) == LINK_BROKEN)
        on_broken(troupe, seat);
}

static void on_won(struct troupe *troupe, const struct link *link)
{
    int64_t winner = troupe->score->orders++;
    score_step(troupe->score, troupe->now_us)->orders++;
    struct slice id = REPLY_MEMBER(link, "id");
    if (slice_is(REPLY_MEMBER(link, "status"), "paid"))
        troupe->score->paid++; /* It was free. */
    else if (id.size == SCRIBE_ORDER_ID_BYTES && script_pays(troupe->script, winner))
        buffer_add(&troupe->payments.bytes, id);
}

/* True if the buyer is to order now. */
static bool on_place(struct troupe *troupe, const struct seat *seat)
{
    struct slice status = REPLY_MEMBER(&seat->link, "status");
    const struct waiter waiter = {seat->who, troupe->now_us + POLL_GAP_US};
    if (slice_is(status, "waiting"))
        buffer_add(&troupe->waiters.bytes, (struct slice){(const char *)&waiter, sizeof waiter});
    return slice_is(status, "admitted") && troupe->now_us < troupe->end_us;
}

static void on_refused(struct troupe *troupe, const struct seat *seat)
{
    const struct link *link = &seat->link;
    struct slice code = REPLY_MEMBER(link, "code");
    char spelled[REASON_BYTES];
    if (code.size == 0) {
        snprintf(spelled, sizeof spelled, "status_%d", link->status);
        code = slice_of(spelled);
    }
    score_reason(troupe->score, code);
    if (link->status >= 500)
        count_failure(troupe, seat);
    else if (seat->deed == DEED_PAY && (link->status == 401 || link->status == 403))
        give_up(troupe, "ONSALE_ADMIN_TOKEN may not report payments", code);
    else if (link->status == 401)
        give_up(troupe,
                "the server refuses the buyers' tokens; check ONSALE_BUYER_SECRET, and "
                "--claim for iss and aud",
                REPLY_MEMBER(link, "detail"));
}

static void on_answered(struct troupe *troupe, struct seat *seat)
{
    struct score *score = troupe->score;
    enum deed deed = seat->deed;
    troupe->heard_us = troupe->now_us;
    score->requests++;
    score->hammer_requests += deed == DEED_HAMMER;
    score_step(score, troupe->now_us)->requests++;

    bool admitted = false;
    if (seat->link.status >= 300)
        on_refused(troupe, seat);
    else if (deed == DEED_PAY)
        score->paid++;
    else if (deed == DEED_JOIN || deed == DEED_POLL)
        admitted = on_place(troupe, seat);
    else if (seat->link.status == 201)
        on_won(troupe, &seat->link);

    struct seats kept = STAILQ_HEAD_INITIALIZER(kept);
    release(troupe, seat, admitted ? &kept : seat->home);
    if (admitted)
        launch(troupe, seat, DEED_ORDER, troupe->now_us);
}

/* Sends for the next buyer who is due. Otherwise gives when one will be. */
static int64_t send_buyer(struct troupe *troupe)
{
    struct waiter waiter = {.due_us = SCRIPT_NEVER};
    backlog_peek(&troupe->waiters, &waiter, sizeof waiter);
    bool closed = troupe->script->shape == SHAPE_CLOSED;
    bool polls = waiter.due_us <= (closed ? troupe->now_us : troupe->arrival_us) ||
                 troupe->arrival_us == SCRIPT_NEVER;
    int64_t due_us = polls ? waiter.due_us : troupe->arrival_us;
    if (due_us > troupe->now_us)
        return due_us;

    struct seat *seat = take_seat(&troupe->buyers);
    due_us = closed ? troupe->now_us : due_us;
    if (polls) {
        backlog_drop(&troupe->waiters, sizeof waiter);
        seat->who = waiter.who;
        launch(troupe, seat, DEED_POLL, due_us);
    } else {
        seat->who = troupe->score->buyers++;
        troupe->arrival_us = script_arrival_us(troupe->script, troupe->score->buyers);
        score_step(troupe->score, due_us)->arrivals++;
        launch(troupe, seat, troupe->queued ? DEED_JOIN : DEED_ORDER, due_us);
    }
    return due_us;
}

/* Sends all that is due and has a free connection, and gives when to look again. */
static int64_t send_due(struct troupe *troupe)
{
    char id[SCRIBE_ORDER_ID_BYTES];
    while (!STAILQ_EMPTY(&troupe->shop) && backlog_peek(&troupe->payments, id, sizeof id)) {
        struct seat *seat = take_seat(&troupe->shop);
        backlog_drop(&troupe->payments, sizeof id);
        scribe_pay(troupe->scribe, &seat->link, (struct slice){id, sizeof id});
        launch(troupe, seat, DEED_PAY, troupe->now_us);
    }
    if (troupe->now_us >= troupe->end_us)
        return SCRIPT_NEVER;

    int64_t wake_us = troupe->end_us;
    for (const struct seat *first; (first = STAILQ_FIRST(&troupe->hammerers)) != NULL;) {
        if (first->sent_us + HAMMER_GAP_US > troupe->now_us) {
            wake_us = MIN(wake_us, first->sent_us + HAMMER_GAP_US);
            break;
        }
        launch(troupe, take_seat(&troupe->hammerers), DEED_HAMMER, troupe->now_us);
    }
    while (!STAILQ_EMPTY(&troupe->buyers)) {
        int64_t due_us = send_buyer(troupe);
        if (due_us > troupe->now_us)
            return MIN(wake_us, due_us);
    }
    return wake_us;
}

/* epoll's own timeout is in whole milliseconds, which would be added to the latencies. */
static int await_events(const struct troupe *troupe, struct epoll_event *events, int64_t wait_us)
{
    if (wait_us > 0 && wait_us < 1000)
        ppoll(&(struct pollfd){troupe->poller, POLLIN, 0}, 1,
              &(struct timespec){.tv_nsec = wait_us * 1000}, NULL);
    return epoll_wait(troupe->poller, events, EVENTS, (int)(MIN(MAX(wait_us, 0), TICK_US) / 1000));
}

static void read_clock(struct troupe *troupe)
{
    troupe->now_us = clock_steady_us() - troupe->start_us;
}

static void hear(struct troupe *troupe, int64_t wake_us)
{
    struct epoll_event events[EVENTS];
    int count = await_events(troupe, events, wake_us - troupe->now_us);
    for (int i = 0; i < count; i++) {
        struct seat *seat = events[i].data.ptr;
        enum link_news news = link_pump(&seat->link, events[i].events);
        if (news == LINK_NOTHING || seat->deed == DEED_NONE)
            continue;
        read_clock(troupe);
        if (news == LINK_ANSWERED)
            on_answered(troupe, seat);
        else
            on_broken(troupe, seat);
        send_due(troupe);
    }
    read_clock(troupe);
}

static void tick(struct troupe *troupe)
{
    while (!STAILQ_EMPTY(&troupe->resting)) {
        struct seat *seat = take_seat(&troupe->resting);
        STAILQ_INSERT_TAIL(seat->home, seat, next);
    }
    for (struct seat *seat = troupe->seats; seat < troupe->seats + troupe->seat_count; seat++) {
        if (seat->deed != DEED_NONE && troupe->now_us - seat->sent_us > PATIENCE_US) {
            link_break(&seat->link, "no answer came in 10 seconds");
            on_broken(troupe, seat);
        }
    }
    if (troupe->now_us > troupe->end_us + PATIENCE_US)
        troupe->payments.taken = troupe->payments.bytes.size;
}

/* Leaving them out would hide the worst of an overload. They have waited at least this long. */
static void count_unsent(struct troupe *troupe)
{
    struct score *score = troupe->score;
    for (int64_t due_us = troupe->arrival_us; due_us < troupe->end_us;) {
        score_step(score, due_us)->arrivals++;
        score_step(score, due_us)->unsent++;
        score_wait(score, due_us, troupe->now_us);
        due_us = script_arrival_us(troupe->script, score->buyers + ++score->unsent);
    }
}

static bool is_cast_spent(const struct troupe *troupe)
{
    return troupe->score->buyers == troupe->script->buyers &&
           troupe->waiters.taken == troupe->waiters.bytes.size &&
           (!troupe->queued || troupe->now_us > troupe->score->elapsed_us + POLL_GAP_US);
}

bool troupe_play(struct troupe *troupe, struct scribe *scribe, bool queued,
                 const volatile sig_atomic_t *stopping, struct error *err)
{
    troupe->scribe = scribe;
    troupe->queued = queued;
    troupe->err = err;
    troupe->end_us = troupe->script->seconds * SECOND_US;
    troupe->start_us = clock_steady_us();
    clock_t start_cpu = clock();
    for (int64_t ticks = 1;;) {
        if (*stopping || troupe->given_up || is_cast_spent(troupe))
            troupe->end_us = MIN(troupe->end_us, troupe->now_us);
        int64_t wake_us = send_due(troupe);
        if (troupe->now_us >= troupe->end_us && troupe->in_flight == 0)
            break;
        hear(troupe, MIN(wake_us, ticks * TICK_US));
        for (; troupe->now_us >= ticks * TICK_US; ticks++) {
            tick(troupe);
            if (ticks * TICK_US % SECOND_US == 0)
                report_progress(troupe->script, troupe->score, ticks * TICK_US / SECOND_US);
        }
    }
    if (troupe->script->shape != SHAPE_CLOSED)
        count_unsent(troupe);
    troupe->score->still_waiting =
        (int64_t)((troupe->waiters.bytes.size - troupe->waiters.taken) / sizeof(struct waiter));
    troupe->score->elapsed_us = MAX(MAX(troupe->score->elapsed_us, troupe->end_us), 1);
    troupe->score->busy_share = (double)(clock() - start_cpu) / (double)MAX(troupe->now_us, 1);
    return !troupe->given_up;
}

static void add_seats(struct troupe *troupe, struct seats *home, const struct endpoint *endpoint,
                      int64_t count)
{
    STAILQ_INIT(home);
    for (int64_t i = 0; i < count; i++) {
        struct seat *seat = &troupe->seats[troupe->seat_count++];
        *seat = (struct seat){
            .link = {.endpoint = endpoint, .poller = troupe->poller}, .home = home, .who = i};
        STAILQ_INSERT_TAIL(home, seat, next);
    }
}

static bool connect_all(struct troupe *troupe, struct error *err)
{
    /* A few at a time, so that no listener's backlog overflows. */
    size_t dialled = 0;
    int64_t deadline_us = clock_steady_us() + PATIENCE_US;
    for (size_t ready = 0; ready < troupe->seat_count;) {
        while (dialled < MIN(troupe->seat_count, ready + EVENTS / 4))
            link_dial(&troupe->seats[dialled++].link);
        struct link *link = &troupe->seats[ready].link;
        if (link->stage == LINK_READY) {
            ready++;
            deadline_us = clock_steady_us() + PATIENCE_US;
            continue;
        }
        if (link->stage == LINK_CLOSED || clock_steady_us() > deadline_us)
            return error_set(err, "cannot open connection %zu, to %s: %s", ready + 1,
                             link->endpoint->host, link->fault ? link->fault : "no answer");
        hear(troupe, SCRIPT_NEVER);
    }
    troupe->now_us = 0;
    return true;
}

struct troupe *troupe_gather(const struct script *script, const struct endpoint *buyers,
                             const struct endpoint *admin, struct score *score, struct error *err)
{
    int64_t shop = script->pay_percent > 0 ? MIN(script->connections, SHOP_CONNECTIONS) : 0;
    size_t count = (size_t)(script->connections + script->hammerers + shop);
    struct troupe *troupe = memory_zeroed(sizeof *troupe + count * sizeof(struct seat));
    troupe->script = script;
    troupe->score = score;
    troupe->poller = epoll_create1(0);
    CHECK(troupe->poller >= 0);
    STAILQ_INIT(&troupe->resting);
    add_seats(troupe, &troupe->buyers, buyers, script->connections);
    add_seats(troupe, &troupe->hammerers, buyers, script->hammerers);
    add_seats(troupe, &troupe->shop, admin, shop);
    if (connect_all(troupe, err))
        return troupe;
    troupe_free(troupe);
    return NULL;
}

void troupe_free(struct troupe *troupe)
{
    for (size_t i = 0; i < troupe->seat_count; i++)
        link_free(&troupe->seats[i].link);
    close(troupe->poller);
    buffer_free(&troupe->waiters.bytes);
    buffer_free(&troupe->payments.bytes);
    free(troupe);
}
