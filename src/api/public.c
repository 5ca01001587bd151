/* public.c - what anyone may see. A sale that is on the board is answered on the loop. */
#include "api/answers.h"
#include "api/handlers.h"
#include "api/notices.h"
#include "base/clock.h"
#include "wire/standing_json.h"

/* How far a cache's clock and delays may carry a reply beyond the second that it was allowed. */
enum { CACHE_MARGIN_MS = 3000 };

static void answer_page(const struct http_request *request, const struct standing *standing)
{
    page_serve(api_of(request)->pages, request, request->parameters[0], standing->stock.definition);
}

void show_page(const struct http_request *request)
{
    answer_from_notice(request, answer_page, answer_page);
}

static bool may_be_cached(const struct standing *standing, int64_t now_ms)
{
    const struct definition *definition = standing->stock.definition;
    return definition->cache_state &&
           (standing->opened || now_ms + CACHE_MARGIN_MS < definition->opens_ms);
}

static void answer_state(const struct http_request *request, const struct standing *standing)
{
    int64_t now_ms = clock_now_ms();
    struct buffer *body = &api_of(request)->scratch;
    body->size = 0;
    state_write_json(body, request->parameters[0], standing, now_ms);
    struct slice headers = may_be_cached(standing, now_ms)
                               ? SLICE(HTTP_JSON "Cache-Control: public, max-age=0, s-maxage=1\r\n")
                               : SLICE(HTTP_JSON HTTP_NO_STORE);
    http_respond(request->exchange, &(struct http_response){200, headers, buffer_slice(body)});
}

void show_state(const struct http_request *request)
{
    answer_from_notice(request, answer_state, answer_state);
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
    const struct shards *shards = shards_of(api_of(request));
    uint32_t total = shards_total(shards);
    struct buffer *detail = &api_of(request)->scratch;
    detail->size = 0;
    for (uint32_t shard = 0; shard < total; shard++) {
        enum service service = shards_service(shards, shard);
        if (service == SERVICE_SELLING)
            continue;
        if (total > 1)
            buffer_add_format(detail, "%sShard %u: ", detail->size > 0 ? " " : "", shard + 1);
        buffer_add_text(detail, shard < shards_count(shards) ? reasons[service]
                                                             : "This node has no --store for it.");
    }
    if (detail->size == 0)
        respond_ok(request, SLICE("{\"status\":\"ready\"}"));
    else
        http_refuse(request->exchange, 503, "unavailable", buffer_text(detail));
}
