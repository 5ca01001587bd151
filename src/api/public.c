/* public.c - what anyone may see. These are answered on the loop, and never wait for the office. */
#include "api/answers.h"
#include "api/handlers.h"
#include "base/clock.h"
#include "wire/standing_json.h"

/* How far a cache's clock and delays may carry a reply beyond the second that it was allowed. */
enum { CACHE_MARGIN_MS = 3000 };

/* The sale's notice, or NULL once the request has been refused. */
static const struct standing *read_notice(const struct http_request *request)
{
    struct office *office = api_of(request)->settings->office;
    enum service service = office_service(office);
    if (service == SERVICE_REPLAYING || service == SERVICE_HALTED) {
        http_refuse(request->exchange, 503, "unavailable", UNAVAILABLE_DETAIL);
        return NULL;
    }
    const struct standing *standing = board_read(office_board(office), request->parameters[0]);
    if (standing == NULL)
        http_refuse(request->exchange, 404, "not_found", NO_SALE_DETAIL);
    return standing;
}

void show_page(const struct http_request *request)
{
    const struct standing *standing = read_notice(request);
    if (standing == NULL)
        return;
    page_serve(api_of(request)->pages, request, request->parameters[0], standing->stock.definition);
    board_release(standing);
}

static bool may_be_cached(const struct standing *standing, int64_t now_ms)
{
    const struct definition *definition = standing->stock.definition;
    return definition->cache_state &&
           (standing->opened || now_ms + CACHE_MARGIN_MS < definition->opens_ms);
}

void show_state(const struct http_request *request)
{
    const struct standing *standing = read_notice(request);
    if (standing == NULL)
        return;
    int64_t now_ms = clock_now_ms();
    struct buffer *body = &api_of(request)->scratch;
    body->size = 0;
    state_write_json(body, request->parameters[0], standing, now_ms);
    struct slice headers = may_be_cached(standing, now_ms)
                               ? SLICE(HTTP_JSON "Cache-Control: public, max-age=0, s-maxage=1\r\n")
                               : SLICE(HTTP_JSON HTTP_NO_STORE);
    board_release(standing);
    http_respond(request->exchange, &(struct http_response){200, headers, buffer_slice(body)});
}

static void respond_ok(const struct http_request *request, struct slice body)
{
    http_respond(request->exchange,
                 &(struct http_response){200, SLICE(HTTP_JSON HTTP_NO_STORE), body});
}

void show_health(const struct http_request *request)
{
    respond_ok(request, SLICE("{\"status\":\"ok\"}"));
}

void show_readiness(const struct http_request *request)
{
    static const char *const reasons[] = {
        [SERVICE_REPLAYING] = "The journal is being read.",
        [SERVICE_INTERRUPTED] = "The store cannot be written. The log says why.",
        [SERVICE_HALTED] = "The journal cannot be trusted. The log says why.",
    };
    enum service service = office_service(api_of(request)->settings->office);
    if (service == SERVICE_SELLING)
        respond_ok(request, SLICE("{\"status\":\"ready\"}"));
    else
        http_refuse(request->exchange, 503, "unavailable", reasons[service]);
}
