/* event_json.h - events and cursors as the shop sees them. Any thread. */
#pragma once

#include "control/names.h"
#include "sale/event.h"

/* Such as "order.paid". Empty if the number is not that of an event's type. */
struct slice event_type_name(enum fact_type type);

/* A bit for each fact_type that "order.paid", "order.*" or the like stands for; 0 if none. */
uint64_t event_types_named(struct slice name);

/* The same for ever, through every sink and on every node. */
void event_id_write(struct buffer *out, const struct event *event);

/* {"id", "type", "timestamp", "data"} */
void event_write_json(struct buffer *out, const struct event *event);

/* A position in each shard's journal. Those beyond `count` are zeroed, which is the beginning, so a
 * text that was written before a shard was added stays good. */
struct cursors {
    uint32_t count;
    struct cursor of[SHARDS_MAX];
};

enum { CURSORS_TEXT_BYTES = SHARDS_MAX * 65 };

void cursors_write_json(struct buffer *out, const struct cursors *cursors);
bool cursors_read(struct slice text, struct cursors *cursors);
