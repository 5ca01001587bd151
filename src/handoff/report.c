#include "handoff/report.h"

#include "office/turn.h"
#include "wire/event_json.h"
#include "wire/order_json.h"
#include "wire/sink_json.h"

struct report {
    struct command command;
    const struct board *board;
    const struct sink *sink;
    const struct sink_progress *progress;
    const struct window *window; /* Its thread is waiting for the office. */
    bool is_recorded[WINDOW_PARCELS_MAX];
};

static void record(struct turn *turn, struct slice name, const struct parcel *parcel)
{
    struct buffer event_id = {0};
    struct buffer order_id = {0};
    parcel_write_id(&event_id, parcel);
    if (fact_has_order(parcel->type))
        order_id_write(&order_id, parcel->order);
    struct sink_failure failure = {
        .event_id = buffer_slice(&event_id),
        .before = sink_place_of(parcel->before),
        .failed_ms = turn->moment.now_ms,
        .type = event_type_name(parcel->type),
        .order_id = buffer_slice(&order_id),
        .reason = slice_of(parcel->reason),
    };
    if (parcel->state == PARCEL_REFUSED)
        sink_failure_put(turn_control(turn), name, &failure, turn->moment.undo);
    else
        sink_failure_remove(turn_control(turn), name, failure.event_id, turn->moment.undo);
    buffer_free(&event_id);
    buffer_free(&order_id);
}

static void decide(struct command *command, struct turn *turn)
{
    struct report *report = (struct report *)command;
    struct control *control = turn_control(turn);
    struct sink sink;
    memset(report->is_recorded, 0, sizeof report->is_recorded);
    if (board_clearings(report->board) != report->window->clearings ||
        !sinks_find(control, report->sink->name, &sink) ||
        sink.generation != report->sink->generation)
        return;

    struct sink_progress progress = *report->progress;
    /* A node that has lost the lease may report after its successor has. */
    struct sink_place saved = sink_progress_get(control, sink.name).place;
    if (sink_place_is_before(progress.place, saved))
        progress.place = saved;
    uint32_t failures = sink_failures_count(control, sink.name);
    for (size_t i = 0; i < report->window->count; i++) {
        const struct parcel *parcel = report->window->parcels[i];
        if (!report_concerns(parcel))
            continue;
        if (!parcel->is_replay && failures++ >= SINK_FAILURES_MAX) {
            progress.failing = true;
            progress.error = SLICE("the list of failures is full; replay or discard them");
            continue;
        }
        record(turn, sink.name, parcel);
        report->is_recorded[i] = true;
    }
    sink_progress_put(control, sink.name, &progress, turn->moment.undo);
}

bool report_send(struct office *office, const struct sink *sink,
                 const struct sink_progress *progress, struct window *window)
{
    struct report report = {{.decide = decide}, office_board(office), sink, progress, window, {0}};
    if (office_call(office, &report.command) != COMMAND_DECIDED)
        return false;
    for (size_t i = 0; i < window->count; i++)
        if (report.is_recorded[i])
            window->parcels[i]->state = PARCEL_FINISHED;
    return true;
}
