#include "control/sinks.h"

static void pack_place(struct buffer *out, struct sink_place place)
{
    pack_number(out, place.entry);
    pack_word(out, place.checksum);
    pack_number(out, place.events);
    pack_word(out, place.next_checksum);
}

static struct sink_place unpack_place(struct unpacker *in)
{
    struct sink_place place = {.entry = unpack_number(in, UINT64_MAX)};
    place.checksum = unpack_word(in);
    place.events = unpack_number(in, UINT32_MAX);
    place.next_checksum = unpack_word(in);
    return place;
}

bool sink_place_is_before(struct sink_place a, struct sink_place b)
{
    return a.entry != b.entry ? a.entry < b.entry : a.events < b.events;
}

static struct sink unpack_sink(struct slice name, struct slice value)
{
    struct unpacker in = {.rest = value};
    struct sink sink = {.name = name, .generation = unpack_word(&in)};
    sink.source = unpack_text(&in, SIZE_MAX);
    sink.shown = unpack_text(&in, SIZE_MAX);
    return sink;
}

static void put_sink_row(struct control *control, const struct sink *sink, struct undo *undo)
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

bool sinks_define(struct control *control, const struct sink *sink, struct sink_place start,
                  struct undo *undo)
{
    struct sink earlier;
    if (!sinks_find(control, sink->name, &earlier)) {
        if (control_count(control, TABLE_SINKS) >= SINKS_MAX)
            return false;
        sink_progress_put(control, sink->name, &(struct sink_progress){.place = start}, undo);
    }
    if (!slice_equal(earlier.source, sink->source))
        put_sink_row(control, sink, undo);
    return true;
}

static void remove_failures_from(struct control *control, struct slice name,
                                 struct sink_place place, struct undo *undo)
{
    struct sink_failure failure;
    for (uint32_t at = UINT32_MAX; sink_failures_next(control, name, &at, &failure);)
        if (!sink_place_is_before(failure.before, place))
            sink_failure_remove(control, name, failure.event_id, undo);
}

void sinks_delete(struct control *control, struct slice name, struct undo *undo)
{
    remove_failures_from(control, name, (struct sink_place){0}, undo);
    control_put(control, TABLE_SINK_CURSORS, name, (struct slice){0}, undo);
    control_put(control, TABLE_SINKS, name, (struct slice){0}, undo);
}

void sinks_rewind(struct control *control, const struct sink *sink, struct sink_place place,
                  struct undo *undo)
{
    struct sink_progress progress = sink_progress_get(control, sink->name);
    if (sink_place_is_before(place, progress.place))
        progress.place = place;
    remove_failures_from(control, sink->name, progress.place, undo);
    sink_progress_put(control, sink->name, &progress, undo);
    put_sink_row(control, sink, undo);
}

struct sink_progress sink_progress_get(const struct control *control, struct slice name)
{
    struct unpacker in = {.rest = control_get(control, TABLE_SINK_CURSORS, name)};
    struct sink_progress progress = {.place = unpack_place(&in)};
    progress.backlog = unpack_number(&in, INT64_MAX);
    progress.oldest_ms = (int64_t)unpack_number(&in, INT64_MAX);
    progress.failing = unpack_number(&in, 1);
    progress.error_ms = (int64_t)unpack_number(&in, INT64_MAX);
    progress.error = unpack_text(&in, SIZE_MAX);
    return progress;
}

void sink_progress_put(struct control *control, struct slice name,
                       const struct sink_progress *progress, struct undo *undo)
{
    struct buffer value = {0};
    pack_place(&value, progress->place);
    pack_number(&value, progress->backlog);
    pack_number(&value, (uint64_t)progress->oldest_ms);
    pack_number(&value, progress->failing);
    pack_number(&value, (uint64_t)progress->error_ms);
    pack_text(&value, progress->error);
    if (!slice_equal(buffer_slice(&value), control_get(control, TABLE_SINK_CURSORS, name)))
        control_put(control, TABLE_SINK_CURSORS, name, buffer_slice(&value), undo);
    buffer_free(&value);
}

/* It walks backwards, because the last row takes the position of one that is removed. */
bool sink_failures_next(const struct control *control, struct slice name, uint32_t *position,
                        struct sink_failure *failure)
{
    if (*position > control_count(control, TABLE_SINK_FAILURES))
        *position = control_count(control, TABLE_SINK_FAILURES);
    while (*position > 0) {
        struct control_row row = control_row_at(control, TABLE_SINK_FAILURES, --*position);
        if (!slice_equal(slice_cut(&row.key, '/'), name))
            continue;
        struct unpacker in = {.rest = row.value};
        failure->event_id = row.key;
        failure->before = unpack_place(&in);
        failure->replaying = unpack_number(&in, 1);
        failure->failed_ms = (int64_t)unpack_number(&in, INT64_MAX);
        failure->type = unpack_text(&in, SIZE_MAX);
        failure->order_id = unpack_text(&in, SIZE_MAX);
        failure->reason = unpack_text(&in, SIZE_MAX);
        return true;
    }
    return false;
}

uint32_t sink_failures_count(const struct control *control, struct slice name)
{
    uint32_t count = 0;
    struct sink_failure failure;
    for (uint32_t at = UINT32_MAX; sink_failures_next(control, name, &at, &failure);)
        count++;
    return count;
}

static void put_failure_row(struct control *control, struct slice name, struct slice event_id,
                            struct slice value, struct undo *undo)
{
    struct buffer key = {0};
    buffer_add(&key, name);
    buffer_add_byte(&key, '/');
    buffer_add(&key, event_id);
    if (!slice_equal(value, control_get(control, TABLE_SINK_FAILURES, buffer_slice(&key))))
        control_put(control, TABLE_SINK_FAILURES, buffer_slice(&key), value, undo);
    buffer_free(&key);
}

void sink_failure_put(struct control *control, struct slice name,
                      const struct sink_failure *failure, struct undo *undo)
{
    struct buffer value = {0};
    pack_place(&value, failure->before);
    pack_number(&value, failure->replaying);
    pack_number(&value, (uint64_t)failure->failed_ms);
    pack_text(&value, failure->type);
    pack_text(&value, failure->order_id);
    pack_text(&value, failure->reason);
    put_failure_row(control, name, failure->event_id, buffer_slice(&value), undo);
    buffer_free(&value);
}

void sink_failure_remove(struct control *control, struct slice name, struct slice event_id,
                         struct undo *undo)
{
    put_failure_row(control, name, event_id, (struct slice){0}, undo);
}
