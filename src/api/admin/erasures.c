/* erasures.c - erasing one buyer's delivery details. */
#include "control/erasures.h"
#include "api/core/handlers.h"
#include "api/core/sweep.h"
#include "wire/body.h"

static size_t erase_from_sale(struct api_call *call, struct turn *turn, struct sale *sale)
{
    const struct sweep *sweep = call->extra;
    size_t erased = 0;
    for (uint32_t n = book_latest(&sale->book, sweep->buyer); n != NO_ORDER;
         n = book_at(&sale->book, n)->earlier) {
        struct order order;
        sale_read_order(sale, n, &order);
        if (order_erase(sale, &order, &turn->context) != VERDICT_DONE)
            continue;
        erasures_note(turn_control(turn), (struct erasure){sale->number, n, order.version},
                      turn->context.undo);
        erased++;
    }
    return erased;
}

/* A sink that is behind can keep a deleted sale on disk for any length of time. */
static void erase_from_deleted(struct api_call *call, struct turn *turn, uint32_t number)
{
    const struct sweep *sweep = call->extra;
    if (deletions_has(turn_control(turn), number))
        erasures_note(turn_control(turn), erasure_of_buyer(number, sweep->buyer),
                      turn->context.undo);
}

void erase_buyer(const struct http_request *request)
{
    static const char *const fields[] = {"buyer", NULL};
    struct api_call *call = api_call_new(request);
    struct sweep *sweep = sweep_attach(call);
    sweep->visit = erase_from_sale;
    sweep->visit_deleted = erase_from_deleted;
    sweep->counted = "orders";

    struct field_errors errors;
    struct body body = body_open(request->body, fields, &call->texts, &errors);
    body_require(&body, "buyer");
    body_text(&body, "buyer", 1, BUYER_BYTES, &sweep->buyer);
    body_close(&body);
    sweep_send(call, &errors);
}

struct notes {
    size_t orders;
    size_t sales;
};

static void decide_show(struct api_call *call, struct turn *turn)
{
    struct notes *notes = call->extra;
    notes[call->command.shard] = (struct notes){control_count(turn_control(turn), TABLE_ERASURES),
                                                control_count(turn_control(turn), TABLE_DELETIONS)};
}

static bool add_up(struct api_call *call)
{
    if (api_call_walk_on(call))
        return true;
    const struct notes *notes = call->extra;
    struct notes sum = {0};
    for (size_t shard = 0; shard < SHARDS_MAX; shard++) {
        sum.orders += notes[shard].orders;
        sum.sales += notes[shard].sales;
    }
    buffer_add_format(&call->reply, "{\"orders\":%zu,\"sales\":%zu}", sum.orders, sum.sales);
    return false;
}

void show_erasures(const struct http_request *request)
{
    struct api_call *call = api_call_new(request);
    api_call_attach(call, SHARDS_MAX * sizeof(struct notes));
    call->goes_on = add_up;
    api_call_read(call, decide_show, NULL);
}
