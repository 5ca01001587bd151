#include "stores.h"

#include "base/buffer.h"
#include "base/check.h"
#include "base/memory.h"

#include <hiredis/hiredis.h>
#include <libpq-fe.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { STATEMENTS_MAX = 8 };

struct stores {
    PGconn *postgres;
    redisContext *redis;
    const char *prepared[STATEMENTS_MAX];
};

static _Noreturn void give_up(const char *store, const char *reason)
{
    fprintf(stderr, "lab: %s: %s\n", store, reason);
    _exit(1);
}

static void need_postgres(const struct stores *stores)
{
    if (PQstatus(stores->postgres) != CONNECTION_OK)
        give_up("PostgreSQL", PQerrorMessage(stores->postgres));
}

struct stores *stores_open(const char *postgres_url, const char *redis_socket)
{
    struct stores *stores = memory_zeroed(sizeof *stores);
    stores->postgres = PQconnectdb(postgres_url);
    need_postgres(stores);
    if (redis_socket != NULL) {
        stores->redis = redisConnectUnix(redis_socket);
        if (stores->redis->err != 0)
            give_up("Redis", stores->redis->errstr);
    }
    return stores;
}

static struct row take_row(const struct stores *stores, PGresult *result)
{
    need_postgres(stores);
    ExecStatusType status = PQresultStatus(result);
    struct row row = {.failed = status != PGRES_TUPLES_OK && status != PGRES_COMMAND_OK,
                      .found = PQntuples(result) > 0};
    if (row.failed)
        fprintf(stderr, "lab: %s", PQresultErrorMessage(result));
    if (row.found)
        snprintf(row.value, sizeof row.value, "%s", PQgetvalue(result, 0, 0));
    PQclear(result);
    return row;
}

struct row sql_prepared(struct stores *stores, const char *sql, const char *first,
                        const char *second)
{
    int place = 0;
    while (stores->prepared[place] != NULL && stores->prepared[place] != sql)
        CHECK(++place < STATEMENTS_MAX);
    const char name[] = {(char)('a' + place), '\0'};
    if (stores->prepared[place] == NULL) {
        struct row row = take_row(stores, PQprepare(stores->postgres, name, sql, 0, NULL));
        if (row.failed)
            return row;
        stores->prepared[place] = sql;
    }
    const char *values[] = {first, second};
    int count = (first != NULL) + (second != NULL);
    return take_row(stores, PQexecPrepared(stores->postgres, name, count, values, NULL, NULL, 0));
}

struct row sql_plain(struct stores *stores, const char *sql, const char *text)
{
    char *quoted = PQescapeLiteral(stores->postgres, text, strlen(text));
    if (quoted == NULL)
        return (struct row){.failed = true};
    const char *gap = strstr(sql, "%s");
    struct buffer whole = {0};
    buffer_add_format(&whole, "%.*s%s%s", (int)(gap - sql), sql, quoted, gap + 2);
    struct row row = take_row(stores, PQexec(stores->postgres, buffer_text(&whole)));
    buffer_free(&whole);
    PQfreemem(quoted);
    return row;
}

int64_t redis_number(struct stores *stores, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    redisReply *reply = redisvCommand(stores->redis, format, arguments);
    va_end(arguments);
    if (reply == NULL)
        give_up("Redis", stores->redis->errstr);
    if (reply->type != REDIS_REPLY_INTEGER)
        give_up("Redis", reply->type == REDIS_REPLY_ERROR ? reply->str : "expected a number");
    int64_t number = reply->integer;
    freeReplyObject(reply);
    return number;
}
