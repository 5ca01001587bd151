/* handlers.h - what the two route tables point to, and what a handler finds in its request. */
#pragma once

#include "api/buyer/page.h"
#include "api/buyer/screening_cache.h"
#include "api/core/api.h"
#include "api/core/call.h"
#include "api/core/command_channel.h"
#include "api/stream/streams.h"
#include "base/shape_cache.h"
#include "gate/cpu_budget.h"
#include "gate/receipt.h"
#include "gate/token.h"
#include "wire/purchase_request.h"

/* Under overload, requests about an existing order keep room. */
#define ORDER_PATHS "/v1/orders/"
#define SALE_PATHS "/v1/sales/"

/* Whose token a request to the admin port bears. */
struct bearer {
    char name[SALE_NAME_BYTES + 1];
    unsigned scopes;
    bool is_root;
};

struct api {
    const struct api_settings *settings;
    struct http_site site;
    struct command_channel channel;
    struct command_list spare_calls;
    size_t newcomers[SHARDS_MAX]; /* See newcomers_max. */
    struct receipt_signer receipts;
    struct buffer scratch; /* For a reply that is sent before its handler returns. */

    struct bearer bearer; /* Left by an admin guard for the handler. */

    /* Only on the buyers' port. */
    struct meter *meter;
    struct token_checker *tokens;
    struct cpu_budget wasted_checks; /* Of signatures, for tokens that did not pass. */
    struct purchase_reader *purchases;
    struct shape_cache join_shapes;
    struct page_cache *pages;
    struct streams *streams;
    struct screening_cache *screening;
    struct identity identity;            /* Left by need_buyer for the handler. */
    const struct http_exchange *delayed; /* Left by need_buyer for api_call_new. */

    /* For purchases that a sale asks about. Each is used only on its shard's office thread. */
    struct shape_cache office_shapes[SHARDS_MAX];
};

static inline struct api *api_of(const struct http_request *request)
{
    return request->context;
}

static inline struct shards *shards_of(const struct api *api)
{
    return api->settings->shards;
}

struct http_site buyer_site(void);
struct http_site admin_site(void);

/* The query parameters that a route other than a GET reads, ending with NULL. */
const char *const *route_parameters(const struct http_route *route);

/* guards.c */
bool guard_route(const struct http_route *route, const struct http_request *request);
bool need_root(const struct http_request *request);
bool need_operator(const struct http_request *request);
bool need_support(const struct http_request *request);
bool need_payments(const struct http_request *request);
bool need_any_key(const struct http_request *request);
bool limit_sign_ups(const struct http_request *request);
bool need_buyer(const struct http_request *request);

/* api/buyer/public.c */
void show_page(const struct http_request *request);
void show_state(const struct http_request *request);

/* api/admin/health.c */
void show_health(const struct http_request *request);
void show_readiness(const struct http_request *request);

/* api/buyer/ordering.c */
void place_order(const struct http_request *request);

/* api/buyer/queue.c */
void join_queue(const struct http_request *request);
void leave_queue(const struct http_request *request);
void show_me(const struct http_request *request);

/* api/buyer/orders.c */
void show_order(const struct http_request *request);
void edit_order(const struct http_request *request);
void cancel_order(const struct http_request *request);
void pay_order(const struct http_request *request);
void refund_order(const struct http_request *request);
void extend_order(const struct http_request *request);

/* api/admin/sales.c */
void put_sale(const struct http_request *request);
void show_sale(const struct http_request *request);
void delete_sale(const struct http_request *request);
void pause_sale(const struct http_request *request);
void resume_sale(const struct http_request *request);
void close_sale(const struct http_request *request);

/* api/admin/sale_listing.c */
void list_sales(const struct http_request *request);

/* api/admin/order_listing.c */
void list_orders(const struct http_request *request);

/* api/buyer/receipts.c */
void show_receipt(const struct http_request *request);
void show_receipt_keys(const struct http_request *request);

/* api/admin/events.c */
void list_events(const struct http_request *request);

/* api/admin/history.c */
void show_history(const struct http_request *request);

/* api/admin/export.c */
void export_orders(const struct http_request *request);

/* api/admin/sinks.c */
void list_sinks(const struct http_request *request);
void put_sink(const struct http_request *request);
void show_sink(const struct http_request *request);
void delete_sink(const struct http_request *request);
void list_sink_failures(const struct http_request *request);
void replay_sink(const struct http_request *request);

/* api/admin/keys.c */
void list_keys(const struct http_request *request);
void create_key(const struct http_request *request);
void revoke_key(const struct http_request *request);
void refuse_unknown_key(const struct http_request *request);

/* api/admin/secrets.c */
void rotate_secret(const struct http_request *request);

/* api/admin/holds.c */
void extend_sale_holds(const struct http_request *request);
void extend_all_holds(const struct http_request *request);

/* api/admin/erasures.c */
void erase_buyer(const struct http_request *request);
void show_erasures(const struct http_request *request);

/* api/stream/streams.c */
void open_stream(const struct http_request *request);

/* api/buyer/access.c */
void show_access(const struct http_request *request);

/* api/buyer/challenges.c */
void new_challenge(const struct http_request *request);
void redeem_challenge(const struct http_request *request);
void sign_up_guest(const struct http_request *request);

/* api/admin/bans.c */
void list_bans(const struct http_request *request);
void put_ban(const struct http_request *request);
void lift_ban(const struct http_request *request);
void load_bans(const struct http_request *request);

/* api/admin/buyer_lists.c */
void list_buyer_lists(const struct http_request *request);
void put_buyer_list(const struct http_request *request);
void delete_buyer_list(const struct http_request *request);

/* api/admin/lost.c */
void show_loss(const struct http_request *request);

/* api/admin/bulk.c */
void put_sales(const struct http_request *request);

/* api/buyer/winners.c */
void show_winners(const struct http_request *request);

/* api/admin/console.c */
void show_console(const struct http_request *request);
void show_console_file(const struct http_request *request);
void preview_page(const struct http_request *request);

/* api/stats/stats.c */
void show_stats(const struct http_request *request);

/* api/stats/metrics.c */
void show_metrics(const struct http_request *request);

/* api/stats/nodes.c */
void list_nodes(const struct http_request *request);

/* api/admin/actions.c */
void list_actions(const struct http_request *request);
void show_whoami(const struct http_request *request);
