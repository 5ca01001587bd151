/* stores.h - one thread's blocking connections to PostgreSQL and Redis.
 *
 * Losing either ends the program, since nobody can then tell whether a write landed. So a statement
 * that has `failed` was refused, and changed nothing. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct stores;

/* `redis_socket` is a path, or NULL for no Redis. They stay open until the program ends. */
struct stores *stores_open(const char *postgres_url, const char *redis_socket);

/* The first column of a statement's first row: a number, as text. */
struct row {
    bool failed, found;
    char value[24];
};

/* Runs a statement that is prepared on its first use. `sql` is a literal; $1 and $2 may be NULL. */
struct row sql_prepared(struct stores *stores, const char *sql, const char *first,
                        const char *second);

/* Runs a statement that PostgreSQL must parse and plan, with `text` quoted in place of its %s. */
struct row sql_plain(struct stores *stores, const char *sql, const char *text);

/* Runs a command, written as for hiredis, whose reply is a number. */
int64_t redis_number(struct stores *stores, const char *format, ...);
