/* loop.h - one thread that serves one port. */
#pragma once

#include "http/server.h"

struct loop;

/* `name` is its thread's. */
struct loop *loop_new(const char *name);
uv_loop_t *loop_events(struct loop *loop);

/* Call it for all of a listener's loops before starting any. `drained` is called on the loop after
 * its last reply, to close whatever else was put on it, and may be NULL. */
void loop_serve(struct loop *loop, struct http_listener *listener, const struct http_site *site,
                void (*drained)(void *context), void *context);
void loop_start(struct loop *loop);

/* Tells it to answer the requests that have begun, and no more. */
void loop_drain(struct loop *loop);

/* Waits until it has drained, and frees it. */
void loop_join(struct loop *loop);
