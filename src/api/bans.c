#include "api/handlers.h"

void list_bans(const struct http_request *request)
{
    http_refuse(request->exchange, 503, "unavailable", "This is not built yet.");
}

void put_ban(const struct http_request *request)
{
    http_refuse(request->exchange, 503, "unavailable", "This is not built yet.");
}

void lift_ban(const struct http_request *request)
{
    http_refuse(request->exchange, 503, "unavailable", "This is not built yet.");
}

void load_bans(const struct http_request *request)
{
    http_refuse(request->exchange, 503, "unavailable", "This is not built yet.");
}
