#include "sale/renewal.h"

#include <sys/param.h>

enum {
    /* Long enough for another buyer's page to notice the stock, and for them to tap. */
    OPENING_MS_MAX = 60 * 1000,
    /* Where the limit is high or as good as none, stock for this many like the buyer is plenty. */
    PLENTY_BUYERS = 10,
    /* An expiry waits for its turn, so it comes a little after it is due. */
    EXPIRY_DELAY_MS = 1000,
    ORDERS_PER_WORK = 64,
};

static int64_t hold_ms(const struct sale *sale)
{
    return sale_definition(sale)->hold_seconds * 1000;
}

/* How long stock that a buyer has let go is left to others. */
static int64_t opening_ms(const struct sale *sale)
{
    return MIN(hold_ms(sale) / 2, OPENING_MS_MAX);
}

bool renewal_is_scarce(int64_t left, int64_t buyer_units, int64_t limit)
{
    return left < MIN(limit, PLENTY_BUYERS * buyer_units);
}

/* It counts from the deadline, which a pause moves, so that a pause uses up none of the time. */
static int64_t chain_end_ms(const struct sale *sale, const struct order *order)
{
    return order->expires_ms + (order->is_renewal ? order->leeway_ms : hold_ms(sale) / 2);
}

static bool draws_on(const struct order *order, const struct scarcity *scarcity)
{
    struct line line;
    for (struct slice lines = order->lines; !scarcity->is_shared && line_next(&lines, &line);)
        for (size_t i = 0; i < scarcity->item_count; i++)
            if (slice_equal(line.item, scarcity->items[i]))
                return true;
    return scarcity->is_shared;
}

/* Reads order `n`. False at the end of the buyer's orders, or at one that they have paid for. */
static bool read_unless_paid(const struct sale *sale, uint32_t n, struct order *order)
{
    if (n == NO_ORDER)
        return false;
    sale_read_order(sale, n, order);
    return order->status != ORDER_PAID || order_total(order) == 0;
}

/* A hold that expires during the wait starts another, and the time that is told must be true. */
static int64_t after_expiries_ms(const struct sale *sale, uint32_t latest,
                                 const struct scarcity *scarcity, int64_t retry_ms,
                                 const struct rule_context *context)
{
    int64_t grace_ms = sale_definition(sale)->grace_seconds * 1000;
    for (int64_t before_ms = 0; before_ms != retry_ms;) {
        before_ms = retry_ms;
        size_t orders = 0;
        struct order order;
        for (uint32_t n = latest; read_unless_paid(sale, n, &order);
             n = book_at(&sale->book, n)->earlier, orders++) {
            int64_t due_ms = order.expires_ms + grace_ms;
            if (order.status == ORDER_HELD && due_ms <= retry_ms && draws_on(&order, scarcity))
                retry_ms = MAX(retry_ms, due_ms + EXPIRY_DELAY_MS + opening_ms(sale));
        }
        *context->work += orders / ORDERS_PER_WORK;
    }
    return retry_ms;
}

enum verdict renewal_judge(const struct sale *sale, uint32_t latest,
                           const struct scarcity *scarcity, const struct rule_context *context,
                           struct renewal *renewal)
{
    int64_t ends_ms = TIME_NEVER;
    int64_t retry_ms = 0;
    struct order order;
    for (uint32_t n = latest; read_unless_paid(sale, n, &order);
         n = book_at(&sale->book, n)->earlier) {
        if (!order_has_lapsed(&order))
            continue;
        int64_t open_until_ms = booking_lapsed_ms(book_at(&sale->book, n)) + opening_ms(sale);
        if (open_until_ms <= context->now_ms || !draws_on(&order, scarcity))
            continue;
        /* The earliest, or one new order would renew all the buyer's old ones. */
        ends_ms = MIN(ends_ms, chain_end_ms(sale, &order));
        retry_ms = MAX(retry_ms, open_until_ms);
    }

    /* A shorter hold would be too short to pay in, and would only keep others waiting. */
    if (ends_ms - context->now_ms < hold_ms(sale) / 4) {
        renewal->retry_ms = after_expiries_ms(sale, latest, scarcity, retry_ms, context);
        return VERDICT_TOO_SOON;
    }
    renewal->chain_end_ms = ends_ms;
    return VERDICT_DONE;
}

void renewal_set_end(struct order *order, int64_t ends_ms)
{
    order->is_renewal = true;
    order->leeway_ms = (int32_t)MAX(INT32_MIN, MIN(ends_ms - order->expires_ms, INT32_MAX));
}
