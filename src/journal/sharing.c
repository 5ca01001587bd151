/* sharing.c - what a journal needs only when several nodes share it. */
#include "base/check.h"
#include "journal/store.h"

#include <unistd.h>

const char *journal_halt_reason(const struct journal *journal)
{
    return journal_store(journal)->halt.message;
}

uint64_t journal_resumes(const struct journal *journal)
{
    return journal_store(journal)->resumes;
}

bool journal_halt(struct journal *journal, const char *reason, struct error *err)
{
    return journal_store(journal)->type->halt(journal_store(journal), reason, err);
}

bool journal_resume(struct journal *journal, struct error *err)
{
    return journal_store(journal)->type->resume(journal_store(journal), err);
}

void journal_take_write_lock(struct journal *journal)
{
    journal_store(journal)->type->take_write_lock(journal_store(journal));
}

void journal_release_write_lock(struct journal *journal)
{
    journal_store(journal)->type->release_write_lock(journal_store(journal));
}

bool journal_lease(struct journal *journal, const char *name, int64_t time_ms)
{
    return !journal_is_shared(journal) ||
           journal_store(journal)->type->lease(journal_store(journal), name, time_ms);
}

/* It is opened for serving, so that no server can have it meanwhile. */
static struct journal *open_source(const char *from, struct error *err)
{
    if (store_type_of(from, err) == &sqlite_store && access(from, F_OK) == 0)
        return journal_open(from, JOURNAL_SERVE, err);
    error_set(err, "only an SQLite journal that exists can be moved");
    return NULL;
}

bool journal_create(const char *store, const char *from, struct error *err)
{
    const struct store_type *type = store_type_of(store, err);
    if (type != NULL && !type->shared)
        return error_set(err, "an SQLite journal needs no making: `onsale serve` makes it");
    struct journal *source = type != NULL && from != NULL ? open_source(from, err) : NULL;
    if (type == NULL || (from != NULL && source == NULL))
        return false;

    uint64_t id = 0;
    CHECK(getentropy(&id, sizeof id) == 0);
    struct store *made = type->create(store, source != NULL ? journal_id(source) : id,
                                      "`onsale init` has not finished making it", err);
    /* The source is retired before the copy can sell, so that the two never both do. */
    bool done = made != NULL &&
                (source == NULL ||
                 (journal_copy(source, made, err) && sqlite_retire(journal_store(source), err))) &&
                type->resume(made, err);
    if (made != NULL)
        type->close(made);
    journal_close(source);
    return done;
}
