/* actions.c - who is asking, and what each key has done. */
#include "control/actions.h"
#include "api/core/handlers.h"
#include "api/core/query.h"
#include "base/json_writer.h"
#include "wire/key_json.h"

#include <inttypes.h>
#include <sys/param.h>

enum { PAGE_ACTIONS = 100, PAGE_ACTIONS_MAX = 1000 };

static void write_action(struct buffer *out, const struct action *action)
{
    buffer_add_text(out, "{\"time\":");
    json_add_time(out, action->time_ms);
    buffer_add_text(out, ",\"key\":");
    json_add_string(out, action->key);
    buffer_add_text(out, ",\"method\":");
    json_add_string(out, action->method);
    buffer_add_text(out, ",\"path\":");
    json_add_string(out, action->path);
    buffer_add_format(out, ",\"status\":%d}", action->status);
}

static void decide_list(struct api_call *call, struct turn *turn)
{
    const struct control *control = turn_control(turn);
    struct buffer *out = &call->reply;
    uint64_t number = MIN(call->list.from.next, actions_last(control));
    struct action action;
    buffer_add_text(out, "{\"actions\":[");
    for (size_t i = 0; i < call->list.limit && actions_find(control, number, &action); i++) {
        if (i > 0)
            buffer_add_byte(out, ',');
        write_action(out, &action);
        number--;
    }
    if (actions_find(control, number, &action))
        buffer_add_format(out, "],\"next\":\"%" PRIu64 "\"}", number);
    else
        buffer_add_text(out, "],\"next\":null}");
}

void list_actions(const struct http_request *request)
{
    static const char *const parameters[] = {"limit", "after", NULL};
    struct api_call *call = api_call_new(request);
    struct field_errors errors = {0};
    uint64_t limit = PAGE_ACTIONS;
    call->list.from.next = INT64_MAX;
    query_check_names(request, parameters, &errors);
    query_number(request, "limit", 1, PAGE_ACTIONS_MAX, &limit, &errors);
    query_number(request, "after", 1, INT64_MAX, &call->list.from.next, &errors);
    call->list.limit = limit;
    api_call_read(call, decide_list, &errors);
}

void show_whoami(const struct http_request *request)
{
    const struct bearer *bearer = &api_of(request)->bearer;
    struct buffer *out = &api_of(request)->scratch;
    out->size = 0;
    buffer_add_text(out, "{\"name\":");
    json_add_string(out, slice_of(bearer->name));
    buffer_add_text(out, ",\"scopes\":[");
    scopes_write_json(out, bearer->scopes);
    buffer_add_text(out, bearer->is_root ? ",\"keys\"]}" : "]}");
    stats_respond(request, SLICE(HTTP_JSON HTTP_NO_STORE));
}
