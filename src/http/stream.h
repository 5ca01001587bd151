/* stream.h - a reply whose body is written a piece at a time: an export, or server-sent events.
 * Only on its own loop's thread.
 *
 * A stream with nothing to send has no timeout and no buffer; it costs what an idle connection
 * does. Only what the kernel will not take is copied, so one message can be written to many.
 *
 * The body is chunked, so a client can tell a finished reply from one that was cut. An HTTP/1.0
 * client gets the bare body, ended by a close if it is whole and by a reset if not. */
#pragma once

#include "http/request.h"

/* A stream is cut when more than this waits for its client. */
enum { HTTP_STREAM_UNSENT_BYTES = 2 << 20 };

struct http_stream;

/* Put it in a struct of your own. It is borrowed until the stream is finished, aborted or cut.
 * Neither function is called from within a call in this header, and both may make such calls. */
struct http_stream_owner {
    /* All has gone to the kernel, after a write that returned false. May be NULL. */
    void (*on_room)(struct http_stream_owner *owner);

    /* The stream is no more: its client left or shut its sending side, fell too far behind, or took
     * nothing for the listener's `idle_ms`; or the server is draining. */
    void (*on_cut)(struct http_stream_owner *owner);
};

/* Answers with 200 and `headers`, in place of http_respond. NULL if that was the whole answer: the
 * request was a HEAD, or got 503 because the server is draining. */
struct http_stream *http_stream_start(struct http_exchange *exchange, struct slice headers,
                                      struct http_stream_owner *owner);

/* Keeps nothing of `bytes`, which may be empty. After false, one of the owner's two functions will
 * be called; a writer with much to say waits for that. */
bool http_stream_write(struct http_stream *stream, struct slice bytes);

/* Each is the last use of the stream. Finishing sends what is left, and keeps the connection for
 * another request. Aborting breaks the transfer. */
void http_stream_finish(struct http_stream *stream);
void http_stream_abort(struct http_stream *stream);
