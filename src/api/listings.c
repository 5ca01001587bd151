/* listings.c - pages of sales and of orders. A page that needs a long search makes several trips to
 * the office, so that it never holds up a turn. */
#include "api/answers.h"
#include "api/handlers.h"
#include "api/lookup.h"
#include "api/query.h"
#include "wire/order_json.h"
#include "wire/standing_json.h"

#include <inttypes.h>
#include <stdlib.h>
#include <sys/param.h>

enum {
    PAGE_ROWS = 100,
    PAGE_ROWS_MAX = 1000,
    LOOKS_A_TRIP = 32 * 1024,
    LOOKS_PER_WORK = 16,
    ALL_PHASES = (1 << (PHASE_CLOSED + 1)) - 1,
    FINISHED_PHASES = 1 << PHASE_SOLD_OUT | 1 << PHASE_CLOSED, /* A packet can finish as either. */
};

#define LIST_ENDED UINT64_MAX

/* A place among sales is a sale's number. One among orders has an order's number below that. */
enum { SALE_PLACE_BITS = 0, ORDER_PLACE_BITS = 32 };

static struct errand *start_list(const struct http_request *request, const char *const *parameters,
                                 bool (*goes_on)(struct errand *), unsigned place_bits,
                                 struct mistakes *mistakes)
{
    struct errand *errand = errand_new(request);
    uint64_t limit = PAGE_ROWS;
    memset(&errand->list, 0, sizeof errand->list);
    query_check_names(request, parameters, mistakes);
    query_number(request, "limit", 1, PAGE_ROWS_MAX, &limit, mistakes);
    uint32_t total = shards_total(shards_of(errand->api));
    query_number(request, "after", 0, total > SHARDS_MAX / 2 ? LIST_ENDED - 1 : INT64_MAX,
                 &errand->list.from.next, mistakes);
    if (errand->subject.size == 0)
        errand->command.shard =
            (uint8_t)MIN(errand->list.from.next >> place_bits >> SERIAL_BITS, total - 1);
    errand->list.limit = limit;
    errand->goes_on = goes_on;
    return errand;
}

static void start_row(struct errand *errand)
{
    if (errand->list.reached.found++ > 0)
        buffer_add_byte(&errand->reply, ',');
}

static bool gather_page(struct errand *errand, const char *name, unsigned place_bits)
{
    if (errand->status != 200)
        return false;
    if (errand->list.reached.next == LIST_ENDED && errand->subject.size == 0 &&
        errand_walk_on(errand))
        errand->list.reached.next = (uint64_t)errand_sales_start(errand) << place_bits;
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
        buffer_add_format(&errand->reply, "],\"next\":\"%" PRIu64 "\"}", reached.next);
    return false;
}

static bool has_room(const struct errand *errand, size_t looks)
{
    return errand->list.reached.found < errand->list.limit && looks < LOOKS_A_TRIP;
}

static void add_sale_if_wanted(struct errand *errand, const struct sale *sale, int64_t now_ms)
{
    if ((errand->list.phases & 1U << standing_phase(&sale->standing, now_ms)) == 0 ||
        !slice_starts_with(sale->name, errand->list.prefix))
        return;
    start_row(errand);
    sale_write_summary_json(&errand->reply, sale->name, &sale->standing, now_ms);
}

static void decide_sales(struct errand *errand, struct turn *turn)
{
    struct listing *reached = &errand->list.reached;
    *reached = errand->list.from;
    bool is_live = (errand->list.phases & FINISHED_PHASES) == 0;
    uint32_t last = turn_last_sale_number(turn);
    size_t looks = 0;
    for (; reached->next < last && has_room(errand, looks); looks++, reached->next++) {
        uint32_t number = (uint32_t)reached->next + 1;
        bool is_absent = true;
        const struct sale *sale = is_live ? turn_sale_in_memory(turn, number)
                                          : turn_walk_to(turn, number, looks == 0, &is_absent);
        if (sale == NULL && !is_absent)
            break;
        if (sale == NULL)
            continue;
        add_sale_if_wanted(errand, sale, turn->moment.now_ms);
        looks += LOOKS_PER_WORK;
    }
    if (reached->next >= last)
        reached->next = LIST_ENDED;
    turn_add_work(turn, looks / LOOKS_PER_WORK);
}

/* 0 if one of them is not a phase. */
static unsigned read_phases(struct slice text)
{
    unsigned phases = 0;
    for (size_t start = 0, end = 0; end <= text.size; end++) {
        if (end < text.size && text.data[end] != ',')
            continue;
        enum phase phase = 0;
        struct slice name = {text.data + start, end - start};
        while (phase <= PHASE_CLOSED && !slice_is(name, phase_name(phase)))
            phase++;
        if (phase > PHASE_CLOSED)
            return 0;
        phases |= 1U << phase;
        start = end + 1;
    }
    return phases;
}

static bool gather_sales(struct errand *errand)
{
    return gather_page(errand, "sales", SALE_PLACE_BITS);
}

void list_sales(const struct http_request *request)
{
    static const char *const parameters[] = {"limit", "after", "phase", "prefix", NULL};
    struct mistakes mistakes = {0};
    struct errand *errand =
        start_list(request, parameters, gather_sales, SALE_PLACE_BITS, &mistakes);
    struct slice phases;
    errand->list.prefix = SLICE("");
    query_text(request, "prefix", &errand->texts, &errand->list.prefix, &mistakes);
    errand->list.phases = query_text(request, "phase", &errand->texts, &phases, &mistakes)
                              ? read_phases(phases)
                              : ALL_PHASES;
    if (errand->list.phases == 0)
        mistakes_add(&mistakes, 0, "phase",
                     "must be scheduled, open, paused, all_held, sold_out or closed, or several "
                     "with commas between");
    errand_read(errand, decide_sales, &mistakes);
}

static bool is_wanted(struct slice wanted, struct slice text)
{
    return wanted.size == 0 || slice_equal(wanted, text);
}

static void add_if_wanted(struct errand *errand, const struct sale *sale, uint32_t number)
{
    if (errand->list.status != 0 && book_at(&sale->book, number)->status != errand->list.status)
        return;
    struct order order;
    sale_read_order(sale, number, &order);
    if (is_wanted(errand->list.buyer, order.buyer) &&
        is_wanted(errand->list.payment_id, order.payment_id)) {
        start_row(errand);
        answer_add_order(errand, sale, &order);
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
static bool find_candidates(const struct errand *errand, const struct book *book,
                            struct candidates *found)
{
    bool by_buyer = errand->list.buyer.size > 0;
    if (!by_buyer && errand->list.payment_id.size == 0)
        return false;
    uint32_t n = by_buyer ? book_latest(book, errand->list.buyer)
                          : book_latest_paid_by(book, errand->list.payment_id);
    for (found->count = 0; n != NO_ORDER && found->count < BUYER_ORDERS_MAX;) {
        found->numbers[found->count++] = n;
        n = by_buyer ? book_at(book, n)->earlier : book_at(book, n)->same_payment;
    }
    qsort(found->numbers, found->count, sizeof *found->numbers, by_number);
    return n == NO_ORDER;
}

/* Adds the wanted orders from `next` on. Returns where it stopped, or NO_ORDER at the sale's end.
 */
static uint32_t search_sale(struct errand *errand, const struct sale *sale, uint32_t next,
                            size_t *looks)
{
    struct candidates candidates;
    if (!find_candidates(errand, &sale->book, &candidates)) {
        for (; next < book_count(&sale->book) && has_room(errand, *looks); ++*looks)
            add_if_wanted(errand, sale, next++);
        return next < book_count(&sale->book) ? next : NO_ORDER;
    }
    for (size_t i = 0; i < candidates.count; i++) {
        if (candidates.numbers[i] < next)
            continue;
        if (!has_room(errand, (*looks)++))
            return candidates.numbers[i];
        add_if_wanted(errand, sale, candidates.numbers[i]);
    }
    return NO_ORDER;
}

static uint64_t first_place_in(uint64_t sale)
{
    return sale << ORDER_PLACE_BITS;
}

static void search_sales(struct errand *errand, struct turn *turn, uint32_t first, uint32_t last)
{
    struct listing *reached = &errand->list.reached;
    *reached = errand->list.from;
    reached->next = MAX(reached->next, first_place_in(first));
    size_t looks = 0;
    for (; reached->next >> 32 <= last && has_room(errand, looks); looks += LOOKS_PER_WORK) {
        uint64_t number = reached->next >> 32;
        bool is_absent = false;
        const struct sale *sale = turn_walk_to(turn, (uint32_t)number, looks == 0, &is_absent);
        if (sale == NULL && !is_absent)
            break;
        uint32_t next =
            sale == NULL ? NO_ORDER : search_sale(errand, sale, (uint32_t)reached->next, &looks);
        reached->next =
            next == NO_ORDER ? first_place_in(number + 1) : first_place_in(number) + next;
    }
    if (reached->next >> 32 > last)
        reached->next = LIST_ENDED;
    turn_add_work(turn, looks / LOOKS_PER_WORK);
}

static void decide_orders(struct errand *errand, struct turn *turn)
{
    if (errand->subject.size == 0) {
        search_sales(errand, turn, errand_sales_start(errand) + 1, turn_last_sale_number(turn));
        return;
    }
    const struct sale *sale = find_sale(errand, turn);
    if (sale != NULL)
        search_sales(errand, turn, sale->number, sale->number);
}

static bool gather_orders(struct errand *errand)
{
    return gather_page(errand, "orders", ORDER_PLACE_BITS);
}

void list_orders(const struct http_request *request)
{
    static const char *const parameters[] = {"limit",  "after",      "buyer",
                                             "status", "payment_id", NULL};
    struct mistakes mistakes = {0};
    struct errand *errand =
        start_list(request, parameters, gather_orders, ORDER_PLACE_BITS, &mistakes);
    struct slice status;
    query_text(request, "buyer", &errand->texts, &errand->list.buyer, &mistakes);
    query_text(request, "payment_id", &errand->texts, &errand->list.payment_id, &mistakes);
    if (query_text(request, "status", &errand->texts, &status, &mistakes) &&
        !order_status_read(status, &errand->list.status))
        mistakes_add(&mistakes, 0, "status", "must be " ORDER_STATUS_NAMES);
    errand_read(errand, decide_orders, &mistakes);
}
