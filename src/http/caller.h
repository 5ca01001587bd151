/* caller.h - many calls at once, over connections that are kept alive. It belongs to one thread,
 * which must not be a loop's: a TLS handshake takes milliseconds of CPU. */
#pragma once

#include "http/client.h"

struct http_caller;

struct http_outcome {
    void *tag;             /* As given at the start. Never NULL. */
    int status;            /* 0 if there was no whole reply, */
    const char *trouble;   /* and then why. It never holds any of the URL. */
    int64_t retry_after_s; /* From Retry-After, in either form; or 0. */
    bool was_sent;         /* False if the request never left, as when nobody listens. */
};

struct http_caller *http_caller_new(size_t concurrency);
void http_caller_free(struct http_caller *caller); /* Abandons the calls that are out. */

/* How many calls are out. It must be below `concurrency` to start one. */
size_t http_caller_busy(const struct http_caller *caller);

/* The reply's body is added to `reply`, or thrown away if that is NULL. Returns libcurl's handle,
 * whose options may be changed until the next http_caller_work. */
void *http_caller_start(struct http_caller *caller, const struct http_call *call,
                        struct buffer *reply, void *tag);

/* Makes progress, waiting up to `timeout_ms` if no call has ended. */
void http_caller_work(struct http_caller *caller, int64_t timeout_ms);

/* Ends that wait, or the next one. Any thread may call it. */
void http_caller_wake(struct http_caller *caller);

/* False if no more calls have ended. */
bool http_caller_take(struct http_caller *caller, struct http_outcome *outcome);
