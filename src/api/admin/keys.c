/* keys.c - the root token creates, lists and revokes admin keys; a guard refuses unknown ones. */
#include "api/core/handlers.h"
#include "api/core/listing.h"
#include "wire/key_json.h"

struct shown_key {
    struct key key;
    struct slice token; /* Only when it is new. */
};

static void write_key(struct buffer *out, const void *result)
{
    const struct shown_key *shown = result;
    key_write_json(out, &shown->key, shown->token);
}

static void write_keys(struct buffer *out, const void *listing)
{
    json_begin(out);
    listing_put_rows(out, listing);
    json_close(out, '}');
}

static struct next decide_list(struct api_call *call, struct turn *turn)
{
    for (uint32_t i = 0; i < control_count(turn_control(turn), TABLE_KEYS); i++) {
        struct shown_key shown = {.key = keys_at(turn_control(turn), i)};
        shown.key.name = arena_copy(&call->arena, shown.key.name);
        listing_add(api_call_state(call), turn, &shown);
    }
    return next_reply(200, write_keys, api_call_state(call));
}

void list_keys(const struct http_request *request)
{
    static const struct list_type type = {"keys", sizeof(struct shown_key), .write_row = write_key};
    struct api_call *call = api_call_new(request);
    listing_attach(call, &type, sizeof(struct listing));
    api_call_read(call, decide_list, NULL);
}

/* A guard goes by its own node's board, so the reply waits for every board to have the change. */
static struct next once_all_know(const struct turn *turn, struct next reply)
{
    reply.waits_for_nodes = turn->context.is_shared;
    return reply;
}

static struct next decide_create(struct api_call *call, struct turn *turn)
{
    struct shown_key *shown = api_call_state(call);
    struct buffer token = {0};
    shown->key.created_ms = turn->context.now_ms;
    enum key_verdict verdict =
        keys_create(turn_control(turn), &shown->key, turn->context.rng, turn->context.undo, &token);
    shown->token = arena_copy(&call->arena, buffer_slice(&token));
    buffer_free(&token);
    if (verdict == KEY_NAME_TAKEN)
        return next_refusal(409, "name_taken",
                            "A key has this name. Revoke it, or choose another.");
    if (verdict == KEY_TOO_MANY)
        return next_refusal(409, "too_many_keys", "There are as many keys as there can be.");
    return once_all_know(turn, next_reply(201, write_key, shown));
}

void create_key(const struct http_request *request)
{
    struct api_call *call = api_call_new(request);
    struct shown_key *shown = api_call_attach(call, sizeof *shown);
    struct field_errors errors;
    key_read(request->body, &shown->key, &call->arena, &errors);
    api_call_change(call, decide_create, &errors);
}

static struct next decide_revoke(struct api_call *call, struct turn *turn)
{
    if (!keys_revoke(turn_control(turn), call->subject, turn->context.undo))
        return next_refusal(404, "not_found", "There is no such key.");
    return once_all_know(turn, next_no_content());
}

void revoke_key(const struct http_request *request)
{
    api_call_change(api_call_new(request), decide_revoke, NULL);
}

static const char send_a_key[] = "Send the admin token or a key as a bearer token.";

static struct next decide_unknown(struct api_call *call, struct turn *turn)
{
    struct key key;
    if (keys_find_by_token(turn_control(turn), call->subject, &key))
        return next_refusal(503, "unavailable", "The key is new to this node. Send it again.");
    return next_refusal(401, "unauthorized", send_a_key);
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
    call->subject = arena_copy(&call->arena, token);
    api_call_read(call, decide_unknown, NULL);
}
