/* guards.c - who may call a route. */
#include "api/handlers.h"
#include "base/clock.h"

_Static_assert((int)TOKEN_BUYER_BYTES <= BUYER_BYTES && (int)TOKEN_ADDRESS_BYTES <= ADDRESS_BYTES &&
                   (int)TOKEN_PAYMENT_METHOD_BYTES <= PAYMENT_METHOD_BYTES,
               "an order must have room for whatever a token can give it");

bool need_buyer(const struct http_request *request)
{
    struct api *api = api_of(request);
    const char *fault =
        token_check(api->tokens, http_bearer_token(request), clock_now_ms(), &api->identity);
    if (fault != NULL)
        http_refuse(request->exchange, 401, "unauthorized", fault);
    return fault == NULL;
}

bool need_admin(const struct http_request *request)
{
    bool is_admin =
        slice_equal_secret(http_bearer_token(request), api_of(request)->settings->admin_token);
    if (!is_admin)
        http_refuse(request->exchange, 401, "unauthorized",
                    "Send the admin token as a bearer token.");
    return is_admin;
}
