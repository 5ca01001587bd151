#include "api/core/listing.h"

#include "api/core/handlers.h"
#include "api/core/query.h"

#include <inttypes.h>
#include <sys/param.h>

enum { PAGE_ROWS = 100, PAGE_ROWS_MAX = 1000, LOOKS_A_TRIP = 32 * 1024 };

struct api_call *listing_start(const struct http_request *request, const char *const *parameters,
                               bool (*goes_on)(struct api_call *), unsigned cursor_bits,
                               struct field_errors *errors)
{
    struct api_call *call = api_call_new(request);
    uint64_t limit = PAGE_ROWS;
    memset(&call->list, 0, sizeof call->list);
    query_check_names(request, parameters, errors);
    query_number(request, "limit", 1, PAGE_ROWS_MAX, &limit, errors);
    uint32_t total = shards_total(shards_of(call->api));
    query_number(request, "after", 0, total > SHARDS_MAX / 2 ? LIST_ENDED - 1 : INT64_MAX,
                 &call->list.from.next, errors);
    if (call->subject.size == 0)
        call->command.shard =
            (uint8_t)MIN(call->list.from.next >> cursor_bits >> SERIAL_BITS, total - 1);
    call->list.limit = limit;
    call->goes_on = goes_on;
    return call;
}

void listing_start_row(struct api_call *call)
{
    if (call->list.reached.found++ > 0)
        buffer_add_byte(&call->reply, ',');
}

bool listing_gather(struct api_call *call, const char *name, unsigned cursor_bits)
{
    if (call->status != 200)
        return false;
    if (call->list.reached.next == LIST_ENDED && call->subject.size == 0 && api_call_walk_on(call))
        call->list.reached.next = (uint64_t)api_call_sales_start(call) << cursor_bits;
    struct listing reached = call->list.from = call->list.reached;
    buffer_add(&call->gathered, buffer_slice(&call->reply));
    if (reached.next != LIST_ENDED && reached.found < call->list.limit)
        return true;

    call->reply.size = 0;
    buffer_add_format(&call->reply, "{\"%s\":[", name);
    buffer_add(&call->reply, buffer_slice(&call->gathered));
    if (reached.next == LIST_ENDED)
        buffer_add(&call->reply, SLICE("],\"next\":null}"));
    else
        buffer_add_format(&call->reply, "],\"next\":\"%" PRIu64 "\"}", reached.next);
    return false;
}

bool listing_has_room(const struct api_call *call, size_t looks)
{
    return call->list.reached.found < call->list.limit && looks < LOOKS_A_TRIP;
}
