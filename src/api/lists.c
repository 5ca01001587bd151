/* lists.c - pages of sales and of orders. A page that needs a long search makes several trips to
 * the office, so that it never holds up a turn. */
#include "api/answers.h"
#include "api/handlers.h"
#include "api/query.h"
#include "wire/order_json.h"
#include "wire/standing_json.h"

enum {
    PAGE_ROWS = 100,
    PAGE_ROWS_MAX = 1000,
    LOOKS_A_TRIP = 32 * 1024,
    LOOKS_PER_WORK = 16,
};

#define LIST_ENDED UINT64_MAX

static struct errand *start_list(const struct http_request *request, const char *const *parameters,
                                 bool (*goes_on)(struct errand *), struct mistakes *mistakes)
{
    struct errand *errand = errand_new(request);
    uint64_t limit = PAGE_ROWS;
    memset(&errand->list, 0, sizeof errand->list);
    query_check_names(request, parameters, mistakes);
    query_number(request, "limit", 1, PAGE_ROWS_MAX, &limit, mistakes);
    query_number(request, "after", 0, UINT32_MAX, &errand->list.from.next, mistakes);
    errand->list.limit = limit;
    errand->goes_on = goes_on;
    return errand;
}

/* Adds the rows from `from` on that `add_row` accepts, until the page is full or the trip is over.
 */
static void search(struct errand *errand, struct turn *turn, const struct sale *sale, uint64_t end,
                   void (*add_row)(struct errand *, struct turn *, const struct sale *, uint32_t))
{
    struct listing *reached = &errand->list.reached;
    size_t looks = 0;
    *reached = errand->list.from;
    while (reached->next < end && reached->found < errand->list.limit && looks++ < LOOKS_A_TRIP)
        add_row(errand, turn, sale, (uint32_t)reached->next++);
    if (reached->next >= end)
        reached->next = LIST_ENDED;
    turn_add_work(turn, looks / LOOKS_PER_WORK);
}

static void start_row(struct errand *errand)
{
    if (errand->list.reached.found++ > 0)
        buffer_add_byte(&errand->reply, ',');
}

static bool gather_page(struct errand *errand, const char *name)
{
    if (errand->status != 200)
        return false;
    struct listing reached = errand->list.from = errand->list.reached;
    buffer_add(&errand->gathered, buffer_slice(&errand->reply));
    if (reached.next != LIST_ENDED && reached.found < errand->list.limit)
        return true;

    errand->reply.size = 0;
    buffer_add_format(&errand->reply, "{\"%s\":[", name);
    buffer_add(&errand->reply, buffer_slice(&errand->gathered));
    if (reached.next == LIST_ENDED)
        buffer_add(&errand->reply, SLICE("],\"next\":null}"));
    else
        buffer_add_format(&errand->reply, "],\"next\":\"%u\"}", (unsigned)reached.next);
    return false;
}

static void add_sale(struct errand *errand, struct turn *turn, const struct sale *none,
                     uint32_t place)
{
    (void)none;
    const struct sale *sale = turn_sale_numbered(turn, place + 1);
    if (sale == NULL)
        return;
    start_row(errand);
    sale_write_summary_json(&errand->reply, sale->name, &sale->standing, turn->moment.now_ms);
}

static void decide_sales(struct errand *errand, struct turn *turn)
{
    search(errand, turn, NULL, turn_last_sale_number(turn), add_sale);
}

static bool gather_sales(struct errand *errand)
{
    return gather_page(errand, "sales");
}

void list_sales(const struct http_request *request)
{
    static const char *const parameters[] = {"limit", "after", NULL};
    struct mistakes mistakes = {0};
    struct errand *errand = start_list(request, parameters, gather_sales, &mistakes);
    errand_read(errand, decide_sales, &mistakes);
}

static void add_order(struct errand *errand, struct turn *turn, const struct sale *sale,
                      uint32_t number)
{
    (void)turn;
    if (errand->list.status != 0 && book_at(&sale->book, number)->status != errand->list.status)
        return;
    struct order order;
    sale_read_order(sale, number, &order);
    if (errand->list.payment_id.size > 0 && !slice_equal(order.payment_id, errand->list.payment_id))
        return;
    start_row(errand);
    answer_add_order(errand, sale, &order);
}

static void search_buyer(struct errand *errand, struct turn *turn, const struct sale *sale)
{
    uint32_t numbers[BUYER_ORDERS_MAX];
    size_t count = 0;
    for (uint32_t n = book_latest(&sale->book, errand->list.buyer);
         n != NO_ORDER && n >= errand->list.from.next && count < BUYER_ORDERS_MAX;
         n = book_at(&sale->book, n)->earlier)
        numbers[count++] = n;

    struct listing *reached = &errand->list.reached;
    *reached = errand->list.from;
    while (count > 0 && reached->found < errand->list.limit)
        add_order(errand, turn, sale, numbers[--count]);
    reached->next = count == 0 ? LIST_ENDED : numbers[count - 1];
}

static void decide_orders(struct errand *errand, struct turn *turn)
{
    const struct sale *sale = find_sale(errand, turn);
    if (sale != NULL && errand->list.buyer.size > 0)
        search_buyer(errand, turn, sale);
    else if (sale != NULL)
        search(errand, turn, sale, book_count(&sale->book), add_order);
}

static bool gather_orders(struct errand *errand)
{
    return gather_page(errand, "orders");
}

void list_orders(const struct http_request *request)
{
    static const char *const parameters[] = {"limit",  "after",      "buyer",
                                             "status", "payment_id", NULL};
    struct mistakes mistakes = {0};
    struct errand *errand = start_list(request, parameters, gather_orders, &mistakes);
    struct slice status;
    query_text(request, "buyer", &errand->texts, &errand->list.buyer, &mistakes);
    query_text(request, "payment_id", &errand->texts, &errand->list.payment_id, &mistakes);
    if (query_text(request, "status", &errand->texts, &status, &mistakes) &&
        !order_status_read(status, &errand->list.status))
        mistakes_add(&mistakes, 0, "status",
                     "must be held, paid, cancelled, expired, refund_due or refunded");
    errand_read(errand, decide_orders, &mistakes);
}
