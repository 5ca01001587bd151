/* event.h - a fact as the shop hears of it. */
#pragma once

#include "base/cursor.h"
#include "sale/fact.h"

struct event {
    struct cursor before; /* Reading from here gives this event again. */
    struct cursor after;
    uint32_t sale;
    int64_t time_ms;
    const struct fact *fact; /* Never a heading itself, but its `heading` is set. */
};
