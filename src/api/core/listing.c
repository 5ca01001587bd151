#include "api/core/listing.h"

#include "api/core/handlers.h"

#include <inttypes.h>
#include <sys/param.h>

enum { PAGE_ROWS = 100, PAGE_ROWS_MAX = 1000, LOOKS_A_TRIP = 32 * 1024 };

void *listing_attach(struct api_call *call, const struct list_type *type, size_t state_bytes)
{
    struct listing *listing = api_call_attach(call, state_bytes);
    *listing = (struct listing){type, &call->found, .limit = PAGE_ROWS};
    return listing;
}

void listing_read_query(struct listing *listing, const struct http_request *request,
                        uint64_t least_cursor, uint64_t most_cursor, struct field_errors *errors)
{
    static const char *const paging[] = {"limit", "after", NULL};
    const char *const *parameters = listing->type->parameters;
    query_check_names(request, parameters != NULL ? parameters : paging, errors);
    query_number(request, "limit", 1, PAGE_ROWS_MAX, &listing->limit, errors);
    query_number(request, "after", least_cursor, most_cursor, &listing->next, errors);
}

void listing_read_search(struct api_call *call, const struct http_request *request,
                         unsigned cursor_bits, struct field_errors *errors)
{
    struct listing *listing = api_call_state(call);
    uint32_t total = shards_total(shards_of(call->api));
    listing_read_query(listing, request, 0, total > SHARDS_MAX / 2 ? LIST_ENDED - 1 : INT64_MAX,
                       errors);
    if (call->subject.size == 0)
        call->command.shard = (uint8_t)MIN(listing->next >> cursor_bits >> SERIAL_BITS, total - 1);
}

bool listing_has_room(const struct listing *listing, size_t looks)
{
    return listing->rows->size < listing->limit * listing->type->row_bytes && looks < LOOKS_A_TRIP;
}

void listing_add(struct listing *listing, struct turn *turn, const void *row)
{
    buffer_add(listing->rows, (struct slice){row, listing->type->row_bytes});
    turn_add_work(turn, 1);
}

void listing_put_rows(struct buffer *out, const struct listing *listing)
{
    json_open(out, listing->type->name, '[');
    for (size_t at = 0; at < listing->rows->size; at += listing->type->row_bytes)
        listing->type->write_row(json_key(out, NULL), listing->rows->data + at);
    json_close(out, ']');
}

void listing_put_page(struct buffer *out, const struct listing *listing)
{
    listing_put_rows(out, listing);
    if (listing->next == LIST_ENDED)
        json_put_null(out, "next");
    else
        buffer_add_format(json_key(out, "next"), "\"%" PRIu64 "\"", listing->next);
}

static void write_page(struct buffer *out, const void *listing)
{
    json_begin(out);
    listing_put_page(out, listing);
    json_close(out, '}');
}

struct next listing_reply(const struct listing *listing)
{
    return next_reply(200, write_page, listing);
}

struct next listing_search_on(struct api_call *call, unsigned cursor_bits)
{
    struct listing *listing = api_call_state(call);
    uint32_t shard = call->command.shard;
    if (listing->next == LIST_ENDED && call->subject.size == 0 &&
        shard + 1 < shards_total(shards_of(call->api)))
        listing->next = (uint64_t)sales_start(++shard) << cursor_bits;
    bool is_done = listing->next == LIST_ENDED || !listing_has_room(listing, 0);
    return is_done ? listing_reply(listing) : next_trip(shard, NULL);
}
