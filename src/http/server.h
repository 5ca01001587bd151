/* server.h - serves one site from one listening socket on one event loop. Several loops can serve
 * the same socket. Apart from the listener's functions, call these on the loop's thread. */
#pragma once

#include "base/error.h"
#include "http/route.h"

#include <uv.h>

/* More than any buyer's request has, so only a caller whom a guard trusts can take long to send. */
enum { HTTP_PROGRESS_BYTES = 16 * 1024 };

struct http_limits {
    size_t connections; /* Open at once on this listener, over all its loops. */
    int64_t request_ms; /* To send a request or take a reply, or each HTTP_PROGRESS_BYTES of one. */
    int64_t idle_ms;    /* Between requests, or for a stream to take anything of what waits. */
    size_t spare; /* The last of `connections`. Each takes one request, if it is an urgent one. */
    bool evicts_idle; /* At the limit, an idle connection gives way to a new one. For one loop. */
};

struct http_listener;

/* Binds HOST:PORT, with an IPv6 host in brackets. Port 0 takes any that is free. */
struct http_listener *http_listen(const char *address, const struct http_limits *limits,
                                  struct error *err);

struct http_certificate;

/* Has it speak TLS, unless `certificate` is NULL. Call it before any server starts. The certificate
 * must outlive the listener. */
void http_listener_use_tls(struct http_listener *listener, struct http_certificate *certificate);

/* HOST:PORT as bound. */
const char *http_listener_address(const struct http_listener *listener);

/* How many are open, over all its loops. */
size_t http_listener_connections(struct http_listener *listener);

/* Call it after all its servers have drained. Accepts NULL. */
void http_listener_close(struct http_listener *listener);

struct http_server;

/* Create all of a listener's servers before any of their loops runs. */
struct http_server *http_server_start(uv_loop_t *loop, struct http_listener *listener,
                                      const struct http_site *site);

/* Stops accepting, closes idle connections, cuts streams, and lets requests that have begun be
 * answered. When no connection or exchange is left, frees the server and calls `drained`. */
void http_server_drain(struct http_server *server, void (*drained)(void *context), void *context);
