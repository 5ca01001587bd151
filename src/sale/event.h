/* event.h - a fact as the shop hears of it, and a position among such facts. */
#pragma once

#include "sale/fact.h"

/* Zeroed, it is the position before the first event. The checksums name a history, so a cursor from
 * a journal that has been lost is never taken for a position in another. */
struct cursor {
    uint64_t entry; /* All entries up to this one have been passed, */
    uint64_t checksum;
    uint32_t events;        /* and this many events of the next, */
    uint64_t next_checksum; /* whose checksum this is, unless `events` is 0. */
};

struct event {
    struct cursor before; /* Reading from here gives this event again. */
    struct cursor after;
    uint32_t sale;
    int64_t time_ms;
    const struct fact *fact; /* Never a heading itself, but its `heading` is set. */
};
