#include "http/server.h"

#include "base/check.h"
#include "base/memory.h"
#include "http/acceptor.h"
#include "http/connection.h"

#include <stdlib.h>

enum { TICK_MS = 100, LINGER_MS = 2000 };

struct http_server {
    struct http_pool pool; /* First, so that one leads to the other. */
    struct http_listener *listener;
    struct http_acceptor *acceptor; /* Only in a listener's first server. */
    struct http_inbox inbox;
    uv_timer_t ticker;
    void (*drained)(void *context);
    void *drained_context;
};

static void on_ticker_closed(uv_handle_t *ticker)
{
    struct http_server *server = ticker->data;
    void (*drained)(void *context) = server->drained;
    void *context = server->drained_context;
    http_router_free(server->pool.router);
    buffer_free(&server->pool.writer.out);
    buffer_free(&server->pool.problem);
    buffer_free(&server->pool.plain);
    buffer_free(&server->pool.records);
    free(server);
    drained(context);
}

static void on_bell_closed(uv_handle_t *bell)
{
    struct http_server *server = bell->data;
    uv_close((uv_handle_t *)&server->ticker, on_ticker_closed);
}

static void finish_if_drained(struct http_server *server)
{
    if (!server->pool.draining || server->inbox.load > 0)
        return;
    http_poller_stop(&server->pool.poller);
    uv_close((uv_handle_t *)&server->inbox.bell, on_bell_closed);
}

static void on_connection_closed(struct http_pool *pool)
{
    struct http_server *server = (struct http_server *)pool;
    server->inbox.load--;
    finish_if_drained(server);
}

static void on_bell(uv_async_t *bell)
{
    struct http_server *server = bell->data;
    struct buffer sockets = http_listener_collect(server->listener, &server->inbox);
    const struct http_arrival *arrivals = (const void *)sockets.data;
    for (size_t i = 0; i < sockets.size / sizeof *arrivals; i++)
        http_pool_add(&server->pool, arrivals[i].socket, arrivals[i].is_spare);
    buffer_free(&sockets);
}

static void on_tick(uv_timer_t *ticker)
{
    struct http_server *server = ticker->data;
    http_pool_expire(&server->pool);
    if (server->acceptor != NULL)
        http_acceptor_tick(server->acceptor);
}

struct http_server *http_server_start(uv_loop_t *loop, struct http_listener *listener,
                                      const struct http_site *site)
{
    struct http_server *server = memory_zeroed(sizeof *server);
    struct http_pool *pool = &server->pool;
    http_pool_start(pool, loop);
    pool->router = http_router_new(site);
    pool->writer.site = site;
    pool->on_closed = on_connection_closed;
    http_deadlines_start(&pool->idle, listener->limits.idle_ms);
    http_deadlines_start(&pool->busy, listener->limits.request_ms);
    http_deadlines_start(&pool->lingering, LINGER_MS);
    http_deadlines_start(&pool->streaming, 0);
    http_deadlines_start(&pool->stalled, listener->limits.idle_ms);
    pool->certificate = listener->certificate;
    http_deadlines_start(&pool->handshaking, listener->limits.request_ms);
    http_deadlines_start(&pool->first_steps, listener->limits.request_ms);
    http_deadlines_start(&pool->later_steps, listener->limits.request_ms);

    CHECK(uv_async_init(loop, &server->inbox.bell, on_bell) == 0);
    CHECK(uv_timer_init(loop, &server->ticker) == 0);
    CHECK(uv_timer_start(&server->ticker, on_tick, TICK_MS, TICK_MS) == 0);
    server->inbox.bell.data = server;
    server->ticker.data = server;
    server->listener = listener;
    if (http_listener_join(listener, &server->inbox))
        server->acceptor = http_acceptor_open(listener, pool);
    return server;
}

void http_server_drain(struct http_server *server, void (*drained)(void *context), void *context)
{
    CHECK(!server->pool.draining);
    server->drained = drained;
    server->drained_context = context;
    if (server->acceptor != NULL)
        http_acceptor_shut(server->acceptor);
    server->acceptor = NULL;
    http_listener_leave(server->listener, &server->inbox);
    on_bell(&server->inbox.bell);
    http_pool_drain(&server->pool);
    finish_if_drained(server);
}
