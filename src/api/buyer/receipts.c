/* receipts.c - a winner's signed proof of a hold, and the key that verifies it. The office only
 * looks the order up; the signing, which costs many orders' worth, is left to the loop. */
#include "api/core/answers.h"
#include "api/core/handlers.h"
#include "api/core/lookup.h"
#include "base/check.h"
#include "control/secrets.h"
#include "gate/receipt.h"
#include "office/board.h"

#include <jansson.h>
#include <stdlib.h>

/* What the office hands to the loop, besides the order, which is in the reply. */
struct signing {
    struct secret seed;
    int64_t now_ms;
    int64_t deadline_ms;
    bool rehearsal;
};

static struct slice bytes_of(const struct secret *seed)
{
    return (struct slice){seed->bytes, sizeof seed->bytes};
}

static bool find_posted_seed(const struct api *api, uint32_t shard, struct secret *seed)
{
    struct board *board =
        shards_board(shards_of(api), shard < shards_count(shards_of(api)) ? shard : 0);
    bool found = secrets_find(board_lock_control(board), SECRET_RECEIPTS, seed);
    board_unlock_control(board);
    return found;
}

static struct secret need_seed(struct turn *turn)
{
    return secrets_need(turn_control(turn), SECRET_RECEIPTS, turn->context.rng, turn->context.undo);
}

/* A pause moves deadlines only when it ends. Until then, count it as if it ended now. */
static int64_t deadline_ms(const struct sale *sale, const struct order *order, int64_t now_ms)
{
    return order->expires_ms + sale_state_paused_ms(&sale->state, now_ms);
}

static void decide_receipt(struct api_call *call, struct turn *turn)
{
    struct order order;
    const struct sale *sale = find_order(call, turn, &order);
    if (sale == NULL)
        return;
    if (order.status != ORDER_HELD) {
        answer_start_refusal(call, VERDICT_NOT_HELD);
        buffer_add(&call->reply, SLICE(",\"order\":"));
        answer_add_order(call, sale, &order);
        answer_end(call);
        return;
    }
    answer_add_order(call, sale, &order);
    *(struct signing *)call->extra = (struct signing){
        .seed = need_seed(turn),
        .now_ms = turn->context.now_ms,
        .deadline_ms = deadline_ms(sale, &order, turn->context.now_ms),
        .rehearsal = sale_heading(sale).rehearsal,
    };
}

/* The caller frees it. A receipt travels in a URL, so delivery details stay out of it. */
static char *dump_claims(struct slice order_json, const struct signing *signing)
{
    static const struct {
        const char *claim;
        const char *member;
    } copied[] = {{"sub", "buyer"},      {"order", "id"},          {"sale", "sale"},
                  {"lines", "lines"},    {"currency", "currency"}, {"total", "total"},
                  {"version", "version"}};

    json_t *order = json_loadb(order_json.data, order_json.size, JSON_ALLOW_NUL, NULL);
    json_t *claims = json_pack("{s:I, s:I, s:b}", "iat", (json_int_t)(signing->now_ms / 1000),
                               "exp", (json_int_t)((signing->deadline_ms + 999) / 1000),
                               "rehearsal", signing->rehearsal);
    for (size_t i = 0; i < COUNT_OF(copied); i++) {
        json_t *value = json_object_get(order, copied[i].member);
        CHECK(json_object_set(claims, copied[i].claim, value) == 0);
    }
    json_t *presale = json_object_get(order, "presale");
    CHECK(presale == NULL || json_object_set(claims, "presale", presale) == 0);
    char *text = json_dumps(claims, JSON_COMPACT);
    CHECK(text != NULL);
    json_decref(claims);
    json_decref(order);
    return text;
}

static bool finish_receipt(struct api_call *call)
{
    if (call->status != 200)
        return false;
    const struct signing *signing = call->extra;
    char *claims = dump_claims(buffer_slice(&call->reply), signing);
    call->reply.size = 0;
    buffer_add(&call->reply, SLICE("{\"receipt\":\""));
    receipt_sign(&call->api->receipts, &call->reply, bytes_of(&signing->seed), slice_of(claims));
    buffer_add(&call->reply, SLICE("\"}"));
    free(claims);
    return false;
}

void show_receipt(const struct http_request *request)
{
    struct api_call *call = api_call_new(request);
    struct signing *signing = api_call_attach(call, sizeof *signing);
    call->goes_on = finish_receipt;
    /* Once the key exists nothing is written, so winners can check out while the store is full. */
    if (find_posted_seed(call->api, call->command.shard, &signing->seed))
        api_call_read(call, decide_receipt, NULL);
    else
        api_call_change(call, decide_receipt, NULL);
}

static void decide_keys(struct api_call *call, struct turn *turn)
{
    *(struct secret *)call->extra = need_seed(turn);
}

static bool finish_keys(struct api_call *call)
{
    receipt_write_keys(&call->api->receipts, &call->reply, bytes_of(call->extra));
    return false;
}

void show_receipt_keys(const struct http_request *request)
{
    struct api *api = api_of(request);
    struct secret seed;
    if (!find_posted_seed(api, 0, &seed)) {
        struct api_call *call = api_call_new(request);
        api_call_attach(call, sizeof seed);
        call->goes_on = finish_keys;
        api_call_change(call, decide_keys, NULL);
        return;
    }
    api->scratch.size = 0;
    receipt_write_keys(&api->receipts, &api->scratch, bytes_of(&seed));
    struct http_response response = {200, SLICE(HTTP_JSON "Cache-Control: public, max-age=300\r\n"),
                                     buffer_slice(&api->scratch)};
    http_respond(request->exchange, &response);
}
