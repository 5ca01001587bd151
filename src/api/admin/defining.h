/* defining.h - putting one definition, alone or among many. */
#pragma once

#include "api/core/call.h"

enum put_outcome { PUT_CREATED, PUT_UPDATED, PUT_UNCHANGED, PUT_REFUSED, PUT_ELSEWHERE };

/* Refuses what this server is not set up for. Any thread. */
void defining_check(const struct definition *definition, int line, struct field_errors *errors);

/* Gives the call's `definition` to the sale that its `subject` names. A refusal is left as the
 * call's answer, and another shard's sale as its redirection. If the turn has a `miss`
 * afterwards, it is refused and nothing has changed. `if_match` may be empty. */
enum put_outcome defining_put(struct api_call *call, struct turn *turn, struct slice if_match);

struct etag defining_etag(const struct sale *sale);
