/* sink_json.h - sinks and their failures as the operator sees them. */
#pragma once

#include "control/names.h"
#include "control/sinks.h"

/* Each shard has a copy of a sink's definition, and a cursor and failures of its own. */
struct sink_tables {
    uint32_t count;
    const struct control *of[SHARDS_MAX];
};

void sink_write_json(struct buffer *out, const struct sink_tables *tables, const struct sink *sink,
                     int64_t now_ms);

/* {"failures", "unlisted"}, each shard by shard, oldest event first. */
void sink_failures_write_json(struct buffer *out, const struct sink_tables *tables,
                              struct slice name);
