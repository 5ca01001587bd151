/* lost.c - what this node knows its store to have lost. */
#include "api/handlers.h"
#include "wire/event_json.h"

static void write_events(struct buffer *out, const struct journal_entry *entry, size_t *count)
{
    struct unpacker in = {.rest = entry->body};
    struct fact fact = {0};
    struct event event = {
        .after = {.entry = entry->head.number - 1, .next_checksum = entry->head.checksum},
        .sale = entry->stream,
        .time_ms = entry->time_ms,
        .fact = &fact};
    while (entry->stream != JOURNAL_CONTROL_STREAM && fact_next(&in, entry->stream, &fact)) {
        if (!fact_is_event(fact.type))
            continue;
        if ((*count)++ > 0)
            buffer_add_byte(out, ',');
        event.after.events++;
        event_write_json(out, &event);
    }
}

void show_loss(const struct http_request *request)
{
    struct loss loss = office_loss(api_of(request)->settings->office);
    struct buffer body = {0};
    bool is_whole = loss.is_whole || loss.first_entry == 0;
    buffer_add_format(&body, "{\"complete\":%s,\"events\":[", is_whole ? "true" : "false");
    size_t count = 0;
    struct journal_entry entry;
    for (struct slice rest = buffer_slice(&loss.entries); loss_next(&rest, &entry);)
        write_events(&body, &entry, &count);
    buffer_add(&body, SLICE("]}"));
    http_respond(request->exchange,
                 &(struct http_response){200, SLICE(HTTP_JSON HTTP_NO_STORE), buffer_slice(&body)});
    buffer_free(&body);
    buffer_free(&loss.entries);
}
