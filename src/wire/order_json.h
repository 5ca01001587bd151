/* order_json.h - orders as the API shows them. Any thread. */
#pragma once

#include "sale/fact.h"

void order_id_write(struct buffer *out, struct order_id id);
bool order_id_read(struct slice text, struct order_id *id);

#define ORDER_STATUS_NAMES "held, paid, cancelled, expired, refund_due, refunded or won"

struct slice order_status_name(enum order_status status);
bool order_status_read(struct slice name, enum order_status *status);

void order_write_json(struct buffer *out, const struct heading *sale, const struct order *order);

/* The order's `lines` alone. */
void order_lines_write_json(struct buffer *out, const struct order *order,
                            struct currency currency);
