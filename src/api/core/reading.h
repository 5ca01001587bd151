/* reading.h - a call that the readers answer, in place of the office. */
#pragma once

#include "api/core/call.h"
#include "api/core/readers.h"
#include "sale/event.h"

/* Ends the handler's part, as api_call_read does. The reading, whose `kind` and `step` are set, is
 * the start of the call's state. Its steps add to the call's `found`, which is then the reply,
 * unless they leave a refusal as its `next`. */
void reading_answer(struct reading *reading, struct api_call *call,
                    const struct field_errors *errors);

enum reading_next reading_refuse(struct reading *reading, struct next refusal);

/* For a step: answers 503, and logs `err` unless it is NULL. */
enum reading_next reading_fail(struct reading *reading, const struct error *err);

/* Adds an event to the reply, whose array `events` is open. */
void reading_add_event(struct reading *reading, const struct event *event);
