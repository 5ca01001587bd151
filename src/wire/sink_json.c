#include "wire/sink_json.h"

#include "base/json_writer.h"
#include "base/memory.h"
#include "wire/event_json.h"

#include <stdlib.h>

static void write_cursor(struct buffer *out, const struct cursors *cursors)
{
    buffer_add(out, SLICE("\"cursor\":\""));
    cursors_write(out, cursors);
    buffer_add_byte(out, '"');
}

static void write_last_error(struct buffer *out, const struct sink_progress *progress)
{
    if (progress->error.size == 0) {
        buffer_add(out, SLICE("null"));
        return;
    }
    buffer_add(out, SLICE("{\"at\":"));
    json_add_time(out, progress->error_ms);
    buffer_add(out, SLICE(",\"detail\":"));
    json_add_string(out, progress->error);
    buffer_add_byte(out, '}');
}

/* The sum has no place; those are in `cursors`. */
static struct sink_progress add_up(const struct sink_tables *tables, struct slice name,
                                   struct cursors *cursors)
{
    struct sink_progress sum = {0};
    cursors->count = tables->count;
    for (uint32_t shard = 0; shard < tables->count; shard++) {
        struct sink_progress part = sink_progress_get(tables->of[shard], name);
        cursors->of[shard] = sink_cursor_of(part.position);
        if (part.backlog > 0 && (sum.backlog == 0 || part.oldest_ms < sum.oldest_ms))
            sum.oldest_ms = part.oldest_ms;
        sum.backlog += part.backlog;
        sum.failing |= part.failing;
        if (part.error_ms >= sum.error_ms) {
            sum.error_ms = part.error_ms;
            sum.error = part.error;
        }
    }
    return sum;
}

void sink_write_json(struct buffer *out, const struct sink_tables *tables, const struct sink *sink,
                     int64_t now_ms)
{
    struct cursors cursors;
    struct sink_progress progress = add_up(tables, sink->name, &cursors);
    uint64_t failures = 0;
    for (uint32_t shard = 0; shard < tables->count; shard++)
        failures += sink_failures_count(tables->of[shard], sink->name);
    buffer_add(out, SLICE("{\"name\":"));
    json_add_string(out, sink->name);
    json_put_members(out, sink->shown);
    buffer_add(out, SLICE(",\"status\":{"));
    write_cursor(out, &cursors);
    buffer_add(out, SLICE(",\"backlog\":"));
    buffer_add_number(out, (int64_t)progress.backlog);
    buffer_add(out, SLICE(",\"oldest_age_seconds\":"));
    bool is_late = progress.backlog > 0 && now_ms > progress.oldest_ms;
    buffer_add_number(out, is_late ? (now_ms - progress.oldest_ms) / 1000 : 0);
    buffer_add(out, SLICE(",\"failures\":"));
    buffer_add_number(out, (int64_t)failures);
    buffer_add_format(out, ",\"failing\":%s,\"last_error\":", progress.failing ? "true" : "false");
    write_last_error(out, &progress);
    buffer_add(out, SLICE("}}"));
}

static void write_subject(struct buffer *out, const struct sink_failure *failure)
{
    if (failure->unlisted > 0) {
        buffer_add(out, SLICE("\"count\":"));
        buffer_add_number(out, (int64_t)failure->unlisted);
        return;
    }
    buffer_add(out, SLICE("\"event_id\":"));
    json_add_string(out, failure->event_id);
    buffer_add(out, SLICE(",\"order_id\":"));
    if (failure->order_id.size > 0)
        json_add_string(out, failure->order_id);
    else
        buffer_add(out, SLICE("null"));
}

static void write_failure(struct buffer *out, const struct sink_failure *failure,
                          const struct cursors *cursors)
{
    buffer_add_byte(out, '{');
    write_subject(out, failure);
    buffer_add(out, SLICE(",\"type\":"));
    json_add_string(out, failure->type);
    buffer_add(out, SLICE(",\"failed_at\":"));
    json_add_time(out, failure->failed_ms);
    buffer_add(out, SLICE(",\"reason\":"));
    json_add_string(out, failure->reason);
    buffer_add_text(out, failure->replaying ? ",\"replaying\":true," : ",\"replaying\":false,");
    write_cursor(out, cursors);
    buffer_add_byte(out, '}');
}

static int compare_failures(const void *a, const void *b)
{
    struct sink_position first = ((const struct sink_failure *)a)->before;
    struct sink_position second = ((const struct sink_failure *)b)->before;
    return sink_position_is_before(second, first) - sink_position_is_before(first, second);
}

/* On the other shards a failure's cursor is the sink's own, so going back to it moves only one. */
static void write_failures(struct buffer *out, const struct control *control, struct slice name,
                           struct cursors cursors, uint32_t shard, bool unlisted)
{
    struct sink_failure *list =
        memory_new((control_count(control, TABLE_SINK_FAILURES) + 1) * sizeof *list);
    size_t count = 0;
    for (uint32_t at = UINT32_MAX; sink_failures_next(control, name, &at, &list[count]);)
        count += (list[count].unlisted > 0) == unlisted;
    qsort(list, count, sizeof *list, compare_failures);

    for (size_t i = 0; i < count; i++) {
        if (out->data[out->size - 1] != '[')
            buffer_add_byte(out, ',');
        cursors.of[shard] = sink_cursor_of(list[i].before);
        write_failure(out, &list[i], &cursors);
    }
    free(list);
}

void sink_failures_write_json(struct buffer *out, const struct sink_tables *tables,
                              struct slice name)
{
    struct cursors cursors;
    add_up(tables, name, &cursors);
    buffer_add(out, SLICE("{\"failures\":["));
    for (uint32_t shard = 0; shard < tables->count; shard++)
        write_failures(out, tables->of[shard], name, cursors, shard, false);
    buffer_add(out, SLICE("],\"unlisted\":["));
    for (uint32_t shard = 0; shard < tables->count; shard++)
        write_failures(out, tables->of[shard], name, cursors, shard, true);
    buffer_add(out, SLICE("]}"));
}
