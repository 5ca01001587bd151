#include "control/actions.h"

#define ACTIONS_COUNTER SLICE("actions")

enum { STATUS_MAX = 599 };

uint64_t actions_last(const struct control *control)
{
    return control_get_number(control, TABLE_COUNTERS, ACTIONS_COUNTER);
}

static struct buffer key_of(uint64_t number)
{
    struct buffer key = {0};
    pack_number(&key, number % ACTIONS_MAX);
    return key;
}

bool actions_find(const struct control *control, uint64_t number, struct action *action)
{
    struct buffer key = key_of(number);
    struct unpacker in = {.rest = control_get(control, TABLE_ACTIONS, buffer_slice(&key))};
    buffer_free(&key);
    bool is_kept = unpack_number(&in, UINT64_MAX) == number;
    action->time_ms = (int64_t)unpack_number(&in, INT64_MAX);
    action->status = (int)unpack_number(&in, STATUS_MAX);
    action->key = unpack_text(&in, SIZE_MAX);
    action->method = unpack_text(&in, SIZE_MAX);
    action->path = unpack_text(&in, SIZE_MAX);
    return is_kept && !in.failed;
}

static void put(struct control *control, uint64_t number, const struct action *action,
                struct undo *undo)
{
    struct buffer key = key_of(number);
    struct buffer value = {0};
    pack_number(&value, number);
    pack_number(&value, (uint64_t)action->time_ms);
    pack_number(&value, (uint64_t)action->status);
    pack_text(&value, action->key);
    pack_text(&value, action->method);
    pack_text(&value, action->path);
    control_put(control, TABLE_ACTIONS, buffer_slice(&key), buffer_slice(&value), undo);
    buffer_free(&key);
    buffer_free(&value);
}

uint64_t actions_add(struct control *control, const struct action *action, struct undo *undo)
{
    uint64_t number = actions_last(control) + 1;
    control_put_number(control, TABLE_COUNTERS, ACTIONS_COUNTER, number, undo);
    put(control, number, action, undo);
    return number;
}

void actions_amend(struct control *control, uint64_t number, int status, struct undo *undo)
{
    struct action action;
    if (!actions_find(control, number, &action))
        return;
    action.status = status;
    put(control, number, &action, undo);
}
