#include "cli/demo/shop.h"

#include "base/check.h"
#include "base/memory.h"
#include "cli/demo/shop_pages.h"
#include "http/server.h"

#include <pthread.h>
#include <stdlib.h>

static const struct http_limits limits = {
    .connections = 256,
    .request_ms = 10 * 1000,
    .idle_ms = 60 * 1000,
};

struct shop {
    char url[NODE_URL_BYTES];
    struct shop_pages pages;
    struct http_site site;
    struct http_listener *listener;
    struct http_server *server;
    uv_loop_t loop;
    uv_async_t stop;
    pthread_t thread;
};

static void on_drained(void *context)
{
    struct shop *shop = context;
    uv_close((uv_handle_t *)&shop->stop, NULL);
}

static void on_stop(uv_async_t *stop)
{
    struct shop *shop = stop->data;
    http_server_drain(shop->server, on_drained, shop);
}

static void *serve(void *context)
{
    struct shop *shop = context;
    uv_run(&shop->loop, UV_RUN_DEFAULT);
    return NULL;
}

static struct http_listener *listen_beside(const char *address, struct error *err)
{
    char any_port[NODE_URL_BYTES];
    snprintf(any_port, sizeof any_port, "%.*s:0", (int)(strrchr(address, ':') - address), address);
    return http_listen(any_port, &limits, err);
}

struct shop *shop_start(const struct node *node, struct error *err)
{
    struct http_listener *listener = listen_beside(server_address(node->server), err);
    if (listener == NULL)
        return NULL;

    struct shop *shop = memory_zeroed(sizeof *shop);
    shop->listener = listener;
    snprintf(shop->url, sizeof shop->url, "http://%s", http_listener_address(listener));
    shop->pages = (struct shop_pages){.node = node, .loop = &shop->loop};
    shop->site = shop_pages_site(&shop->pages);

    CHECK(uv_loop_init(&shop->loop) == 0);
    CHECK(uv_async_init(&shop->loop, &shop->stop, on_stop) == 0);
    shop->stop.data = shop;
    shop->server = http_server_start(&shop->loop, listener, &shop->site);
    CHECK(pthread_create(&shop->thread, NULL, serve, shop) == 0);
    return shop;
}

const char *shop_url(const struct shop *shop)
{
    return shop->url;
}

void shop_stop(struct shop *shop)
{
    uv_async_send(&shop->stop);
    pthread_join(shop->thread, NULL);
    CHECK(uv_loop_close(&shop->loop) == 0);
    http_listener_close(shop->listener);
    free(shop);
}
