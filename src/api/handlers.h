/* handlers.h - what the two route tables point to, and what a handler finds in its request. */
#pragma once

#include "api/api.h"
#include "api/courier.h"
#include "api/errand.h"
#include "api/page.h"
#include "gate/token.h"
#include "wire/claim_request.h"

struct api {
    const struct api_settings *settings;
    struct http_site site;
    struct courier courier;
    struct command_list spare_errands;
    struct buffer scratch; /* For a reply that is sent before its handler returns. */

    /* Only on the buyers' port. */
    struct token_checker *tokens;
    struct claim_reader *claims;
    struct page_cache *pages;
    struct identity identity; /* Left by need_buyer for the handler. */
};

static inline struct api *api_of(const struct http_request *request)
{
    return request->context;
}

struct http_site buyer_site(void);
struct http_site admin_site(void);

/* guards.c */
bool need_admin(const struct http_request *request);
bool need_buyer(const struct http_request *request);

/* public.c */
void show_page(const struct http_request *request);
void show_state(const struct http_request *request);
void show_health(const struct http_request *request);
void show_readiness(const struct http_request *request);

/* ordering.c */
void place_order(const struct http_request *request);
void show_me(const struct http_request *request);

/* orders.c */
void show_order(const struct http_request *request);
void edit_order(const struct http_request *request);
void cancel_order(const struct http_request *request);
void pay_order(const struct http_request *request);
void refund_order(const struct http_request *request);
void extend_order(const struct http_request *request);

/* sales.c */
void put_sale(const struct http_request *request);
void show_sale(const struct http_request *request);
void delete_sale(const struct http_request *request);
void pause_sale(const struct http_request *request);
void resume_sale(const struct http_request *request);
void close_sale(const struct http_request *request);

/* lists.c */
void list_sales(const struct http_request *request);
void list_orders(const struct http_request *request);
