/* public.c - what anyone may see. A sale that is on the board is answered on the loop. */
#include "api/answers.h"
#include "api/handlers.h"
#include "base/clock.h"
#include "wire/standing_json.h"

/* How far a cache's clock and delays may carry a reply beyond the second that it was allowed. */
enum { CACHE_MARGIN_MS = 3000 };

static void decide_state(struct errand *errand, struct turn *turn)
{
    const struct sale *sale = find_sale(errand, turn);
    if (sale == NULL)
        return;
    struct standing standing = sale_standing(sale);
    state_write_json(&errand->reply, sale->name, &standing, turn->moment.now_ms);
}

static void decide_page(struct errand *errand, struct turn *turn)
{
    if (find_sale(errand, turn) != NULL)
        answer_problem(errand, 503, "unavailable", "The sale has just been made. Ask again.");
}

/* Another node may have made the sale a moment ago. Anyone can ask, so it goes by the slow way. */
static void ask_office(const struct http_request *request, uint32_t shard, errand_step *decide)
{
    struct errand *errand = errand_new(request);
    errand->command.shard = (uint8_t)shard;
    errand->buyer = (struct slice){0};
    errand->is_delayed = true;
    errand_read(errand, decide, NULL);
}

/* The sale's notice, or NULL once the request has been seen to. */
static const struct standing *read_notice(const struct http_request *request, errand_step *if_new)
{
    const struct shards *shards = shards_of(api_of(request));
    uint32_t home = shards_home(shards, request->parameters[0]);
    if (!shards_can_read(shards, home)) {
        http_refuse(request->exchange, 503, "unavailable", UNAVAILABLE_DETAIL);
        return NULL;
    }
    const struct standing *standing =
        board_read(shards_board(shards, home), request->parameters[0]);
    if (standing == NULL && office_is_shared(shards_office(shards, home)))
        ask_office(request, home, if_new);
    else if (standing == NULL)
        http_refuse(request->exchange, 404, "not_found", NO_SALE_DETAIL);
    return standing;
}

void show_page(const struct http_request *request)
{
    const struct standing *standing = read_notice(request, decide_page);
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
    const struct standing *standing = read_notice(request, decide_state);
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
