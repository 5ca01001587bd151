/* postgres_link.h - a connection to the shop's PostgreSQL that never waits past its timeout, or
 * once the sink is stopping. */
#pragma once

#include "handoff/window.h"

#include <libpq-fe.h>

struct postgres_link {
    struct window *window;
    int64_t timeout_ms;
    PGconn *connection; /* Or NULL. */
};

bool postgres_connect(struct postgres_link *link, struct slice url, struct error *err);
void postgres_hang_up(struct postgres_link *link);

enum { POSTGRES_PARAMETERS_MAX = 32 };

/* Runs one statement, whose parameters are in binary form. The caller clears the result, which may
 * be PostgreSQL's refusal. NULL if the connection is of no more use. */
PGresult *postgres_run(struct postgres_link *link, const char *sql, const struct buffer *parameters,
                       int count, struct error *err);

/* Accepts NULL, and then leaves `err` alone. */
bool postgres_succeeded(const PGresult *result, struct error *err);
