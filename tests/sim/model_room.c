/* model_room.c - who should have a place in the waiting room, and who may be let in or dropped. */
#include "model.h"

#include "report.h"

#include <sys/param.h>

struct model_place *place_of(struct model_sale *sale, int buyer)
{
    for (int i = sale->place_count - 1; i >= 0; i--)
        if (sale->places[i].buyer == buyer)
            return &sale->places[i];
    return NULL;
}

int places_with_status(const struct model_sale *sale, enum place_status status)
{
    int count = 0;
    for (int i = 0; i < sale->place_count; i++)
        count += sale->places[i].status == status;
    return count;
}

static bool stands(const struct model_place *place)
{
    return place != NULL && (place->status == PLACE_WAITING || place->status == PLACE_ADMITTED);
}

static bool is_at_limit(const struct model_sale *sale, int buyer)
{
    return units_out(sale, ANY, buyer, ANY) >= sale->terms.limit;
}

/* Among those who were shuffled, the model does not know who is first. */
static int surely_ahead(const struct model_sale *sale, int number)
{
    int count = 0;
    for (int i = 0; i < number && number >= sale->shuffled_count; i++)
        count += sale->places[i].status == PLACE_WAITING;
    return count;
}

static enum verdict join(struct hearing *hearing)
{
    struct model_sale *sale = hearing->sale;
    int buyer = hearing->request->buyer;
    if (is_over(sale, hearing->now_ms) ||
        (!sale->is_opened && sale->terms.queue.method != QUEUE_SHUFFLE))
        return VERDICT_NOT_OPEN;
    if (is_at_limit(sale, buyer))
        return VERDICT_LIMIT_REACHED;
    bool is_banned = sale->is_opened && hearing->now_ms < hearing->model->banned_until_ms[buyer];
    bool is_all_paid =
        is_selling(sale, hearing->now_ms) && units_free(sale) + units_held(sale, ANY) == 0;
    if (hearing->request->is_barred || is_banned || is_all_paid)
        return VERDICT_SOLD_OUT;
    REQUIRE(expect_fact(hearing, FACT_PLACE_TAKEN)->figure == buyer, "the wrong buyer joined");
    sale->places[sale->place_count++] = (struct model_place){buyer, PLACE_WAITING, hearing->now_ms};
    return VERDICT_DONE;
}

static enum verdict leave(struct hearing *hearing, struct model_place *place)
{
    REQUIRE(expect_fact(hearing, FACT_PLACE_LAPSED)->figure == place - hearing->sale->places,
            "the wrong buyer left");
    place->status = PLACE_LAPSED;
    return VERDICT_DONE;
}

static enum verdict poll(const struct hearing *hearing, const struct model_place *place)
{
    const struct model_sale *sale = hearing->sale;
    const struct answer *answer = hearing->answer;
    if (sale->terms.queue.method == QUEUE_NONE || place == NULL || place->status == PLACE_USED)
        return VERDICT_NOT_FOUND;
    REQUIRE(answer->place == place->status, "a buyer was told the wrong status of their place");
    REQUIRE(place->status != PLACE_WAITING || !sale->is_opened ||
                (answer->position > surely_ahead(sale, (int)(place - sale->places)) &&
                 answer->position <= places_with_status(sale, PLACE_WAITING)),
            "a buyer was told an impossible position");
    return VERDICT_REPEAT;
}

enum verdict hear_of_place(struct hearing *hearing)
{
    enum deed deed = hearing->request->deed;
    struct model_place *place = place_of(hearing->sale, hearing->request->buyer);
    if (deed == POLL)
        return poll(hearing, place);
    if (deed == LEAVE && stands(place))
        return leave(hearing, place);
    if (hearing->sale->terms.queue.method == QUEUE_NONE)
        return VERDICT_NO_QUEUE;
    return deed == LEAVE || stands(place) ? VERDICT_REPEAT : join(hearing);
}

static void admit(struct model_sale *sale, int number, int64_t now_ms)
{
    int64_t beyond_spare =
        places_with_status(sale, PLACE_ADMITTED) - sale->terms.queue.spare_buyers;
    REQUIRE(sale->places[number].status == PLACE_WAITING && surely_ahead(sale, number) == 0,
            "a buyer was admitted out of turn");
    REQUIRE(beyond_spare * sale->terms.limit < units_free(sale),
            "more were admitted than the stock can serve");
    sale->places[number].status = PLACE_ADMITTED;
    sale->places[number].since_ms = now_ms;
}

/* Nobody is taken to be away for a time in which the node heard from them, or could not have. */
static bool may_be_dropped(const struct model_sale *sale, const struct model_place *place,
                           int64_t polled_ms, int64_t down_ms, int64_t now_ms)
{
    int64_t away_ms = sale->terms.queue.away_seconds * 1000;
    int64_t claim_ms = sale->terms.queue.claim_seconds * 1000;
    int64_t since_ms = MAX(place->since_ms, down_ms);
    if (place->status == PLACE_WAITING)
        return now_ms > MAX(since_ms, polled_ms) + away_ms;
    return place->status == PLACE_ADMITTED && now_ms >= since_ms + MIN(away_ms, claim_ms);
}

void follow_room(const struct model *model, struct model_sale *sale, const struct change *change,
                 const struct shift *shift)
{
    if (change->type == FACT_ROOM_DRAWN)
        sale->shuffled_count = sale->place_count;
    REQUIRE(change->type != FACT_PLACE_TAKEN, "a place was taken for nobody");
    if (change->type != FACT_PLACE_ADMITTED && change->type != FACT_PLACE_LAPSED)
        return;
    REQUIRE(change->figure < sale->place_count, "there is no such place");
    REQUIRE(is_selling(sale, change->time_ms) && units_free(sale) > 0,
            "the waiting room moved while there was nothing to order");
    struct model_place *place = &sale->places[change->figure];
    bool cannot_order =
        is_at_limit(sale, place->buyer) || change->time_ms < model->banned_until_ms[place->buyer];
    if (change->type == FACT_PLACE_LAPSED) {
        int64_t polled_ms = shift->polled_ms[sale - model->sales][place->buyer];
        REQUIRE((place->status == PLACE_WAITING && (cannot_order || shift->has_time_gone_back)) ||
                    may_be_dropped(sale, place, polled_ms, shift->down_ms, change->time_ms),
                "a buyer lost their place too soon");
        place->status = PLACE_LAPSED;
        return;
    }
    REQUIRE(!cannot_order, "a buyer who cannot order was admitted");
    admit(sale, (int)change->figure, change->time_ms);
}
