#include "api/stats/stats.h"

#include "api/core/handlers.h"
#include "api/stream/audience.h"
#include "base/clock.h"
#include "base/json_writer.h"

#include <inttypes.h>

const char *const service_names[SERVICE_HALTED + 1] = {
    [SERVICE_REPLAYING] = "replaying",
    [SERVICE_SELLING] = "selling",
    [SERVICE_INTERRUPTED] = "interrupted",
    [SERVICE_HALTED] = "halted",
};

static const char *kind_of(const struct shards *shards, uint32_t shard)
{
    if (!office_is_shared(shards_office(shards, shard)))
        return "sqlite";
    struct slice store = slice_of(shards_store(shards, shard));
    return slice_starts_with(store, SLICE("postgres")) ? "postgres" : "redis";
}

void stats_gather(const struct api *api, struct stats *stats)
{
    const struct vitals *vitals = api->settings->vitals;
    const struct shards *shards = shards_of(api);
    *stats = (struct stats){.vitals = vitals,
                            .connections = http_listener_connections(vitals->buyers),
                            .streams = audience_all_tabs(),
                            .shard_count = shards_count(shards)};
    (void)uv_resident_set_memory(&stats->memory_bytes);
    for (size_t i = 0; i < vitals->meter_count; i++)
        meter_add(&stats->meter, &vitals->meters[i]);
    for (uint32_t i = 0; i < stats->shard_count; i++) {
        stats->shards[i] = (struct shard_stats){kind_of(shards, i), shards_service(shards, i),
                                                office_figures(shards_office(shards, i))};
        stats->waiting_commands += stats->shards[i].office.waiting;
    }
}

void stats_respond(const struct http_request *request, struct slice headers)
{
    struct slice body = buffer_slice(&api_of(request)->scratch);
    http_respond(request->exchange, &(struct http_response){200, headers, body});
}

static const char *comma(size_t position)
{
    return position > 0 ? "," : "";
}

static void write_meter(struct buffer *out, const struct meter *meter)
{
    uint64_t total = 0;
    buffer_add_text(out, ",\"requests\":{\"by_layer\":{");
    for (size_t i = 0; i < LAYER_COUNT; i++) {
        buffer_add_format(out, "%s\"%s\":%" PRIu64, comma(i), layer_names[i], meter->layers[i]);
        total += meter->layers[i];
    }
    buffer_add_format(out, "},\"total\":%" PRIu64 "},\"refusals\":{", total);
    for (size_t i = 0; i < meter->refusal_count; i++) {
        const struct refusal_meter *refusal = &meter->refusals[i];
        buffer_add_format(out, "%s\"%.*s\":%" PRIu64, comma(i), (int)refusal->code_bytes,
                          refusal->code, refusal->count);
    }
    buffer_add_text(out, "},\"latency_ms\":{\"bounds\":[");
    for (size_t i = 0; i < LATENCY_BOUNDS; i++)
        buffer_add_format(out, "%s%" PRIu32, comma(i), latency_bounds_ms[i]);
    buffer_add_text(out, "],\"counts\":[");
    for (size_t i = 0; i <= LATENCY_BOUNDS; i++)
        buffer_add_format(out, "%s%" PRIu64, comma(i), meter->latencies[i]);
    buffer_add_text(out, "]}");
}

static void write_shard(struct buffer *out, const struct shard_stats *shard)
{
    const struct office_figures *office = &shard->office;
    buffer_add_format(out, "{\"kind\":\"%s\",\"service\":\"%s\",\"trouble\":", shard->kind,
                      service_names[shard->service]);
    if (shard->service == SERVICE_SELLING || office->trouble.message[0] == '\0')
        buffer_add_text(out, "null");
    else
        json_add_message(out, office->trouble.message);
    buffer_add_format(out,
                      ",\"head\":%" PRIu64 ",\"sales_in_memory\":%zu,\"appends\":%" PRIu64
                      ",\"append_seconds\":%.6f,\"clock_offset_ms\":%" PRId64 "}",
                      office->head, office->sequencer.sales_in_memory, office->sequencer.appends,
                      (double)office->sequencer.append_us / 1e6, office->clock_offset_ms);
}

void show_stats(const struct http_request *request)
{
    struct stats stats;
    stats_gather(api_of(request), &stats);
    struct buffer *out = &api_of(request)->scratch;
    out->size = 0;
    buffer_add_text(out, "{\"now\":");
    json_add_time(out, clock_now_ms());
    buffer_add_text(out, ",\"started_at\":");
    json_add_time(out, stats.vitals->node.started_ms);
    buffer_add_text(out, ",\"version\":\"" ONSALE_VERSION "\",\"node\":");
    json_add_string(out, slice_of(stats.vitals->node.name));
    write_meter(out, &stats.meter);
    buffer_add_format(out,
                      ",\"connections\":%zu,\"streams\":%zu,\"waiting_commands\":%zu,"
                      "\"memory_bytes\":%zu,\"file_limit\":%zu,\"shards\":[",
                      stats.connections, stats.streams, stats.waiting_commands, stats.memory_bytes,
                      stats.vitals->file_limit);
    for (uint32_t i = 0; i < stats.shard_count; i++) {
        buffer_add_text(out, comma(i));
        write_shard(out, &stats.shards[i]);
    }
    buffer_add_text(out, "]}");
    stats_respond(request, SLICE(HTTP_JSON HTTP_NO_STORE));
}
