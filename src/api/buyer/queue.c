/* queue.c - a buyer joins and leaves the waiting room, and looks at what they have. */
#include "sale/room/queue.h"

#include "api/buyer/credentials.h"
#include "api/core/answers.h"
#include "api/core/handlers.h"
#include "api/core/lookup.h"
#include "wire/me_json.h"

#include <stdio.h>

static void prefetch_place(struct command *command, struct turn *turn)
{
    const struct api_call *call = (const struct api_call *)command;
    const struct sale *sale = turn_sale_named(turn, call->subject);
    if (sale == NULL)
        return;
    book_prefetch(&sale->book, call->buyer);
    if (sale->room != NULL)
        index_prefetch(&sale->room->latest_by_buyer, index_hash(call->buyer));
}

static struct api_call *call_about_place(const struct http_request *request)
{
    struct api_call *call = api_call_new(request);
    call->command.prefetch = prefetch_place;
    return call;
}

static bool has_every_item(struct api_call *call, const struct sale *sale)
{
    for (size_t i = 0; i < call->join.item_count; i++) {
        if (definition_find_item(sale_definition(sale), call->join.items[i]) >= 0)
            continue;
        char field[32];
        (void)snprintf(field, sizeof field, "items[%zu]", i);
        answer_field_error(call, field, "is not an item of this sale");
        return false;
    }
    return true;
}

static void decide_join(struct api_call *call, struct turn *turn)
{
    struct sale *sale = find_sale(call, turn);
    if (sale == NULL || !has_every_item(call, sale))
        return;
    /* A bar gives no new place, and leaves the buyer one that they have. */
    struct clearance clearance = credentials_judge(call, sale, turn, true);
    struct joining joining = {
        .buyer = call->buyer,
        .items = call->join.items,
        .item_count = call->join.item_count,
        .keeps_items = !call->join.sets_items,
        .presales =
            clearance.bar == BAR_NONE || clearance.bar == BAR_NO_PASS ? clearance.presales : 0,
        .is_barred = clearance.bar != BAR_NONE,
    };
    enum verdict verdict = queue_join(sale, &joining, &turn->context);
    if (joining.is_barred && verdict != VERDICT_REPEAT && verdict != VERDICT_NO_QUEUE &&
        verdict != VERDICT_TOO_MANY_CHANGES) {
        answer_barred(call, sale, clearance.bar);
        return;
    }
    if (verdict_is_refusal(verdict)) {
        struct shortfall shortfall = {.may_return = sale->state.stock.all.held > 0};
        answer_refused_buyer(call, verdict, &shortfall, sale, turn);
        return;
    }
    call->status = verdict == VERDICT_DONE ? 201 : 200;
    place_write_json(&call->reply, sale, room_latest(sale->room, call->buyer), &turn->context);
}

void join_queue(const struct http_request *request)
{
    struct api_call *call = call_about_place(request);
    struct field_errors errors;
    join_request_read(&call->api->join_shapes, request->body, &call->join, &call->texts, &errors);
    credentials_attach_if_asked(call, request);
    api_call_change(call, decide_join, &errors);
}

static void decide_leave(struct api_call *call, struct turn *turn)
{
    struct sale *sale = find_sale(call, turn);
    if (sale == NULL)
        return;
    enum verdict verdict = queue_leave(sale, call->buyer, &turn->context);
    if (verdict_is_refusal(verdict))
        answer_refused_buyer(call, verdict, &(struct shortfall){0}, sale, turn);
    else
        call->status = 204;
}

void leave_queue(const struct http_request *request)
{
    api_call_change(api_call_new(request), decide_leave, NULL);
}

static void decide_me(struct api_call *call, struct turn *turn)
{
    struct sale *sale = find_sale(call, turn);
    if (sale == NULL)
        return;
    uint32_t place = queue_hear(sale, call->buyer, &turn->context);
    me_write_json(&call->reply, sale, call->buyer, place, &turn->context);
}

void show_me(const struct http_request *request)
{
    api_call_read(call_about_place(request), decide_me, NULL);
}
