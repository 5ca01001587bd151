/* actions.c - who is asking, and what each key has done. */
#include "control/actions.h"
#include "api/core/handlers.h"
#include "api/core/listing.h"
#include "wire/key_json.h"

#include <sys/param.h>

static void write_action(struct buffer *out, const void *row)
{
    const struct action *action = row;
    json_begin(out);
    json_put_time(out, "time", action->time_ms);
    json_put_string(out, "key", action->key);
    json_put_string(out, "method", action->method);
    json_put_string(out, "path", action->path);
    json_put_number(out, "status", action->status);
    json_close(out, '}');
}

static struct next decide_list(struct api_call *call, struct turn *turn)
{
    struct listing *listing = api_call_state(call);
    struct action action;
    for (listing->next = MIN(listing->next, actions_last(turn_control(turn)));
         actions_find(turn_control(turn), listing->next, &action); listing->next--) {
        if (!listing_has_room(listing, 0))
            return listing_reply(listing);
        action.key = arena_copy(&call->arena, action.key);
        action.method = arena_copy(&call->arena, action.method);
        action.path = arena_copy(&call->arena, action.path);
        listing_add(listing, turn, &action);
    }
    listing->next = LIST_ENDED;
    return listing_reply(listing);
}

void list_actions(const struct http_request *request)
{
    static const struct list_type type = {"actions", sizeof(struct action),
                                          .write_row = write_action};
    struct api_call *call = api_call_new(request);
    struct listing *listing = listing_attach(call, &type, sizeof *listing);
    struct field_errors errors = {0};
    listing->next = INT64_MAX;
    listing_read_query(listing, request, 1, INT64_MAX, &errors);
    api_call_read(call, decide_list, &errors);
}

void show_whoami(const struct http_request *request)
{
    const struct principal *principal = &api_of(request)->principal;
    struct buffer *body = api_scratch(api_of(request));
    json_begin(body);
    json_put_string(body, "name", principal->key_name);
    json_open(body, "scopes", '[');
    scopes_write_json(body, principal->scopes);
    if (principal->is_root)
        json_put_text(body, NULL, "keys");
    json_close(body, ']');
    json_close(body, '}');
    api_respond_json(request, body);
}
