#include "sinks/report.h"

#include "office/turn.h"
#include "wire/event_json.h"
#include "wire/order_json.h"

struct report {
    struct command command;
    const struct board *board;
    const struct sink *sink;
    const struct sink_progress *progress;
    const struct window *window; /* Its worker is waiting for the office. */
    const struct unlisted_replay *unlisted;
    bool has_landed;
    bool has_ended_unlisted;
};

void progress_add_backlog(struct sink_progress *progress, uint64_t count,
                          const struct cursor *floor, int64_t oldest_ms)
{
    if (progress->backlog == 0 || oldest_ms < progress->oldest_ms)
        progress->oldest_ms = oldest_ms;
    progress->backlog += count;
    if (floor != NULL && cursor_is_before(*floor, progress->position))
        progress->position = *floor;
}

static struct sink_failure failure_of(const struct turn *turn, const struct message *message)
{
    return (struct sink_failure){
        .before = message->before,
        .end = message->after,
        .failed_ms = turn->context.now_ms,
        .type = event_type_name(message->type),
        .reason = slice_of(message->reason),
    };
}

/* Brings the message's row in the list up to date. False if it needs one, and there is no room. */
static bool record_listed(struct turn *turn, struct slice name, const struct message *message,
                          uint32_t *listed)
{
    struct control *control = turn_control(turn);
    struct buffer event_id = {0};
    struct buffer order_id = {0};
    message_write_id(&event_id, message);
    if (fact_has_order(message->type))
        order_id_write(&order_id, message->order);
    struct sink_failure failure;
    *listed -= sink_failures_find(control, name, buffer_slice(&event_id), &failure);
    failure = failure_of(turn, message);
    failure.event_id = buffer_slice(&event_id);
    failure.order_id = buffer_slice(&order_id);

    bool is_recorded = message->state != MESSAGE_REFUSED || *listed < SINK_FAILURES_MAX;
    if (message->state != MESSAGE_REFUSED) {
        sink_failure_remove(control, name, failure.event_id, turn->context.undo);
    } else if (is_recorded) {
        sink_failure_put(control, name, &failure, turn->context.undo);
        ++*listed;
    }
    buffer_free(&event_id);
    buffer_free(&order_id);
    return is_recorded;
}

/* The unlisted ones are added up first, so that each type's row is written once. */
static void record_failures(const struct report *report, struct turn *turn)
{
    struct slice name = report->sink->name;
    struct sink_failure unlisted[EVENT_TYPES] = {0};
    uint32_t listed = sink_failures_listed(turn_control(turn), name);
    for (size_t i = 0; i < report->window->count; i++) {
        const struct message *message = report->window->messages[i];
        if (!report_concerns(message) || record_listed(turn, name, message, &listed))
            continue;
        struct sink_failure failure = failure_of(turn, message);
        failure.unlisted = 1;
        sink_unlisted_widen(&failure, &unlisted[message->type]);
        unlisted[message->type] = failure;
    }
    for (unsigned type = 0; type < EVENT_TYPES; type++)
        if (unlisted[type].unlisted > 0)
            sink_unlisted_add(turn_control(turn), name, &unlisted[type], turn->context.undo);
}

/* Shortens the row that is being replayed to what is left of it. True if that is nothing. */
static bool record_unlisted_replay(const struct report *report, struct turn *turn)
{
    struct control *control = turn_control(turn);
    struct slice name = report->sink->name;
    struct sink_failure row;
    if (!sink_unlisted_find(control, name, event_type_name(report->unlisted->type), true, &row))
        return true;
    row.before = report->unlisted->cursor;
    for (size_t i = report->window->count; i-- > 0;) {
        const struct message *message = report->window->messages[i];
        if (message->is_unlisted && message_is_pending(message))
            row.before = message->before;
        else if (message->is_unlisted && row.unlisted > 1)
            row.unlisted--;
    }
    bool has_ended = !cursor_is_before(row.before, row.end);
    if (has_ended)
        sink_failure_remove(control, name, row.event_id, turn->context.undo);
    else
        sink_failure_put(control, name, &row, turn->context.undo);
    return has_ended;
}

static void decide(struct command *command, struct turn *turn)
{
    struct report *report = (struct report *)command;
    struct control *control = turn_control(turn);
    struct sink sink;
    report->has_landed = board_clearings(report->board) == report->window->clearings &&
                         sinks_find(control, report->sink->name, &sink) &&
                         sink.generation == report->sink->generation;
    if (!report->has_landed)
        return;

    struct sink_progress progress = *report->progress;
    /* A node that has lost the lease may report after its successor has. */
    struct sink_progress saved = sink_progress_get(control, sink.name);
    if (cursor_is_before(progress.position, saved.position)) {
        progress.position = saved.position;
        progress.checkpoint = saved.checkpoint;
    }
    record_failures(report, turn);
    report->has_ended_unlisted =
        report->unlisted->is_active && record_unlisted_replay(report, turn);
    sink_progress_put(control, sink.name, &progress, turn->context.undo);
}

bool report_send(struct office *office, const struct sink *sink,
                 const struct sink_progress *progress, struct window *window,
                 struct unlisted_replay *unlisted)
{
    struct report report = {.command.decide = decide,
                            .board = office_board(office),
                            .sink = sink,
                            .progress = progress,
                            .window = window,
                            .unlisted = unlisted};
    if (office_call(office, &report.command) != COMMAND_DECIDED || !report.has_landed)
        return false;
    for (size_t i = 0; i < window->count; i++)
        if (report_concerns(window->messages[i]))
            window->messages[i]->state = MESSAGE_FINISHED;
    unlisted->is_active &= !report.has_ended_unlisted;
    return true;
}
