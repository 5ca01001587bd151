/* sample.h - the sale that the demo runs: web/demo/sale.yaml, fitted to a timetable. */
#pragma once

#include "cli/demo/node.h"
#include "cli/demo/timetable.h"

enum { SAMPLE_ITEMS = 3 };

bool sample_put(const struct node *node, const struct timetable *timetable, const char *shop_url,
                struct error *err);
