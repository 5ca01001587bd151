/* lost.c - what this node knows its stores to have lost. */
#include "api/core/handlers.h"
#include "wire/event_json.h"

static void write_events(struct buffer *out, const struct journal_entry *entry)
{
    struct unpacker in = {.rest = entry->body};
    struct fact fact = {0};
    struct event event = {
        .after = {.entry = entry->head.number - 1, .next_checksum = entry->head.checksum},
        .sale = entry->stream,
        .time_ms = entry->time_ms,
        .fact = &fact};
    while (stream_is_sale(entry->stream) && fact_next(&in, entry->stream, &fact)) {
        if (!fact_is_event(fact.type))
            continue;
        event.after.events++;
        event_write_json(json_key(out, NULL), &event);
    }
}

/* Returns whether they are all that the shard has lost. */
static bool write_loss(struct buffer *out, struct office *office)
{
    struct loss loss = office_loss(office);
    struct journal_entry entry;
    for (struct slice rest = buffer_slice(&loss.entries); loss_next(&rest, &entry);)
        write_events(out, &entry);
    buffer_free(&loss.entries);
    return !loss.is_unknown && (loss.is_whole || loss.first_entry == 0);
}

void show_loss(const struct http_request *request)
{
    const struct shards *shards = shards_of(api_of(request));
    struct buffer *body = api_scratch(api_of(request));
    bool is_whole = true;
    json_begin(body);
    json_open(body, "events", '[');
    for (uint32_t shard = 0; shard < shards_count(shards); shard++)
        is_whole &= write_loss(body, shards_office(shards, shard));
    json_close(body, ']');
    json_put_bool(body, "complete", is_whole);
    json_close(body, '}');
    api_respond_json(request, body);
}
