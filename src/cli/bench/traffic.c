#include "cli/bench/traffic.h"

#include "base/check.h"
#include "base/clock.h"
#include "base/memory.h"
#include "cli/bench/backlog.h"
#include "cli/bench/report.h"

#include <poll.h>
#include <sys/epoll.h>
#include <sys/param.h>
#include <sys/queue.h>
#include <time.h>
#include <unistd.h>

enum { SECOND_US = 1000 * 1000, TICK_US = SECOND_US / 10, TIMEOUT_US = 10 * SECOND_US };
enum { HAMMER_GAP_US = 2000, POLL_GAP_US = SECOND_US, SHOP_CONNECTIONS = 256, EVENTS = 512 };

struct client {
    struct link link; /* First, since an event carries its address. */
    STAILQ_ENTRY(client) next;
    struct clients *pool; /* Where it waits while it is free. */
    enum request_kind kind;
    int64_t who;
    int64_t due_us;
    int64_t sent_us;
};

STAILQ_HEAD(clients, client);

struct waiter {
    int64_t who;
    int64_t due_us;
};

struct traffic {
    const struct scenario *scenario;
    struct score *score;
    struct requests *requests;
    struct error *err;
    int poller;
    bool queued;
    bool given_up;
    int64_t start_us, now_us, end_us, answered_us, arrival_us;
    int64_t in_flight;
    struct clients buyers, hammerers, shop;
    struct clients broken;            /* These are not used before the next tick. */
    struct backlog waiters, payments; /* Each has at most one entry a buyer. */
    size_t client_count;
    struct client clients[];
};

/* The text that first follows `opening`, such as "id":" with its quotes. Empty if there is none.
 * Parsing the reply would cost more than the rest of a request. */
static struct slice reply_text(const struct link *link, struct slice opening)
{
    struct slice body = buffer_slice(&link->body);
    const char *at =
        body.size > 0 ? memmem(body.data, body.size, opening.data, opening.size) : NULL;
    if (at == NULL)
        return SLICE("");
    struct slice rest = slice_after(body, (size_t)(at - body.data) + opening.size);
    return slice_cut(&rest, '"');
}

#define REPLY_MEMBER(link, name) reply_text(link, SLICE("\"" name "\":\""))

static struct client *take_client(struct clients *clients)
{
    struct client *client = STAILQ_FIRST(clients);
    STAILQ_REMOVE_HEAD(clients, next);
    return client;
}

static bool is_buyer(enum request_kind kind)
{
    return kind != REQUEST_HAMMER && kind != REQUEST_PAY;
}

static void give_up(struct traffic *traffic, const char *why, struct slice detail)
{
    if (!traffic->given_up)
        error_set(traffic->err, "%s: %.*s", why, SLICE_ARGS(detail));
    traffic->given_up = true;
}

static void count_failure(struct traffic *traffic, const struct client *client)
{
    traffic->score->failures++;
    traffic->score->unsure_orders +=
        client->kind == REQUEST_ORDER || client->kind == REQUEST_HAMMER;
    traffic->score->unsure_payments += client->kind == REQUEST_PAY;
    score_step(traffic->score, client->due_us)->failures += is_buyer(client->kind);
}

static void release(struct traffic *traffic, struct client *client, struct clients *to)
{
    if (is_buyer(client->kind)) {
        score_wait(traffic->score, client->due_us, traffic->now_us);
        traffic->score->elapsed_us = traffic->now_us;
    }
    client->kind = REQUEST_NONE;
    traffic->in_flight--;
    STAILQ_INSERT_TAIL(to, client, next);
}

static void on_broken(struct traffic *traffic, struct client *client)
{
    score_reason(traffic->score, SLICE("no_answer"));
    count_failure(traffic, client);
    release(traffic, client, &traffic->broken);
    if (traffic->now_us - traffic->answered_us > TIMEOUT_US)
        give_up(traffic, "the server has stopped answering", slice_of(client->link.fault));
}

static void launch(struct traffic *traffic, struct client *client, enum request_kind kind,
                   int64_t due_us)
{
    client->kind = kind;
    client->due_us = due_us;
    client->sent_us = traffic->now_us;
    traffic->in_flight++;
    if (kind != REQUEST_PAY)
        requests_write(traffic->requests, &client->link, kind, client->who);
    if (link_send(&client->link) == LINK_BROKEN)
        on_broken(traffic, client);
}

static void on_won(struct traffic *traffic, const struct link *link)
{
    int64_t winner = traffic->score->orders++;
    score_step(traffic->score, traffic->now_us)->orders++;
    struct slice id = REPLY_MEMBER(link, "id");
    if (slice_is(REPLY_MEMBER(link, "status"), "paid"))
        traffic->score->paid++; /* It was free. */
    else if (id.size == REQUESTS_ORDER_ID_BYTES && scenario_pays(traffic->scenario, winner))
        buffer_add(&traffic->payments.bytes, id);
}

/* True if the buyer is to order now. */
static bool on_place(struct traffic *traffic, const struct client *client)
{
    struct slice status = REPLY_MEMBER(&client->link, "status");
    const struct waiter waiter = {client->who, traffic->now_us + POLL_GAP_US};
    if (slice_is(status, "waiting"))
        buffer_add(&traffic->waiters.bytes, (struct slice){(const char *)&waiter, sizeof waiter});
    return slice_is(status, "admitted") && traffic->now_us < traffic->end_us;
}

static void on_refused(struct traffic *traffic, const struct client *client)
{
    const struct link *link = &client->link;
    struct slice code = REPLY_MEMBER(link, "code");
    char spelled[REASON_BYTES];
    if (code.size == 0) {
        snprintf(spelled, sizeof spelled, "status_%d", link->status);
        code = slice_of(spelled);
    }
    score_reason(traffic->score, code);
    if (link->status >= 500)
        count_failure(traffic, client);
    else if (client->kind == REQUEST_PAY && (link->status == 401 || link->status == 403))
        give_up(traffic, "ONSALE_ADMIN_TOKEN may not report payments", code);
    else if (link->status == 401)
        give_up(traffic,
                "the server refuses the buyers' tokens; check ONSALE_BUYER_SECRET, and "
                "--claim for iss and aud",
                REPLY_MEMBER(link, "detail"));
}

static void on_answered(struct traffic *traffic, struct client *client)
{
    struct score *score = traffic->score;
    enum request_kind kind = client->kind;
    traffic->answered_us = traffic->now_us;
    score->requests++;
    score->hammer_requests += kind == REQUEST_HAMMER;
    score_step(score, traffic->now_us)->requests++;

    bool admitted = false;
    if (client->link.status >= 300)
        on_refused(traffic, client);
    else if (kind == REQUEST_PAY)
        score->paid++;
    else if (kind == REQUEST_JOIN || kind == REQUEST_POLL)
        admitted = on_place(traffic, client);
    else if (client->link.status == 201)
        on_won(traffic, &client->link);

    struct clients kept = STAILQ_HEAD_INITIALIZER(kept);
    release(traffic, client, admitted ? &kept : client->pool);
    if (admitted)
        launch(traffic, client, REQUEST_ORDER, traffic->now_us);
}

/* Sends for the next buyer who is due. Otherwise gives when one will be. */
static int64_t send_buyer(struct traffic *traffic)
{
    struct waiter waiter = {.due_us = SCENARIO_NEVER};
    backlog_peek(&traffic->waiters, &waiter, sizeof waiter);
    bool closed = traffic->scenario->shape == SHAPE_CLOSED;
    bool polls = waiter.due_us <= (closed ? traffic->now_us : traffic->arrival_us) ||
                 traffic->arrival_us == SCENARIO_NEVER;
    int64_t due_us = polls ? waiter.due_us : traffic->arrival_us;
    if (due_us > traffic->now_us)
        return due_us;

    struct client *client = take_client(&traffic->buyers);
    due_us = closed ? traffic->now_us : due_us;
    if (polls) {
        backlog_drop(&traffic->waiters, sizeof waiter);
        client->who = waiter.who;
        launch(traffic, client, REQUEST_POLL, due_us);
    } else {
        client->who = traffic->score->buyers++;
        traffic->arrival_us = scenario_arrival_us(traffic->scenario, traffic->score->buyers);
        score_step(traffic->score, due_us)->arrivals++;
        launch(traffic, client, traffic->queued ? REQUEST_JOIN : REQUEST_ORDER, due_us);
    }
    return due_us;
}

/* Sends all that is due and has a free connection, and gives when to look again. */
static int64_t send_due(struct traffic *traffic)
{
    char id[REQUESTS_ORDER_ID_BYTES];
    while (!STAILQ_EMPTY(&traffic->shop) && backlog_peek(&traffic->payments, id, sizeof id)) {
        struct client *client = take_client(&traffic->shop);
        backlog_drop(&traffic->payments, sizeof id);
        requests_write_payment(traffic->requests, &client->link, (struct slice){id, sizeof id});
        launch(traffic, client, REQUEST_PAY, traffic->now_us);
    }
    if (traffic->now_us >= traffic->end_us)
        return SCENARIO_NEVER;

    int64_t wake_us = traffic->end_us;
    for (const struct client *first; (first = STAILQ_FIRST(&traffic->hammerers)) != NULL;) {
        if (first->sent_us + HAMMER_GAP_US > traffic->now_us) {
            wake_us = MIN(wake_us, first->sent_us + HAMMER_GAP_US);
            break;
        }
        launch(traffic, take_client(&traffic->hammerers), REQUEST_HAMMER, traffic->now_us);
    }
    while (!STAILQ_EMPTY(&traffic->buyers)) {
        int64_t due_us = send_buyer(traffic);
        if (due_us > traffic->now_us)
            return MIN(wake_us, due_us);
    }
    return wake_us;
}

/* epoll's own timeout is in whole milliseconds, which would be added to the latencies. */
static int await_events(const struct traffic *traffic, struct epoll_event *events, int64_t wait_us)
{
    if (wait_us > 0 && wait_us < 1000)
        ppoll(&(struct pollfd){traffic->poller, POLLIN, 0}, 1,
              &(struct timespec){.tv_nsec = wait_us * 1000}, NULL);
    return epoll_wait(traffic->poller, events, EVENTS, (int)(MIN(MAX(wait_us, 0), TICK_US) / 1000));
}

static void read_clock(struct traffic *traffic)
{
    traffic->now_us = clock_steady_us() - traffic->start_us;
}

static void poll_clients(struct traffic *traffic, int64_t wake_us)
{
    struct epoll_event events[EVENTS];
    int count = await_events(traffic, events, wake_us - traffic->now_us);
    for (int i = 0; i < count; i++) {
        struct client *client = events[i].data.ptr;
        enum link_news news = link_pump(&client->link, events[i].events);
        if (news == LINK_NOTHING || client->kind == REQUEST_NONE)
            continue;
        read_clock(traffic);
        if (news == LINK_ANSWERED)
            on_answered(traffic, client);
        else
            on_broken(traffic, client);
        send_due(traffic);
    }
    read_clock(traffic);
}

static void tick(struct traffic *traffic)
{
    while (!STAILQ_EMPTY(&traffic->broken)) {
        struct client *client = take_client(&traffic->broken);
        STAILQ_INSERT_TAIL(client->pool, client, next);
    }
    for (struct client *client = traffic->clients;
         client < traffic->clients + traffic->client_count; client++) {
        if (client->kind != REQUEST_NONE && traffic->now_us - client->sent_us > TIMEOUT_US) {
            link_break(&client->link, "no answer came in 10 seconds");
            on_broken(traffic, client);
        }
    }
    if (traffic->now_us > traffic->end_us + TIMEOUT_US)
        traffic->payments.taken = traffic->payments.bytes.size;
}

/* Leaving them out would hide the worst of an overload. They have waited at least this long. */
static void count_unsent(struct traffic *traffic)
{
    struct score *score = traffic->score;
    for (int64_t due_us = traffic->arrival_us; due_us < traffic->end_us;) {
        score_step(score, due_us)->arrivals++;
        score_step(score, due_us)->unsent++;
        score_wait(score, due_us, traffic->now_us);
        due_us = scenario_arrival_us(traffic->scenario, score->buyers + ++score->unsent);
    }
}

static bool all_have_come(const struct traffic *traffic)
{
    return traffic->score->buyers == traffic->scenario->buyers &&
           traffic->waiters.taken == traffic->waiters.bytes.size &&
           (!traffic->queued || traffic->now_us > traffic->score->elapsed_us + POLL_GAP_US);
}

bool traffic_run(struct traffic *traffic, struct requests *requests, bool queued,
                 const volatile sig_atomic_t *stopping, struct error *err)
{
    traffic->requests = requests;
    traffic->queued = queued;
    traffic->err = err;
    traffic->end_us = traffic->scenario->seconds * SECOND_US;
    traffic->start_us = clock_steady_us();
    clock_t start_cpu = clock();
    for (int64_t ticks = 1;;) {
        if (*stopping || traffic->given_up || all_have_come(traffic))
            traffic->end_us = MIN(traffic->end_us, traffic->now_us);
        int64_t wake_us = send_due(traffic);
        if (traffic->now_us >= traffic->end_us && traffic->in_flight == 0)
            break;
        poll_clients(traffic, MIN(wake_us, ticks * TICK_US));
        for (; traffic->now_us >= ticks * TICK_US; ticks++) {
            tick(traffic);
            if (ticks * TICK_US % SECOND_US == 0)
                report_progress(traffic->scenario, traffic->score, ticks * TICK_US / SECOND_US);
        }
    }
    if (traffic->scenario->shape != SHAPE_CLOSED)
        count_unsent(traffic);
    traffic->score->still_waiting =
        (int64_t)((traffic->waiters.bytes.size - traffic->waiters.taken) / sizeof(struct waiter));
    traffic->score->elapsed_us = MAX(MAX(traffic->score->elapsed_us, traffic->end_us), 1);
    traffic->score->busy_share = (double)(clock() - start_cpu) / (double)MAX(traffic->now_us, 1);
    return !traffic->given_up;
}

static void add_clients(struct traffic *traffic, struct clients *pool,
                        const struct endpoint *endpoint, int64_t count)
{
    STAILQ_INIT(pool);
    for (int64_t i = 0; i < count; i++) {
        struct client *client = &traffic->clients[traffic->client_count++];
        *client = (struct client){
            .link = {.endpoint = endpoint, .poller = traffic->poller}, .pool = pool, .who = i};
        STAILQ_INSERT_TAIL(pool, client, next);
    }
}

static bool connect_all(struct traffic *traffic, struct error *err)
{
    /* A few at a time, so that no listener's backlog overflows. */
    size_t dialled = 0;
    int64_t deadline_us = clock_steady_us() + TIMEOUT_US;
    for (size_t ready = 0; ready < traffic->client_count;) {
        while (dialled < MIN(traffic->client_count, ready + EVENTS / 4))
            link_dial(&traffic->clients[dialled++].link);
        struct link *link = &traffic->clients[ready].link;
        if (link->stage == LINK_READY) {
            ready++;
            deadline_us = clock_steady_us() + TIMEOUT_US;
            continue;
        }
        if (link->stage == LINK_CLOSED || clock_steady_us() > deadline_us)
            return error_set(err, "cannot open connection %zu, to %s: %s", ready + 1,
                             link->endpoint->host, link->fault ? link->fault : "no answer");
        poll_clients(traffic, SCENARIO_NEVER);
    }
    traffic->now_us = 0;
    return true;
}

struct traffic *traffic_connect(const struct scenario *scenario, const struct endpoint *buyers,
                                const struct endpoint *admin, struct score *score,
                                struct error *err)
{
    int64_t shop = scenario->pay_percent > 0 ? MIN(scenario->connections, SHOP_CONNECTIONS) : 0;
    size_t count = (size_t)(scenario->connections + scenario->hammerers + shop);
    struct traffic *traffic = memory_zeroed(sizeof *traffic + count * sizeof(struct client));
    traffic->scenario = scenario;
    traffic->score = score;
    traffic->poller = epoll_create1(0);
    CHECK(traffic->poller >= 0);
    STAILQ_INIT(&traffic->broken);
    add_clients(traffic, &traffic->buyers, buyers, scenario->connections);
    add_clients(traffic, &traffic->hammerers, buyers, scenario->hammerers);
    add_clients(traffic, &traffic->shop, admin, shop);
    if (connect_all(traffic, err))
        return traffic;
    traffic_free(traffic);
    return NULL;
}

void traffic_free(struct traffic *traffic)
{
    for (size_t i = 0; i < traffic->client_count; i++)
        link_free(&traffic->clients[i].link);
    close(traffic->poller);
    buffer_free(&traffic->waiters.bytes);
    buffer_free(&traffic->payments.bytes);
    free(traffic);
}
