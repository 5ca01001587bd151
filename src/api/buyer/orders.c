/* orders.c - showing and changing one order, for its buyer or for the shop. */
#include "api/buyer/credentials.h"
#include "api/core/answers.h"
#include "api/core/handlers.h"
#include "api/core/lookup.h"
#include "base/clock.h"
#include "control/keys.h"

static void answer_order(struct api_call *call, const struct sale *sale, const struct order *order,
                         enum verdict verdict)
{
    if (!verdict_is_refusal(verdict)) {
        answer_add_order(call, sale, order);
        return;
    }
    answer_start_refusal(call, verdict);
    buffer_add(&call->reply, SLICE(",\"order\":"));
    answer_add_order(call, sale, order);
    answer_end(call);
}

static void decide_show(struct api_call *call, struct turn *turn)
{
    struct order order;
    struct sale *sale = find_order(call, turn, &order);
    if (sale != NULL)
        answer_add_order(call, sale, &order);
}

void show_order(const struct http_request *request)
{
    api_call_read(api_call_new(request), decide_show, NULL);
}

static void decide_edit(struct api_call *call, struct turn *turn)
{
    struct order order;
    struct sale *sale = find_order(call, turn, &order);
    if (sale != NULL)
        answer_order(call, sale, &order, order_edit(sale, &order, &call->edit, &turn->context));
}

void edit_order(const struct http_request *request)
{
    struct api_call *call = api_call_new(request);
    struct field_errors errors;
    order_edit_read(request->body, &call->edit, &call->texts, &errors);
    api_call_change(call, decide_edit, &errors);
}

static void decide_cancel(struct api_call *call, struct turn *turn)
{
    struct order order;
    struct sale *sale = find_order(call, turn, &order);
    if (sale != NULL)
        answer_order(call, sale, &order, order_cancel(sale, &order, &turn->context));
}

static void decide_revoke(struct api_call *call, struct turn *turn)
{
    struct order order;
    struct sale *sale = find_order(call, turn, &order);
    if (sale != NULL)
        answer_order(call, sale, &order, order_revoke(sale, &order, &turn->context));
}

/* A buyer or the shop's checkout only gives up on a payment. An operator decides against it. */
void cancel_order(const struct http_request *request)
{
    bool is_operator = (api_of(request)->bearer.scopes & SCOPE_OPERATOR) != 0;
    api_call_change(api_call_new(request), is_operator ? decide_revoke : decide_cancel, NULL);
}

static bool is_barred_by_list(const struct sale *sale, struct slice buyer, struct turn *turn)
{
    const struct eligibility *terms = &sale_definition(sale)->screening.eligibility;
    bool is_let_in = lists_let_in(terms, turn_lock_above(turn), buyer);
    turn_unlock_above(turn);
    return !is_let_in;
}

static void decide_pay(struct api_call *call, struct turn *turn)
{
    struct order order;
    struct sale *sale = find_order(call, turn, &order);
    if (sale == NULL)
        return;
    struct payment payment = {call->payment.id, AMOUNT_UNSTATED};
    struct slice amount = call->payment.amount;
    struct error err;
    if (amount.size > 0 &&
        !money_read(amount, sale_definition(sale)->currency, &payment.amount, &err)) {
        answer_field_error(call, "amount", err.message);
        return;
    }
    bool is_barred = order_has_lapsed(&order) && is_barred_by_list(sale, order.buyer, turn);
    answer_order(call, sale, &order, order_pay(sale, &order, &payment, is_barred, &turn->context));
}

void pay_order(const struct http_request *request)
{
    struct api_call *call = api_call_new(request);
    struct field_errors errors;
    payment_read(request->body, &call->payment, &call->texts, &errors);
    api_call_change(call, decide_pay, &errors);
}

static void decide_refund(struct api_call *call, struct turn *turn)
{
    struct order order;
    struct sale *sale = find_order(call, turn, &order);
    if (sale != NULL)
        answer_order(call, sale, &order, order_refund(sale, &order, call->restock, &turn->context));
}

void refund_order(const struct http_request *request)
{
    struct api_call *call = api_call_new(request);
    struct field_errors errors;
    refund_read(request->body, &call->restock, &errors);
    api_call_change(call, decide_refund, &errors);
}

static void decide_extend(struct api_call *call, struct turn *turn)
{
    struct order order;
    struct sale *sale = find_order(call, turn, &order);
    if (sale == NULL)
        return;
    int64_t until_ms = extension_until_ms(&call->extension, turn->context.now_ms);
    answer_order(call, sale, &order, order_extend(sale, &order, until_ms, &turn->context));
}

void extend_order(const struct http_request *request)
{
    struct api_call *call = api_call_new(request);
    struct field_errors errors;
    extension_read(request->body, clock_now_ms(), &call->extension, &call->texts, &errors);
    api_call_change(call, decide_extend, &errors);
}
