#include "api/core/api.h"

#include "api/core/handlers.h"
#include "api/core/unread.h"
#include "base/memory.h"

#include <stdlib.h>

struct api *api_new(uv_loop_t *loop, enum port port, const struct api_settings *settings)
{
    struct api *api = memory_zeroed(sizeof *api);
    api->settings = settings;
    api->site = port == PORT_ADMIN ? admin_site() : buyer_site();
    api->site.context = api;
    api->site.guard = guard_route;
    api->site.unread_body_bytes = UNREAD_BODY_BYTES;
    if (port == PORT_BUYERS) {
        api->site.origins = settings->origins;
        api->site.origin_count = settings->origin_count;
        api->site.urgent_paths = SLICE(ORDER_PATHS);
        api->site.on_reply = meter_reply;
        api->meter = &settings->vitals->meters[settings->vitals->meter_count++];
        api->tokens = token_checker_new(&settings->tokens);
        api->purchases = purchase_reader_new();
        api->pages = page_cache_new();
        api->streams = streams_new(api, loop);
        api->screening = screening_cache_new(api, loop);
    }
    command_channel_start(&api->channel, loop, settings->shards,
                          port == PORT_ADMIN ? LANE_SHOP : LANE_BUYERS, api_call_receive);
    return api;
}

const struct http_site *api_site(const struct api *api)
{
    return &api->site;
}

void api_close(struct api *api)
{
    if (api->tokens != NULL) {
        streams_close(api->streams);
        screening_cache_close(api->screening);
    }
    command_channel_close(&api->channel);
}

void api_free(struct api *api)
{
    if (api->tokens != NULL) {
        token_checker_free(api->tokens);
        purchase_reader_free(api->purchases);
        shape_cache_free(&api->join_shapes);
        streams_free(api->streams);
        screening_cache_free(api->screening);
        page_cache_free(api->pages);
    }
    for (size_t shard = 0; shard < SHARDS_MAX; shard++)
        shape_cache_free(&api->office_shapes[shard]);
    api_calls_free(&api->spare_calls);
    receipt_signer_free(&api->receipts);
    buffer_free(&api->scratch);
    free(api);
}
