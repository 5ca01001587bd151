/* nodes.c - this node, and the others that it knows of. */
#include "api/core/handlers.h"
#include "base/clock.h"
#include "base/json_writer.h"

static void write_node(struct buffer *out, const struct peer *peer, bool is_this)
{
    buffer_add_text(out, "{\"name\":");
    json_add_string(out, slice_of(peer->node.name));
    buffer_add_text(out, ",\"started_at\":");
    json_add_time(out, peer->node.started_ms);
    buffer_add_text(out, ",\"seen_at\":");
    if (peer->seen_ms == 0)
        buffer_add_text(out, "null");
    else
        json_add_time(out, peer->seen_ms);
    buffer_add_text(out, ",\"version\":");
    json_add_string(out, slice_of(peer->node.version));
    buffer_add_text(out, is_this ? ",\"is_this\":true}" : ",\"is_this\":false}");
}

void list_nodes(const struct http_request *request)
{
    const struct vitals *vitals = api_of(request)->settings->vitals;
    struct peers others;
    node_leases_read(vitals->leases, &others);
    struct buffer *out = &api_of(request)->scratch;
    out->size = 0;
    buffer_add_text(out, "{\"nodes\":[");
    write_node(out, &(struct peer){vitals->node, clock_now_ms()}, true);
    for (size_t i = 0; i < others.count; i++) {
        buffer_add_byte(out, ',');
        write_node(out, &others.of[i], false);
    }
    buffer_add_text(out, "]}");
    stats_respond(request, SLICE(HTTP_JSON HTTP_NO_STORE));
}
