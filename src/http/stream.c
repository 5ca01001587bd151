#include "http/stream.h"

#include "base/check.h"
#include "http/connection.h"

#include <stdio.h>

enum { SIZE_LINE_BYTES = 24 };

static struct http_connection *connection_of(struct http_stream *stream)
{
    struct http_connection *connection = (struct http_connection *)stream;
    CHECK(connection->owner != NULL);
    return connection;
}

struct http_stream *http_stream_start(struct http_exchange *exchange, struct slice headers,
                                      struct http_stream_owner *owner)
{
    struct http_connection *connection = (struct http_connection *)exchange;
    struct http_envelope *envelope = &exchange->envelope;
    if (connection->pool->draining) {
        http_refuse(exchange, 503, "unavailable", "The server is stopping. Send it again.");
        return NULL;
    }
    bool has_body = !envelope->omits_body;
    envelope->is_streamed = true;
    envelope->closes |= envelope->is_http_1_0;
    connection->owner = has_body ? owner : NULL;
    http_respond_ok(exchange, headers, (struct slice){0});
    return has_body ? (struct http_stream *)connection : NULL;
}

/* An empty chunk ends the body. */
static struct slice chunk_of(struct buffer *out, struct slice bytes)
{
    out->size = 0;
    out->size =
        (size_t)snprintf(buffer_room(out, SIZE_LINE_BYTES), SIZE_LINE_BYTES, "%zx\r\n", bytes.size);
    buffer_add(out, bytes);
    buffer_add(out, SLICE("\r\n"));
    return buffer_slice(out);
}

static void send_piece(struct http_connection *connection, struct slice bytes)
{
    connection->is_broken |= connection->unsent.size + bytes.size > HTTP_STREAM_UNSENT_BYTES;
    if (connection->is_broken)
        return;
    if (!connection->exchange.envelope.is_http_1_0)
        bytes = chunk_of(&connection->pool->writer.out, bytes);
    http_connection_queue(connection, bytes, (struct slice){0});
}

bool http_stream_write(struct http_stream *stream, struct slice bytes)
{
    struct http_connection *connection = connection_of(stream);
    if (bytes.size > 0)
        send_piece(connection, bytes);
    http_connection_settle(connection);
    return connection->unsent.size == 0 && !connection->is_broken;
}

void http_stream_finish(struct http_stream *stream)
{
    struct http_connection *connection = connection_of(stream);
    send_piece(connection, (struct slice){0});
    connection->owner = NULL;
    http_connection_settle(connection);
}

void http_stream_abort(struct http_stream *stream)
{
    connection_of(stream)->is_broken = true;
    http_stream_finish(stream);
}
