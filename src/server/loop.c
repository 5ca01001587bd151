#include "server/loop.h"

#include "base/check.h"
#include "base/memory.h"

#include <pthread.h>
#include <stdlib.h>

struct loop {
    uv_loop_t events;
    uv_async_t drain_signal;
    struct api *api;
    struct http_server *http;
    enum port port;
    pthread_t thread;
};

static void on_drained(void *context)
{
    struct loop *loop = context;
    api_close(loop->api);
}

static void on_drain_signal(uv_async_t *handle)
{
    struct loop *loop = handle->data;
    uv_close((uv_handle_t *)handle, NULL);
    http_server_drain(loop->http, on_drained, loop);
}

struct loop *loop_new(struct http_listener *listener, enum port port,
                      const struct api_settings *settings)
{
    struct loop *loop = memory_zeroed(sizeof *loop);
    CHECK(uv_loop_init(&loop->events) == 0);
    CHECK(uv_async_init(&loop->events, &loop->drain_signal, on_drain_signal) == 0);
    loop->drain_signal.data = loop;
    loop->port = port;
    loop->api = api_new(&loop->events, port, settings);
    loop->http = http_server_start(&loop->events, listener, api_site(loop->api));
    return loop;
}

static void *run(void *context)
{
    struct loop *loop = context;
    pthread_setname_np(pthread_self(), loop->port == PORT_ADMIN ? "admin" : "buyers");
    uv_run(&loop->events, UV_RUN_DEFAULT);
    return NULL;
}

void loop_start(struct loop *loop)
{
    CHECK(pthread_create(&loop->thread, NULL, run, loop) == 0);
}

void loop_drain(struct loop *loop)
{
    uv_async_send(&loop->drain_signal);
}

void loop_join(struct loop *loop)
{
    pthread_join(loop->thread, NULL);
    CHECK(uv_loop_close(&loop->events) == 0);
    api_free(loop->api);
    free(loop);
}
