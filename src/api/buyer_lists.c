#include "api/handlers.h"

void list_buyer_lists(const struct http_request *request)
{
    http_refuse(request->exchange, 503, "unavailable", "This is not built yet.");
}

void put_buyer_list(const struct http_request *request)
{
    http_refuse(request->exchange, 503, "unavailable", "This is not built yet.");
}

void delete_buyer_list(const struct http_request *request)
{
    http_refuse(request->exchange, 503, "unavailable", "This is not built yet.");
}
