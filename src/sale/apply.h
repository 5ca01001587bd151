/* apply.h - what each fact does to a sale, and how that is taken back. For recording and replay. */
#pragma once

#include "sale/sale.h"

/* `undo` is NULL for a fact that is already durable. False if the fact cannot have happened. */
bool apply_fact(struct sale *sale, const struct fact *fact, int64_t time_ms, struct undo *undo);
