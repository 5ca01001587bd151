#include "api/handlers.h"

void show_access(const struct http_request *request)
{
    http_refuse(request->exchange, 503, "unavailable", "This is not built yet.");
}

void new_challenge(const struct http_request *request)
{
    http_refuse(request->exchange, 503, "unavailable", "This is not built yet.");
}

void redeem_challenge(const struct http_request *request)
{
    http_refuse(request->exchange, 503, "unavailable", "This is not built yet.");
}

void sign_up_guest(const struct http_request *request)
{
    http_refuse(request->exchange, 503, "unavailable", "This is not built yet.");
}
