/* copy.c - copying a journal from one store to another. */
#include "journal/frame.h"
#include "journal/store.h"

enum { COPY_STEP_BYTES = 4 * 1024 * 1024 };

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
    batch_clear(&copying->batch);
    return true;
}

/* Frames go as they are, under the same id, so event ids and cursors stay good. */
static bool copy_entry(void *context, const struct journal_entry *entry, struct error *err)
{
    struct copying *copying = context;
    batch_add(&copying->batch, entry->head.number, entry->stream, frame_around(entry));
    return copying->batch.frames.size < COPY_STEP_BYTES || flush(copying, entry->head, err);
}

bool journal_copy(struct journal *from, struct store *to, struct error *err)
{
    struct copying copying = {.to = to};
    struct journal_head position = {0};
    bool copied = journal_read_all(from, &position, copy_entry, &copying, err) &&
                  flush(&copying, position, err);
    batch_free(&copying.batch);
    return copied;
}
