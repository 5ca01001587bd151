/* vacuum.c - removing the old versions of erased entries. A long vacuum goes on by itself,
 * on its own connection, and a later call finds it finished. */
#include "journal/postgres/handle.h"

enum { FIRST_WAIT_MS = 500 };

/* A vacuum leaves whatever some transaction can still see. This lists those transactions. */
static const char readers_sql[] =
    "SELECT FROM pg_stat_activity, ~.head WHERE datname = current_database()"
    " AND pid <> pg_backend_pid() AND age(erased_by) > 0"
    " AND greatest(age(backend_xmin), age(backend_xid)) >= age(erased_by)";

/* Truncating would lock appends out. */
static const char vacuum_sql[] = "VACUUM (INDEX_CLEANUP true, TRUNCATE false) ~.entries";

static bool start(struct postgres *pg, struct error *err)
{
    if (!postgres_reach(pg, &pg->vacuum, err))
        return false;
    PGresult *readers = postgres_run(&pg->vacuum, postgres_sql(pg, readers_sql), NULL, 0, err);
    bool is_unseen = postgres_succeeded(readers, err) && PQntuples(readers) == 0;
    PQclear(readers);
    return is_unseen && postgres_send(&pg->vacuum, postgres_sql(pg, vacuum_sql), NULL, 0, err);
}

bool postgres_forget(struct store *store)
{
    struct postgres *pg = (struct postgres *)store;
    struct error ignored;
    bool was_running = pg->vacuum.connection != NULL;
    PGresult *result = NULL;
    if (was_running || start(pg, &ignored)) {
        if (!postgres_has_reply(&pg->vacuum, was_running ? 0 : FIRST_WAIT_MS))
            return false;
        result = postgres_receive(&pg->vacuum, &ignored);
    }
    /* A table that is not ours is skipped with a warning. */
    bool is_done = postgres_succeeded(result, &ignored) && pg->vacuum.warning.message[0] == '\0';
    PQclear(result);
    postgres_hang_up(&pg->vacuum);
    return is_done;
}
