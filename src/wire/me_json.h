/* me_json.h - what one buyer has in one sale. Call these on the office's thread. `place` is
 * the buyer's newest, or NO_PLACE. */
#pragma once

#include "sale/sale.h"

/* {"status", "items", "position", ...}, or null. */
void place_write_json(struct buffer *out, const struct sale *sale, uint32_t place,
                      const struct rule_context *context);

/* What a stream needs to know of the text, to pace it. */
struct me_gist {
    int64_t position;  /* 0 if there is none. */
    size_t firm_bytes; /* So much of the text stays the same while a buyer only moves up. */
    bool expects_news; /* They hold an order or an admission, or are near the front. */
    bool should_ask;   /* As in struct sighting. */
};

/* {"orders": [...], "queue": ...} */
struct me_gist me_write_json(struct buffer *out, const struct sale *sale, struct slice buyer,
                             uint32_t place, const struct rule_context *context);
