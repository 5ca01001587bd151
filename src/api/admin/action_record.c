#include "api/admin/action_record.h"

#include "api/core/handlers.h"
#include "base/log.h"
#include "base/memory.h"
#include "control/keys.h"

static const char *const method_names[] = {
    [METHOD_POST] = "POST",
    [METHOD_PUT] = "PUT",
    [METHOD_PATCH] = "PATCH",
    [METHOD_DELETE] = "DELETE",
};

/* These come as fast as orders do, and each order's history has them. */
static bool is_shops_routine(const struct http_request *request)
{
    if (!slice_starts_with(request->path, SLICE(ORDER_PATHS)))
        return false;
    size_t verb_at = SLICE(ORDER_PATHS).size + request->parameters[0].size;
    return (api_of(request)->bearer.scopes & SCOPE_OPERATOR) == 0 ||
           slice_is(slice_after(request->path, verb_at), "/pay");
}

/* A client may have left bytes unescaped that are not UTF-8. */
static struct slice copy_path(struct slice path, struct arena *texts)
{
    struct buffer escaped = {0};
    for (size_t i = 0; i < path.size; i++) {
        uint8_t byte = (uint8_t)path.data[i];
        if (byte > '~')
            buffer_add_format(&escaped, "%%%02X", byte);
        else
            buffer_add_byte(&escaped, byte);
    }
    struct slice copy = arena_copy(texts, buffer_slice(&escaped));
    buffer_free(&escaped);
    return copy;
}

struct action_record *action_record_new(const struct http_request *request, struct arena *texts)
{
    if (request->method == METHOD_GET || is_shops_routine(request))
        return NULL;
    struct action_record *record = memory_zeroed(sizeof *record);
    record->action.key = arena_copy(texts, slice_of(api_of(request)->bearer.name));
    record->action.method = slice_of(method_names[request->method]);
    record->action.path = copy_path(request->path, texts);
    return record;
}

static uint64_t record(const struct api_call *call, struct turn *turn)
{
    struct action action = call->record->action;
    action.time_ms = turn->context.now_ms;
    action.status = call->status;
    return actions_add(turn_control(turn), &action, turn->context.undo);
}

/* A chat makes thousands a second. */
static bool made_a_packet(const struct api_call *call)
{
    return call->status == 201 && call->definition != NULL &&
           definition_is_packet(call->definition);
}

/* Every fact leaves a note of how to take it back, so the notes show whether anything changed. */
void action_record_decide(struct api_call *call, struct turn *turn)
{
    struct action_record_progress *reached = &call->record->reached;
    size_t notes_before = turn->context.undo->notes.size;
    *reached = call->record->settled;
    call->decide(call, turn);
    if (turn->context.undo->notes.size == notes_before || turn->miss != MISS_NONE ||
        call->status >= 300 || made_a_packet(call))
        return;
    reached->has_changed = true;
    if (call->command.shard == 0 && reached->number == 0) {
        reached->number = record(call, turn);
        reached->status = call->status;
    }
}

static void decide_last_trip(struct command *command, struct turn *turn)
{
    const struct api_call *call = (struct api_call *)command;
    uint64_t number = call->record->settled.number;
    if (number == 0)
        record(call, turn);
    else
        actions_amend(turn_control(turn), number, call->status, turn->context.undo);
}

bool action_record_finish(struct api_call *call)
{
    struct action_record *record = call->record;
    if (record->is_last_trip) {
        if (call->command.outcome != COMMAND_DECIDED)
            log_warning("the first store could not record that %.*s did %.*s %.*s, with status %d",
                        SLICE_ARGS(record->action.key), SLICE_ARGS(record->action.method),
                        SLICE_ARGS(record->action.path), call->status);
        return false;
    }
    if (!record->settled.has_changed || record->settled.status == call->status)
        return false;
    record->is_last_trip = true;
    call->command.decide = decide_last_trip;
    call->command.prefetch = NULL;
    call->command.shard = 0;
    command_channel_send(&call->api->channel, &call->command);
    return true;
}
