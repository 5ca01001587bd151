/* sharing.c - what a journal needs only when several nodes share it. */
#include "base/check.h"
#include "journal/frame.h"
#include "journal/store.h"

#include <unistd.h>

enum { COPY_STEP_BYTES = 4 * 1024 * 1024 };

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

void journal_await_turn(struct journal *journal)
{
    journal_store(journal)->type->await_turn(journal_store(journal));
}

void journal_end_turn(struct journal *journal)
{
    journal_store(journal)->type->end_turn(journal_store(journal));
}

bool journal_lease(struct journal *journal, const char *name, int64_t time_ms)
{
    return !journal_is_shared(journal) ||
           journal_store(journal)->type->lease(journal_store(journal), name, time_ms);
}

struct copying {
    struct store *to;
    struct batch batch;
    struct journal_head copied;
};

static bool flush(struct copying *copying, struct journal_head head, struct error *err)
{
    if (batch_count(&copying->batch) == 0)
        return true;
    error_set(err, "something else is writing to the new journal");
    if (copying->to->type->append(copying->to, copying->copied, head, &copying->batch, err) !=
        JOURNAL_APPENDED)
        return false;
    copying->copied = head;
    copying->batch.rows.size = copying->batch.frames.size = 0;
    return true;
}

/* Frames go as they are, under the same id, so event ids and cursors stay good. */
static bool copy_entry(void *context, const struct journal_entry *entry, struct error *err)
{
    struct copying *copying = context;
    size_t offset = copying->batch.frames.size;
    buffer_add(&copying->batch.frames, frame_around(entry));
    batch_end_row(&copying->batch, entry->head.number, entry->stream, offset);
    return copying->batch.frames.size < COPY_STEP_BYTES || flush(copying, entry->head, err);
}

static bool copy_all(struct journal *from, struct store *to, struct error *err)
{
    struct copying copying = {.to = to};
    struct journal_head place = {0};
    bool copied =
        journal_read_all(from, &place, copy_entry, &copying, err) && flush(&copying, place, err);
    buffer_free(&copying.batch.rows);
    buffer_free(&copying.batch.frames);
    return copied;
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
                 (copy_all(source, made, err) && sqlite_retire(journal_store(source), err))) &&
                type->resume(made, err);
    if (made != NULL)
        type->close(made);
    journal_close(source);
    return done;
}
