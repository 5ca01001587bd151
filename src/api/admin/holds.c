/* holds.c - extending all holds at once, for when the payment provider is down. */
#include "sale/holds.h"
#include "api/core/answers.h"
#include "api/core/handlers.h"
#include "api/core/lookup.h"
#include "api/core/sweep.h"
#include "base/clock.h"
#include "wire/state_json.h"

static void decide_one(struct api_call *call, struct turn *turn)
{
    struct sale *sale = find_sale(call, turn);
    if (sale == NULL)
        return;
    int64_t now_ms = turn->context.now_ms;
    holds_extend(sale, extension_until_ms(&call->extension, now_ms), &turn->context);
    sale_write_json(&call->reply, sale->name, &sale->state, now_ms);
}

void extend_sale_holds(const struct http_request *request)
{
    struct api_call *call = api_call_new(request);
    struct field_errors errors;
    extension_read(request->body, clock_now_ms(), &call->extension, &call->texts, &errors);
    api_call_change(call, decide_one, &errors);
}

static size_t extend_if_selling(struct api_call *call, struct turn *turn, struct sale *sale)
{
    const struct sweep *sweep = call->extra;
    int64_t until_ms = extension_until_ms(&sweep->extension, turn->context.now_ms);
    const struct definition *definition = sale_definition(sale);
    bool opens_by_then = definition->opens_ms < until_ms;
    for (size_t i = 0; i < definition->presale_count; i++)
        opens_by_then |= definition->presales[i].opens_ms < until_ms;
    if ((sale->state.closed || !opens_by_then) && sale->state.stock.all.held == 0)
        return 0;
    holds_extend(sale, until_ms, &turn->context);
    return 1;
}

void extend_all_holds(const struct http_request *request)
{
    struct api_call *call = api_call_new(request);
    struct sweep *sweep = sweep_attach(call);
    struct field_errors errors;
    sweep->visit = extend_if_selling;
    sweep->skips_finished = true;
    sweep->counted = "sales";
    extension_read(request->body, clock_now_ms(), &sweep->extension, &call->texts, &errors);
    sweep_send(call, &errors);
}
