#include "wire/sink_json.h"

#include "base/json_writer.h"
#include "base/memory.h"
#include "wire/event_json.h"

#include <stdlib.h>

static void write_last_error(struct buffer *out, const struct sink_progress *progress)
{
    if (progress->error.size == 0) {
        json_put_null(out, "last_error");
        return;
    }
    json_open(out, "last_error", '{');
    json_put_time(out, "at", progress->error_ms);
    json_put_string(out, "detail", progress->error);
    json_close(out, '}');
}

/* The sum has no position; those are in `cursors`. */
static struct sink_progress add_up(const struct sink_tables *tables, struct slice name,
                                   struct cursors *cursors)
{
    struct sink_progress sum = {0};
    cursors->count = tables->count;
    for (uint32_t shard = 0; shard < tables->count; shard++) {
        struct sink_progress part = sink_progress_get(tables->of[shard], name);
        cursors->of[shard] = part.position;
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
    bool is_late = progress.backlog > 0 && now_ms > progress.oldest_ms;
    json_begin(out);
    json_put_string(out, "name", sink->name);
    json_put_members(out, sink->shown);
    json_open(out, "status", '{');
    cursors_write_json(json_key(out, "cursor"), &cursors);
    json_put_number(out, "backlog", progress.backlog);
    json_put_number(out, "oldest_age_seconds", is_late ? (now_ms - progress.oldest_ms) / 1000 : 0);
    json_put_number(out, "failures", failures);
    json_put_bool(out, "failing", progress.failing);
    write_last_error(out, &progress);
    json_close(out, '}');
    json_close(out, '}');
}

static void write_failure(struct buffer *out, const struct sink_failure *failure,
                          const struct cursors *cursors)
{
    json_open(out, NULL, '{');
    if (failure->unlisted > 0) {
        json_put_number(out, "count", failure->unlisted);
    } else {
        json_put_string(out, "event_id", failure->event_id);
        json_put_string_or_null(out, "order_id", failure->order_id);
    }
    json_put_string(out, "type", failure->type);
    json_put_time(out, "failed_at", failure->failed_ms);
    json_put_string(out, "reason", failure->reason);
    json_put_bool(out, "replaying", failure->replaying);
    cursors_write_json(json_key(out, "cursor"), cursors);
    json_close(out, '}');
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
    qsort(list, count, sizeof *list, cursor_compare);

    for (size_t i = 0; i < count; i++) {
        cursors.of[shard] = list[i].before;
        write_failure(out, &list[i], &cursors);
    }
    free(list);
}

void sink_failures_write_json(struct buffer *out, const struct sink_tables *tables,
                              struct slice name)
{
    struct cursors cursors;
    add_up(tables, name, &cursors);
    json_begin(out);
    for (int unlisted = false; unlisted <= true; unlisted++) {
        json_open(out, unlisted ? "unlisted" : "failures", '[');
        for (uint32_t shard = 0; shard < tables->count; shard++)
            write_failures(out, tables->of[shard], name, cursors, shard, unlisted);
        json_close(out, ']');
    }
    json_close(out, '}');
}
