#include "api/core/reading.h"

#include "api/core/handlers.h"
#include "base/log.h"
#include "wire/event_json.h"

static void deliver(struct api_call *call, enum command_outcome outcome)
{
    struct command_sender *channel = &call->api->channel.sender;
    struct command_list answered = {0};
    call->command.outcome = outcome;
    command_list_add(&answered, &call->command);
    channel->deliver(channel, &answered);
}

static void on_return(struct reading *reading)
{
    readers_leave(reading->call->api->settings->readers, reading->kind);
    deliver(reading->call, COMMAND_DECIDED);
}

static bool has_lost_client(const struct reading *reading)
{
    return http_client_has_left(reading->call->exchange);
}

/* A client that seems to have left may still be reading, so it keeps its slot until another needs
 * it, and is then told to ask again. */
static bool take_slot(struct readers *readers, enum reading_kind kind)
{
    if (readers_admit(readers, kind))
        return true;
    struct reading *abandoned = readers_withdraw(readers, kind, has_lost_client);
    if (abandoned != NULL)
        deliver(abandoned->call, COMMAND_OVERLOADED);
    return abandoned != NULL || readers_admit(readers, kind);
}

void reading_answer(struct reading *reading, struct api_call *call,
                    const struct field_errors *errors)
{
    struct readers *readers = call->api->settings->readers;
    if (errors != NULL && errors->count > 0) {
        api_call_resume(call, refuse_fields(call, errors));
    } else if (!take_slot(readers, reading->kind)) {
        deliver(call, COMMAND_OVERLOADED);
    } else {
        call->next = api_call_reply_found(call, 200);
        json_begin(&call->found);
        json_open(&call->found, "events", '[');
        reading->call = call;
        reading->on_return = on_return;
        readers_send(readers, reading);
    }
}

enum reading_next reading_refuse(struct reading *reading, struct next refusal)
{
    reading->call->next = refusal;
    return READING_RETURNS;
}

enum reading_next reading_fail(struct reading *reading, const struct error *err)
{
    if (err != NULL)
        log_error("cannot read events: %s", err->message);
    return reading_refuse(reading, next_refusal(503, "unavailable", UNAVAILABLE_DETAIL));
}

void reading_add_event(struct reading *reading, const struct event *event)
{
    event_write_json(json_key(&reading->call->found, NULL), event);
}
