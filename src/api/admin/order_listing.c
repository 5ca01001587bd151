/* order_listing.c - the orders of one sale or of all, by buyer, payment and status. */
#include "api/core/answers.h"
#include "api/core/handlers.h"
#include "api/core/listing.h"
#include "api/core/lookup.h"
#include "api/core/query.h"
#include "wire/order_json.h"

#include <stdlib.h>
#include <sys/param.h>

static bool is_wanted(struct slice wanted, struct slice text)
{
    return wanted.size == 0 || slice_equal(wanted, text);
}

static void add_if_wanted(struct api_call *call, const struct sale *sale, uint32_t number)
{
    if (call->list.status != 0 && book_at(&sale->book, number)->status != call->list.status)
        return;
    struct order order;
    sale_read_order(sale, number, &order);
    if (is_wanted(call->list.buyer, order.buyer) &&
        is_wanted(call->list.payment_id, order.payment_id)) {
        listing_start_row(call);
        answer_add_order(call, sale, &order);
    }
}

static int by_number(const void *a, const void *b)
{
    return (*(const uint32_t *)a > *(const uint32_t *)b) -
           (*(const uint32_t *)a < *(const uint32_t *)b);
}

struct candidates {
    size_t count;
    uint32_t numbers[BUYER_ORDERS_MAX];
};

/* The orders of the buyer or payment asked for, oldest first. False if every order is one. */
static bool find_candidates(const struct api_call *call, const struct book *book,
                            struct candidates *found)
{
    bool by_buyer = call->list.buyer.size > 0;
    if (!by_buyer && call->list.payment_id.size == 0)
        return false;
    uint32_t n = by_buyer ? book_latest(book, call->list.buyer)
                          : book_latest_paid_by(book, call->list.payment_id);
    for (found->count = 0; n != NO_ORDER && found->count < BUYER_ORDERS_MAX;) {
        found->numbers[found->count++] = n;
        n = by_buyer ? book_at(book, n)->earlier : book_at(book, n)->same_payment;
    }
    qsort(found->numbers, found->count, sizeof *found->numbers, by_number);
    return n == NO_ORDER;
}

/* Adds the wanted orders from `next` on. Returns where it stopped, or NO_ORDER at the sale's end.
 */
static uint32_t search_sale(struct api_call *call, const struct sale *sale, uint32_t next,
                            size_t *looks)
{
    struct candidates candidates;
    if (!find_candidates(call, &sale->book, &candidates)) {
        for (; next < book_count(&sale->book) && listing_has_room(call, *looks); ++*looks)
            add_if_wanted(call, sale, next++);
        return next < book_count(&sale->book) ? next : NO_ORDER;
    }
    for (size_t i = 0; i < candidates.count; i++) {
        if (candidates.numbers[i] < next)
            continue;
        if (!listing_has_room(call, (*looks)++))
            return candidates.numbers[i];
        add_if_wanted(call, sale, candidates.numbers[i]);
    }
    return NO_ORDER;
}

static uint64_t first_cursor_in(uint64_t sale)
{
    return sale << ORDER_CURSOR_BITS;
}

static void search_sales(struct api_call *call, struct turn *turn, uint32_t first, uint32_t last)
{
    struct listing *reached = &call->list.reached;
    *reached = call->list.from;
    reached->next = MAX(reached->next, first_cursor_in(first));
    size_t looks = 0;
    for (; reached->next >> ORDER_CURSOR_BITS <= last && listing_has_room(call, looks);
         looks += LOOKS_PER_WORK) {
        uint64_t number = reached->next >> ORDER_CURSOR_BITS;
        bool is_absent = false;
        const struct sale *sale = turn_walk_to(turn, (uint32_t)number, looks == 0, &is_absent);
        if (sale == NULL && !is_absent)
            break;
        uint32_t next =
            sale == NULL ? NO_ORDER : search_sale(call, sale, (uint32_t)reached->next, &looks);
        reached->next =
            next == NO_ORDER ? first_cursor_in(number + 1) : first_cursor_in(number) + next;
    }
    if (reached->next >> ORDER_CURSOR_BITS > last)
        reached->next = LIST_ENDED;
    turn_add_work(turn, looks / LOOKS_PER_WORK);
}

static void decide_orders(struct api_call *call, struct turn *turn)
{
    if (call->subject.size == 0) {
        search_sales(call, turn, api_call_sales_start(call) + 1, turn_last_sale_number(turn));
        return;
    }
    const struct sale *sale = find_sale(call, turn);
    if (sale != NULL)
        search_sales(call, turn, sale->number, sale->number);
}

static bool gather_orders(struct api_call *call)
{
    return listing_gather(call, "orders", ORDER_CURSOR_BITS);
}

void list_orders(const struct http_request *request)
{
    static const char *const parameters[] = {"limit",  "after",      "buyer",
                                             "status", "payment_id", NULL};
    struct field_errors errors = {0};
    struct api_call *call =
        listing_start(request, parameters, gather_orders, ORDER_CURSOR_BITS, &errors);
    struct slice status;
    query_text(request, "buyer", &call->texts, &call->list.buyer, &errors);
    query_text(request, "payment_id", &call->texts, &call->list.payment_id, &errors);
    if (query_text(request, "status", &call->texts, &status, &errors) &&
        !order_status_read(status, &call->list.status))
        field_errors_add(&errors, 0, "status", "must be " ORDER_STATUS_NAMES);
    api_call_read(call, decide_orders, &errors);
}
