#include "api/core/lookup.h"

#include "api/core/answers.h"
#include "api/core/handlers.h"
#include "gate/guest.h"
#include "wire/order_json.h"

static struct sale *unless_guest_is_foreign(struct api_call *call, struct sale *sale)
{
    if (!buyer_is_guest(call->buyer) ||
        (sale_definition(sale)->screening.guests && guest_belongs_to(call->buyer, sale->number)))
        return sale;
    answer_problem(call, 401, "unauthorized", "This guest's token is not good for this sale.");
    return NULL;
}

uint32_t find_home(const struct api_call *call, struct turn *turn)
{
    if (call->command.shard != 0)
        return 0;
    uint32_t home = homes_find(turn_control(turn), call->subject);
    return home != 0 ? home : shards_home(shards_of(call->api), call->subject);
}

static void answer_no_sale(struct api_call *call, struct turn *turn)
{
    uint32_t home = find_home(call, turn);
    if (home != 0)
        api_call_redirect(call, home);
    else
        answer_problem(call, 404, "not_found", NO_SALE_DETAIL);
}

static void answer_too_many_strangers(struct api_call *call)
{
    answer_problem(call, 503, "overloaded",
                   "Too many finished sales are being asked for. Send it again.");
}

struct sale *find_sale(struct api_call *call, struct turn *turn)
{
    struct sale *sale = turn_sale_named(turn, call->subject);
    if (sale != NULL)
        return unless_guest_is_foreign(call, sale);
    answer_no_sale(call, turn);
    return NULL;
}

struct sale *find_sale_for_stranger(struct api_call *call, struct turn *turn)
{
    if (turn_admit_stranger(turn, call->subject))
        return find_sale(call, turn);
    answer_too_many_strangers(call);
    return NULL;
}

static bool may_see(const struct api_call *call, const struct order *order)
{
    return api_call_is_from_shop(call) ||
           (call->buyer.size > 0 && slice_equal(order->buyer, call->buyer));
}

void find_state(struct api_call *call, struct turn *turn)
{
    enum state_search search = turn_post_state(turn, call->subject);
    if (search == STATE_REFUSED)
        answer_too_many_strangers(call);
    else if (search == STATE_MISSING)
        answer_no_sale(call, turn);
}

struct sale *find_order(struct api_call *call, struct turn *turn, struct order *order)
{
    struct order_id id;
    struct sale *sale =
        order_id_read(call->subject, &id) ? turn_sale_numbered(turn, id.sale) : NULL;
    if (sale != NULL && sale_find_order(sale, id, order) && may_see(call, order))
        return unless_guest_is_foreign(call, sale);
    answer_problem(call, 404, "not_found", "There is no such order.");
    return NULL;
}
