/* history.c - all the events of one order. */
#include "api/core/handlers.h"
#include "api/core/reading.h"
#include "office/history/events.h"

enum { HISTORY_BYTES = 4 * 1024 * 1024 };

struct history {
    struct reading reading;
    struct order_id id;
    struct cursor cursor;
    bool is_found;
    bool is_absent; /* Its secret is wrong, or its sale is deleted. */
};

static bool wants_entry(void *context, const struct journal_entry *entry)
{
    struct history *history = context;
    bool is_wanted = entry->stream == history->id.sale;
    history->is_absent |= is_wanted && entry->body.size == 0;
    return is_wanted;
}

static bool take_event(void *context, const struct event *event)
{
    struct history *history = context;
    const struct fact *fact = event->fact;
    history->is_absent |= fact->type == FACT_DELETED;
    if (!fact_has_order(fact->type) || fact->order.id.number != history->id.number)
        return true;
    history->is_found = true;
    history->is_absent |= fact->order.id.secret != history->id.secret;
    reading_add_event(&history->reading, event);
    return history->reading.call->found.size <= HISTORY_BYTES;
}

static enum reading_next search(struct reading *reading, const struct reader *reader)
{
    struct history *history = (struct history *)reading;
    struct buffer *body = &reading->call->found;
    struct error err;
    if (reader->journal == NULL)
        return reading_fail(reading, NULL);
    struct event_scan scan = {reader->head.number, wants_entry, take_event, history};
    enum journal_read_result result = events_scan(reader->journal, history->id.sale,
                                                  &history->cursor, EVENTS_STEP_BYTES, &scan, &err);

    if (history->is_absent || (result == JOURNAL_READ_END && !history->is_found))
        return reading_refuse(reading, next_refusal(404, "not_found", NO_ORDER_DETAIL));
    if (body->size > HISTORY_BYTES)
        return reading_refuse(
            reading, next_refusal(409, "history_too_long",
                                  "The order has over 4 MB of events. Read them from /v1/events."));
    if (result != JOURNAL_READ_END)
        return result == JOURNAL_READ_MORE ? READING_GOES_ON : reading_fail(reading, &err);
    json_close(body, ']');
    json_close(body, '}');
    return READING_RETURNS;
}

void show_history(const struct http_request *request)
{
    static const char *const parameters[] = {NULL};
    struct order_id id;
    if (!order_id_read(request->parameters[0], &id)) {
        http_refuse(request->exchange, 404, "not_found", NO_ORDER_DETAIL);
        return;
    }
    struct field_errors errors = {0};
    struct api_call *call = api_call_new(request);
    struct history *history = api_call_attach(call, sizeof *history);
    *history = (struct history){.reading = {.kind = READING_HISTORY, .step = search}, .id = id};
    history->reading.shard = call->command.shard;
    query_check_names(request, parameters, &errors);
    reading_answer(&history->reading, call, &errors);
}
