/* meter.h - what one loop of the buyers' port has answered. Only that loop writes it, so
 * counting needs no locked instruction. Any thread may read it. */
#pragma once

#include <stdalign.h>
#include <stdatomic.h>
#include <stddef.h>
#include <stdint.h>

/* Where a request ended, from the outside in. */
enum layer {
    LAYER_HTTP,
    LAYER_PAGE,
    LAYER_TOKEN,
    LAYER_RATE_LIMIT,
    LAYER_OVERLOAD,
    LAYER_SCREENING,
    LAYER_QUEUE,
    LAYER_RULES,
    LAYER_READS,
    LAYER_ORDERS,
    LAYER_COUNT
};

enum {
    LATENCY_BOUNDS = 13,
    REFUSAL_CODES_MAX = 96, /* There are far fewer. */
    METER_ALIGNMENT = 64,   /* A cache line, so that loops share none. */
};

extern const char *const layer_names[LAYER_COUNT];
extern const uint32_t latency_bounds_ms[LATENCY_BOUNDS];

struct meter {
    alignas(METER_ALIGNMENT) _Atomic uint64_t layers[LAYER_COUNT];
    _Atomic uint64_t latencies[LATENCY_BOUNDS + 1]; /* Not cumulative. */
    _Atomic uint64_t latency_sum_ms;
    atomic_size_t refusal_count; /* The codes of so many are set, and never change. */
    struct refusal_meter {
        _Atomic uint64_t count;
        const char *code;
    } refusals[REFUSAL_CODES_MAX];
};

/* `refusal_code` is a literal, or NULL. */
void meter_count_reply(struct meter *meter, enum layer layer, const char *refusal_code);
void meter_count_latency(struct meter *meter, uint64_t taken_ms);

/* `sum` is the caller's own. */
void meter_add(struct meter *sum, const struct meter *part);
