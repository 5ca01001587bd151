/* orders.c - showing and changing one order, for its buyer or for the shop. */
#include "api/buyer/credentials.h"
#include "api/core/handlers.h"
#include "base/clock.h"

static struct next decide_show(struct api_call *call, struct turn *turn, struct sale *sale,
                               struct order *order)
{
    (void)turn;
    return reply_with_order(call, sale, order, VERDICT_DONE);
}

void show_order(const struct http_request *request)
{
    struct api_call *call = api_call_new(request);
    api_call_read(call, with_order(call, decide_show), NULL);
}

static struct next decide_edit(struct api_call *call, struct turn *turn, struct sale *sale,
                               struct order *order)
{
    return reply_with_order(call, sale, order,
                            order_edit(sale, order, &call->edit, &turn->context));
}

void edit_order(const struct http_request *request)
{
    struct api_call *call = api_call_new(request);
    struct field_errors errors;
    order_edit_read(request->body, &call->edit, &call->arena, &errors);
    api_call_change(call, with_order(call, decide_edit), &errors);
}

/* A buyer or the shop's checkout only gives up on a payment. An operator decides against it. */
static struct next decide_cancel(struct api_call *call, struct turn *turn, struct sale *sale,
                                 struct order *order)
{
    enum verdict verdict = principal_is_operator(&call->principal)
                               ? order_revoke(sale, order, &turn->context)
                               : order_cancel(sale, order, &turn->context);
    return reply_with_order(call, sale, order, verdict);
}

void cancel_order(const struct http_request *request)
{
    struct api_call *call = api_call_new(request);
    api_call_change(call, with_order(call, decide_cancel), NULL);
}

static struct next decide_pay(struct api_call *call, struct turn *turn, struct sale *sale,
                              struct order *order)
{
    struct payment payment = {call->payment.id, AMOUNT_UNSTATED};
    struct slice amount = call->payment.amount;
    struct error err;
    if (amount.size > 0 &&
        !money_read(amount, sale_definition(sale)->currency, &payment.amount, &err))
        return refuse_field(call, "amount", err.message);
    bool is_barred = order_has_lapsed(order) && !lists_let_in(sale, order->buyer, turn);
    return reply_with_order(call, sale, order,
                            order_pay(sale, order, &payment, is_barred, &turn->context));
}

void pay_order(const struct http_request *request)
{
    struct api_call *call = api_call_new(request);
    struct field_errors errors;
    payment_read(request->body, &call->payment, &call->arena, &errors);
    api_call_change(call, with_order(call, decide_pay), &errors);
}

static struct next decide_refund(struct api_call *call, struct turn *turn, struct sale *sale,
                                 struct order *order)
{
    return reply_with_order(call, sale, order,
                            order_refund(sale, order, call->restock, &turn->context));
}

void refund_order(const struct http_request *request)
{
    struct api_call *call = api_call_new(request);
    struct field_errors errors;
    refund_read(request->body, &call->restock, &errors);
    api_call_change(call, with_order(call, decide_refund), &errors);
}

static struct next decide_extend(struct api_call *call, struct turn *turn, struct sale *sale,
                                 struct order *order)
{
    int64_t until_ms = extension_until_ms(&call->extension, turn->context.now_ms);
    return reply_with_order(call, sale, order, order_extend(sale, order, until_ms, &turn->context));
}

void extend_order(const struct http_request *request)
{
    struct api_call *call = api_call_new(request);
    struct field_errors errors;
    extension_read(request->body, clock_now_ms(), &call->extension, &call->arena, &errors);
    api_call_change(call, with_order(call, decide_extend), &errors);
}
