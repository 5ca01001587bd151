/* queue.h - the rules of the waiting room, which knows the stock.
 *
 * It lets in as many buyers as the free stock can serve in full, and a few to spare. While nothing
 * is free nobody is let in, skipped or lapsed, so those who stay are the waiting list for what
 * returns. */
#pragma once

#include "sale/sale.h"

/* What one buyer may know of their place. */
struct sighting {
    enum place_status status;
    int64_t position; /* From 1, while waiting. It counts those ahead who have gone unnoticed. */
    int64_t wait_seconds; /* A guess, or -1 if there is none to make. */
    int64_t expires_ms;   /* Of an admission; 0 while its clock is stopped. */
};

/* REPEAT if the buyer has a place already. One who is barred or banned gets none, and SOLD_OUT. */
enum verdict queue_join(struct sale *sale, struct slice buyer, bool is_barred,
                        const struct moment *moment);

enum verdict queue_leave(struct sale *sale, struct slice buyer, const struct moment *moment);

/* False if the buyer has no place, or has ordered with it. Notes that they are still there, which
 * is not a fact and writes nothing. A position of 0 is one that the draw has yet to decide. */
bool queue_look(struct sale *sale, struct slice buyer, const struct moment *moment,
                struct sighting *sighting);

/* Whether the sale has no waiting room, or has let this buyer in. */
bool queue_lets_in(const struct sale *sale, struct slice buyer);

/* Call these after each definition, and at each opening. */
void queue_seal(struct sale *sale, const struct moment *moment);
void queue_draw(struct sale *sale, const struct moment *moment);

/* When there will next be something for queue_tend to do, or TIME_NEVER. It may be too early. */
int64_t queue_next_ms(const struct sale *sale, const struct moment *moment);

/* Lapses, skips and admits a bounded number. Returns how many places it looked at. */
size_t queue_tend(struct sale *sale, const struct moment *moment);
