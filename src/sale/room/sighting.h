/* sighting.h - what one buyer may know of their place in a waiting room. */
#pragma once

#include "sale/sale.h"

struct sighting {
    enum place_status status;
    struct want want;
    bool should_ask; /* Unless the buyer makes a request soon, they are taken to be away. */

    /* While waiting. */
    int64_t position;     /* From 1, among all who wait or are admitted; 0 until the draw. */
    int64_t draw_ms;      /* Of that draw, or 0. */
    int64_t rivals;       /* Who are ahead, present, and wait for the same thing. */
    int64_t wait_seconds; /* A guess, or -1 if the free stock may not last until then. */
    bool is_unlikely;     /* There are as many rivals as units that are not yet paid for. */

    /* While admitted. */
    struct promise promise;
    int64_t expires_ms; /* 0 while its clock is stopped. */
};

/* For an admitted place: how many of each of the definition's items its buyer could order now. */
void sighting_count_available(const struct sale *sale, uint32_t number,
                              const struct promise *promise, int64_t quantities[SALE_ITEMS_MAX]);

/* False if there is no such place, or its buyer has ordered with it. Its texts last until the turn
 * ends. */
bool sighting_take(const struct sale *sale, uint32_t number, const struct rule_context *context,
                   struct sighting *sighting);
