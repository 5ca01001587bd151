/* admin_routes.c - all that the admin port serves. */
#include "api/handlers.h"
#include "base/check.h"

enum { SMALL_BODY_BYTES = 4096, SALE_BODY_BYTES = 1024 * 1024 };

/* clang-format off */
static const struct http_route routes[] = {
    /* method       path                        guard       body_bytes        handler */
    {METHOD_POST,   "/v1/orders/{id}/pay",      need_admin, SMALL_BODY_BYTES, pay_order},
    {METHOD_POST,   "/v1/orders/{id}/cancel",   need_admin, SMALL_BODY_BYTES, cancel_order},
    {METHOD_POST,   "/v1/orders/{id}/refund",   need_admin, SMALL_BODY_BYTES, refund_order},
    {METHOD_POST,   "/v1/orders/{id}/extend",   need_admin, SMALL_BODY_BYTES, extend_order},
    {METHOD_GET,    "/v1/orders/{id}",          need_admin, 0,                show_order},
    {METHOD_GET,    "/v1/sales",                need_admin, 0,                list_sales},
    {METHOD_PUT,    "/v1/sales/{sale}",         need_admin, SALE_BODY_BYTES,  put_sale},
    {METHOD_GET,    "/v1/sales/{sale}",         need_admin, 0,                show_sale},
    {METHOD_DELETE, "/v1/sales/{sale}",         need_admin, 0,                delete_sale},
    {METHOD_POST,   "/v1/sales/{sale}/pause",   need_admin, SMALL_BODY_BYTES, pause_sale},
    {METHOD_POST,   "/v1/sales/{sale}/resume",  need_admin, SMALL_BODY_BYTES, resume_sale},
    {METHOD_POST,   "/v1/sales/{sale}/close",   need_admin, SMALL_BODY_BYTES, close_sale},
    {METHOD_GET,    "/v1/sales/{sale}/orders",  need_admin, 0,                list_orders},
    {METHOD_GET,    "/healthz",                 NULL,       0,                show_health},
    {METHOD_GET,    "/readyz",                  NULL,       0,                show_readiness},
};
/* clang-format on */

struct http_site admin_site(void)
{
    return (struct http_site){.routes = routes, .route_count = COUNT_OF(routes)};
}
