#include "rig.h"

#include "base/check.h"
#include "base/memory.h"

#include <arpa/inet.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdlib.h>

enum { LOOPS_MAX = 4, LATER_MAX = 16, GENEROUS = 60000 };

struct worker {
    uv_loop_t loop;
    pthread_t thread;
    struct http_site site;
    struct http_server *server;
    uv_async_t drain, release, answer;
    struct http_exchange *held;
    struct {
        struct http_exchange *exchange;
        struct buffer text;
    } later[LATER_MAX];
    size_t later_count;
};

static struct {
    struct http_listener *listener;
    struct worker workers[LOOPS_MAX];
    size_t count;
    sem_t held, draining;
    bool is_draining;
} rig;

static void say(struct http_exchange *exchange, struct slice body)
{
    http_respond(exchange, &(struct http_response){200, SLICE(HTTP_NO_STORE), body});
}

static void hello(const struct http_request *request)
{
    say(request->exchange, SLICE("hello"));
}

static void echo(const struct http_request *request)
{
    say(request->exchange, request->body);
}

static void status(const struct http_request *request)
{
    uint64_t number = 0;
    CHECK(slice_to_number(request->parameters[0], 599, &number));
    http_respond(request->exchange, &(struct http_response){(int)number, .body = SLICE("body")});
}

static void big(const struct http_request *request)
{
    uint32_t *words = memory_new(RIG_BIG_BYTES);
    for (uint32_t i = 0; i < RIG_BIG_BYTES / sizeof *words; i++)
        words[i] = i;
    say(request->exchange, (struct slice){(const char *)words, RIG_BIG_BYTES});
    free(words);
}

static void words(const struct http_request *request)
{
    struct buffer text = {0};
    buffer_add_format(&text, "%.*s,%.*s,%.*s", SLICE_ARGS(request->parameters[0]),
                      SLICE_ARGS(request->parameters[1]), SLICE_ARGS(request->query));
    say(request->exchange, buffer_slice(&text));
    buffer_free(&text);
}

static void loop_number(const struct http_request *request)
{
    char digit = (char)('0' + ((struct worker *)request->context - rig.workers));
    say(request->exchange, (struct slice){&digit, 1});
}

static void peer(const struct http_request *request)
{
    struct sockaddr_storage address;
    char text[INET_ADDRSTRLEN];
    CHECK(http_peer_address(request->exchange, &address));
    inet_ntop(AF_INET, &((struct sockaddr_in *)&address)->sin_addr, text, sizeof text);
    say(request->exchange, slice_of(text));
}

static void later(const struct http_request *request)
{
    struct worker *worker = request->context;
    CHECK(worker->later_count < LATER_MAX);
    worker->later[worker->later_count].exchange = request->exchange;
    buffer_add(&worker->later[worker->later_count++].text, request->parameters[0]);
    uv_async_send(&worker->answer);
}

static void on_answer(uv_async_t *signal)
{
    struct worker *worker = signal->loop->data;
    for (size_t i = 0; i < worker->later_count; i++) {
        say(worker->later[i].exchange, buffer_slice(&worker->later[i].text));
        buffer_free(&worker->later[i].text);
    }
    worker->later_count = 0;
}

static void hold(const struct http_request *request)
{
    ((struct worker *)request->context)->held = request->exchange;
    sem_post(&rig.held);
}

static void on_release(uv_async_t *signal)
{
    say(((struct worker *)signal->loop->data)->held, SLICE("released"));
}

static bool need_token(const struct http_request *request)
{
    if (slice_is(http_bearer_token(request), "good"))
        return true;
    http_refuse(request->exchange, 401, "unauthorized", "Say \"good\".");
    return false;
}

static const struct http_route routes[] = {
    {METHOD_GET, "/hello", NULL, 0, hello},
    {METHOD_POST, "/echo", NULL, 64, echo},
    {METHOD_PUT, "/echo", NULL, 64, echo},
    {METHOD_POST, "/upload", need_token, RIG_UPLOAD_BYTES, echo},
    {METHOD_GET, "/status/{n}", NULL, 0, status},
    {METHOD_GET, "/big", NULL, 0, big},
    {METHOD_GET, "/words/{a}/and/{b}", NULL, 0, words},
    {METHOD_GET, "/loop", NULL, 0, loop_number},
    {METHOD_GET, "/peer", NULL, 0, peer},
    {METHOD_GET, "/later/{text}", NULL, 0, later},
    {METHOD_GET, "/held", NULL, 0, hold},
    {METHOD_GET, "/stream/words/{ending}", NULL, 0, stream_words},
    {METHOD_GET, "/stream/big", NULL, 0, stream_big},
    {METHOD_GET, "/stream/idle", NULL, 0, stream_idle},
    {METHOD_GET, "/stream/flood", NULL, 0, stream_flood},
    {METHOD_GET, "/stream/shout", NULL, 0, stream_shout},
};

static void on_drained(void *context)
{
    struct worker *worker = context;
    uv_close((uv_handle_t *)&worker->drain, NULL);
    uv_close((uv_handle_t *)&worker->release, NULL);
    uv_close((uv_handle_t *)&worker->answer, NULL);
}

static void on_drain(uv_async_t *signal)
{
    struct worker *worker = signal->loop->data;
    http_server_drain(worker->server, on_drained, worker);
    sem_post(&rig.draining);
}

static void *run(void *loop)
{
    uv_run(loop, UV_RUN_DEFAULT);
    return NULL;
}

static void prepare(struct worker *worker)
{
    static const char *const origins[] = {"https://other.example", RIG_ORIGIN};
    assert_int_equal(uv_loop_init(&worker->loop), 0);
    worker->loop.data = worker;
    uv_async_init(&worker->loop, &worker->drain, on_drain);
    uv_async_init(&worker->loop, &worker->release, on_release);
    uv_async_init(&worker->loop, &worker->answer, on_answer);
    worker->site = (struct http_site){routes, COUNT_OF(routes), worker, origins, COUNT_OF(origins)};
    worker->server = http_server_start(&worker->loop, rig.listener, &worker->site);
}

void rig_start(size_t loop_count, struct http_limits limits)
{
    struct error err;
    limits.connections = limits.connections > 0 ? limits.connections : GENEROUS;
    limits.request_ms = limits.request_ms > 0 ? limits.request_ms : GENEROUS;
    limits.idle_ms = limits.idle_ms > 0 ? limits.idle_ms : GENEROUS;
    memset(&rig, 0, sizeof rig);
    rig.listener = http_listen("127.0.0.1:0", &limits, &err);
    assert_non_null(rig.listener);
    rig.count = loop_count;
    sem_init(&rig.held, 0, 0);
    sem_init(&rig.draining, 0, 0);
    for (size_t i = 0; i < rig.count; i++)
        prepare(&rig.workers[i]);
    for (size_t i = 0; i < rig.count; i++)
        pthread_create(&rig.workers[i].thread, NULL, run, &rig.workers[i].loop);
}

const char *rig_address(void)
{
    return http_listener_address(rig.listener);
}

void rig_await_held(void)
{
    sem_wait(&rig.held);
}

void rig_release(void)
{
    uv_async_send(&rig.workers[0].release);
}

void rig_drain(void)
{
    for (size_t i = 0; i < rig.count && !rig.is_draining; i++) {
        uv_async_send(&rig.workers[i].drain);
        sem_wait(&rig.draining);
    }
    rig.is_draining = true;
}

int rig_stop(void **state)
{
    (void)state;
    rig_drain();
    for (size_t i = 0; i < rig.count; i++)
        pthread_join(rig.workers[i].thread, NULL);
    for (size_t i = 0; i < rig.count; i++)
        assert_int_equal(uv_loop_close(&rig.workers[i].loop), 0);
    http_listener_close(rig.listener);
    return 0;
}
