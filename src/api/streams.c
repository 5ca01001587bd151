#include "api/handlers.h"

void open_stream(const struct http_request *request)
{
    http_refuse(request->exchange, 503, "unavailable", "This is not built yet.");
}

struct streams *streams_new(struct api *api, uv_loop_t *loop)
{
    (void)api;
    (void)loop;
    return NULL;
}

void streams_close(struct streams *streams)
{
    (void)streams;
}

void streams_free(struct streams *streams)
{
    (void)streams;
}
