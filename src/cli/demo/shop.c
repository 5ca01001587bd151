#include "cli/demo/shop.h"

#include "base/check.h"
#include "base/memory.h"
#include "base/web_files.h"
#include "page/template.h"
#include "sale/ceilings.h"

#include <stdlib.h>

enum { FORM_BYTES = 2048, ORDER_ID_CHARS = 32 };

#define HTML_HEADERS                             \
    "Content-Type: text/html; charset=utf-8\r\n" \
    "Content-Security-Policy: default-src 'self'; img-src 'self' data:\r\n" HTTP_NO_STORE

/* A request that needs the admin API. That call blocks, so it is made on libuv's pool. */
struct node_call {
    uv_work_t work;
    const struct node *node;
    struct http_exchange *exchange;
    char order[ORDER_ID_CHARS + 1];
    json_t *found;
    enum payment payment;
};

/* Releases `values`. */
static void show_page(const struct node *node, struct http_exchange *exchange, int status,
                      const char *file, json_t *values)
{
    struct buffer content = {0};
    json_object_set_new(values, "page_url", json_string(node->page_url));
    page_template_fill(&content, web_file(file), values);

    struct buffer page = {0};
    json_object_set_new(values, "content", json_string(buffer_text(&content)));
    page_template_fill(&page, web_file("demo/frame.html"), values);
    http_respond(exchange,
                 &(struct http_response){status, SLICE(HTML_HEADERS), buffer_slice(&page), NULL});

    buffer_free(&page);
    buffer_free(&content);
    json_decref(values);
}

static void show_notice(const struct node *node, struct http_exchange *exchange, int status,
                        const char *title, const char *text)
{
    show_page(node, exchange, status, "demo/notice.html",
              json_pack("{s:s, s:s}", "title", title, "text", text));
}

static void show_no_order(const struct node *node, struct http_exchange *exchange)
{
    show_notice(node, exchange, 404, "No such order",
                "Order a ticket first, then pay for it here.");
}

static void send_back(const struct node *node, struct http_exchange *exchange, const char *fragment)
{
    struct buffer headers = {0};
    buffer_add_format(&headers, "Location: %s%s\r\n" HTTP_NO_STORE, node->page_url, fragment);
    http_respond(exchange, &(struct http_response){303, .headers = buffer_slice(&headers)});
    buffer_free(&headers);
}

static void show_login(const struct http_request *request)
{
    const struct shop *shop = request->context;
    show_page(shop->node, request->exchange, 200, "demo/login.html",
              json_pack("{s:s}", "title", "Sign in"));
}

static void sign_in(const struct http_request *request)
{
    const struct shop *shop = request->context;
    struct buffer buyer = {0};
    struct buffer fragment = {0};

    /* The prefix keeps a person from being taken for one of the crowd. */
    buffer_add_text(&buyer, "guest:");
    buffer_add_text(&fragment, "#token=");
    if (http_query_find(request->body, "name", &buyer) && buyer.size <= BUYER_BYTES &&
        node_sign_in(shop->node, buffer_slice(&buyer), &fragment))
        send_back(shop->node, request->exchange, buffer_text(&fragment));
    else
        show_notice(shop->node, request->exchange, 422, "That name will not do",
                    "Sign in with a name of up to 60 characters.");

    buffer_free(&fragment);
    buffer_free(&buyer);
}

static void start_node_call(const struct http_request *request, struct slice form, uv_work_cb call,
                            uv_after_work_cb answer)
{
    const struct shop *shop = request->context;
    struct buffer order = {0};
    http_query_find(form, "order", &order);

    /* It goes into a path of the admin API, so nothing but an id may pass. */
    if (order.size == ORDER_ID_CHARS &&
        strspn(buffer_text(&order), "0123456789abcdef") == ORDER_ID_CHARS) {
        struct node_call *node_call = memory_new(sizeof *node_call);
        *node_call = (struct node_call){
            .work.data = node_call, .node = shop->node, .exchange = request->exchange};
        slice_copy(buffer_slice(&order), node_call->order);
        CHECK(uv_queue_work(loop_events(shop->loop), &node_call->work, call, answer) == 0);
    } else {
        show_no_order(shop->node, request->exchange);
    }
    buffer_free(&order);
}

static void fetch_order(uv_work_t *work)
{
    struct node_call *node_call = work->data;
    node_call->found = node_order(node_call->node, node_call->order);
}

static void show_order(uv_work_t *work, int cancelled)
{
    (void)cancelled;
    struct node_call *node_call = work->data;
    const json_t *order = node_call->found;
    if (order != NULL) {
        const json_t *line = json_array_get(json_object_get(order, "lines"), 0);
        show_page(node_call->node, node_call->exchange, 200, "demo/checkout.html",
                  json_pack("{s:s, s:s, s:s, s:s, s:s}", "title", "Checkout", "order",
                            node_call->order, "item", admin_text(line, "item"), "total",
                            admin_text(order, "total"), "currency", admin_text(order, "currency")));
    } else {
        show_no_order(node_call->node, node_call->exchange);
    }
    json_decref(node_call->found);
    free(node_call);
}

static void show_checkout(const struct http_request *request)
{
    start_node_call(request, request->query, fetch_order, show_order);
}

static void report_payment(uv_work_t *work)
{
    struct node_call *node_call = work->data;
    node_call->payment = node_pay(node_call->node, node_call->order);
}

static void show_payment(uv_work_t *work, int cancelled)
{
    (void)cancelled;
    struct node_call *node_call = work->data;
    if (node_call->payment == PAYMENT_TAKEN)
        send_back(node_call->node, node_call->exchange, "");
    else if (node_call->payment == PAYMENT_REFUNDED)
        show_notice(node_call->node, node_call->exchange, 409, "Too late",
                    "Your hold ran out and the ticket is gone, so the payment was refunded.");
    else
        show_notice(node_call->node, node_call->exchange, 409, "Not paid",
                    "The sale did not take a payment for this order.");
    free(node_call);
}

static void pay(const struct http_request *request)
{
    start_node_call(request, request->body, report_payment, show_payment);
}

static void show_style(const struct http_request *request)
{
    struct slice type = SLICE("Content-Type: text/css\r\n");
    http_respond_ok(request->exchange, type, web_file("demo/shop.css"));
}

static void show_picture(const struct http_request *request)
{
    struct slice type = SLICE("Content-Type: image/svg+xml\r\n");
    http_respond_ok(request->exchange, type, web_file("demo/picture.svg"));
}

static const struct http_route routes[] = {
    {METHOD_GET, "/login", NULL, 0, show_login},
    {METHOD_POST, "/login", NULL, FORM_BYTES, sign_in},
    {METHOD_GET, "/checkout", NULL, 0, show_checkout},
    {METHOD_POST, "/checkout", NULL, FORM_BYTES, pay},
    {METHOD_GET, "/shop.css", NULL, 0, show_style},
    {METHOD_GET, "/picture.svg", NULL, 0, show_picture},
};

bool shop_start(struct shop *shop, const struct node *node, struct error *err)
{
    static const struct http_limits limits = {
        .connections = 256, .request_ms = 10 * 1000, .idle_ms = 60 * 1000};
    const char *address = server_address(node->server);
    char any_port[NODE_URL_BYTES];
    snprintf(any_port, sizeof any_port, "%.*s:0", (int)(strrchr(address, ':') - address), address);
    *shop = (struct shop){
        .node = node,
        .site = {.routes = routes, .route_count = COUNT_OF(routes), .context = shop},
        .listener = http_listen(any_port, &limits, err),
    };
    if (shop->listener == NULL)
        return false;
    snprintf(shop->url, sizeof shop->url, "http://%s", http_listener_address(shop->listener));
    shop->loop = loop_new("shop");
    loop_serve(shop->loop, shop->listener, &shop->site, NULL, NULL);
    loop_start(shop->loop);
    return true;
}

void shop_stop(struct shop *shop)
{
    if (shop->listener == NULL)
        return;
    loop_drain(shop->loop);
    loop_join(shop->loop);
    http_listener_close(shop->listener);
}
