#include "handoff/postgres_link.h"

#include "base/check.h"
#include "base/clock.h"

#include <poll.h>

/* The server gives a statement up first, and can say why. */
enum { REPLY_MARGIN_MS = 1000 };

static void ignore_notice(void *context, const char *message)
{
    (void)context;
    (void)message;
}

static bool await(struct postgres_link *link, short events, int64_t deadline_us, struct error *err)
{
    return window_await(link->window, PQsocket(link->connection), events, deadline_us) ||
           error_set(err, "PostgreSQL did not answer in time");
}

/* libpq's own complaint about a URL would quote it, password and all. */
static bool start_connecting(struct postgres_link *link, const char *url, struct error *err)
{
    PQconninfoOption *options = PQconninfoParse(url, NULL);
    if (options == NULL)
        return error_set(err, "the URL has an unknown parameter, or a %% not written as %%25");
    PQconninfoFree(options);
    const char *names[] = {"dbname", "client_encoding", "fallback_application_name", NULL};
    const char *values[] = {url, "UTF8", "onsale", NULL};
    link->connection = PQconnectStartParams(names, values, 1);
    CHECK(link->connection != NULL);
    PQsetNoticeProcessor(link->connection, ignore_notice, NULL);
    return true;
}

static bool finish_connecting(struct postgres_link *link, struct error *err)
{
    int64_t deadline_us = clock_steady_us() + link->timeout_ms * 1000;
    PostgresPollingStatusType step = PGRES_POLLING_WRITING;
    while (step != PGRES_POLLING_OK) {
        if (step == PGRES_POLLING_FAILED || PQstatus(link->connection) == CONNECTION_BAD)
            return error_set(err, "cannot connect to PostgreSQL: %s",
                             PQerrorMessage(link->connection));
        if (!await(link, step == PGRES_POLLING_READING ? POLLIN : POLLOUT, deadline_us, err))
            return false;
        step = PQconnectPoll(link->connection);
    }
    PQsetnonblocking(link->connection, 1);
    return true;
}

bool postgres_connect(struct postgres_link *link, struct slice url, struct error *err)
{
    struct buffer text = {0};
    buffer_add(&text, url);
    PGresult *result = NULL;
    if (start_connecting(link, buffer_text(&text), err) && finish_connecting(link, err)) {
        /* Or statements that wait for a lock would pile up, one for each reconnection. */
        text.size = 0;
        buffer_add(&text, SLICE("SET statement_timeout = "));
        buffer_add_number(&text, link->timeout_ms);
        result = postgres_run(link, buffer_text(&text), NULL, 0, err);
    }
    bool is_connected = postgres_succeeded(result, err);
    PQclear(result);
    buffer_free(&text);
    return is_connected;
}

void postgres_hang_up(struct postgres_link *link)
{
    PQfinish(link->connection);
    link->connection = NULL;
}

static bool lost(const struct postgres_link *link, struct error *err)
{
    return error_set(err, "lost the connection to PostgreSQL: %s",
                     PQerrorMessage(link->connection));
}

static bool await_result(struct postgres_link *link, int64_t deadline_us, struct error *err)
{
    for (;;) {
        int unsent = PQflush(link->connection);
        if (unsent < 0)
            return lost(link, err);
        if (unsent == 0 && !PQisBusy(link->connection))
            return true;
        if (!await(link, unsent > 0 ? POLLIN | POLLOUT : POLLIN, deadline_us, err))
            return false;
        if (!PQconsumeInput(link->connection))
            return lost(link, err);
    }
}

PGresult *postgres_run(struct postgres_link *link, const char *sql, const struct buffer *parameters,
                       int count, struct error *err)
{
    const char *values[POSTGRES_PARAMETERS_MAX] = {0};
    int sizes[POSTGRES_PARAMETERS_MAX] = {0};
    int is_binary[POSTGRES_PARAMETERS_MAX] = {0};
    CHECK(count <= POSTGRES_PARAMETERS_MAX);
    for (int i = 0; i < count; i++) {
        values[i] = parameters[i].data;
        sizes[i] = (int)parameters[i].size;
        is_binary[i] = 1;
    }
    if (!PQsendQueryParams(link->connection, sql, count, NULL, values, sizes, is_binary, 0)) {
        lost(link, err);
        return NULL;
    }

    /* The commit comes after the statement's own result and can fail, so the last one counts. */
    int64_t deadline_us = clock_steady_us() + (link->timeout_ms + REPLY_MARGIN_MS) * 1000;
    PGresult *last = NULL;
    while (await_result(link, deadline_us, err)) {
        PGresult *next = PQgetResult(link->connection);
        if (next == NULL)
            return last;
        PQclear(last);
        last = next;
    }
    PQclear(last);
    return NULL;
}

bool postgres_succeeded(const PGresult *result, struct error *err)
{
    if (result == NULL)
        return false;
    if (PQresultStatus(result) == PGRES_COMMAND_OK || PQresultStatus(result) == PGRES_TUPLES_OK)
        return true;
    const char *words = PQresultErrorField(result, PG_DIAG_MESSAGE_PRIMARY);
    return error_set(err, "PostgreSQL: %s", words != NULL ? words : PQresultErrorMessage(result));
}
