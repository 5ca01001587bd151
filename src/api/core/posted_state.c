#include "api/core/posted_state.h"

#include "api/core/answers.h"
#include "api/core/handlers.h"
#include "api/core/lookup.h"

struct postponed {
    struct http_request request;
    state_answer *answer;
};

static bool answer_later(struct api_call *call)
{
    const struct postponed *postponed = call->extra;
    const struct sale_state *state =
        board_read(shards_board(shards_of(call->api), call->command.shard), call->subject);
    if (state == NULL)
        http_refuse(call->exchange, 503, "unavailable", UNAVAILABLE_DETAIL);
    else
        postponed->answer(&postponed->request, state);
    board_release(state);
    return true;
}

/* Anyone can ask, so it goes by the slow way. */
static void ask_office(const struct http_request *request, state_answer *answer)
{
    struct api_call *call = api_call_new(request);
    struct postponed *postponed = api_call_attach(call, sizeof *postponed);
    struct http_request *copy = &postponed->request;
    *postponed = (struct postponed){*request, answer};
    copy->body = copy->query = (struct slice){0};
    copy->head = arena_copy(&call->texts, request->head);
    copy->path = arena_copy(&call->texts, request->path);
    copy->parameters[0] = call->subject;
    for (size_t i = 0; i < HEADER_COUNT; i++)
        if (request->headers[i].size > 0)
            copy->headers[i] = arena_copy(&call->texts, request->headers[i]);
    call->command.shard = (uint8_t)shards_home(shards_of(call->api), call->subject);
    call->buyer = (struct slice){0};
    call->is_delayed = true;
    call->takes_over = answer_later;
    api_call_read(call, find_state, NULL);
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
    bool is_delayed = api->delayed == request->exchange;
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
