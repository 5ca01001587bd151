/* reading.h - a call that the readers answer, in place of the office. */
#pragma once

#include "api/core/call.h"
#include "api/core/readers.h"
#include "sale/event.h"

/* Ends the handler's part, as api_call_read does. The reading, whose `kind` and `step` are set,
 * lives in the call's `extra`; its steps write the call's answer. */
void reading_answer(struct reading *reading, struct api_call *call,
                    const struct field_errors *errors);

/* For a step: answers 503, and logs `err` unless it is NULL. */
enum reading_next reading_fail(struct reading *reading, const struct error *err);

/* Adds an event to the answer's array, which starts as `{"events":[`. */
void reading_add_event(struct reading *reading, const struct event *event);
