/* order_requests.h - the bodies that change an order. Texts are copied to `texts`. */
#pragma once

#include "base/arena.h"
#include "sale/settle.h"
#include "wire/field_errors.h"

bool order_edit_read(struct slice text, struct order_edit *edit, struct arena *texts,
                     struct field_errors *errors);

struct payment_request {
    struct slice id;
    struct slice amount; /* Empty if unstated. It takes the sale's currency to read it. */
};

bool payment_read(struct slice text, struct payment_request *payment, struct arena *texts,
                  struct field_errors *errors);

bool refund_read(struct slice text, bool *restock, struct field_errors *errors);

/* One of the two is set, and the other is zero. */
struct extension {
    int64_t seconds;
    int64_t expires_ms;
};

bool extension_read(struct slice text, int64_t now_ms, struct extension *extension,
                    struct arena *texts, struct field_errors *errors);

static inline int64_t extension_until_ms(const struct extension *extension, int64_t now_ms)
{
    return extension->seconds > 0 ? now_ms + extension->seconds * 1000 : extension->expires_ms;
}
