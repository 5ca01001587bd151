/* keys.c - the root token creates, lists and revokes admin keys; a guard refuses unknown ones. */
#include "api/core/answers.h"
#include "api/core/handlers.h"
#include "wire/key_json.h"

static void decide_list(struct api_call *call, struct turn *turn)
{
    buffer_add(&call->reply, SLICE("{\"keys\":["));
    for (uint32_t i = 0; i < control_count(turn_control(turn), TABLE_KEYS); i++) {
        struct key key = keys_at(turn_control(turn), i);
        if (i > 0)
            buffer_add_byte(&call->reply, ',');
        key_write_json(&call->reply, &key, (struct slice){0});
    }
    buffer_add(&call->reply, SLICE("]}"));
}

void list_keys(const struct http_request *request)
{
    api_call_read(api_call_new(request), decide_list, NULL);
}

/* A guard goes by its own node's board, so the reply waits for every board to have the change. */
static struct api_call *call_about_key(const struct http_request *request)
{
    struct api_call *call = api_call_new(request);
    call->lingers = office_is_shared(shards_office(shards_of(call->api), 0));
    return call;
}

static void decide_create(struct api_call *call, struct turn *turn)
{
    struct key *key = call->extra;
    struct buffer token = {0};
    key->created_ms = turn->context.now_ms;
    switch (keys_create(turn_control(turn), key, turn->context.rng, turn->context.undo, &token)) {
    case KEY_CREATED:
        call->status = 201;
        key_write_json(&call->reply, key, buffer_slice(&token));
        break;
    case KEY_NAME_TAKEN:
        answer_problem(call, 409, "name_taken",
                       "A key has this name. Revoke it, or choose another.");
        break;
    case KEY_TOO_MANY:
        answer_problem(call, 409, "too_many_keys", "There are as many keys as there can be.");
        break;
    }
    buffer_free(&token);
}

void create_key(const struct http_request *request)
{
    struct api_call *call = call_about_key(request);
    struct field_errors errors;
    key_read(request->body, api_call_attach(call, sizeof(struct key)), &call->texts, &errors);
    api_call_change(call, decide_create, &errors);
}

static void decide_revoke(struct api_call *call, struct turn *turn)
{
    if (keys_revoke(turn_control(turn), call->subject, turn->context.undo))
        call->status = 204;
    else
        answer_problem(call, 404, "not_found", "There is no such key.");
}

void revoke_key(const struct http_request *request)
{
    api_call_change(call_about_key(request), decide_revoke, NULL);
}

static const char send_a_key[] = "Send the admin token or a key as a bearer token.";

static void decide_unknown(struct api_call *call, struct turn *turn)
{
    struct key key;
    if (keys_find_by_token(turn_control(turn), call->subject, &key))
        answer_problem(call, 503, "unavailable", "The key is new to this node. Send it again.");
    else
        answer_problem(call, 401, "unauthorized", send_a_key);
}

/* A node that has stalled may not have read of a new key yet, and a client gives up at a 401. */
void refuse_unknown_key(const struct http_request *request)
{
    const struct shards *shards = shards_of(api_of(request));
    struct slice token = http_bearer_token(request);
    if (!slice_starts_with(token, KEY_PREFIX) || !office_is_shared(shards_office(shards, 0)) ||
        shards_service(shards, 0) == SERVICE_HALTED) {
        http_refuse(request->exchange, 401, "unauthorized", send_a_key);
        return;
    }
    struct api_call *call = api_call_new(request);
    call->command.shard = 0;
    call->subject = arena_copy(&call->texts, token);
    api_call_read(call, decide_unknown, NULL);
}
