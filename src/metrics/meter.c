#include "metrics/meter.h"

#include <string.h>

const char *const layer_names[LAYER_COUNT] = {
    "http",      "page",  "token", "rate_limit", "overload",
    "screening", "queue", "rules", "reads",      "orders",
};

const uint32_t latency_bounds_ms[LATENCY_BOUNDS] = {1,   2,   5,    10,   20,   50,   100,
                                                    200, 500, 1000, 2000, 5000, 10000};

static void raise_by(_Atomic uint64_t *counter, uint64_t more)
{
    uint64_t count = atomic_load_explicit(counter, memory_order_relaxed);
    atomic_store_explicit(counter, count + more, memory_order_relaxed);
}

static void count_refusals(struct meter *meter, const char *code, uint64_t more)
{
    size_t known = meter->refusal_count;
    size_t at = 0;
    while (at < known && strcmp(meter->refusals[at].code, code) != 0)
        at++;
    if (at == REFUSAL_CODES_MAX)
        return;
    if (at == known) {
        meter->refusals[at].code = code;
        meter->refusal_count = known + 1;
    }
    raise_by(&meter->refusals[at].count, more);
}

void meter_count_latency(struct meter *meter, uint64_t taken_ms)
{
    size_t bucket = 0;
    while (bucket < LATENCY_BOUNDS && taken_ms > latency_bounds_ms[bucket])
        bucket++;
    raise_by(&meter->latencies[bucket], 1);
    raise_by(&meter->latency_sum_ms, taken_ms);
}

void meter_count_reply(struct meter *meter, enum layer layer, const char *refusal_code)
{
    raise_by(&meter->layers[layer], 1);
    if (refusal_code != NULL)
        count_refusals(meter, refusal_code, 1);
}

void meter_add(struct meter *sum, const struct meter *part)
{
    for (size_t i = 0; i < LAYER_COUNT; i++)
        raise_by(&sum->layers[i], part->layers[i]);
    for (size_t i = 0; i <= LATENCY_BOUNDS; i++)
        raise_by(&sum->latencies[i], part->latencies[i]);
    raise_by(&sum->latency_sum_ms, part->latency_sum_ms);
    for (size_t i = 0, count = part->refusal_count; i < count; i++)
        count_refusals(sum, part->refusals[i].code, part->refusals[i].count);
}
