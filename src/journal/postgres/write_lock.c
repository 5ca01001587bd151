/* write_lock.c - the queue for the write lock is PostgreSQL's own queue for an advisory lock.
 *
 * The lock is a transaction's, so it works through a pooler, and the server ends a transaction
 * whose node has gone quiet. Each request is one small message, so none is left half sent. */
#include "base/clock.h"
#include "journal/postgres/handle.h"

/* After a wait in vain, a node does without the queue, in case the lock's holder never lets go. */
enum { UNQUEUED_US = 10 * 1000 * 1000 };

static const char take_sql[] =
    "BEGIN ISOLATION LEVEL READ COMMITTED; SET LOCAL lock_timeout = '900ms';"
    "SET LOCAL idle_in_transaction_session_timeout = '500ms';"
    "SELECT pg_advisory_xact_lock('~.head'::regclass::int, 0)";

static void collect_reply(struct postgres *pg)
{
    struct error ignored;
    PGresult *result = postgres_receive(&pg->write_lock, &ignored);
    if (!postgres_succeeded(result, &ignored))
        postgres_hang_up(&pg->write_lock);
    PQclear(result);
    pg->write_lock_owes_reply = false;
}

void postgres_take_write_lock(struct store *store)
{
    struct postgres *pg = (struct postgres *)store;
    struct error ignored;
    if (pg->has_write_lock || clock_steady_us() < pg->queues_again_us)
        return;
    if (pg->write_lock_owes_reply)
        collect_reply(pg);
    pg->appended_under_lock = 0;
    if (postgres_reach(pg, &pg->write_lock, &ignored) &&
        postgres_send(&pg->write_lock, postgres_sql(pg, take_sql), NULL, 0, &ignored))
        collect_reply(pg);
    else
        postgres_hang_up(&pg->write_lock);
    pg->has_write_lock = pg->write_lock.connection != NULL;
    if (!pg->has_write_lock)
        pg->queues_again_us = clock_steady_us() + UNQUEUED_US;
}

void postgres_release_write_lock(struct store *store)
{
    struct postgres *pg = (struct postgres *)store;
    struct error ignored;
    if (!pg->has_write_lock)
        return;
    pg->has_write_lock = false;
    pg->sql.size = 0;
    /* Saying what is confirmed spares the next node a barrier. */
    if (pg->has_standbys && pg->appended_under_lock > 0) {
        postgres_sql(pg, "SET LOCAL synchronous_commit = off; SELECT setval('~.confirmed', ");
        buffer_add_number(&pg->sql, (int64_t)pg->appended_under_lock);
        buffer_add(&pg->sql, SLICE(");"));
    }
    buffer_add(&pg->sql, SLICE("COMMIT"));
    pg->write_lock_owes_reply =
        postgres_send(&pg->write_lock, buffer_text(&pg->sql), NULL, 0, &ignored);
    if (!pg->write_lock_owes_reply)
        postgres_hang_up(&pg->write_lock);
}
