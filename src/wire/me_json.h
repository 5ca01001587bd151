/* me_json.h - what one buyer has in one sale. Call these on the office's thread. Each notes that
 * the buyer is still there, which writes nothing. */
#pragma once

#include "sale/sale.h"

/* {"status", "position", "wait_seconds", "expires_at", "poll_seconds"}, or null. */
void place_write_json(struct buffer *out, struct sale *sale, struct slice buyer,
                      const struct moment *moment);

/* What a stream needs to know of the text, to pace it. */
struct me_gist {
    int64_t position;  /* 0 if there is none. */
    size_t firm_bytes; /* So much of the text stays the same while a buyer only moves up. */
    bool expects_news; /* They hold an order or an admission, or are near the front. */
};

/* {"orders": [...], "queue": ...} */
struct me_gist me_write_json(struct buffer *out, struct sale *sale, struct slice buyer,
                             const struct moment *moment);
