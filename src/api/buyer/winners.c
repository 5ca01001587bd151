/* winners.c - who has won what from a red packet. */
#include "api/buyer/credentials.h"
#include "api/core/answers.h"
#include "api/core/handlers.h"
#include "api/core/lookup.h"
#include "api/core/query.h"
#include "base/json_writer.h"

enum { PAGE_USUAL = 100, PAGE_MAX = 1000, LOOKS_PER_WORK = 32 };

/* The earliest of the largest shares, or NO_ORDER while that could change or means nothing. */
static uint32_t find_luckiest(const struct sale *sale, bool is_finished, struct turn *turn)
{
    if (!is_finished || sale_definition(sale)->packet.split != SPLIT_RANDOM)
        return NO_ORDER;
    uint32_t luckiest = NO_ORDER;
    int64_t most = 0;
    struct order order;
    for (uint32_t number = 0; number < book_count(&sale->book); number++) {
        book_read(&sale->book, number, &order);
        if (order_total(&order) > most) {
            most = order_total(&order);
            luckiest = number;
        }
    }
    turn_add_work(turn, book_count(&sale->book) / LOOKS_PER_WORK);
    return luckiest;
}

/* Leaves the object open. */
static void write_totals(struct buffer *out, const struct stock *stock, bool is_finished)
{
    const struct definition *definition = stock->definition;
    buffer_add(out, SLICE("{\"amount\":\""));
    money_write(out, definition->packet.amount, definition->currency);
    buffer_add(out, SLICE("\",\"won\":\""));
    money_write(out, stock->won, definition->currency);
    buffer_add(out, SLICE("\",\"shares\":"));
    buffer_add_number(out, definition->items[0].stock);
    buffer_add(out, SLICE(",\"shares_won\":"));
    buffer_add_number(out, stock->all.paid);
    buffer_add(out, SLICE(",\"currency\":"));
    json_add_string(out, slice_of(definition->currency.code));
    buffer_add(out, is_finished ? SLICE(",\"finished\":true") : SLICE(",\"finished\":false"));
}

static void write_winner(struct buffer *out, const struct sale *sale, uint32_t number,
                         bool is_luckiest)
{
    struct order order;
    book_read(&sale->book, number, &order);
    buffer_add(out, SLICE("{\"buyer\":"));
    json_add_string(out, order.buyer);
    buffer_add(out, SLICE(",\"amount\":\""));
    money_write(out, order_total(&order), sale_definition(sale)->currency);
    buffer_add(out, SLICE("\",\"won_at\":"));
    json_add_time(out, order.created_ms);
    buffer_add(out, is_luckiest ? SLICE(",\"luckiest\":true}") : SLICE(",\"luckiest\":false}"));
}

static void write_page(struct api_call *call, const struct sale *sale, struct turn *turn)
{
    struct buffer *out = &call->reply;
    bool is_finished =
        sale_state_scheduled_phase(&sale->state, turn->context.now_ms) == PHASE_CLOSED;
    uint32_t luckiest = find_luckiest(sale, is_finished, turn);
    uint32_t first = (uint32_t)call->list.from.next;
    uint32_t number = first;
    write_totals(out, &sale->state.stock, is_finished);
    buffer_add(out, SLICE(",\"winners\":["));
    for (; number < book_count(&sale->book) && number - first < call->list.limit; number++) {
        if (number > first)
            buffer_add_byte(out, ',');
        write_winner(out, sale, number, number == luckiest);
    }
    turn_add_work(turn, number - first);
    if (number < book_count(&sale->book)) {
        buffer_add(out, SLICE("],\"next\":\""));
        buffer_add_number(out, number);
        buffer_add(out, SLICE("\"}"));
    } else {
        buffer_add(out, SLICE("],\"next\":null}"));
    }
}

static void decide_winners(struct api_call *call, struct turn *turn)
{
    const struct sale *sale = find_sale(call, turn);
    if (sale == NULL)
        return;
    bool is_shop = api_call_is_from_shop(call);
    enum bar bar = is_shop ? BAR_NONE : credentials_judge(call, sale, turn, false).bar;
    if (!definition_is_packet(sale_definition(sale)))
        answer_problem(call, 404, "not_found", "The sale is not a red packet.");
    else if (bar != BAR_NONE)
        answer_barred(call, sale, bar);
    else
        write_page(call, sale, turn);
}

void show_winners(const struct http_request *request)
{
    static const char *const names[] = {"limit", "after", NULL};
    struct api_call *call = api_call_new(request);
    struct field_errors errors = {0};
    uint64_t limit = PAGE_USUAL;
    uint64_t after = 0;
    query_check_names(request, names, &errors);
    query_number(request, "limit", 1, PAGE_MAX, &limit, &errors);
    query_number(request, "after", 0, PACKET_SHARES_MAX, &after, &errors);
    call->list.limit = limit;
    call->list.from.next = after;
    if (!api_call_is_from_shop(call))
        credentials_attach(call, request);
    api_call_read(call, decide_winners, &errors);
}
