#include "api/core/posted_state.h"

#include "api/core/handlers.h"

struct postponed {
    struct http_request request;
    state_answer *answer;
};

static struct next answer_later(struct api_call *call, const void *result)
{
    const struct postponed *postponed = result;
    const struct sale_state *state =
        board_read(shards_board(shards_of(call->api), call->command.shard), call->subject);
    if (state == NULL)
        return next_refusal(503, "unavailable", UNAVAILABLE_DETAIL);
    call->api->principal = call->principal;
    postponed->answer(&postponed->request, state);
    board_release(state);
    return (struct next){.kind = NEXT_END};
}

static struct next decide_state(struct api_call *call, struct turn *turn)
{
    return find_state(call, turn, next_on_loop(200, answer_later, api_call_state(call)));
}

/* Anyone can ask, so it goes by the slow way. */
static void ask_office(const struct http_request *request, state_answer *answer)
{
    struct api_call *call = api_call_new(request);
    struct postponed *postponed = api_call_attach(call, sizeof *postponed);
    struct http_request *copy = &postponed->request;
    *postponed = (struct postponed){*request, answer};
    copy->body = copy->query = (struct slice){0};
    copy->head = arena_copy(&call->arena, request->head);
    copy->path = arena_copy(&call->arena, request->path);
    copy->parameters[0] = call->subject;
    for (size_t i = 0; i < HEADER_COUNT; i++)
        if (request->headers[i].size > 0)
            copy->headers[i] = arena_copy(&call->arena, request->headers[i]);
    call->command.shard = (uint8_t)shards_home(shards_of(call->api), call->subject);
    call->principal.is_delayed = true;
    api_call_read(call, decide_state, NULL);
}

void answer_from_state(const struct http_request *request, state_answer *at_once,
                       state_answer *later)
{
    struct api *api = api_of(request);
    const struct shards *shards = shards_of(api);
    struct slice name = request->parameters[0];
    uint32_t home = shards_home(shards, name);
    if (!shards_can_read(shards, home)) {
        http_refuse(request->exchange, 503, "unavailable", UNAVAILABLE_DETAIL);
        return;
    }
    struct board *board = shards_board(shards, home);
    bool is_delayed = api->principal.is_delayed;
    const struct sale_state *state = is_delayed ? NULL : board_read(board, name);
    if (state != NULL)
        at_once(request, state);
    else if (is_delayed || office_is_shared(shards_office(shards, home)) ||
             board_find_name(board, name) != 0)
        ask_office(request, later);
    else
        http_refuse(request->exchange, 404, "not_found", NO_SALE_DETAIL);
    board_release(state);
}
