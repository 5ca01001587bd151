#include "cli/audit/waiting.h"

#include <inttypes.h>
#include <stdlib.h>
#include <xxhash.h>

enum { WAITING, ADMITTED, ENDED };

static struct place_record *place_at(const struct waiting *waiting, uint32_t number)
{
    return shelf_at(&waiting->places, number);
}

static uint32_t find_latest(const struct waiting *waiting, struct slice buyer)
{
    uint64_t hash = XXH3_64bits(buyer.data, buyer.size);
    struct index_search search = index_search(&waiting->buyers, index_hash(buyer));
    uint32_t number = index_next(&search);
    while (number != INDEX_NONE && place_at(waiting, number)->buyer != hash)
        number = index_next(&search);
    return number;
}

static bool take_place(struct account *account, struct slice buyer, struct error *err)
{
    struct waiting *waiting = &account->waiting;
    uint32_t earlier = find_latest(waiting, buyer);
    if (earlier != INDEX_NONE && place_at(waiting, earlier)->status != ENDED)
        return error_set(err, "gives a second place to the buyer of place %" PRIu32, earlier);
    if (!account->opened && (!waiting->is_sealed || waiting->is_drawn))
        return error_set(err, "gives a place before the opening, with no draw to come");
    index_move(&waiting->buyers, index_hash(buyer), earlier, waiting->places.count);
    *(struct place_record *)shelf_add(&waiting->places) =
        (struct place_record){.buyer = XXH3_64bits(buyer.data, buyer.size), .status = WAITING};
    return true;
}

/* Goes from place to rank, where the server goes from rank to place. */
static bool draw(struct account *account, uint32_t count, struct error *err)
{
    struct waiting *waiting = &account->waiting;
    if (!account->opened || !waiting->is_sealed || waiting->is_drawn)
        return error_set(err, "makes a draw that is early, repeated or has no seed");
    if (count != waiting->places.count)
        return error_set(err, "draws %" PRIu32 " of %" PRIu32 " places", count,
                         waiting->places.count);
    struct draw draw = draw_make(waiting->seed, count);
    for (uint32_t number = 0; number < count; number++) {
        struct place_record *ranked = place_at(waiting, draw_rank_of(&draw, number));
        if (ranked->drawn_here != 0)
            return error_set(err, "has a draw that gives two places one rank");
        ranked->drawn_here = number + 1;
    }
    waiting->is_drawn = true;
    waiting->drawn_count = count;
    return true;
}

static uint32_t first_waiting(struct waiting *waiting)
{
    for (;; waiting->front++) {
        uint32_t drawn = place_at(waiting, waiting->front)->drawn_here;
        uint32_t number = drawn != 0 ? drawn - 1 : waiting->front;
        if (place_at(waiting, number)->status == WAITING)
            return number;
    }
}

static bool admit(struct account *account, uint32_t number, struct error *err)
{
    struct waiting *waiting = &account->waiting;
    const struct definition *definition = account->definition;
    if (!account->opened || account->paused || account->closed ||
        waiting->is_sealed != waiting->is_drawn)
        return error_set(err, "admits a buyer while it is not open, or before its draw");
    if (place_at(waiting, number)->status != WAITING || first_waiting(waiting) != number)
        return error_set(err, "admits place %" PRIu32 " out of turn", number);
    int64_t free_units = account_stock(account) - account->units_out;
    if (free_units <= 0 ||
        (waiting->admitted - definition->queue.spare_buyers) * definition->limit_per_buyer >=
            free_units)
        return error_set(err, "admits more buyers than its stock and spare_buyers allow");
    place_at(waiting, number)->status = ADMITTED;
    waiting->admitted++;
    return true;
}

static void end_place(struct waiting *waiting, uint32_t number)
{
    waiting->admitted -= place_at(waiting, number)->status == ADMITTED;
    place_at(waiting, number)->status = ENDED;
}

bool waiting_take_fact(struct account *account, const struct fact *fact, struct error *err)
{
    struct waiting *waiting = &account->waiting;
    if (fact->type == FACT_ROLL_CALLED || fact->type == FACT_PLACE_SEEN)
        return true;
    if (fact->type == FACT_PLACE_TAKEN)
        return take_place(account, fact->buyer, err);
    if (fact->type == FACT_ROOM_DRAWN)
        return draw(account, fact->place, err);
    if (fact->type == FACT_ROOM_SEALED) {
        if (waiting->places.count > 0 || account->opened)
            return error_set(err,
                             "chooses its seed after buyers have joined, or after the opening");
        slice_copy(fact->seed, waiting->seed);
        waiting->is_sealed = true;
        waiting->is_drawn = false;
        return true;
    }
    if (fact->place >= waiting->places.count || place_at(waiting, fact->place)->status == ENDED)
        return error_set(err, "changes place %" PRIu32 ", which nobody has", fact->place);
    if (fact->type == FACT_PLACE_ADMITTED)
        return admit(account, fact->place, err);
    end_place(waiting, fact->place);
    return true;
}

bool waiting_take_order(struct account *account, const struct order *order, struct error *err)
{
    struct waiting *waiting = &account->waiting;
    uint32_t number = waiting->places.count > 0 ? find_latest(waiting, order->buyer) : INDEX_NONE;
    if (number != INDEX_NONE && place_at(waiting, number)->status == ADMITTED) {
        end_place(waiting, number);
        return true;
    }
    return account->definition->queue.method == QUEUE_NONE || order->presale.size > 0 ||
           error_set(err, "is placed by a buyer who was not admitted");
}
