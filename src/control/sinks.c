#include "control/sinks.h"

static void pack_position(struct buffer *out, struct cursor position)
{
    pack_number(out, position.entry);
    pack_word(out, position.checksum);
    pack_number(out, position.events);
    pack_word(out, position.next_checksum);
}

static struct cursor unpack_position(struct unpacker *in)
{
    struct cursor position = {.entry = unpack_number(in, UINT64_MAX)};
    position.checksum = unpack_word(in);
    position.events = (uint32_t)unpack_number(in, UINT32_MAX);
    position.next_checksum = unpack_word(in);
    return position;
}

static struct sink unpack_sink(struct slice name, struct slice value)
{
    struct unpacker in = {.rest = value};
    struct sink sink = {.name = name, .generation = unpack_word(&in)};
    sink.source = unpack_text(&in, SIZE_MAX);
    sink.shown = unpack_text(&in, SIZE_MAX);
    return sink;
}

void sinks_put(struct control *control, const struct sink *sink, struct undo *undo)
{
    struct buffer value = {0};
    pack_word(&value, sink->generation);
    pack_text(&value, sink->source);
    pack_text(&value, sink->shown);
    control_put(control, TABLE_SINKS, sink->name, buffer_slice(&value), undo);
    buffer_free(&value);
}

bool sinks_find(const struct control *control, struct slice name, struct sink *sink)
{
    struct slice value = control_get(control, TABLE_SINKS, name);
    *sink = unpack_sink(name, value);
    return value.size > 0;
}

struct sink sinks_at(const struct control *control, uint32_t position)
{
    struct control_row row = control_row_at(control, TABLE_SINKS, position);
    return unpack_sink(row.key, row.value);
}

bool sinks_define(struct control *control, const struct sink *sink, struct cursor start,
                  struct undo *undo)
{
    struct sink earlier;
    if (!sinks_find(control, sink->name, &earlier)) {
        if (control_count(control, TABLE_SINKS) >= SINKS_MAX)
            return false;
        sink_progress_put(control, sink->name, &(struct sink_progress){.position = start}, undo);
    }
    if (!slice_equal(earlier.source, sink->source) || !slice_equal(earlier.shown, sink->shown))
        sinks_put(control, sink, undo);
    return true;
}

static void remove_failures_from(struct control *control, struct slice name, struct cursor position,
                                 struct undo *undo)
{
    struct sink_failure failure;
    for (uint32_t at = UINT32_MAX; sink_failures_next(control, name, &at, &failure);)
        if (!cursor_is_before(failure.before, position))
            sink_failure_remove(control, name, failure.event_id, undo);
}

void sinks_delete(struct control *control, struct slice name, struct undo *undo)
{
    remove_failures_from(control, name, (struct cursor){0}, undo);
    control_put(control, TABLE_SINK_CURSORS, name, (struct slice){0}, undo);
    control_put(control, TABLE_SINKS, name, (struct slice){0}, undo);
}

void sinks_rewind(struct control *control, const struct sink *sink, struct cursor position,
                  struct undo *undo)
{
    struct sink_progress progress = sink_progress_get(control, sink->name);
    if (cursor_is_before(position, progress.position))
        progress.position = position;
    progress.checkpoint = (struct slice){0};
    remove_failures_from(control, sink->name, progress.position, undo);
    sink_progress_put(control, sink->name, &progress, undo);
    sinks_put(control, sink, undo);
}

struct sink_progress sink_progress_get(const struct control *control, struct slice name)
{
    struct unpacker in = {.rest = control_get(control, TABLE_SINK_CURSORS, name)};
    struct sink_progress progress = {.position = unpack_position(&in)};
    progress.backlog = unpack_number(&in, INT64_MAX);
    progress.oldest_ms = (int64_t)unpack_number(&in, INT64_MAX);
    progress.failing = unpack_number(&in, 1);
    progress.error_ms = (int64_t)unpack_number(&in, INT64_MAX);
    progress.error = unpack_text(&in, SIZE_MAX);
    progress.checkpoint = in.rest;
    return progress;
}

void sink_progress_put(struct control *control, struct slice name,
                       const struct sink_progress *progress, struct undo *undo)
{
    struct buffer value = {0};
    pack_position(&value, progress->position);
    pack_number(&value, progress->backlog);
    pack_number(&value, (uint64_t)progress->oldest_ms);
    pack_number(&value, progress->failing);
    pack_number(&value, (uint64_t)progress->error_ms);
    pack_text(&value, progress->error);
    buffer_add(&value, progress->checkpoint);
    if (!slice_equal(buffer_slice(&value), control_get(control, TABLE_SINK_CURSORS, name)))
        control_put(control, TABLE_SINK_CURSORS, name, buffer_slice(&value), undo);
    buffer_free(&value);
}

static struct sink_failure unpack_failure(struct slice event_id, struct slice value)
{
    struct unpacker in = {.rest = value};
    struct sink_failure failure = {.event_id = event_id, .before = unpack_position(&in)};
    failure.replaying = unpack_number(&in, 1);
    failure.failed_ms = (int64_t)unpack_number(&in, INT64_MAX);
    failure.type = unpack_text(&in, SIZE_MAX);
    failure.order_id = unpack_text(&in, SIZE_MAX);
    failure.reason = unpack_text(&in, SIZE_MAX);
    failure.unlisted = unpack_number(&in, INT64_MAX); /* A listed one's row has ended. */
    failure.end = unpack_position(&in);
    return failure;
}

/* It walks backwards, because the last row takes the position of one that is removed. */
bool sink_failures_next(const struct control *control, struct slice name, uint32_t *position,
                        struct sink_failure *failure)
{
    if (*position > control_count(control, TABLE_SINK_FAILURES))
        *position = control_count(control, TABLE_SINK_FAILURES);
    while (*position > 0) {
        struct control_row row = control_row_at(control, TABLE_SINK_FAILURES, --*position);
        if (slice_equal(slice_cut(&row.key, '/'), name)) {
            *failure = unpack_failure(row.key, row.value);
            return true;
        }
    }
    return false;
}

static struct buffer failure_key(struct slice name, struct slice event_id)
{
    struct buffer key = {0};
    buffer_add(&key, name);
    buffer_add_byte(&key, '/');
    buffer_add(&key, event_id);
    return key;
}

bool sink_failures_find(const struct control *control, struct slice name, struct slice event_id,
                        struct sink_failure *failure)
{
    struct buffer key = failure_key(name, event_id);
    const struct stored_row *row =
        rows_find(&control->tables[TABLE_SINK_FAILURES], buffer_slice(&key));
    buffer_free(&key);
    if (row != NULL)
        *failure = unpack_failure(slice_after(row_key(row), name.size + 1), row_value(row));
    return row != NULL;
}

uint64_t sink_failures_count(const struct control *control, struct slice name)
{
    uint64_t count = 0;
    struct sink_failure failure;
    for (uint32_t at = UINT32_MAX; sink_failures_next(control, name, &at, &failure);)
        count += failure.unlisted > 0 ? failure.unlisted : 1;
    return count;
}

uint32_t sink_failures_listed(const struct control *control, struct slice name)
{
    uint32_t count = 0;
    struct sink_failure failure;
    for (uint32_t at = UINT32_MAX; sink_failures_next(control, name, &at, &failure);)
        count += failure.unlisted == 0;
    return count;
}

static void put_failure_row(struct control *control, struct slice name, struct slice event_id,
                            struct slice value, struct undo *undo)
{
    struct buffer key = failure_key(name, event_id);
    if (!slice_equal(value, control_get(control, TABLE_SINK_FAILURES, buffer_slice(&key))))
        control_put(control, TABLE_SINK_FAILURES, buffer_slice(&key), value, undo);
    buffer_free(&key);
}

void sink_failure_put(struct control *control, struct slice name,
                      const struct sink_failure *failure, struct undo *undo)
{
    struct buffer value = {0};
    pack_position(&value, failure->before);
    pack_number(&value, failure->replaying);
    pack_number(&value, (uint64_t)failure->failed_ms);
    pack_text(&value, failure->type);
    pack_text(&value, failure->order_id);
    pack_text(&value, failure->reason);
    if (failure->unlisted > 0) {
        pack_number(&value, failure->unlisted);
        pack_position(&value, failure->end);
    }
    put_failure_row(control, name, failure->event_id, buffer_slice(&value), undo);
    buffer_free(&value);
}

void sink_failure_remove(struct control *control, struct slice name, struct slice event_id,
                         struct undo *undo)
{
    put_failure_row(control, name, event_id, (struct slice){0}, undo);
}

static struct buffer unlisted_id(struct slice type, bool replaying)
{
    struct buffer id = {0};
    buffer_add(&id, type);
    if (replaying)
        buffer_add(&id, SLICE("/replaying"));
    return id;
}

bool sink_unlisted_find(const struct control *control, struct slice name, struct slice type,
                        bool replaying, struct sink_failure *failure)
{
    struct buffer id = unlisted_id(type, replaying);
    bool found = sink_failures_find(control, name, buffer_slice(&id), failure);
    buffer_free(&id);
    return found;
}

void sink_unlisted_widen(struct sink_failure *failure, const struct sink_failure *other)
{
    if (other->unlisted == 0)
        return;
    failure->unlisted += other->unlisted;
    if (cursor_is_before(other->before, failure->before))
        failure->before = other->before;
    if (cursor_is_before(failure->end, other->end))
        failure->end = other->end;
}

void sink_unlisted_add(struct control *control, struct slice name, const struct sink_failure *more,
                       struct undo *undo)
{
    struct buffer id = unlisted_id(more->type, more->replaying);
    struct sink_failure sum = *more;
    struct sink_failure earlier;
    sum.event_id = buffer_slice(&id);
    if (sink_failures_find(control, name, sum.event_id, &earlier))
        sink_unlisted_widen(&sum, &earlier);
    sink_failure_put(control, name, &sum, undo);
    buffer_free(&id);
}
