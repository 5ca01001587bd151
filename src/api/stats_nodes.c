#include "api/handlers.h"

void list_nodes(const struct http_request *request)
{
    http_refuse(request->exchange, 503, "unavailable", "This is not built yet.");
}
