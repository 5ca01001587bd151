#include "api/core/answers.h"

#include "base/check.h"
#include "base/json_writer.h"
#include "wire/order_json.h"
#include "wire/state_json.h"

static const struct refusal refusals[VERDICT_COUNT] = {
    [VERDICT_NOT_OPEN] = {409, "not_open", "The sale is not taking orders."},
    [VERDICT_WRONG_SECRET] = {404, "not_found", "This is not the sale's order URL."},
    [VERDICT_KEY_REUSED] = {422, "key_reused", "This Idempotency-Key was used for another basket."},
    [VERDICT_LIMIT_REACHED] = {409, "limit_reached", "This would pass the limit for one buyer."},
    [VERDICT_SOLD_OUT] = {409, "sold_out", "None is left."},
    [VERDICT_NOT_ENOUGH_STOCK] = {409, "not_enough_stock", "Fewer are left than were asked for."},
    [VERDICT_TOO_SOON] = {409, "too_soon",
                          "This buyer has held scarce stock without paying, so others go first. "
                          "Order again at retry_at."},
    [VERDICT_NOT_INVITED] = {403, "not_invited",
                             "Only a presale is open, and it is not for this buyer."},
    [VERDICT_NOT_ADMITTED] = {409, "not_admitted",
                              "Join the waiting room, and order once admitted."},
    [VERDICT_NO_QUEUE] = {404, "not_found", "The sale has no waiting room."},
    [VERDICT_TOO_MANY_CHANGES] = {409, "too_many_edits",
                                  "This buyer has changed what they wait for too often."},
    [VERDICT_REFUND_DUE] = {409, "refund_due",
                            "The hold had lapsed and cannot be renewed. Return the payment."},
    [VERDICT_SECOND_PAYMENT] = {409, "second_payment",
                                "The order already has another payment. Return this one."},
    [VERDICT_WRONG_AMOUNT] = {409, "wrong_amount", "The amount is not the order's total."},
    [VERDICT_NOT_HELD] = {409, "not_held", "The order is no longer held."},
    [VERDICT_NOT_PAID] = {409, "not_paid", "The order has no payment to refund."},
    [VERDICT_ALREADY_REFUNDED] = {409, "already_refunded",
                                  "The order was refunded with the other value of restock. To put "
                                  "units on sale or take them off, change the sale's stock."},
    [VERDICT_ORDER_ENDED] = {409, "order_ended", "Only a held or paid order can be changed."},
    [VERDICT_STALE_VERSION] = {409, "stale_version", "The order has changed since that version."},
    [VERDICT_TOO_MANY_EDITS] = {409, "too_many_edits", "The order has been changed too often."},
    [VERDICT_STOCK_BELOW_SOLD] =
        {409, "stock_below_sold",
         "A stock, quota or the capacity would be below what is held and paid. "
         "Each is the total, not what remains."},
    [VERDICT_HAS_ORDERS] =
        {409, "has_orders",
         "The sale has orders, so currency and rehearsal cannot change, and "
         "opens_at cannot move into the future. To stop it for a while, pause it."},
    [VERDICT_HAS_OPEN_ORDERS] = {409, "has_open_orders",
                                 "Some of the sale's orders are held or have a refund due, or it "
                                 "is a red packet that has not been closed."},
    [VERDICT_CLOSED] = {409, "closed", "The sale is closed."},
    [VERDICT_PACKET_FIXED] = {409, "packet_fixed",
                              "A red packet cannot become a sale, nor a sale a red packet. Its "
                              "sender, amount and currency cannot change, nor its shares and split "
                              "once it is grabbed."},
};

static void start_problem(struct api_call *call, int status, const char *code, struct slice detail)
{
    call->status = status;
    call->reply.size = 0;
    http_problem_start(&call->reply, status, code, detail);
}

void answer_end(struct api_call *call)
{
    buffer_add_byte(&call->reply, '}');
}

void answer_problem(struct api_call *call, int status, const char *code, const char *detail)
{
    start_problem(call, status, code, slice_of(detail));
    answer_end(call);
}

void answer_field_errors(struct api_call *call, const struct field_errors *errors)
{
    struct buffer summary = {0};
    field_errors_write_summary(&summary, errors);
    if (errors->malformed)
        start_problem(call, 400, "malformed", buffer_slice(&summary));
    else
        start_problem(call, 422, "invalid", buffer_slice(&summary));
    buffer_free(&summary);
    buffer_add(&call->reply, SLICE(",\"errors\":"));
    field_errors_write_json(&call->reply, errors);
    answer_end(call);
}

void answer_field_error(struct api_call *call, const char *field, const char *detail)
{
    struct field_errors errors = {0};
    field_errors_add(&errors, 0, field, "%s", detail);
    answer_field_errors(call, &errors);
}

void answer_start(struct api_call *call, const struct refusal *refusal)
{
    CHECK(refusal->code != NULL);
    start_problem(call, refusal->status, refusal->code, slice_of(refusal->detail));
}

void answer_start_refusal(struct api_call *call, enum verdict verdict)
{
    answer_start(call, &refusals[verdict]);
}

void answer_add_item(struct api_call *call, struct slice item)
{
    if (item.size == 0)
        return;
    buffer_add(&call->reply, SLICE(",\"item\":"));
    json_add_string(&call->reply, item);
}

void answer_refused_buyer(struct api_call *call, enum verdict verdict,
                          const struct shortfall *shortfall, const struct sale *sale,
                          const struct turn *turn)
{
    struct buffer *reply = &call->reply;
    answer_start_refusal(call, verdict);
    answer_add_item(call, shortfall->item);
    if (verdict == VERDICT_SOLD_OUT) {
        buffer_add(reply, shortfall->may_return ? SLICE(",\"may_return\":true")
                                                : SLICE(",\"may_return\":false"));
    } else if (verdict == VERDICT_NOT_ENOUGH_STOCK) {
        buffer_add(reply, SLICE(",\"available\":"));
        buffer_add_number(reply, shortfall->available);
    } else if (verdict == VERDICT_TOO_SOON) {
        buffer_add(reply, SLICE(",\"retry_at\":"));
        json_add_time(reply, shortfall->retry_ms);
    } else if (verdict == VERDICT_NOT_OPEN) {
        buffer_add(reply, SLICE(",\"phase\":\""));
        buffer_add_text(reply,
                        phase_name(sale_state_scheduled_phase(&sale->state, turn->context.now_ms)));
        buffer_add_byte(reply, '"');
    }
    answer_end(call);
}

void answer_add_order(struct api_call *call, const struct sale *sale, const struct order *order)
{
    struct heading heading = sale_heading(sale);
    order_write_json(&call->reply, &heading, order);
}
