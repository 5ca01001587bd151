/* me_json.h - what one buyer has in one sale. Call these on the office's thread. Each notes that
 * the buyer is still there, which writes nothing. */
#pragma once

#include "sale/sale.h"

/* {"status", "position", "wait_seconds", "expires_at", "poll_seconds"}, or null. */
void place_write_json(struct buffer *out, struct sale *sale, struct slice buyer,
                      const struct moment *moment);

/* {"orders": [...], "queue": ...} */
void me_write_json(struct buffer *out, struct sale *sale, struct slice buyer,
                   const struct moment *moment);
