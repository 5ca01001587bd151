/* console_pulse.c - what the console asks of one sale each second. It comes from the board, and
 * leaves out the definition, which may hold a picture. */
#include "api/admin/console.h"
#include "api/core/handlers.h"
#include "api/core/posted_state.h"
#include "base/check.h"
#include "base/clock.h"
#include "wire/state_json.h"

#include <jansson.h>
#include <stdlib.h>

static json_t *counts_json(struct counts counts)
{
    return json_pack("{sIsIsIsI}", "stock", (json_int_t)counts.stock, "available",
                     (json_int_t)counts.available, "held", (json_int_t)counts.held, "paid",
                     (json_int_t)counts.paid);
}

static void answer_pulse(const struct http_request *request, const struct sale_state *state)
{
    const struct stock *stock = &state->stock;
    json_t *items = json_object();
    for (size_t i = 0; i < stock->definition->item_count; i++) {
        struct slice id = stock->definition->items[i].id;
        json_object_setn_new(items, id.data, id.size, counts_json(stock_item_counts(stock, i)));
    }
    json_t *counts = counts_json(stock_counts(stock));
    json_object_set_new(counts, "items", items);
    json_t *pulse =
        json_pack("{sssIso}", "phase", phase_name(sale_state_phase(state, clock_now_ms())),
                  "waiting", (json_int_t)state->room.waiting, "counts", counts);
    char *text = json_dumps(pulse, JSON_COMPACT);
    CHECK(text != NULL);
    http_respond(request->exchange,
                 &(struct http_response){200, SLICE(HTTP_JSON HTTP_NO_STORE), slice_of(text)});
    free(text);
    json_decref(pulse);
}

void console_show_pulse(const struct http_request *request)
{
    struct buffer name = {0};
    http_query_find(request->query, "sale", &name);
    struct http_request named = *request;
    named.parameters[0] = slice_of(buffer_text(&name));
    answer_from_state(&named, answer_pulse, answer_pulse);
    buffer_free(&name);
}
