#include "api/core/call.h"

#include "api/admin/action_record.h"
#include "api/core/answers.h"
#include "api/core/handlers.h"
#include "base/check.h"
#include "base/memory.h"
#include "wire/order_json.h"

#include <stdlib.h>

/* Calls are used again, so that an order allocates nothing. */
enum { SPARE_CALLS_MAX = 16 * 1024, SPARE_REPLY_BYTES = 1024 };

enum { STATUS_REDIRECTED = 307 /* Never sent. */, LINGER_MS = 250 };

/* The first shard, which has no such sale, stands in for a shard that does not exist. */
static uint32_t shard_of_number(const struct shards *shards, uint32_t number)
{
    uint32_t shard = shard_of_sale(number);
    return shard < shards_count(shards) || shard < shards_total(shards) ? shard : 0;
}

static uint32_t shard_for(const struct http_request *request, const struct shards *shards)
{
    struct order_id id;
    if (slice_starts_with(request->path, SLICE(SALE_PATHS)))
        return shards_home(shards, request->parameters[0]);
    return slice_starts_with(request->path, SLICE(ORDER_PATHS)) &&
                   order_id_read(request->parameters[0], &id)
               ? shard_of_number(shards, id.sale)
               : 0;
}

struct api_call *api_call_new(const struct http_request *request)
{
    struct api *api = api_of(request);
    struct api_call *call = (struct api_call *)command_list_take(&api->spare_calls);
    if (call == NULL)
        call = memory_zeroed(sizeof *call);
    call->api = api;
    call->exchange = request->exchange;
    call->command.prefetch = NULL;
    call->command.shard = (uint8_t)shard_for(request, shards_of(api));
    call->goes_on = NULL;
    call->takes_over = NULL;
    call->lingers = false;
    call->is_newcomer =
        api->tokens != NULL && !slice_starts_with(request->path, SLICE(ORDER_PATHS));
    call->is_delayed = api->delayed == request->exchange;
    api->delayed = NULL;
    call->subject = arena_copy(&call->texts, request->parameters[0]);
    call->buyer = arena_copy(&call->texts, api->identity.buyer);
    call->record = api_call_is_from_shop(call) ? action_record_new(request, &call->texts) : NULL;
    return call;
}

bool api_call_is_from_shop(const struct api_call *call)
{
    return call->api->tokens == NULL;
}

void *api_call_attach(struct api_call *call, size_t bytes)
{
    return call->extra = memory_zeroed(bytes);
}

static void api_call_free(struct api_call *call)
{
    arena_free(&call->texts);
    buffer_free(&call->reply);
    free(call);
}

void api_calls_free(struct command_list *spare)
{
    for (struct command *command; (command = command_list_take(spare)) != NULL;)
        api_call_free((struct api_call *)command);
}

static void recycle(struct api_call *call)
{
    struct command_list *spare = &call->api->spare_calls;
    definition_release(call->definition);
    call->definition = NULL;
    free(call->extra);
    call->extra = NULL;
    free(call->record);
    if (call->gathered.data != NULL)
        buffer_free(&call->gathered);
    if (spare->count == SPARE_CALLS_MAX || call->reply.capacity > SPARE_REPLY_BYTES) {
        api_call_free(call);
        return;
    }
    arena_clear(&call->texts);
    call->reply.size = 0;
    command_list_push(spare, &call->command);
}

static void respond(struct api_call *call)
{
    struct http_response response = {call->status, SLICE(HTTP_JSON HTTP_NO_STORE),
                                     buffer_slice(&call->reply)};
    if (call->status >= 400)
        response.headers = http_problem_headers(call->status);
    else if (call->reply.size == 0)
        response.headers = SLICE(HTTP_NO_STORE);
    http_respond(call->exchange, &response);
    recycle(call);
}

static void run(struct command *command, struct turn *turn)
{
    struct api_call *call = (struct api_call *)command;
    call->reply.size = 0;
    call->status = 200;
    if (call->record == NULL || command->only_reads)
        call->decide(call, turn);
    else
        action_record_decide(call, turn);
    turn_add_work(turn, call->reply.size / SPARE_REPLY_BYTES * 4);
}

static void answer_overloaded(struct api_call *call)
{
    answer_problem(call, 503, "overloaded", "Too many requests are waiting. Send it again.");
}

/* The delayed have a bound of their own, and so take no other buyer's room. */
static void send_off(struct api_call *call)
{
    struct api *api = call->api;
    size_t *newcomers = &api->newcomers[call->command.shard];
    if (call->is_delayed ? api->channel.slow.count == COMMAND_CHANNEL_SLOW_MAX
                         : call->is_newcomer && *newcomers == api->settings->newcomers_max) {
        answer_overloaded(call);
        respond(call);
    } else if (call->is_delayed) {
        command_channel_send_slowly(&api->channel, &call->command);
    } else {
        *newcomers += call->is_newcomer;
        command_channel_send(&api->channel, &call->command);
    }
}

static void dispatch(struct api_call *call, api_call_step *decide,
                     const struct field_errors *errors)
{
    if (errors != NULL && errors->count > 0) {
        answer_field_errors(call, errors);
        respond(call);
        return;
    }
    call->decide = decide;
    call->command.decide = run;
    send_off(call);
}

void api_call_change(struct api_call *call, api_call_step *decide,
                     const struct field_errors *errors)
{
    call->command.only_reads = false;
    dispatch(call, decide, errors);
}

void api_call_read(struct api_call *call, api_call_step *decide, const struct field_errors *errors)
{
    call->command.only_reads = true;
    dispatch(call, decide, errors);
}

void api_call_redirect(struct api_call *call, uint32_t shard)
{
    call->status = STATUS_REDIRECTED;
    call->home = (uint8_t)shard;
}

bool api_call_walk_on(struct api_call *call)
{
    if (call->command.shard + 1U >= shards_total(shards_of(call->api)))
        return false;
    call->command.shard++;
    return true;
}

static void free_timer(uv_handle_t *timer)
{
    free(timer);
}

static void on_lingered(uv_timer_t *timer)
{
    respond(timer->data);
    uv_close((uv_handle_t *)timer, free_timer);
}

static void linger(struct api_call *call)
{
    uv_timer_t *timer = memory_new(sizeof *timer);
    CHECK(uv_timer_init(call->api->channel.arrival.loop, timer) == 0);
    timer->data = call;
    uv_timer_start(timer, on_lingered, LINGER_MS, 0);
}

static void conclude(struct api_call *call)
{
    if (call->record != NULL && action_record_finish(call))
        return;
    if (call->lingers && call->status < 300)
        linger(call);
    else
        respond(call);
}

void api_call_receive(struct command *command)
{
    struct api_call *call = (struct api_call *)command;
    if (call->record != NULL && call->record->is_last_trip) {
        conclude(call);
        return;
    }
    if (call->record != NULL && command->outcome == COMMAND_DECIDED)
        call->record->settled = call->record->reached;
    if (call->is_delayed)
        command_channel_note_slow_return(&call->api->channel);
    else if (call->is_newcomer)
        call->api->newcomers[command->shard]--;
    if (command->outcome == COMMAND_OVERLOADED) {
        answer_overloaded(call);
    } else if (command->outcome == COMMAND_UNAVAILABLE) {
        answer_problem(call, 503, "unavailable", UNAVAILABLE_DETAIL);
    } else if (call->status == STATUS_REDIRECTED) {
        command->shard = call->home;
        send_off(call);
        return;
    } else if (call->goes_on != NULL && call->goes_on(call)) {
        send_off(call);
        return;
    } else if (call->takes_over != NULL && call->status == 200) {
        if (call->takes_over(call))
            recycle(call);
        return;
    }
    conclude(call);
}
