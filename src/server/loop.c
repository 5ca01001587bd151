#include "server/loop.h"

#include "base/check.h"
#include "base/memory.h"

#include <pthread.h>
#include <stdlib.h>

struct loop {
    uv_loop_t events;
    uv_async_t drain_signal;
    void (*drained)(void *context);
    void *context;
    struct http_server *http;
    const char *name;
    pthread_t thread;
};

static void on_drained(void *context)
{
    struct loop *loop = context;
    if (loop->drained != NULL)
        loop->drained(loop->context);
}

static void on_drain_signal(uv_async_t *handle)
{
    struct loop *loop = handle->data;
    uv_close((uv_handle_t *)handle, NULL);
    http_server_drain(loop->http, on_drained, loop);
}

struct loop *loop_new(const char *name)
{
    struct loop *loop = memory_zeroed(sizeof *loop);
    CHECK(uv_loop_init(&loop->events) == 0);
    CHECK(uv_async_init(&loop->events, &loop->drain_signal, on_drain_signal) == 0);
    loop->drain_signal.data = loop;
    loop->name = name;
    return loop;
}

uv_loop_t *loop_events(struct loop *loop)
{
    return &loop->events;
}

void loop_serve(struct loop *loop, struct http_listener *listener, const struct http_site *site,
                void (*drained)(void *context), void *context)
{
    loop->drained = drained;
    loop->context = context;
    loop->http = http_server_start(&loop->events, listener, site);
}

static void *run(void *context)
{
    struct loop *loop = context;
    pthread_setname_np(pthread_self(), loop->name);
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
    free(loop);
}
