/* rig_streams.c - the rig's streamed replies, for a rig with one loop. */
#include "rig.h"

#include "base/check.h"
#include "base/memory.h"
#include "http/stream.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

enum { PIECE_BYTES = 64 * 1024, LISTENERS_MAX = 4, PATIENCE_MS = 20000 };

struct writer {
    struct http_stream_owner owner;
    struct http_stream *stream;
    size_t pieces;
    bool is_in_call;
};

static struct writer *listeners[LISTENERS_MAX];
static atomic_int cuts;

static void on_cut(struct http_stream_owner *owner)
{
    struct writer *writer = (struct writer *)owner;
    CHECK(!writer->is_in_call);
    for (size_t i = 0; i < LISTENERS_MAX; i++)
        if (listeners[i] == writer)
            listeners[i] = NULL;
    free(writer);
    cuts++;
}

void rig_await_cut(void)
{
    for (int waited_ms = 0; cuts == 0; waited_ms++) {
        assert_true(waited_ms < PATIENCE_MS);
        usleep(1000);
    }
    cuts--;
}

static struct writer *start(const struct http_request *request,
                            void (*on_room)(struct http_stream_owner *owner))
{
    struct writer *writer = memory_zeroed(sizeof *writer);
    writer->owner = (struct http_stream_owner){on_room, on_cut};
    writer->stream = http_stream_start(request->exchange, SLICE(HTTP_NO_STORE), &writer->owner);
    CHECK(writer->stream != NULL);
    return writer;
}

/* Each piece is filled with its own number. */
static bool write_piece(struct writer *writer)
{
    static char piece[PIECE_BYTES];
    memset(piece, (char)writer->pieces++, sizeof piece);
    writer->is_in_call = true;
    bool has_room = http_stream_write(writer->stream, (struct slice){piece, sizeof piece});
    writer->is_in_call = false;
    return has_room;
}

void stream_words(const struct http_request *request)
{
    struct http_stream_owner owner = {0};
    struct http_stream *stream = http_stream_start(request->exchange, SLICE(""), &owner);
    if (stream == NULL)
        return;
    http_stream_write(stream, SLICE("one"));
    http_stream_write(stream, SLICE(""));
    http_stream_write(stream, SLICE(" and then another"));
    if (slice_is(request->parameters[0], "abort"))
        http_stream_abort(stream);
    else
        http_stream_finish(stream);
}

static void pour(struct http_stream_owner *owner)
{
    struct writer *writer = (struct writer *)owner;
    while (writer->pieces < RIG_BIG_BYTES / PIECE_BYTES)
        if (!write_piece(writer))
            return;
    http_stream_finish(writer->stream);
    free(writer);
}

void stream_big(const struct http_request *request)
{
    pour(&start(request, pour)->owner);
}

void stream_flood(const struct http_request *request)
{
    struct writer *writer = start(request, NULL);
    while (writer->pieces < RIG_BIG_BYTES / PIECE_BYTES)
        write_piece(writer);
}

void stream_idle(const struct http_request *request)
{
    size_t place = 0;
    while (listeners[place] != NULL)
        CHECK(++place < LISTENERS_MAX);
    listeners[place] = start(request, NULL);
}

void stream_shout(const struct http_request *request)
{
    for (size_t i = 0; i < LISTENERS_MAX; i++)
        if (listeners[i] != NULL)
            http_stream_write(listeners[i]->stream, SLICE("news"));
    http_respond(request->exchange, &(struct http_response){200, .body = SLICE("sent")});
}
